import { basename, join } from "node:path";
import { derivedDir, ledgerDir, SPACES_DIR } from "../method/layout.ts";
import { Refused, refusal } from "../policy/refusal.ts";
import { readText, stampOf, statOf } from "../workspace/files.ts";
import { git } from "../workspace/git.ts";
import { keepIfWritable } from "../workspace/keep.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";
import { isFault, isTorn, parseLine } from "./line.ts";
import { gitDirAbove } from "./open-segment.ts";
import { readLines, unifiedText } from "./segment-text.ts";
import { isSegmentName, listSegments } from "./segments.ts";
import type { Segment } from "./types.ts";

interface Blob {
  file: string;
  oid: string;
  sizeBytes: number;
}

/** The files of a commit under `dir`, by their paths in the project. Undefined if there is no such commit. */
function blobsAt(project: Project, commit: string, dir: string): Blob[] | undefined {
  const listing = git(project, ["--literal-pathspecs", "ls-tree", "-r", "-l", "-z", commit, "--", `${dir}/`]);
  if (!listing.ok) return undefined;
  return listing.stdout.split("\0").flatMap((row) => {
    // The size of an object that the clone lacks is "BAD". Its file still counts.
    const [, oid, size, file] = /^\d+ blob (\w+) +(\w+)\t(.+)$/s.exec(row) ?? [];
    return oid && file ? [{ file, oid, sizeBytes: Number(size) }] : [];
  });
}

function gitOutput(project: Project, args: string[], input?: string): string {
  const { ok, stdout, stderr } = git(project, args, input);
  if (ok) return stdout;
  const reason = `git ${args[0]} failed: ${stderr.trim()}`;
  throw new Refused(refusal("refused", "git-failed", reason, "Check the repository with `git fsck`."));
}

const textOf = (project: Project, { oid }: Blob) => gitOutput(project, ["cat-file", "blob", oid]);

const isEventLine = (text: string) => text.trim() !== "";

/** Counts lines, since status should not pay for a replay. Only the last is parsed, to leave out an unfinished tail. */
function eventsIn(project: Project, segment: Segment): number {
  let count = 0;
  let lastText = "";
  for (const { texts, ended } of readLines(project, segment)) {
    const lines = texts.filter((text) => isEventLine(text) && (ended || !isTorn(text)));
    count += lines.length;
    lastText = lines.at(-1) ?? lastText;
  }
  const last = parseLine(lastText);
  return isFault(last) ? count : count - ((last.tx.index + 1) % last.tx.size);
}

/** What HEAD holds of a ledger. Git is asked again only once HEAD has moved, which its reflog shows. */
function committedBlobs(project: Project, home: string): Blob[] | undefined {
  const ask = () => blobsAt(project, "HEAD", ledgerDir(home));
  const gitDir = project.env.GIT_DIR ? undefined : gitDirAbove(project.root);
  const stamp = ["HEAD", "logs/HEAD", "index"].map((name) => (gitDir ? stampOf(join(gitDir, name)) : "absent"));
  if (stamp.includes("absent")) return ask();
  const path = join(project.root, derivedDir(home), "committed.json");
  const cached = readSealed<{ stamp: string; blobs: Blob[] }>(path);
  if (cached?.stamp === stamp.join()) return cached.blobs;
  const blobs = ask();
  if (blobs) keepIfWritable(path, sealedText(path, { stamp: stamp.join(), blobs }));
  return blobs;
}

/** How many of the ledger's events HEAD does not hold. Undefined without git or a repository. */
export function uncommittedEvents(
  project: Project,
  home: string,
  segments = listSegments(project, home),
): number | undefined {
  const blobs = committedBlobs(project, home);
  if (!blobs && !git(project, ["rev-parse", "--git-dir"]).ok) return undefined;
  const committed = new Map(blobs?.map((blob) => [blob.file, blob]));
  let count = 0;
  for (const segment of segments) {
    const blob = committed.get(segment.file);
    if (blob?.sizeBytes === segment.sizeBytes) continue;
    const committedLines = blob ? textOf(project, blob).split("\n").filter(isEventLine).length : 0;
    count += Math.max(eventsIn(project, segment) - committedLines, 0);
  }
  return count;
}

function mergeBase(project: Project, ref: string): string {
  const base = git(project, ["merge-base", "--end-of-options", ref, "HEAD"]);
  if (base.ok) return base.stdout.trim();
  const cause = base.stderr.trim().split("\n")[0] || "they share no commit";
  const reason = `No merge base of ${JSON.stringify(ref)} and HEAD was found (${cause}).`;
  const remedy = "Name a branch or commit that this clone has. A shallow clone needs `git fetch --unshallow` first.";
  throw new Refused(refusal("refused", "no-merge-base", reason, remedy));
}

function isSegment({ file }: Blob): boolean {
  const inSpaces = file.slice(SPACES_DIR.length);
  return /^\/[^/]+(\/intents\/[^/]+)?\/ledger\/[^/]+$/.test(inSpaces) && isSegmentName(basename(file));
}

function differenceOf(before: string, now: string): string | undefined {
  const [old, current] = [unifiedText(before).split("\n"), unifiedText(now).split("\n")];
  const first = old.findIndex((line, index) => line !== current[index]);
  if (first < 0) return current.length > old.length ? `lines were added after line ${old.length}` : undefined;
  return first < current.length ? `line ${first + 1} was changed` : `the lines after line ${first} were removed`;
}

/** Segments of any ledger in the project that the merge base with `ref` holds and the working tree no longer does. */
export function rewritesSince(project: Project, ref: string): { file: string; cause: string }[] {
  const base = mergeBase(project, ref);
  const blobs = blobsAt(project, base, SPACES_DIR)?.filter(isSegment);
  if (!blobs) throw new Refused(refusal("refused", "git-failed", `git cannot list ${base}.`, "Run `git fetch`."));
  const pathOf = ({ file }: Blob) => join(project.root, file);
  const present = blobs.filter((blob) => statOf(pathOf(blob))?.isFile());
  const paths = present.map((blob) => `${pathOf(blob)}\n`).join("");
  const oids = gitOutput(project, ["hash-object", "--no-filters", "--stdin-paths"], paths).split("\n");
  const untouched = new Set(present.filter((blob, index) => blob.oid === oids[index]));
  return blobs.flatMap((blob) => {
    if (untouched.has(blob)) return [];
    const now = readText(pathOf(blob));
    const cause = now === undefined ? "the file was removed" : differenceOf(textOf(project, blob), now);
    return cause ? [{ file: blob.file, cause }] : [];
  });
}
