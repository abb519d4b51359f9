import { utimesSync } from "node:fs";
import { ifPossible } from "../ledger/failure.ts";
import { RUNTIME_DIR } from "../method/layout.ts";
import { HARNESS_NAMES, type HarnessName } from "../method/vocabulary.ts";
import { listDir, readCache, readText, statOf, under } from "../workspace/files.ts";
import { keepIfWritable } from "../workspace/keep.ts";
import type { Project } from "../workspace/project.ts";

/** The last time that one kind of hook fired in this checkout. */
export interface Heartbeat {
  harness: HarnessName;
  /** A moment's kind, or `command` for a tool call that was about to run the engine. */
  kind: string;
  session: string;
  atMs: number;
  /** The prompt came without its text. */
  textless?: boolean;
}

const dirOf = ({ root }: Project) => under(root, RUNTIME_DIR, "heartbeats");

/** The doctor's own calls are no sign that a harness has fired a hook. */
export const PROBE_SESSION = "aidlc-doctor";

export function beat(project: Project, heartbeat: Omit<Heartbeat, "atMs">): void {
  if (heartbeat.session === PROBE_SESSION) return;
  const path = under(dirOf(project), `${heartbeat.harness}.${heartbeat.kind}.json`);
  const text = JSON.stringify(heartbeat);
  // The time is the file's own, because touching a file costs far less than replacing it.
  if (ifPossible(() => readText(path)) !== text) keepIfWritable(path, text);
  ifPossible(() => utimesSync(path, Date.now() / 1000, Date.now() / 1000));
}

/** Checked by shape, not sealed: every hook writes one, and most load no hash function. */
function heartbeatIn(path: string): Heartbeat[] {
  const [read, stat] = [readCache<Omit<Heartbeat, "atMs"> | null>(path), statOf(path)];
  const isSound = read && HARNESS_NAMES.includes(read.harness) && typeof read.session === "string";
  return isSound && stat ? [{ ...read, atMs: stat.mtimeMs }] : [];
}

/** Newest first. */
export const heartbeats = (project: Project): Heartbeat[] =>
  listDir(dirOf(project))
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => heartbeatIn(under(dirOf(project), name)))
    .sort((a, b) => b.atMs - a.atMs);
