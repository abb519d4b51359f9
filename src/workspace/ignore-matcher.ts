import ignore from "ignore";

/** For the lines of a `.gitignore` at the top of a repository. A folder's path ends in a slash. */
export function ignoreMatcher(lines: string): (path: string) => boolean {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
  return (path) => rules.ignores(path);
}
