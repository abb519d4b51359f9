import { dirname, relative, resolve, sep } from "node:path";
import type { Disk } from "../guards/effect.ts";
import { withoutTrailing } from "../guards/effects/paths.ts";
import { matchesWildcard } from "../guards/effects/wildcard.ts";
import { memoised } from "../method/memoised.ts";
import { under } from "./files.ts";
import { ignoreMatcher } from "./ignore-matcher.ts";
import type { Project } from "./project.ts";

/** The top of the repository that holds the project, and its exclude file. A linked worktree shares the main one's. */
function repositoryOf(root: string, { kindOf, read }: Disk): { top: string; exclude?: string } {
  let top = root;
  for (; !kindOf(under(top, ".git")); top = dirname(top)) if (top === dirname(top)) return { top: root };
  const gitDir = resolve(top, read(under(top, ".git"))?.replace("gitdir:", "").trim() ?? ".git");
  return { top, exclude: resolve(gitDir, read(under(gitDir, "commondir"))?.trim() ?? ".", "info/exclude") };
}

interface Rule {
  line: string;
  /** Wildcards, each of which some name in a path must match for the rule to. */
  needs: string[];
}

function needsOf(line: string): string[] {
  // Escapes, named classes and a class with a slash in it are left to the matcher.
  const pattern = withoutTrailing(" ", line.startsWith("!") ? line.slice(1) : line);
  const parts = pattern.split("/").filter(Boolean);
  const isPlain =
    !line.includes("\\") &&
    !line.includes("[:") &&
    parts.every((part) => part.lastIndexOf("[") <= part.lastIndexOf("]"));
  return isPlain ? parts : [];
}

const isLiteral = (part: string) => !part.includes("*") && !part.includes("?") && !part.includes("[");

const mayMatch = ({ needs }: Rule, names: string[]) =>
  needs.every((part) => (isLiteral(part) ? names.includes(part) : names.some((name) => matchesWildcard(part, name))));

const folderOf = (names: string[]) => names.slice(0, -1).join("/");

/** Git's rules: a deeper file wins over a higher one, and nothing under an ignored folder can come back. */
export function ignoreRules({ root, env }: Project, disk: Disk): (path: string) => boolean {
  const { top, exclude } = repositoryOf(root, disk);
  const personal = under(env.XDG_CONFIG_HOME ?? under(disk.home, ".config"), "git/ignore");
  const rulesAt: (dir: string) => Rule[] = memoised((dir) => {
    const files = [...(dir ? [] : [personal, exclude ?? personal]), under(top, dir, ".gitignore")];
    const lines = files.flatMap((file) => disk.read(file)?.replaceAll("\r\n", "\n").split("\n") ?? []);
    const own = lines
      .filter((line) => line.trim() !== "" && !line.startsWith("#"))
      .map((line) => ({ line: dir ? anchoredAt(dir, line) : line, needs: needsOf(line) }));
    return dir ? [...rulesAt(folderOf(dir.split("/"))), ...own] : own;
  });
  const matcherOf = memoised(ignoreMatcher);
  return (path) => {
    const names = relative(top, under(root, path)).split(sep);
    if (path === "." || names[0] === "" || names[0] === "..") return false;
    // Compiling a usual file's hundred rules takes 5 to 10 ms, and few of them could match.
    const rules = rulesAt(folderOf(names)).filter((rule) => mayMatch(rule, names));
    if (rules.length === 0) return false;
    const isFolder = path.endsWith("/") || disk.kindOf(under(root, path)) === "directory";
    return matcherOf(rules.map(({ line }) => line).join("\n"))(names.join("/") + (isFolder ? "/" : ""));
  };
}

/** A line of a nested `.gitignore`, as it would be written at the top. */
function anchoredAt(dir: string, line: string): string {
  const [negation, pattern] = line.startsWith("!") ? ["!", line.slice(1)] : ["", line];
  const isAnchored = pattern.trimEnd().slice(0, -1).includes("/");
  return `${negation}/${dir.replace(/[*?[\]\\]/g, "\\$&")}/${isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}
