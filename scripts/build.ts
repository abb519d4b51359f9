import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { sha256 } from "../src/workspace/digests.ts";
import { readText, writeAtomic } from "../src/workspace/files.ts";
import { CHUNK_OPTIONS, joinChunks } from "./chunks.ts";
import { lazyModules } from "./lazy-modules.ts";

const root = join(import.meta.dirname, "..");
/** As long as the id that replaces it. */
const ID_PLACEHOLDER = "__AIDLC_BUILD_ID__";

/** The bundles are copied into projects, where `eslint --fix .` would find them. */
const NO_LINT = "/* eslint-disable */";

const entry = (imports: string, run: string) => `${imports}
  import { processTerminal } from "./src/cli/terminal.ts";
  export const run = async (argv, terminal = processTerminal()) => ${run};`;

/** Each bundle exports the `run` that src/cli/main.ts calls. */
const ENTRIES = {
  "cli.cjs": entry(`import { runCli } from "./src/cli/run.ts";`, "runCli(argv, terminal)"),
  "hook.cjs": entry(
    `import { runHook } from "./src/hooks/run.ts";`,
    `argv[0] === "hook" ? runHook(argv.slice(1), terminal) : (await import("./src/hooks/statusline.ts")).runStatusline(terminal)`,
  ),
};

/**
 * One character outside ASCII doubles the memory and the time that loading a bundle takes. esbuild escapes them
 * everywhere but in regular expressions and tagged templates, and the templates are compiled away.
 */
const toAscii = (code: string) =>
  code.replace(/\\[ -~]|\\?([\u0080-\uffff])/g, (kept, wide?: string) =>
    wide ? `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}` : kept,
  );

async function bundle(options: BuildOptions, forHooks = false) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    bundle: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    // Packages' ES module builds can be tree-shaken, and jsonc-parser's other build cannot be bundled at all.
    mainFields: ["module", "main"],
    // Code that is run through `vm.Script` has no `import()`. Chunks lose theirs when they are joined.
    supported: { "dynamic-import": options.splitting === true, "template-literal": false },
    define: { AIDLC_BUILD_ID: JSON.stringify(ID_PLACEHOLDER), "import.meta.dirname": "__dirname" },
    plugins: [lazyModules(root, forHooks)],
    // A lazy module has only the functions that the sources call.
    logOverride: { "import-is-undefined": "error" },
    minify: true,
    legalComments: "none",
    preserveSymlinks: true,
    logLevel: "warning",
    ...options,
    write: false,
    metafile: true,
  });
  const text = options.splitting ? joinChunks(outputFiles, metafile) : outputFiles.map((file) => file.text).join("");
  return { text: `${options.banner ? "" : `${NO_LINT}\n`}${toAscii(text)}`, inputs: Object.keys(metafile.inputs) };
}

function read(path: string): string {
  const text = readText(join(root, path));
  if (text === undefined) throw new Error(`${path} is missing`);
  return text;
}

function notices(inputs: string[]): string {
  const dirs = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const sections = [...dirs].sort().map((dir) => {
    const { name, version, license } = JSON.parse(read(`${dir}/package.json`));
    const file = readdirSync(join(root, dir)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? read(`${dir}/${file}`).trim() : ""}`;
  });
  const own = `aidlc, and the packages that are bundled with it\n\n${read("LICENSE").trim()}`;
  return `${[own, ...sections].join(`\n\n${"-".repeat(80)}\n\n`).replaceAll("\r\n", "\n")}\n`;
}

const bundles = await Promise.all([
  ...Object.entries(ENTRIES).map(async ([name, contents]) => ({
    name,
    ...(await bundle({ stdin: { contents, resolveDir: root }, ...CHUNK_OPTIONS }, name === "hook.cjs")),
  })),
  bundle({
    entryPoints: ["src/cli/main.ts"],
    external: Object.keys(ENTRIES).map((name) => `./${name}`),
    banner: { js: `#!/usr/bin/env node\n${NO_LINT}` },
  }).then((result) => ({ name: "aidlc.cjs", ...result })),
  bundle({
    entryPoints: ["src/report/browser/main.ts"],
    platform: "browser",
    format: "iife",
    target: "es2023",
    loader: { ".css": "text" },
  }).then((result) => ({ name: "report.js", ...result })),
]).catch(() => process.exit(1)); // esbuild has printed the errors.

const files = [
  ...bundles,
  { name: "aidlc", text: read("src/runtime/launchers/aidlc") },
  { name: "aidlc.cmd", text: read("src/runtime/launchers/aidlc.cmd").replace(/\r?\n/g, "\r\n") },
  { name: "NOTICES.txt", text: notices(bundles.flatMap(({ inputs }) => inputs)) },
  // A checkout that changed the launcher's line endings would break it.
  { name: ".gitattributes", text: "* -text linguist-generated\n*js -diff\n" },
];
const buildId = sha256(files.map(({ text }) => text).join("\0")).slice(0, ID_PLACEHOLDER.length);

for (const { name, text } of files) {
  const path = join(root, "dist", name);
  const content = text.replaceAll(ID_PLACEHOLDER, buildId);
  if (readText(path) !== content) writeAtomic(path, content, text.startsWith("#!") ? 0o755 : 0o644);
}
