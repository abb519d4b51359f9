import { join, posix, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { RUNTIME_DIR } from "../../method/layout.ts";
import { sha256 } from "../../workspace/digests.ts";
import { manifestNow } from "../../workspace/source-manifest.ts";
import { type Check, didNotRun, judged, type Subject, type Verdict } from "../check.ts";
import { crashed, type Finished } from "../process.ts";
import { foldersAbove, installedScript, runScript } from "./project-tools.ts";

/** The nearest `tsconfig.json` may only point at the ones that hold the files, as Vite's does. */
function configsFor(subject: Subject): string[] {
  const dir = foldersAbove(subject).find((folder) => subject.read.isFile(`${folder}/tsconfig.json`));
  if (dir === undefined) return [];
  const references: { path: string }[] = parse(subject.read.text(`${dir}/tsconfig.json`) ?? "")?.references ?? [];
  return [".", ...references.map(({ path }) => path)].map((path) =>
    posix.join(dir, path, path.endsWith(".json") ? "" : "tsconfig.json"),
  );
}

/** After a syntax or configuration error anywhere, tsc checks no types at all. */
const stopsChecking = (file: string | undefined, code: number) =>
  !file || file.endsWith(".json") || code < 1192 || [1434, 1435, 17002, 17008].includes(code);

/** Nothing when the file is no part of this configuration. */
function verdictOf(run: Finished, root: string, path: string): Verdict | undefined {
  const lines = run.stdout.split(/\r?\n/);
  const isOwn = (file: string | undefined) => file !== undefined && resolve(root, file) === resolve(root, path);
  const errors = lines.flatMap((text) => {
    const [, file, line, code, message] = /^(?:(\S.*?)\((\d+),\d+\): )?error TS(\d+): (.*)/.exec(text) ?? [];
    return code ? [{ text, file, code: Number(code), finding: `${path}:${line}: ${message} (TS${code})` }] : [];
  });
  const own = errors.filter(({ file }) => isOwn(file));
  if (own.length > 0) return judged(own.map(({ finding }) => finding));
  if (run.status !== 0 && errors.length === 0) return crashed(run);
  const noInputs = (code: number) => code === 18002 || code === 18003;
  const blocker = errors.find(({ file, code }) => stopsChecking(file, code) && !noInputs(code));
  if (blocker) return didNotRun("script-error: an error elsewhere stops tsc from checking types", [blocker.text]);
  return lines.some(isOwn) ? judged([]) : undefined;
}

/** Compiles the file's project without emitting. Only errors in the file itself count. */
export const typeCheck: Check = (subject) => {
  const { project, path, read } = subject;
  read.text(path);
  const script = installedScript(subject, "typescript", "tsc");
  const configs = configsFor(subject);
  if (!script) return didNotRun("tool-unavailable: the project has no TypeScript installed");
  if (configs.length === 0) return didNotRun("tool-unavailable: there is no tsconfig.json above the file");
  read.note(
    "source",
    manifestNow(project).filter(([file]) => /\.(?:[cm]?[jt]sx?|json)$/.test(file)),
  );
  return async () => {
    for (const config of configs) {
      const buildInfo = join(project.root, RUNTIME_DIR, "tsc", `${sha256(config).slice(0, 16)}.tsbuildinfo`);
      const options = ["--noEmit", "--pretty", "false", "--listFiles", "--incremental", "--tsBuildInfoFile", buildInfo];
      const run = await runScript(subject, ".", script, ["--project", join(project.root, config), ...options]);
      const verdict = "outcome" in run ? run : verdictOf(run, project.root, path);
      if (verdict) return verdict;
    }
    return didNotRun(`not-covered: ${configs[0]} does not include this file`);
  };
};
