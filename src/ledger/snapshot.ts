import { derivedDir } from "../method/layout.ts";
import { checksum } from "../workspace/digests.ts";
import { under, writeAtomic } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";
import { ifPossible } from "./failure.ts";
import { hasKnownStamp } from "./segments.ts";
import type { Files, Fold, Ledger } from "./types.ts";

/** Raise it when the same segments would give another summary. */
const SNAPSHOT_VERSION = 1;

type Summary<S> = Omit<Ledger<S>, keyof Files>;

const pathOf = (project: Project, home: string) => under(project.root, derivedDir(home), "snapshot.jsonl");

/** Ties a snapshot to this checkout, these files and this code. */
const keyOf = (project: Project, { home, stamp }: Files, { version }: Fold<unknown>) =>
  checksum(JSON.stringify([SNAPSHOT_VERSION, project.root, home, stamp, version]));

/** One command opens a ledger several times. Each has a `Project` of its own. */
const lastRead = new WeakMap<Project, { key: string; summary: Summary<unknown> }>();

export function readSnapshot<S>(project: Project, files: Files, fold: Fold<S>): Summary<S> | undefined {
  const key = keyOf(project, files, fold);
  const last = lastRead.get(project);
  if (last?.key === key) return last.summary as Summary<S>;
  const summary = ifPossible(() => readSealed<Summary<S>>(pathOf(project, files.home), key));
  if (summary) lastRead.set(project, { key, summary });
  return summary;
}

/** Needs no lock: a late writer can leave a stale snapshot, which costs a replay, but never a wrong one. */
export function saveSnapshot<S>(project: Project, ledger: Ledger<S>, fold: Fold<S>): void {
  const { home, seen, unseen: _unseen, stamp: _stamp, ...summary } = ledger;
  if (seen.length === 0 || !seen.every(hasKnownStamp)) return;
  const path = pathOf(project, home);
  ifPossible(() => writeAtomic(path, sealedText(path, summary, keyOf(project, ledger, fold))));
}
