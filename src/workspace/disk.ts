import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { Disk } from "../guards/effect.ts";
import { readText } from "./files.ts";
import { ignoreRules } from "./ignore-rules.ts";
import type { Project } from "./project.ts";

const MAX_READ_BYTES = 1_000_000;
const MAX_LINKS = 40;

const slashed = (path: string) => path.replaceAll(sep, "/");

/** Commands name any path at all. One that the system will not look at (too long, a loop, forbidden) is not there. */
function ifReachable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === undefined) throw error;
    return undefined;
  }
}

const statOf = (path: string) => ifReachable(() => statSync(path, { throwIfNoEntry: false }));

function realPath(path: string, links = 0): string {
  const tail: string[] = [];
  let head = path;
  for (; !ifReachable(() => lstatSync(head, { throwIfNoEntry: false })); head = dirname(head)) {
    if (head === dirname(head)) return path;
    tail.unshift(basename(head));
  }
  const real = ifReachable(() => realpathSync.native(head));
  if (real !== undefined) return join(real, ...tail);
  // A write through a dangling link creates the file that the link names.
  const to = links < MAX_LINKS ? ifReachable(() => readlinkSync(head)) : undefined;
  return to === undefined ? path : realPath(resolve(realPath(dirname(head), MAX_LINKS), to, ...tail), links + 1);
}

const read = (path: string) => ifReachable(() => readText(path, MAX_READ_BYTES));

export function diskOf(project: Project): Disk {
  const { env } = project;
  const home = slashed(env.HOME || env.USERPROFILE || "/home");
  let ignores: ((path: string) => boolean) | undefined;
  const disk: Disk = {
    home,
    temp: slashed(resolve(env.TMPDIR || env.TEMP || env.TMP || "/tmp")),
    realPath: (path) => slashed(realPath(path)),
    kindOf(path) {
      const stat = statOf(path);
      return stat && (stat.isDirectory() ? "directory" : "file");
    },
    list: (path, cap) =>
      (ifReachable(() => readdirSync(path, { withFileTypes: true })) ?? [])
        .slice(0, cap)
        .map((entry) => ({ name: entry.name, isDirectory: entry.isDirectory() }))
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
    read,
    isIgnored(path) {
      ignores ??= ignoreRules(project, disk);
      return ignores(path);
    },
  };
  return disk;
}
