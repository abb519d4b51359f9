import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { indexStamp } from "../ledger/open-segment.ts";
import { WORKSPACE_DIR } from "../method/layout.ts";
import { isSource, LEFTOVERS } from "../method/source-paths.ts";
import { sha256 } from "./digests.ts";
import { ifPresent, listDir, readText } from "./files.ts";
import { git } from "./git.ts";
import type { Project } from "./project.ts";

/** Each source file with its git blob id, so that a file, its index entry and its commit all compare equal. */
export type Manifest = [path: string, id: string][];

const MAX_HASHED_BYTES = 256 << 20;

const blobId = (content: Buffer) => createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");

const lstatOf = (path: string) => ifPresent(() => lstatSync(path));

/** Nothing for what is gone, or is neither a file nor a link. */
function idOnDisk(path: string): string | undefined {
  const stat = lstatOf(path);
  if (stat?.isSymbolicLink()) return blobId(readlinkSync(path, "buffer"));
  if (!stat?.isFile()) return undefined;
  const unread = `${stat.size}:${stat.mtimeMs}`;
  try {
    return stat.size > MAX_HASHED_BYTES ? unread : blobId(readFileSync(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EACCES") return unread;
    throw error;
  }
}

function walked(root: string, dir: string, above: { dir: string; rules: Ignore }[]): Manifest {
  const own = readText(join(root, dir, ".gitignore"));
  const ignores = own ? [...above, { dir, rules: ignore({ allowRelativePaths: true }).add(own) }] : above;
  return listDir(join(root, dir)).flatMap((name): Manifest => {
    const path = dir + name + (lstatOf(join(root, dir, name))?.isDirectory() ? "/" : "");
    const verdicts = ignores.map((file) => file.rules.test(path.slice(file.dir.length)));
    if (!isSource(path) || verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored) return [];
    if (path.endsWith("/")) return walked(root, path, ignores);
    const id = idOnDisk(join(root, path));
    return id ? [[path, id]] : [];
  });
}

const records = (output: string) => output.split("\0").filter(Boolean);

/** Reads `<fields>\t<path>` records. */
const listing = (output: string, idField: number) =>
  records(output).map((record) => {
    const tab = record.indexOf("\t");
    const fields = record.slice(0, tab).split(" ");
    return { path: record.slice(tab + 1), id: fields[idField] ?? "", isRepository: fields[0] === "160000" };
  });

/** The files that are not as git's index has them. */
function differingIn(project: Project, except: string[] = []): string[] | undefined {
  // Only an ignore pattern keeps git from walking a folder, and it is anchored at the top of the repository.
  const unwalked = existsSync(join(project.root, ".git")) ? except.map((dir) => `/${dir}/`) : [];
  const excludes = [...LEFTOVERS, ...unwalked].map((name) => `--exclude=${name}`);
  const flags = ["--modified", "--others", "--exclude-standard", ...excludes, "-z"];
  const { ok, stdout } = git(project, ["ls-files", ...flags, "--", ".", ...except.map((dir) => `:(exclude)${dir}/`)]);
  return ok ? records(stdout) : undefined;
}

/** Git's index already knows every unchanged file, so only the others are read. */
function fromGit(
  project: Project,
  differing: string[] = [],
  prefix = "",
): { manifest: Manifest; isNesting: boolean } | undefined {
  const index = git(project, ["ls-files", "--stage", "-z"]);
  // A folder that an enclosing repository ignores is not in git, whatever `ls-files` says.
  if (!index.ok || (index.stdout === "" && git(project, ["check-ignore", "--quiet", "."]).ok)) return undefined;
  const tracked = listing(index.stdout, 1);
  const ids = new Map(tracked.filter(({ isRepository }) => !isRepository).map(({ path, id }) => [path, id]));
  const nested = tracked.filter(({ isRepository }) => isRepository).map(({ path }) => path);
  const files: string[] = [];
  for (const path of new Set([...differing, ...nested])) {
    const full = join(project.root, path);
    if (!isSource(prefix + path)) continue;
    ids.delete(path);
    if (lstatOf(full)?.isFile() && !/^"|[\r\n]/.test(path)) files.push(path);
    else if (lstatOf(full)?.isDirectory() && existsSync(join(full, ".git"))) {
      const inner = path.replace(/\/?$/, "/");
      const repository = { ...project, root: full };
      const found: Manifest = fromGit(repository, differingIn(repository), prefix + inner)?.manifest ?? [];
      for (const [file, id] of found) ids.set(inner + file, id);
    } else ids.set(path, idOnDisk(full) ?? "");
  }
  // Git hashes them, because it would convert line endings and run filters before committing them.
  const input = files.map((path) => `${join(project.root, path)}\n`).join("");
  const hashed = input ? git(project, ["hash-object", "--stdin-paths"], input).stdout.split("\n") : [];
  for (const [at, path] of files.entries()) ids.set(path, hashed[at] || (idOnDisk(join(project.root, path)) ?? ""));
  const isNesting = nested.length > 0 || differing.some((path) => path.endsWith("/") && isSource(prefix + path));
  return { manifest: [...ids].filter(([, id]) => id !== ""), isNesting };
}

const tidy = (manifest: Manifest) => manifest.filter(([path]) => isSource(path)).sort(([a], [b]) => (a < b ? -1 : 1));

/**
 * Looks at the source without listing all of it, which in a large repository takes far longer. The `outline` is git's
 * index and whatever differs from it. Where `read` says that it `isEnough`, the same outline means the same manifest.
 */
export function survey(project: Project) {
  const index = indexStamp(project);
  const differing = differingIn(project, [WORKSPACE_DIR]);
  const ids = differing?.filter(isSource).map((path) => [path, idOnDisk(join(project.root, path))]);
  function read() {
    const found = fromGit(project, differing);
    const isEnough = !!ids && !!found?.manifest.length && !found.isNesting;
    return { manifest: tidy(found?.manifest ?? walked(project.root, "", [])), isEnough };
  }
  return { outline: sha256(JSON.stringify([index, ids])), read };
}

export const manifestNow = (project: Project): Manifest => survey(project).read().manifest;

export const manifestAt = (project: Project, commit: string): Manifest =>
  tidy(listing(git(project, ["ls-tree", "-r", "-z", commit]).stdout, 2).map(({ path, id }) => [path, id]));
