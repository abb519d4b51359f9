import { join } from "node:path";
import { derivedDir } from "../method/layout.ts";
import { checksum } from "../workspace/digests.ts";
import { readText, writeAtomic } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { ifPossible } from "./failure.ts";
import { hasKnownStamp } from "./segments.ts";
import type { Files, Fold, Ledger } from "./types.ts";

/** Raise it when the same segments would give another summary. */
const SNAPSHOT_VERSION = 1;

type Summary<S> = Omit<Ledger<S>, keyof Files>;

const pathOf = (project: Project, home: string) => join(project.root, derivedDir(home), "snapshot.jsonl");

// One checksum ties the body to this checkout, these files and this code. The snapshot holds none of the
// three, so a corrupt, edited, stale or foreign one all fail in the same way.
const keyOf = (project: Project, { home, stamp }: Files, { version }: Fold<unknown>) =>
  JSON.stringify([SNAPSHOT_VERSION, project.root, home, stamp, version]);
const firstLine = (key: string, body: string) => `"${checksum(body, checksum(key))}"\n`;

/** One command opens a ledger several times. Each has a `Project` of its own. */
const lastRead = new WeakMap<Project, { key: string; summary: Summary<unknown> }>();

export function readSnapshot<S>(project: Project, files: Files, fold: Fold<S>): Summary<S> | undefined {
  const key = keyOf(project, files, fold);
  const last = lastRead.get(project);
  if (last?.key === key) return last.summary as Summary<S>;
  const text = ifPossible(() => readText(pathOf(project, files.home))) ?? "";
  const body = text.slice(text.indexOf("\n") + 1);
  if (!text.startsWith(firstLine(key, body))) return undefined;
  const summary = JSON.parse(body);
  lastRead.set(project, { key, summary });
  return summary;
}

/** Needs no lock: a late writer can leave a stale snapshot, which costs a replay, but never a wrong one. */
export function saveSnapshot<S>(project: Project, ledger: Ledger<S>, fold: Fold<S>): void {
  const { home, seen, unseen: _unseen, stamp: _stamp, ...summary } = ledger;
  if (seen.length === 0 || !seen.every(hasKnownStamp)) return;
  const body = `${JSON.stringify(summary)}\n`;
  ifPossible(() => writeAtomic(pathOf(project, home), firstLine(keyOf(project, ledger, fold), body) + body));
}
