import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import type { Script } from "node:vm";
import type { Chunks } from "./link.ts";

// Node runs a bundle in parts: the chunks that one `import()` adds to those already loaded. Each part is kept with
// what V8 compiled of it, so a call reads only the code that it imports, and never the bundle itself.
// This file is parsed afresh by every process, so it imports no code of ours.

/** A part holds only the functions that have run. One run in this many adds those that it reached. */
const RUNS_PER_REFRESH = 40;
/** A run that takes this much more than any like it before has most likely compiled something new. */
const DEARER = 1.25;
/** Several times the largest part. Pages that are never filled cost nothing. */
const BUFFER_BYTES = 8 << 20;
const NUMBER_CHARS = 12;

interface Stored {
  source: string;
  code: Buffer;
  /** What the costliest run that ended in this part took. */
  costMicros: number;
}

interface Part {
  file: string;
  key: string;
  source: string;
  script: Script;
  /** These are absent if the part was not in the cache. */
  costMicros?: number;
  codeBytes?: number;
}

/** A cache only saves time, so a file system that refuses one (read-only, full, another owner) is no failure. */
function optional<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall) return undefined;
    throw error;
  }
}

/** V8 copies code that does not start on an 8-byte boundary. */
const aligned = (bytes: number) => (bytes + 7) & ~7;

/**
 * V8 checks neither the source nor the bytes of a cache. So the file starts with a key, and holds everything twice:
 * comparing the halves takes microseconds. `code` is good until `buffer` is used again.
 */
function readPart(file: string, key: string, buffer: Buffer): Stored | undefined {
  const descriptor = openSync(file, "r");
  let half: number;
  try {
    half = readSync(descriptor, buffer, 0, BUFFER_BYTES, 0) / 2;
  } finally {
    closeSync(descriptor);
  }
  const start = key.length + 2 * NUMBER_CHARS;
  const head = buffer.toString("latin1", 0, start);
  if (half <= start || !head.startsWith(key) || !buffer.subarray(0, half).equals(buffer.subarray(half, 2 * half)))
    return undefined;
  const end = start + Number(head.slice(-NUMBER_CHARS));
  const costMicros = Number(head.slice(key.length, -NUMBER_CHARS));
  return { source: buffer.toString("latin1", start, end), code: buffer.subarray(aligned(end), half), costMicros };
}

function writePart(file: string, key: string, { source, code, costMicros }: Stored): void {
  const text = key + [costMicros, source.length].map((number) => `${number}`.padStart(NUMBER_CHARS)).join("") + source;
  const bytes = Buffer.from(text.padEnd(aligned(text.length)), "latin1");
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, Buffer.concat([bytes, code, bytes, code]));
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

const nowMicros = () => Math.round(process.uptime() * 1e6);

/** The build puts each chunk on a line, after the line that opens the bundle. Bundles are ASCII. */
function sourceOf(bundle: string[], wanted: number[]): string | undefined {
  const first = bundle.findIndex((line) => line.startsWith("0:"));
  const lines = wanted.map((at) => bundle[first + at] ?? "");
  const isAsBuilt = lines.every((line, index) => line.startsWith(`${wanted[index]}:`));
  return isAsBuilt ? `(function(require,__dirname){"use strict";return{${lines.join("\n")}}})` : undefined;
}

/** Call `remember` when the work is done, to keep what V8 compiled for the next process. */
export function openBundle(dir: string, name: string, cacheDir: string | undefined) {
  const path = `${dir}/${name}.cjs`;
  // Held open, so that a run during which git or an upgrade replaces the bundle stays with the one that it began on.
  const descriptor = openSync(path, "r");
  const { ino, size, mtimeMs, ctimeMs } = fstatSync(descriptor);
  // The inode and change time cannot be copied, so a cache made anywhere else never matches.
  const stamp = `${ino} ${size} ${mtimeMs} ${ctimeMs} ${process.version} ${process.platform} ${process.arch}`;
  // Not imported, because Bun would load it too.
  const vm: typeof import("node:vm") = require("node:vm");
  const buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  const startMicros = nowMicros();
  const parts: Part[] = [];
  let bundle: string[] | undefined;
  // Every chunk asks for its builtins again.
  const builtins: Record<string, unknown> = {};
  const builtin = (id: string) => (builtins[id] ??= require(id));

  function fetch(wanted: number[]): Chunks {
    const file = `${cacheDir}/${wanted[0]}-${wanted.length}-${wanted.reduce((sum, at) => sum + at)}`;
    const key = `${stamp} ${wanted}|`;
    const stored = cacheDir ? optional(() => readPart(file, key, buffer)) : undefined;
    if (!stored) bundle ??= readFileSync(descriptor, "latin1").split("\n");
    const source = stored?.source ?? sourceOf(bundle ?? [], wanted);
    // A formatter has been at it, or a merge.
    if (!source) return require(path);
    const script = new vm.Script(source, { filename: path, cachedData: stored?.code });
    const used = script.cachedDataRejected ? undefined : stored;
    parts.push({ file, key, source, script, costMicros: used?.costMicros, codeBytes: used?.code.length });
    return script.runInThisContext()(builtin, dir);
  }

  function remember(): void {
    const spentMicros = nowMicros() - startMicros;
    const last = parts.at(-1);
    const isWarm = parts.every(({ costMicros }) => costMicros !== undefined);
    const isDearest = spentMicros > (last?.costMicros ?? 0) * DEARER;
    if (!cacheDir || !last || (isWarm && !isDearest && Math.random() * RUNS_PER_REFRESH >= 1)) return;
    if (isWarm && isDearest) last.costMicros = spentMicros;
    optional(() => {
      // Without its entry, the folder is of another build.
      if (parts[0]?.costMicros === undefined) rmSync(cacheDir, { recursive: true, force: true });
      mkdirSync(cacheDir, { recursive: true });
      for (const { file, key, source, script, costMicros = 0, codeBytes } of parts) {
        const code = script.createCachedData();
        if (code.length !== codeBytes || costMicros === spentMicros) writePart(file, key, { source, costMicros, code });
      }
    });
  }
  return { fetch, remember };
}
