import { isWithin, LOCAL_SETTINGS, PROJECT_SETTINGS, WORKSPACE_DIR } from "./layout.ts";

/** Ours and the harnesses'. */
const TOOLING = [
  WORKSPACE_DIR,
  PROJECT_SETTINGS,
  LOCAL_SETTINGS,
  ...["aidlc", "agents", "claude", "codex", "cursor", "kiro", "opencode"].map((name) => `.${name}`),
  ...["agents", "hooks", "skills"].map((name) => `.github/${name}`),
];
/** What installing and running tests leaves behind, whether or not the project ignores it. */
export const LEFTOVERS = [
  ".git",
  "node_modules",
  ".venv",
  "__pycache__",
  ".pytest_cache",
  ".mypy_cache",
  ".ruff_cache",
  ".hypothesis",
  ".tox",
  ".gradle",
  ".nyc_output",
  "htmlcov",
  ".coverage",
  ".eslintcache",
  ".DS_Store",
];
const REPORTS = ["lcov.info", "coverage-final.json", "clover.xml", "coverage.xml", "coverage.out"];

/** Whether a project path is the product being built, as far as its name tells. What git ignores is not, either. */
export function isSource(path: string): boolean {
  const folders = path.split("/");
  const name = folders.pop() ?? "";
  // A `coverage` folder below the top is as likely an insurer's domain code, so only reports there are left out.
  const isReport = folders[0] === "coverage" || folders.includes("lcov-report") || REPORTS.includes(name);
  const isLeftover =
    name.endsWith(".pyc") ||
    name.endsWith(".tsbuildinfo") ||
    [...folders, name].some((part) => LEFTOVERS.includes(part));
  return !isReport && !isLeftover && !TOOLING.some((dir) => isWithin(dir, path));
}
