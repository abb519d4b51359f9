import { derivedDir, ledgerDir } from "../method/layout.ts";
import { checksum } from "../workspace/digests.ts";
import { readText, statOf, writeAtomic } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";
import { ifPossible } from "./failure.ts";
import { hasKnownStamp, listSegments, segmentOf } from "./segments.ts";
import type { Files, Segment } from "./types.ts";

// Git adds, removes and replaces segments, which changes their folder, and the engine appends only to the one that it
// wrote last. So while the folder is unchanged, a hook need not look at the old segments of a long ledger.

/** A ledger with no more segments than this is always listed whole. */
const SHORT_SEGMENTS = 32;
const RECENT_SEGMENTS = 8;

interface Listing {
  folder: string;
  /** The stamp of all but the recent segments. */
  older: string;
  recent: string[];
}

const pathOf = ({ root }: Project, home: string) => `${root}/${derivedDir(home)}/segments.json`;

function lookAt({ root }: Project, file: string): Segment | undefined {
  const stat = ifPossible(() => statOf(`${root}/${file}`));
  return stat && segmentOf(file, stat);
}

/** The one changed last comes last, so that a stamp can go on from that of the older ones. */
const byChange = (segments: Segment[]) =>
  segments.toSorted((a, b) => a.changedMs - b.changedMs || (a.file < b.file ? -1 : 1));

export function filesOf(home: string, seen: Segment[], unseen?: string): Files {
  const stamps = byChange(seen).map(({ file, stamp }) => `${file.slice(home.length)} ${stamp}\n`);
  return { home, seen, unseen, stamp: checksum(stamps.join(""), unseen) };
}

/** Those that were seen are as they were then. */
export function segmentsOf(project: Project, { home, seen, unseen }: Files): Segment[] {
  if (unseen === undefined) return seen;
  return [...listSegments(project, home).filter(({ file }) => !seen.some((one) => one.file === file)), ...seen];
}

export function listAndRemember(project: Project, home: string): Segment[] {
  const folder = lookAt(project, ledgerDir(home));
  const segments = listSegments(project, home);
  if (segments.length <= SHORT_SEGMENTS || !folder || ![folder, ...segments].every(hasKnownStamp)) return segments;
  const older = byChange(segments);
  const recent = older.splice(-RECENT_SEGMENTS).map(({ file }) => file);
  const listing: Listing = { folder: folder.stamp, older: filesOf(home, older).stamp, recent };
  const text = sealedText(pathOf(project, home), listing);
  ifPossible(() => readText(pathOf(project, home)) === text || writeAtomic(pathOf(project, home), text));
  return segments;
}

/** The files as they most likely are. Believe it only if a snapshot was made of exactly these. */
export function recallFiles(project: Project, home: string): Files | undefined {
  const listing = ifPossible(() => readSealed<Listing>(pathOf(project, home)));
  if (!listing || listing.folder !== lookAt(project, ledgerDir(home))?.stamp) return undefined;
  const recent = listing.recent.flatMap((file) => lookAt(project, file) ?? []);
  return filesOf(home, recent, listing.older);
}
