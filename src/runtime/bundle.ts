import { fstatSync, mkdirSync, openSync, readFileSync, rmSync } from "node:fs";
import type { Script } from "node:vm";
import { BUFFER_BYTES, readPart, writePart } from "./code-cache.ts";
import type { Chunks } from "./link.ts";

// Node runs a bundle in parts: the chunks that one `import()` adds to those already loaded. Each part is kept with
// what V8 compiled of it, so a call reads only the code that it imports, and never the bundle itself.
// Every process parses this afresh, with all that it imports, so keep both short.

/** A part holds only the functions that have run. One run in this many adds those that it reached. */
const RUNS_PER_REFRESH = 40;
/** A run that takes this much more than any like it before has most likely compiled something new. */
const DEARER = 1.25;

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
