import { rmSync } from "node:fs";
import { join } from "node:path";
import { RUNTIME_DIR } from "../method/layout.ts";
import { sha256 } from "./digests.ts";
import { listDir, readCache, statOf } from "./files.ts";
import { git } from "./git.ts";
import { keepIfWritable } from "./keep.ts";
import type { Project } from "./project.ts";
import { readSealed, sealedText } from "./sealed.ts";
import { type Manifest, manifestAt, survey } from "./source-manifest.ts";

const MANIFESTS_DIR = `${RUNTIME_DIR}/source`;
const MANIFESTS_KEPT = 100;

const digestOf = (manifest: Manifest) => sha256(JSON.stringify(manifest)).slice(0, 24);

/** The source as it is now. Its manifest is read only if its outline has changed, or once it is asked for. */
function sourceNow(project: Project): { digest: string; manifest(): Manifest } {
  const path = join(project.root, RUNTIME_DIR, "source-outline.json");
  const { outline, read } = survey(project);
  const known = readSealed<{ outline: string; digest: string }>(path);
  if (known?.outline === outline) return { digest: known.digest, manifest: () => read().manifest };
  const { manifest, isEnough } = read();
  const digest = digestOf(manifest);
  if (isEnough) keepIfWritable(path, sealedText(path, { outline, digest }));
  return { digest, manifest: () => manifest };
}

function keep(root: string, digest: string, manifest: Manifest): void {
  const dir = join(root, MANIFESTS_DIR);
  keepIfWritable(join(dir, `${digest}.json`), JSON.stringify(manifest));
  const newestFirst = listDir(dir)
    .map((name) => ({ path: join(dir, name), savedMs: statOf(join(dir, name))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.savedMs - a.savedMs);
  for (const { path } of newestFirst.slice(MANIFESTS_KEPT)) rmSync(path, { force: true });
}

/**
 * `<digest of the source>`, and `@<commit>` where there is one, from which another clone may rebuild the manifest.
 * Equal source can have different marks: compare with `changedSince`.
 */
export function markSource(project: Project): string {
  const manifest = sourceNow(project).manifest();
  const digest = digestOf(manifest);
  keep(project.root, digest, manifest);
  const head = git(project, ["rev-parse", "--verify", "--quiet", "HEAD"]);
  return head.ok ? `${digest}@${head.stdout.slice(0, 16)}` : digest;
}

/** Paths added, changed or removed since the mark, sorted. Nothing when the marked source cannot be rebuilt here. */
export function changedSince(project: Project, mark: string): string[] | undefined {
  const [, digest, commit] = /^([0-9a-f]{24})(?:@([0-9a-f]{16}))?$/.exec(mark) ?? [];
  if (!digest) return undefined;
  const now = sourceNow(project);
  if (now.digest === digest) return [];
  const sound = (manifest?: Manifest) => (manifest && digestOf(manifest) === digest ? manifest : undefined);
  const marked =
    sound(readCache(join(project.root, MANIFESTS_DIR, `${digest}.json`))) ??
    sound(commit ? manifestAt(project, commit) : []);
  if (!marked) return undefined;
  const [before, after] = [new Map(marked), new Map(now.manifest())];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .sort();
}
