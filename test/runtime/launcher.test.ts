import { spawnSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { buildSync, transformSync } from "esbuild";
import { expect, test } from "vitest";
import { CHUNK_OPTIONS, joinChunks } from "../../scripts/chunks.ts";
import { RUNTIME_DIR } from "../../src/method/layout.ts";
import { ensureBinary } from "../../src/runtime/binary.ts";
import { packageFiles } from "../../src/runtime/package.ts";
import { hookCommand } from "../../src/runtime/wiring.ts";
import { scratchCli } from "../cli/scratch-cli.ts";

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((dir) => join(dir, name))
    .find(existsSync);
const BUN = onPath("bun");

const probeSource = (answer) => `import { processTerminal } from "./src/cli/terminal.ts";
export const run = async (argv, terminal = processTerminal()) => {
  const { AIDLC_PROJECT_DIR: root, NODE_EXTRA_CA_CERTS: certs, LEAK: leak } = terminal.env;
  const input = await terminal.stdin();
  if (argv.includes("flood")) for (let i = 0; i < 5000; i++) terminal.out("x".repeat(999) + "\\n");
  if (argv.includes("hang")) await new Promise(() => {});
  if (argv.includes("upgrade")) require("node:fs").renameSync(__dirname + "/next.cjs", __dirname + "/hook.cjs");
  const { answer } = await import("data:text/javascript,export const answer = '${answer}'");
  const runtime = process.versions.bun ? "bun" : "node";
  terminal.out(JSON.stringify({ answer, argv, root, certs, leak, input, runtime, here: __dirname }));
  return argv.includes("refuse") ? 2 : 0;
}`;

/** Stands in for the hook bundle, to show what the launcher gave it. Its answer is in a chunk that loads last. */
function probe(answer) {
  const stdin = { contents: probeSource(answer), resolveDir: process.cwd() };
  const options = { bundle: true, minify: true, platform: "node", write: false, metafile: true, ...CHUNK_OPTIONS };
  const supported = { "template-literal": false };
  const { outputFiles, metafile } = buildSync({ stdin, supported, ...options });
  return joinChunks(outputFiles, metafile);
}

function installed(programs = { node: process.execPath }) {
  const { root, write } = scratchCli("my shop's $HOME é");
  const [bin, tools] = [join(root, "aidlc/bin"), join(root, "../tools")];
  for (const dir of [bin, tools]) mkdirSync(dir, { recursive: true });
  for (const { name, source } of packageFiles().bin) copyFileSync(source, join(bin, name));
  write("aidlc/bin/hook.cjs", probe("AAAA"));
  const basics = Object.fromEntries(["sh", "rm", "head", "readlink"].map((name) => [name, onPath(name)]));
  for (const [name, path] of Object.entries({ ...basics, ...programs })) symlinkSync(path, join(tools, name));
  const env = { PATH: tools, ROOT: root };
  const sh = (line, more = {}, input = '{"hook_event_name":"PreToolUse"}') =>
    spawnSync("/bin/sh", ["-c", line], { cwd: root, env: { ...env, ...more }, input, encoding: "utf8" });
  const hook = (more) => JSON.parse(sh(hookCommand("claude", "$ROOT"), more).stdout);
  const binary = join(
    root,
    RUNTIME_DIR,
    "binary",
    /aidlc-[0-9a-f]{18}/.exec(readFileSync(join(bin, "aidlc"), "utf8"))[0],
  );
  return { root, bin, env, write, sh, hook, binary, cache: join(root, RUNTIME_DIR, "code/hook") };
}

test.each(["claude", "codex"])("%s's hook command needs no executable bit, and is pinned to its project", (harness) => {
  const { root, bin, sh } = installed();
  chmodSync(join(bin, "aidlc"), 0o644);
  const input = "é".repeat(100_000);
  const env = { AIDLC_PROJECT_DIR: "/", NODE_EXTRA_CA_CERTS: "/no/such.pem" };
  const { status, stdout, stderr } = sh(`cd /; ${hookCommand(harness, "$ROOT", ["refuse"])}`, env, input);
  const seen = JSON.parse(stdout);
  expect([status, stderr, resolve(seen.root)]).toEqual([2, "", root]);
  expect(seen).toMatchObject({ argv: ["hook", harness, "refuse"], input, certs: "/no/such.pem" });
});

test("the command line runs by a relative path and through a link", () => {
  const { bin, env, sh } = installed();
  symlinkSync(join(bin, "aidlc"), join(env.PATH, "aidlc"));
  for (const line of ["aidlc/bin/aidlc", "cd aidlc/bin; sh aidlc", "cd /; aidlc"]) {
    expect(sh(`${line} --version`).stdout).toMatch(/^aidlc \d+\.\d+/);
  }
});

test("a hook that cannot run blocks: no runtime, a damaged engine, work that never settles", () => {
  const command = hookCommand("claude", "$ROOT");
  expect(installed({}).sh(command)).toMatchObject({ status: 2, stderr: expect.stringContaining("Install Node 20") });
  const { sh, write } = installed();
  expect(sh(hookCommand("claude", "$ROOT", ["hang"])).status).toBe(2);
  write("aidlc/bin/hook.cjs", "<<<<<<< HEAD");
  expect(sh(command)).toMatchObject({ status: 2, stderr: expect.stringContaining("restore it from git") });
});

test("a reader that leaves early causes no error", () => {
  expect(installed().sh("aidlc/bin/aidlc hook claude flood | head -c 3")).toMatchObject({ stdout: "xxx", stderr: "" });
});

test("a stale, foreign or corrupt code cache is not obeyed", () => {
  const { hook, write, cache } = installed();
  const parts = () => readdirSync(cache).map((name) => join(cache, name));
  const partWith = (text) => parts().find((file) => readFileSync(file).includes(text));
  expect(hook().answer).toBe("AAAA");
  const old = readFileSync(partWith("AAAA"));
  write(`${RUNTIME_DIR}/code/hook/9-9-9`, "of the earlier build");
  // The same length, which is all that V8 itself checks.
  write("aidlc/bin/hook.cjs", probe("BBBB"));
  expect(hook().answer).toBe("BBBB");
  expect(partWith("of the earlier build")).toBeUndefined();
  const file = partWith("BBBB");
  const good = readFileSync(file);
  const flipped = [good.indexOf("BBBB"), good.indexOf("BBBB", good.indexOf("BBBB") + 4)].map((at) =>
    Buffer.from(good).fill("C", at, at + 4),
  );
  const another = readFileSync(partWith("flood"));
  for (const bytes of [old, another, ...flipped, good.subarray(0, -9), good.subarray(0, good.length / 2), ""]) {
    writeFileSync(file, bytes);
    expect(hook().answer).toBe("BBBB");
  }
});

test("a run stays with the bundle that it began on, and the next takes the new one", () => {
  const { hook, sh, write } = installed();
  write("aidlc/bin/next.cjs", probe("BBBB"));
  expect(JSON.parse(sh(hookCommand("claude", "$ROOT", ["upgrade"])).stdout).answer).toBe("AAAA");
  expect(hook().answer).toBe("BBBB");
});

test.each([
  ["CRLF line endings", (text) => text.replaceAll("\n", "\r\n")],
  ["another layout", (text) => transformSync(text).code],
])("a bundle that was saved with %s still runs", (_, resave) => {
  const { hook, write } = installed();
  write("aidlc/bin/hook.cjs", resave(probe("AAAA")));
  expect([hook().answer, hook().answer]).toEqual(["AAAA", "AAAA"]);
});

test("hooks run where no cache can be written", () => {
  const { hook, write } = installed();
  write(RUNTIME_DIR, "a file in the way");
  expect(hook().answer).toBe("AAAA");
});

test("a binary is used only while its seal holds", () => {
  const { hook, sh, binary } = installed();
  function plant(content, { sealedAt = binary, changed = false } = {}) {
    mkdirSync(dirname(binary), { recursive: true });
    writeFileSync(binary, content, { mode: 0o755 });
    writeFileSync(`${binary}.seal`, `${sealedAt}\n`);
    utimesSync(changed ? `${binary}.seal` : binary, 1e9, 1e9);
  }
  const working = `#!/bin/sh\necho '{"runtime":"binary"}'`;
  plant(working);
  expect(hook().runtime).toBe("binary");
  plant(working, { changed: true });
  expect(hook().runtime).toBe("node");
  plant(working, { sealedAt: "/another/checkout" });
  expect(hook().runtime).toBe("node");
  plant("#!/another/systems/loader\n");
  expect(hook()).toMatchObject({ runtime: "node", input: expect.stringContaining("PreToolUse") });
  plant("#!/bin/sh\nkill -SEGV $$");
  expect(sh(hookCommand("claude", "$ROOT")).status).toBe(2);
  expect(hook().runtime).toBe("node");
});

test("without Bun nothing is compiled, and a compile that fails is not tried at every start", async () => {
  const plain = installed();
  expect(await ensureBinary(plain)).toBe("unavailable");
  const failing = installed({ node: process.execPath, bun: onPath("false") });
  expect([await ensureBinary(failing), await ensureBinary(failing)]).toEqual(["compiling", "tried"]);
  expect(failing.hook().runtime).toBe("node");
});

test.skipIf(!BUN)("with Bun, hooks move to a binary, and neither reads the project's .env or bunfig", async () => {
  const project = installed({ bun: BUN });
  const { bin, hook, write } = project;
  write(".env", "LEAK=dotenv");
  write("bunfig.toml", 'preload = ["./leak.js"]');
  write("leak.js", 'process.env.LEAK = "preload"');
  expect(hook()).not.toHaveProperty("leak");
  expect(await ensureBinary(project)).toBe("compiling");
  await expect.poll(() => ensureBinary(project), { timeout: 60_000 }).toBe("ready");
  write("aidlc/bin/hook.cjs", probe("BBBB"));
  const seen = hook({ BUN_BE_BUN: "1" });
  expect(seen).toMatchObject({ answer: "AAAA", runtime: "bun", here: bin });
  expect(seen).not.toHaveProperty("leak");
});

test("the hook bundle is free of the argument parser, and notices ship with the bundles", () => {
  const text = (name) => readFileSync(packageFiles().bin.find((file) => file.name === name).source, "utf8");
  const parsesArguments = (name) => text(name).includes("commander.unknownOption");
  expect(["cli.cjs", "hook.cjs", "aidlc.cjs"].map(parsesArguments)).toEqual([true, false, false]);
  expect(text("NOTICES.txt")).toMatch(/commander \d.*\(MIT\).*Permission is hereby granted/s);
});
