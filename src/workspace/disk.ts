import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { Disk } from "../guards/effect.ts";
import { memoised } from "../method/memoised.ts";
import { readText, under } from "./files.ts";
import { ignoreMatcher } from "./ignore-matcher.ts";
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

/** The top of the repository that holds the project, and its exclude file. A linked worktree shares the main one's. */
function repositoryOf(root: string): { top: string; exclude?: string } {
  let top = root;
  for (; !statOf(under(top, ".git")); top = dirname(top)) if (top === dirname(top)) return { top: root };
  const gitDir = resolve(top, read(under(top, ".git"))?.replace("gitdir:", "").trim() ?? ".git");
  return { top, exclude: resolve(gitDir, read(under(gitDir, "commondir"))?.trim() ?? ".", "info/exclude") };
}

interface Rule {
  line: string;
  /** Texts that any path which it matches must hold. */
  needs: string[];
  /** One of those that cannot be at its end. */
  followed?: string;
}

function ruleOf(line: string): Rule {
  const [plain = "", rest] = line
    .slice(line.startsWith("!") ? 1 : 0)
    .replaceAll("\\", "[")
    .split("[", 2);
  const needs = plain.trimEnd().replaceAll("*", "/").replaceAll("?", "/").split("/");
  return { line, needs, followed: rest ? needs.at(-1) : undefined };
}

/** Git's rules: a deeper file wins over a higher one, and nothing under an ignored folder can come back. */
function ignoreRules({ root, env }: Project, home: string): (path: string) => boolean {
  const { top, exclude } = repositoryOf(root);
  const personal = under(env.XDG_CONFIG_HOME ?? under(home, ".config"), "git/ignore");
  const known = new Map<string, Rule[]>();
  const rulesAt = (dir: string[]): Rule[] => {
    const key = dir.join("/");
    const cached = known.get(key);
    if (cached) return cached;
    const files = [...(dir.length === 0 ? [personal, exclude ?? personal] : []), under(top, ...dir, ".gitignore")];
    const lines = files.flatMap((file) => read(file)?.replaceAll("\r\n", "\n").split("\n") ?? []);
    const own = lines
      .filter((line) => line.trim() !== "" && !line.startsWith("#"))
      .map((line) => ruleOf(dir.length === 0 ? line : anchoredAt(key, line)));
    const rules = [...(dir.length > 0 ? rulesAt(dir.slice(0, -1)) : []), ...own];
    known.set(key, rules);
    return rules;
  };
  const matcherOf = memoised(ignoreMatcher);
  return (path) => {
    const names = slashed(relative(top, join(root, path))).split("/");
    if (path === "." || names[0] === "" || names[0] === "..") return false;
    const isFolder = path.endsWith("/") || statOf(under(root, path))?.isDirectory();
    const full = names.join("/") + (isFolder ? "/" : "");
    // Compiling a usual file's hundred rules takes 5 to 10 ms, and few of them could match.
    const rules = rulesAt(names.slice(0, -1)).filter(
      ({ needs, followed = "" }) => needs.every((text) => full.includes(text)) && full.slice(0, -1).includes(followed),
    );
    if (rules.length === 0) return false;
    return matcherOf(rules.map(({ line }) => line).join("\n"))(full);
  };
}

/** A line of a nested `.gitignore`, as it would be written at the top. */
function anchoredAt(dir: string, line: string): string {
  const [negation, pattern] = line.startsWith("!") ? ["!", line.slice(1)] : ["", line];
  const isAnchored = pattern.trimEnd().slice(0, -1).includes("/");
  return `${negation}/${dir.replace(/[*?[\]\\]/g, "\\$&")}/${isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}

export function diskOf(project: Project): Disk {
  const { env } = project;
  const home = slashed(env.HOME || env.USERPROFILE || "/home");
  let ignores: ((path: string) => boolean) | undefined;
  return {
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
      ignores ??= ignoreRules(project, home);
      return ignores(path);
    },
  };
}
