import { join } from "node:path";
import type { Catalog, Sensor, Stage } from "../method/catalog.ts";
import type { Home } from "../method/layout.ts";
import { sha256 } from "../workspace/digests.ts";
import { readText, statOf } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";

export interface SensorContext {
  catalog: Catalog;
  stage: Stage;
  home: Home;
  unit?: string;
  /** The slugs of the stages that this work executes. */
  plan: string[];
  request: string;
  scope: string;
}

export interface Verdict {
  outcome: "passed" | "failed" | "timed-out" | "did-not-run";
  findings: string[];
  note?: string;
}

/** The only way a check sees the project, so that the digest covers whatever its verdict rests on. */
export class Reader {
  private readonly facts = new Map<string, string>();

  constructor(private readonly root: string) {}

  text(path: string): string | undefined {
    const text = readText(join(this.root, path))?.replace(/\r\n?/g, "\n");
    this.note(`text ${path}`, text);
    return text;
  }

  isFile(path: string): boolean {
    return this.note(`file ${path}`, statOf(join(this.root, path))?.isFile() ?? false);
  }

  note<T>(name: string, value: T): T {
    this.facts.set(name, sha256(JSON.stringify([value])));
    return value;
  }

  digest(): string {
    return sha256(JSON.stringify([...this.facts].sort()));
  }
}

export interface Subject extends SensorContext {
  project: Project;
  sensor: Sensor;
  /** A file, or the stage's folder for a whole-stage check. */
  path: string;
  read: Reader;
}

/** Reads its inputs. Slow work is returned as a function, which is called only if those inputs are new. */
export type Check = (subject: Subject) => Verdict | (() => Promise<Verdict>);

export const judged = (findings: string[]): Verdict => ({ outcome: findings.length ? "failed" : "passed", findings });

export const didNotRun = (note: string, findings: string[] = []): Verdict => ({
  outcome: "did-not-run",
  findings,
  note,
});

/** A stage's prose: not its questions, timestamp, diary or JSON. */
export const isDocument = (path: string) =>
  /\.md$/i.test(path) && !/(?:-questions|-timestamp|\/memory)\.md$/i.test(path);
