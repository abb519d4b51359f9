import { resolve } from "node:path";
import { effectsOf } from "../guards/effects/effects-of.ts";
import type { Scene, Wiring } from "../guards/scene.ts";
import type { ToolCall } from "../guards/tool-call.ts";
import { HARNESSES } from "../harnesses/session.ts";
import { isOurWiring, isSharedSettings, OUR_WIRING, SHARED_SETTINGS, weakens } from "../harnesses/wiring.ts";
import { memoised } from "../method/memoised.ts";
import { diskOf } from "../workspace/disk.ts";
import { readText } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { SHELL_MARK } from "./agent-shell.ts";

const wiring = (): Wiring => ({
  files: [...SHARED_SETTINGS, ...OUR_WIRING],
  isOurs: isOurWiring,
  isShared: isSharedSettings,
  weakens,
  sessionVariables: [SHELL_MARK, ...Object.values(HARNESSES).flatMap(({ sessionVariable }) => sessionVariable ?? [])],
});

/** Untracked files, and staged ones that HEAD lacks. Without git there are none. */
async function uncommitted(project: Project, paths: string[], untracked: boolean): Promise<string[]> {
  const { git } = await import("../workspace/git.ts");
  const listings = [
    ...(untracked ? [["ls-files", "--others", "--exclude-standard"]] : []),
    ["diff", "--cached", "--ita-visible-in-index", "--name-only", "--relative", "--no-renames", "--diff-filter=A"],
  ];
  return listings.flatMap((args) => git(project, [...args, "-z", "--", ...paths]).stdout.split("\0")).filter(Boolean);
}

async function isDamaged(project: Project, segment: string): Promise<boolean> {
  const [{ loadLedger }, { FOLD }] = await Promise.all([import("../ledger/load.ts"), import("../engine/fold.ts")]);
  const home = segment.replace(/\/ledger\/[^/]+$/, "");
  return loadLedger(project, home, FOLD).damage.some(({ file }) => file === segment);
}

/** Works out what a call would do. Nothing is run, and no ledger is opened. */
export async function sceneOf(project: Project, call: ToolCall, from: { cwd: string; agent?: string }): Promise<Scene> {
  const plain = diskOf(project);
  // The rules ask after the same few paths again and again.
  const disk = { ...plain, realPath: memoised(plain.realPath), isIgnored: memoised(plain.isIgnored) };
  const root = disk.realPath(project.root);
  return {
    tool: call.tool,
    effects: await effectsOf(call, { root, cwd: from.cwd, disk }),
    agent: from.agent,
    root,
    disk,
    wiring: wiring(),
    read: (path) => readText(resolve(root, path)),
    uncommitted: (paths, untracked) => uncommitted(project, paths, untracked),
    isDamaged: (segment) => isDamaged(project, segment),
  };
}
