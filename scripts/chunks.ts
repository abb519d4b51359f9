import { createRequire } from "node:module";
import { basename } from "node:path";
import type { Metafile, OutputFile } from "esbuild";
import { link } from "../src/runtime/link.ts";

// In a plain bundle every function of every module is declared at start-up, which costs more than most hooks' work.
// So esbuild splits the code at each `import()`, and every chunk becomes a function that runs when it is first needed.

export const CHUNK_OPTIONS = {
  format: "esm",
  splitting: true,
  outdir: "chunks",
  entryNames: "chunk-entry",
  chunkNames: "chunk-[hash]",
} as const;

/** `AT_ONCE(import(name))` is the module itself, not a promise of it. */
export const AT_ONCE = "$$atOnce";

const IMPORT = /import(?:\{([^}]*)\}from|(?:\*as | )([\w$]+) from)?"([\w./:-]+)";/g;

interface Graph {
  /** By number. Chunk 0 only loads the entry. */
  names: string[];
  importsOf(name: string): { name: string; isStatic: boolean }[];
}

/** The arguments that load a chunk: its number, then that with the numbers of all that must run before it. */
function loadOf({ names, importsOf }: Graph, chunk: string): string {
  const needed = new Set([chunk]);
  for (const one of needed)
    for (const { name, isStatic } of importsOf(one)) if (isStatic && names.includes(name)) needed.add(name);
  return `${names.indexOf(chunk)},[${[...needed].map((name) => names.indexOf(name))}]`;
}

/** Rewrites the imports and exports of a minified chunk, which esbuild writes in a few fixed forms. */
function asFunction({ path, text: chunk }: OutputFile, graph: Graph): string {
  const numberOf = (from: string) => graph.names.indexOf(basename(from));
  const isImported = (from: string) => graph.importsOf(basename(path)).some(({ name }) => name === basename(from));
  const linked = chunk
    .replace(/import\("([\w:]+)"\)/g, (text, name) => (isImported(name) ? `Promise.resolve(require("${name}"))` : text))
    .replace(/import\("\.\/(chunk-\w+\.js)"\)/g, (_, name) => `$$later(${loadOf(graph, name)})`)
    .replaceAll(`${AT_ONCE}($$later(`, () => "($$load(")
    .replace(IMPORT, (text, members, whole, from) => {
      if (!isImported(from)) return text;
      const module = numberOf(from) < 0 ? `require("${from}")` : `$$load(${numberOf(from)})`;
      const binding = whole ?? (members && `{${members.replaceAll(" as ", ":")}}`);
      return binding ? `var ${binding}=${module};` : `${module};`;
    })
    .replace(/export\{([^}]*)\};\s*$/, (_, members) => `return{${members.replace(/([\w$]+) as ([\w$]+)/g, "$2:$1")}}`)
    .replace(/export default([^;]*);\s*$/, "return{default:$1}")
    .trim();
  if (linked.includes("\n")) throw new Error(`${path} is not one line`);
  return `function($$load,$$later){${linked}}`;
}

/** An import is copied when its chunk starts, so it must have its value by then. */
function assertSettled(bundle: string, count: number): void {
  const module = { exports: {} };
  new Function("module", "require", "__dirname", bundle)(module, createRequire(import.meta.url), "");
  const load = link(() => module.exports);
  for (let at = 0; at < count; at++)
    if (Object.values(load(at) ?? {}).includes(undefined)) throw new Error(`Chunk ${at} exports a value too early`);
}

/** One CommonJS file that exports the chunks by number, one to a line. */
export function joinChunks(files: OutputFile[], { outputs }: Metafile): string {
  const graph: Graph = {
    names: ["", ...files.map(({ path }) => basename(path))],
    importsOf: (name) =>
      outputs[`${CHUNK_OPTIONS.outdir}/${name}`].imports.map(({ path, kind }) => ({
        name: basename(path),
        isStatic: kind === "import-statement",
      })),
  };
  const start = `$$load=>$$load(${loadOf(graph, `${CHUNK_OPTIONS.entryNames}.js`)})`;
  const lines = [start, ...files.map((file) => asFunction(file, graph))].map((code, at) => `${at}:${code},\n`);
  const bundle = `"use strict";module.exports={\n${lines.join("")}};\n`;
  assertSettled(bundle, lines.length);
  return bundle;
}
