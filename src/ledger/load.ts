import type { Project } from "../workspace/project.ts";
import { strandedTips } from "./findings.ts";
import { letWriterFinish } from "./lock.ts";
import { readSegments } from "./read.ts";
import { filesOf, listAndRemember, recallFiles } from "./recall.ts";
import { listSegments } from "./segments.ts";
import { readSnapshot, saveSnapshot } from "./snapshot.ts";
import { foldStreams } from "./streams.ts";
import type { Fold, Ledger } from "./types.ts";

/** A shorter ledger is replayed in about the time that a writer takes. */
const LONG_BYTES = 1 << 20;

/** The ledger as its files are now. Safe without the lock, and on a checkout that cannot be written. */
export function loadLedger<S>(project: Project, home: string, fold: Fold<S>): Ledger<S> {
  const likely = project.inHook ? recallFiles(project, home) : undefined;
  const known = likely && readSnapshot(project, likely, fold);
  // Damage can be mended in place, which only a look at every file would show.
  if (likely && known?.damage.length === 0) return { ...likely, ...known };

  // Stamps are taken before any reading, so a file that changes meanwhile voids the snapshot saved below.
  const list = () => filesOf(home, (project.inHook ? listAndRemember : listSegments)(project, home));
  let files = list();
  let summary = readSnapshot(project, files, fold);
  const isLong = !summary && files.seen.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) > LONG_BYTES;
  if (isLong) {
    // A writer may be between its append and its snapshot.
    letWriterFinish(project);
    files = list();
    summary = readSnapshot(project, files, fold);
  }
  if (summary) return { ...files, ...summary };

  const reading = readSegments(project, files.seen, fold);
  const streams = foldStreams(reading, fold);
  const { damage, dormant, unfinished } = reading.findings();
  const counts = { dormant: dormant.length, unfinished: unfinished.length };
  const ledger = { ...files, streams, damage, ...counts, stranded: strandedTips(dormant) };
  // Replacing the snapshot of a writer who has got in meanwhile would make the next reader replay too.
  if (!isLong || list().stamp === files.stamp) saveSnapshot(project, ledger, fold);
  return ledger;
}
