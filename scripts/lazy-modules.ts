import { readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Plugin } from "esbuild";
import { AT_ONCE } from "./chunks.ts";

/** Each takes a large share of a hook's time to load, and most runs that import it never call it. */
const LAZY = /^(node:(crypto|child_process)|zod\/mini|jsonc-parser|smol-toml|js-sha256\/.*)$/;

/** Ours, in the hook bundle: a tool call's code imports them, and few calls get that far. */
const LAZY_IN_HOOKS = [
  "commands/settings/store",
  "commands/stage/review",
  "documents/edit",
  "documents/markdown",
  "documents/plan",
  "documents/review",
  "documents/testing-contract",
  "events/check",
  "guards/effects/code/run",
  "guards/effects/patches",
  "guards/effects/powershell/statements",
  "guards/integrity/commands",
  "guards/integrity/discard",
  "guards/integrity/shared-files",
  "guards/new-text",
  "import/originals",
  "ledger/read",
  "ledger/segment-text",
  "policy/suggest",
  "projections/evolve/all",
  "projections/views/registry",
  "projections/views/state-file",
  "workspace/check-json",
  "workspace/ignore-matcher",
  "workspace/markdown-files",
  "workspace/settings-schema",
].map((name) => `src/${name}.ts`);

/** Bun's own functions do the same, and save the 5 ms that loading node:crypto takes there. */
const UNDER_BUN: Record<string, string> = {
  "node:crypto createHash": "(name) => new Bun.CryptoHasher(name)",
  "node:crypto hash": '(name, data, encoding = "hex") => Bun.CryptoHasher.hash(name, data, encoding)',
};

/** What the sources take from a module. Naming only these lets the rest of a package be left out of the bundle. */
function namesUsed(sources: string, name: string): string[] {
  const imports = [...sources.matchAll(new RegExp(`^import (?:\\{([^}]*)\\}|\\* as (\\w+)) from "${name}"`, "gm"))];
  const listed = imports.flatMap(([, list = ""]) => list.split(",").map((entry) => entry.trim().split(" ")[0] ?? ""));
  const members = [...new Set(imports.flatMap(([, , space]) => space ?? []))].flatMap((space) =>
    [...sources.matchAll(new RegExp(`\\b${space}\\.(\\w+(?:\\.\\w+)?)\\(`, "g"))].map(([, member = ""]) => member),
  );
  return [...new Set([...listed, ...members])].filter((used) => used && used !== "type");
}

/** A module of functions that load the real one at their first call. `a.b` is a function of a nested namespace. */
async function forwarder(name: string, used: string[], inChunks: boolean): Promise<string> {
  const real = await import(name);
  const isFunction = (member: string) =>
    /^[a-z]/.test(member) && typeof member.split(".").reduce((part, key) => part?.[key], real) === "function";
  const other = used.find((member) => !isFunction(member));
  if (other) throw new Error(`${name} is loaded lazily, so only its functions can be imported, and not ${other}`);
  const forward = (member: string) => {
    const loaded = `(...args) => load().${member.replace(".", "$")}(...args)`;
    const shortcut = UNDER_BUN[`${name} ${member}`];
    return shortcut ? `typeof Bun === "object" ? ${shortcut} : ${loaded}` : loaded;
  };
  const exported = [...new Set(used.map((member) => member.split(".")[0]))].map((head) => {
    const nested = used.filter((member) => member.startsWith(`${head}.`));
    const fields = nested.map((member) => `${member.split(".")[1]}: ${forward(member)}`);
    return `const $${head} = ${nested.length > 0 ? `{ ${fields} }` : forward(`${head}`)}; export { $${head} as ${head} };`;
  });
  const ofPackage = inChunks ? `${AT_ONCE}(import("narrow:${name}"))` : `require("narrow:${name}")`;
  return `let loaded;
    const load = () => (loaded ??= ${name.startsWith("node:") ? `require("${name}")` : ofPackage});
    ${exported.join("\n")}`;
}

/** The same for one of our modules. Importing anything of it but a function fails the build. */
async function ownForwarder(path: string): Promise<string> {
  const functions = Object.entries(await import(path)).filter(([, value]) => typeof value === "function");
  return `const load = () => ${AT_ONCE}(import(${JSON.stringify(path)}));
    ${functions.map(([name]) => `export const ${name} = (...args) => load().${name}(...args);`).join("\n")}`;
}

/** For a package that requires the module, and may want any part of it. */
const proxy = (name: string) => `module.exports = new Proxy({}, { get: (_, key) => require("${name}")[key] });`;

/** Modules that are slow to load are loaded at their first call, not where they are imported. */
export function lazyModules(root: string, forHooks = false): Plugin {
  const sources = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .sort()
    .map((file) => readFileSync(join(root, "src", file), "utf8"))
    .join("\n");
  const writers: Record<string, (name: string, inChunks: boolean) => string | Promise<string>> = {
    lazy: (name, inChunks) => forwarder(name, namesUsed(sources, name), inChunks),
    narrow: (name) => `import * as all from "${name}";
      ${namesUsed(sources, name)
        .map((member, at) => `const $${at} = all.${member}; export { $${at} as ${member.replace(".", "$")} };`)
        .join("\n")}`,
    proxy,
    own: (name) => ownForwarder(join(root, name)),
  };
  return {
    name: "lazy-modules",
    setup(build) {
      build.onResolve({ filter: LAZY }, ({ path, kind, namespace, importer }) => {
        if (namespace !== "file") return undefined;
        if (!importer.includes("node_modules"))
          return kind === "import-statement" ? { path, namespace: "lazy" } : undefined;
        return path.startsWith("node:") ? { path, namespace: "proxy" } : undefined;
      });
      build.onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, resolveDir }) => {
        const name = relative(root, resolve(resolveDir, path)).replaceAll("\\", "/");
        const isLazy = forHooks && kind === "import-statement" && LAZY_IN_HOOKS.includes(name);
        return isLazy ? { path: name, namespace: "own" } : undefined;
      });
      build.onResolve({ filter: /^narrow:/ }, ({ path }) => ({
        path: path.slice("narrow:".length),
        namespace: "narrow",
      }));
      for (const [namespace, write] of Object.entries(writers))
        build.onLoad({ filter: /./, namespace }, async ({ path }) => ({
          contents: await write(path, build.initialOptions.splitting === true),
          resolveDir: root,
        }));
    },
  };
}
