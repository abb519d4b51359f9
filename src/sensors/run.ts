import { dirname } from "node:path";
import type { Sensor } from "../method/catalog.ts";
import { nameOf } from "../method/compile/source.ts";
import { stageDir } from "../method/layout.ts";
import { Refused, refusal } from "../policy/refusal.ts";
import { sha256 } from "../workspace/digests.ts";
import type { Project } from "../workspace/project.ts";
import { type Check, didNotRun, isDocument, Reader, type SensorContext, type Verdict } from "./check.ts";
import { pathsFor, sensorsFor } from "./select.ts";

export interface SensorRun extends Verdict {
  sensor: string;
  /** A file, or the stage's folder for a whole-stage sensor. */
  path: string;
  /** Of everything that the sensor read. */
  digest: string;
  /** Anything short of `passed` keeps the gate shut. */
  blocking: boolean;
  durationMs: number;
}

interface Worker {
  load(): Promise<Check>;
  /** `file` unless given. */
  takes?: "document" | "folder";
}

const SHIPPED: Record<string, Worker> = {
  "required-sections": {
    takes: "document",
    load: async () => (await import("./shipped/required-sections.ts")).requiredSections,
  },
  "upstream-coverage": {
    takes: "folder",
    load: async () => (await import("./shipped/upstream-coverage.ts")).upstreamCoverage,
  },
  "claim-sources": { takes: "folder", load: async () => (await import("./shipped/claim-sources.ts")).claimSources },
  traceability: { load: async () => (await import("./shipped/traceability.ts")).traceability },
  linter: { load: async () => (await import("./shipped/linter.ts")).linter },
  "type-check": { load: async () => (await import("./shipped/type-check.ts")).typeCheck },
};
const COMMAND: Worker = { load: async () => (await import("./command.ts")).runCommand };

const MAX_FINDINGS = 20;
const MAX_FINDING_CHARACTERS = 300;

const shipped = (id: string | undefined) => Object.entries(SHIPPED).find(([name]) => name === id)?.[1];

/** Upstream's manifests name the same workers as `aidlc-sensor-<id>.ts` or `aidlc engine sensor-<id>`. */
const workerOf = ({ command }: Sensor) =>
  shipped(/aidlc(?:\S* engine sensor(?: run |-)|-sensor-)([a-z-]+)(?:\.ts)?$/.exec(command)?.[1]) ?? COMMAND;

/** Findings go into a prompt and the committed ledger: few, one line each, and no path of this machine. */
function presentable({ root, env }: Project, findings: string[]): string[] {
  const home = env.HOME ?? env.USERPROFILE ?? "";
  const lines = findings.slice(0, MAX_FINDINGS).map((finding) => {
    const local = finding.replaceAll(`${root}/`, "").replaceAll(`${root}\\`, "").replaceAll(root, ".");
    const line = (home.length > 1 ? local.replaceAll(`${home}/`, "~/") : local).replace(/[\s\p{Cc}]+/gu, " ").trim();
    return line.length > MAX_FINDING_CHARACTERS ? `${[...line].slice(0, MAX_FINDING_CHARACTERS - 1).join("")}…` : line;
  });
  return findings.length > MAX_FINDINGS ? [...lines, `And ${findings.length - MAX_FINDINGS} more.`] : lines;
}

/** One gate can cover every unit's files. */
function unitAt({ home, stage, unit }: SensorContext, path: string): string | undefined {
  const named = path.slice(`${home.record}/construction/`.length).split("/")[0];
  return named && `${path}/`.startsWith(`${stageDir(home, stage, named)}/`) ? named : unit;
}

