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

const ENTRY = `${CHUNK_OPTIONS.entryNames}.js`;

/** The chunks and how they import one another. */
class Graph {
  private readonly slots = new Map<string, number>();

  constructor(
    private readonly files: OutputFile[],
    private readonly metafile: Metafile,
  ) {}

  private outputOf = (name: string) => this.metafile.outputs[`${CHUNK_OPTIONS.outdir}/${basename(name)}`];

  /** 0 for a builtin. */
  numberOf = (name: string) => this.files.findIndex(({ path }) => basename(path) === basename(name)) + 1;

  imports = (name: string, other: string) =>
    this.outputOf(name).imports.some(({ path }) => basename(path) === basename(other));

  /** Other chunks import it, where an `import()` names the rest. */
  isShared = (name: string) => this.outputOf(name).entryPoint === undefined;

  /** Where a shared chunk puts one export. An object of exports would cost V8 a hidden class for each. */
  slotOf(name: string, exported: string): string {
    const key = `${basename(name)} ${exported}`;
    if (!this.slots.has(key)) this.slots.set(key, this.slots.size);
    return `$$shared[${this.slots.get(key)}]`;
  }

  /** The arguments that load a chunk: its number, then that with the numbers of all that must run before it. */
  loadOf(name: string): string {
    const needed = new Set([name]);
    for (const one of needed)
      for (const { path, kind, external } of this.outputOf(one).imports)
        if (kind === "import-statement" && !external) needed.add(basename(path));
    return `${this.numberOf(name)},[${[...needed].map(this.numberOf)}]`;
  }
}

/** `a,b as c` gives `[a, a]` and `[b, c]`. */
const pairsOf = (members: string) =>
  members.split(",").map((member) => {
    const [from, to = from] = member.split(" as ");
    return [from, to];
  });

/** Rewrites the imports and exports of a minified chunk, which esbuild writes in a few fixed forms. */
function asFunction({ path, text: chunk }: OutputFile, graph: Graph): string {
  function imported(text: string, members: string | undefined, whole: string | undefined, from: string) {
    if (!graph.imports(path, from)) return text;
    const pairs = members ? pairsOf(members) : [];
    if (graph.numberOf(from) > 0)
      return `$$load(${graph.numberOf(from)});${pairs.map(([name, local]) => `var ${local}=${graph.slotOf(from, name)};`).join("")}`;
    const binding = whole ?? (members && `{${pairs.map((pair) => pair.join(":"))}}`);
    return `${binding ? `var ${binding}=` : ""}require("${from}");`;
  }
  const exported = (_: string, members: string) =>
    graph.isShared(path)
      ? `${pairsOf(members).map(([local, name]) => `${graph.slotOf(path, name)}=${local}`)}`
      : `return{${pairsOf(members).map(([local, name]) => `${name}:${local}`)}}`;
  const linked = chunk
    .replace(/import\("([\w:]+)"\)/g, (text, name) =>
      graph.imports(path, name) ? `Promise.resolve(require("${name}"))` : text,
    )
    .replace(/import\("\.\/(chunk-\w+\.js)"\)/g, (_, name) => `$$later(${graph.loadOf(name)})`)
    .replaceAll(`${AT_ONCE}($$later(`, () => "($$load(")
    .replace(IMPORT, imported)
    .replace(/export\{([^}]*)\};\s*$/, exported)
    .replace(/export default([^;]*);\s*$/, "return{default:$1}")
    .trim();
  if (linked.includes("\n")) throw new Error(`${path} is not one line`);
  return `function($$load,$$later,$$shared){${linked}}`;
}

/** An import is copied when its chunk starts, so it must have its value by then. */
function assertSettled(bundle: string, count: number): void {
  const module = { exports: {} };
  new Function("module", "require", "__dirname", bundle)(module, createRequire(import.meta.url), "");
  const shared: unknown[] = [];
  const load = link(() => module.exports, shared);
  const returned = Array.from({ length: count }, (_, at) => Object.values(load(at))).flat();
  if ([...shared, ...returned].includes(undefined)) throw new Error("A chunk exports a value too early");
}

/** One CommonJS file that exports the chunks by number, one to a line. */
export function joinChunks(files: OutputFile[], metafile: Metafile): string {
  const graph = new Graph(files, metafile);
  const functions = [`$$load=>$$load(${graph.loadOf(ENTRY)})`, ...files.map((file) => asFunction(file, graph))];
  const bundle = `"use strict";module.exports={\n${functions.map((code, at) => `${at}:${code},\n`).join("")}};\n`;
  assertSettled(bundle, functions.length);
  return bundle;
}
