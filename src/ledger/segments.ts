import type { Stats } from "node:fs";
import { ledgerDir } from "../method/layout.ts";
import { listDir, statOf } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { orRefuse } from "./failure.ts";
import { uniqueName } from "./lock.ts";
import type { Segment } from "./types.ts";

const FINE_TICK_MS = 20;
export const COARSE_TICK_MS = 2000;

// macOS leaves `._name` files beside the real ones on some volumes.
export const isSegmentName = (name: string) => name.endsWith(".jsonl") && !name.startsWith(".");

/** A stamp that matches no other. */
export const unknownStamp = () => `?${uniqueName()}`;
export const hasKnownStamp = ({ stamp }: Segment) => stamp[0] !== "?";

export function segmentOf(file: string, { ino, size, mtimeMs, ctimeMs }: Stats): Segment {
  // File times move in ticks, so a file written in this tick could change again and look the same.
  const tickMs = mtimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  const isSettled = Math.abs(Date.now() - mtimeMs) > tickMs;
  const stamp = isSettled ? `${ino}:${size}:${mtimeMs}:${ctimeMs}` : unknownStamp();
  return { file, sizeBytes: size, changedMs: ctimeMs, stamp };
}

/** The segments as they are now, by name. */
export function listSegments(project: Project, home: string): Segment[] {
  const dir = ledgerDir(home);
  return orRefuse(`read ${dir}`, () => {
    const segments: Segment[] = [];
    for (const name of listDir(`${project.root}/${dir}`)) {
      const stat = isSegmentName(name) ? statOf(`${project.root}/${dir}/${name}`) : undefined;
      if (stat?.isFile()) segments.push(segmentOf(`${dir}/${name}`, stat));
    }
    return segments;
  });
}