async function prepare(project: Project, context: SensorContext, sensor: Sensor, worker: Worker, path: string) {
  const check = await worker.load();
  const startedMs = performance.now();
  const read = new Reader(project.root);
  read.note("sensor", sensor);
  const failure = (error: unknown) => didNotRun("script-error", [String(error)]);
  let prepared: ReturnType<Check>;
  try {
    prepared = check({ ...context, unit: unitAt(context, path), project, sensor, path, read });
  } catch (error) {
    prepared = read.note("failure", failure(error));
  }
  const digest = read.digest();
  const run = async (): Promise<SensorRun> => {
    const verdict = typeof prepared === "function" ? await prepared().catch(failure) : prepared;
    // A program that hung or crashed said nothing about this content, so its digest must not stop the next try.
    const retry = typeof prepared === "function" && verdict.outcome !== "passed" && verdict.outcome !== "failed";
    return {
      sensor: sensor.id,
      path,
      digest: retry ? sha256(`no verdict ${digest}`) : digest,
      ...verdict,
      findings: presentable(project, verdict.findings),
      blocking: sensor.blocking && sensor.fireOn === "gate",
      durationMs: Math.round(performance.now() - startedMs),
    };
  };
  return { digest, run };
}

/** A sensor whose manifest is broken still gets a run, so that a typo never opens a gate that it held. */
function brokenSensors(project: Project, { catalog, stage, home, unit }: SensorContext): SensorRun[] {
  return catalog.problems.flatMap(({ file, line, cause }) => {
    const sensor = nameOf({ kind: "sensors", file });
    const working = catalog.sensors.some(({ id }) => id === sensor);
    if (working || !file.includes("/sensors/") || !stage.sensors.includes(sensor)) return [];
    const read = new Reader(project.root);
    const blocking = !read.isFile(file) || /^\W*default.*[:：]\W*block/im.test(read.text(file) ?? "");
    const verdict = didNotRun("bad-manifest", [`${file}:${line}: ${cause}`]);
    return [{ sensor, path: stageDir(home, stage, unit), digest: read.digest(), ...verdict, blocking, durationMs: 0 }];
  });
}

/**
 * Runs the stage's sensors on project-relative paths. `seen` maps `<sensor> <path>` to the digest of its last run;
 * a run that would read the same things again is left out, and the earlier verdict stands.
 */
export async function runSensors(
  project: Project,
  context: SensorContext,
  fireOn: Sensor["fireOn"],
  paths: string[],
  seen: Record<string, string>,
): Promise<SensorRun[]> {
  const isNew = (sensor: string, path: string, digest: string) => seen[`${sensor} ${path}`] !== digest;
  const files = new Reader(project.root);
  const existing = paths.filter((path) => files.isFile(path));
  const broken = fireOn === "gate" ? brokenSensors(project, context) : [];
  const runs = broken.filter(({ sensor, path, digest }) => isNew(sensor, path, digest));
  for (const sensor of sensorsFor(context.catalog, context.stage, fireOn, existing)) {
    const worker = workerOf(sensor);
    const matched = pathsFor(sensor, fireOn, existing).filter((path) => !worker.takes || isDocument(path));
    for (const path of new Set(worker.takes === "folder" ? matched.map(dirname) : matched)) {
      const { digest, run } = await prepare(project, context, sensor, worker, path);
      if (isNew(sensor.id, path, digest)) runs.push(await run());
    }
  }
  return runs;
}

/** One shipped sensor on one project-relative file, whatever the stage binds and whatever ran before. */
export async function runShipped(
  project: Project,
  context: SensorContext,
  id: string,
  path: string,
): Promise<SensorRun> {
  const worker = shipped(id);
  const sensor = context.catalog.sensors.find((known) => known.id === id);
  if (!worker || !sensor) {
    const remedy = `Use one of ${Object.keys(SHIPPED).join(", ")}.`;
    throw new Refused(refusal("usage", "unknown-sensor", `"${id}" is not an installed, shipped sensor.`, remedy));
  }
  if (!new Reader(project.root).isFile(path)) {
    throw new Refused(refusal("usage", "sensor-path", `There is no file ${path}.`, "Name a file in the project."));
  }
  return (await prepare(project, context, sensor, worker, worker.takes === "folder" ? dirname(path) : path)).run();
}
