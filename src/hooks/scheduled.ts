import { rmSync } from "node:fs";
import { join } from "node:path";
import { promptOf } from "../harnesses/dialects/prompts.ts";
import { RUNTIME_DIR } from "../method/layout.ts";
import { sha256 } from "../workspace/digests.ts";
import { listDir, statOf, writeAtomic } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";

// A prompt that the agent scheduled arrives exactly like a typed one, so its text is remembered: by digest, and for the
// whole checkout, because a schedule can outlive its session.

interface Entry {
  atMs: number;
  /** The chats whose last Stop listed it. */
  listedBy: string[];
  /** It has arrived since it was last scheduled or listed. */
  fired?: boolean;
}

/** Every Stop that lists a prompt starts this afresh. */
const REMEMBERED_MS = 30 * 24 * 3_600_000;

const dirOf = ({ root }: Project) => join(root, RUNTIME_DIR, "scheduled");

function fileOf(project: Project, text: string): string {
  const asItArrives = (promptOf(text).text ?? "").normalize("NFC").trim().replace(/\s+/g, " ");
  return join(dirOf(project), `${sha256(asItArrives).slice(0, 32)}.json`);
}

/** The file's name alone says that the text was scheduled, so a damaged entry still counts. */
function readEntry(file: string): Entry | undefined {
  const stat = statOf(file);
  return stat?.isFile() ? (readSealed(file) ?? { atMs: stat.mtimeMs, listedBy: [] }) : undefined;
}

const writeEntry = (file: string, entry: Entry) => writeAtomic(file, sealedText(file, entry));

const isLive = (entry: Entry) => Date.now() - entry.atMs < REMEMBERED_MS;

export function rememberScheduled(project: Project, text: string, listedBy?: string): void {
  const file = fileOf(project, text);
  const known = readEntry(file)?.listedBy ?? [];
  writeEntry(file, { atMs: Date.now(), listedBy: [...new Set([...known, ...(listedBy ? [listedBy] : [])])] });
}

/** Call it at every Stop. A prompt that has fired and left the list is free for the person to use again. */
export function noteSchedule(project: Project, session: string, listed: string[]): void {
  for (const text of listed) rememberScheduled(project, text, session);
  for (const name of listDir(dirOf(project)).filter((each) => each.endsWith(".json"))) {
    const file = join(dirOf(project), name);
    const entry = readEntry(file);
    const isSpent = entry?.fired && entry.listedBy.length === 1 && entry.listedBy[0] === session;
    if (!entry || isSpent || !isLive(entry)) rmSync(file, { force: true, recursive: true });
  }
}

/** Whether this text was scheduled, noting that it has now arrived. */
export function arrivesAsScheduled(project: Project, text: string): boolean {
  const file = fileOf(project, text);
  const entry = readEntry(file);
  if (!entry || !isLive(entry)) return false;
  writeEntry(file, { ...entry, fired: true });
  return true;
}
