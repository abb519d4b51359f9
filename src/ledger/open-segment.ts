import { renameSync, rmSync, unlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { derivedDir } from "../method/layout.ts";
import { readCache, readText, stampOf, statOf, under, writeCache } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { ifPossible } from "./failure.ts";
import { uniqueName } from "./lock.ts";
import { segmentOf } from "./segments.ts";
import type { Ledger, Segment } from "./types.ts";

/** How this checkout left the segment that it last wrote. */
interface Marker {
  file: string;
  stamp: string;
  /** The hash of its last event. */
  head: string;
  /** Git's index just before that write. */
  index: string;
}

const markerPath = (project: Project, home: string) => under(project.root, derivedDir(home), "open-segment.json");

export function gitDirAbove(dir: string): string | undefined {
  const dotGit = under(dir, ".git");
  if (statOf(dotGit)?.isDirectory()) return dotGit;
  // A linked worktree or a submodule has a file here that names the real folder.
  const linked = readText(dotGit)?.match(/^gitdir: (.+)$/m)?.[1];
  if (linked) return resolve(dir, linked);
  return dirname(dir) === dir ? undefined : gitDirAbove(dirname(dir));
}

/** Differs once git may have seen a file. While git is at work, or out of sight, it matches nothing. */
export function indexStamp({ root, env }: Project): string {
  const stamp = ifPossible(() => {
    const gitDir = env.GIT_DIR ? resolve(root, env.GIT_DIR) : gitDirAbove(root);
    if (gitDir === undefined) return "no git";
    const isIdle = statOf(gitDir) && !statOf(under(gitDir, "index.lock"));
    return isIdle ? stampOf(under(gitDir, "index")) : undefined;
  });
  return stamp ?? uniqueName();
}

/**
 * The segment that a transaction following `heads` may be added to, if there is one.
 * The marker is taken away by a rename, so even two writers who both believe they hold the lock never share a file.
 */
export function takeOpenSegment(project: Project, ledger: Ledger<unknown>, heads: string[], index: string) {
  return ifPossible((): Segment | undefined => {
    const path = markerPath(project, ledger.home);
    const taken = `${path}.${uniqueName()}.tmp`;
    renameSync(path, taken);
    const marker = readCache<Marker>(taken);
    // `rmSync` loads more of Node, so it is kept for what is no file.
    if (marker) unlinkSync(taken);
    else rmSync(taken, { recursive: true });
    if (marker?.index !== index || !heads.includes(marker.head)) return undefined;
    const segment = ledger.seen.find(({ file, stamp }) => file === marker.file && stamp === marker.stamp);
    const stat = segment && statOf(under(project.root, segment.file));
    return stat && segmentOf(marker.file, stat).stamp === marker.stamp ? segment : undefined;
  });
}

export function leaveOpen(project: Project, home: string, { file, stamp }: Segment, head: string, index: string) {
  ifPossible(() => writeCache(markerPath(project, home), { file, stamp, head, index } satisfies Marker));
}
