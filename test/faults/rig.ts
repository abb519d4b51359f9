import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect } from "vitest";
import { FOLD } from "../../src/engine/fold.ts";
import { readEvents } from "../../src/ledger/read.ts";
import { link } from "../../src/runtime/link.ts";
import { Shop } from "../support/shop.ts";

export const IS_FULL = import.meta.env.MODE === "all";
export const SEED = Number(process.env.FAULTS_SEED ?? 1);
export const TIMEOUT_MS = IS_FULL ? 4 * 3_600_000 : 120_000;

export const draw = (arbitrary, numRuns, salt = 0) =>
  fc.sample(fc.noBias(arbitrary), { numRuns, seed: SEED * 100 + salt });
export const report = (line) => IS_FULL && console.log(line);

const built = (name) => link(() => createRequire(import.meta.url)(`../../dist/${name}`))(0).run;
const SPACES = "aidlc/spaces";
const RUNTIME = "aidlc/.aidlc-sessions";
const PROJECTION = /\/(aidlc-state\.md|intents\.json|audit\/[^/]+\.md)$/;

export const command = (line, session = "chat-1") => ({ args: line.split(" "), session });
export const hook = (event, fields = {}) => ({ event, fields });
export const prompt = (words) => hook("UserPromptSubmit", { prompt: words });
export const writeTo = (path) =>
  hook("PreToolUse", { tool_name: "Write", tool_input: { file_path: path, content: "x" } });

/** A scratch project in which a call is a process of the installed product, with a fault if one is given. */
export class Rig {
  constructor(readonly shop) {}

  static async open(onTestFinished, prepare) {
    const shop = await Shop.create();
    onTestFinished(shop.remove);
    const rig = new Rig(shop);
    await prepare(shop);
    await rig.ok("status");
    shop.commit();
    return rig;
  }

  inputsOf({ args, session, event, fields }) {
    const { root } = this.shop;
    if (args) return { env: { CLAUDE_CODE_SESSION_ID: session }, input: "" };
    const payload = { session_id: "chat-1", cwd: root, hook_event_name: event, ...fields };
    return { env: { CLAUDE_PROJECT_DIR: root }, input: JSON.stringify(payload) };
  }

  /** `onStruck` is called with the process as the fault strikes. */
  async spawn(call, fault = {}, onStruck = () => {}) {
    const { shop } = this;
    const wired = () => JSON.parse(shop.read(".claude/settings.json")).hooks[call.event][0].hooks[0].command;
    const { env, input } = this.inputsOf(call);
    const tap = { NODE_OPTIONS: `--require "${join(import.meta.dirname, "tap.cjs")}"`, FAULT: JSON.stringify(fault) };
    const child = spawn("sh", call.args ? ["aidlc/bin/aidlc", ...call.args] : ["-c", wired()], {
      cwd: shop.root,
      env: { ...shop.env, ...env, ...tap },
      stdio: ["pipe", "pipe", "pipe", "pipe"],
    });
    child.stdin.end(input);
    let told = "";
    child.stdio[3].on("data", (chunk) => {
      told += chunk;
      if (chunk.includes('"struck":true')) onStruck(child);
    });
    const [out, err, [code, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    const records = JSON.parse(`[${told.trim().replaceAll("\n", ",")}]`);
    const sum = (key) => records.reduce((total, record) => total + (record[key] ?? 0), 0);
    const operations = records.filter(({ name }) => name);
    const struck = operations.find((operation) => operation.struck);
    return { code, signal, said: out + err, operations, struck, sleptMs: sum("sleptMs"), waitedMs: sum("waitedMs") };
  }

  /** The same build inside this process, for setting up and looking: it shares the processes' caches. */
  async inside(call) {
    const [entry, args] = call.args ? [built("cli.cjs"), call.args] : [built("hook.cjs"), ["hook", "claude"]];
    const { code, out, err } = await this.shop.inProcess(entry, args, this.inputsOf(call));
    return { code, said: out + err };
  }

  async ok(line) {
    const { code, said } = await this.inside(command(line));
    expect(code, `${line}: ${said}`).toBe(0);
    return said;
  }

  files = (dir) =>
    readdirSync(this.shop.path(dir), { recursive: true })
      .map((name) => `${dir}/${name}`)
      .filter((path) => statSync(this.shop.path(path)).isFile())
      .sort();

  texts = (wanted) =>
    Object.fromEntries(this.files(SPACES).flatMap((path) => (wanted(path) ? [[path, this.shop.read(path)]] : [])));
  projections = () => this.texts((path) => PROJECTION.test(path));
  documents = () =>
    this.texts((path) => path.endsWith(".md") && !PROJECTION.test(path) && !path.includes("/.aidlc-engine/"));

  /** Every ledger's live events in id order. Unlike a command, this repairs nothing. */
  events() {
    const homes = new Set(this.files(SPACES).flatMap((path) => /^(.+)\/ledger\/\w+\.jsonl$/.exec(path)?.[1] ?? []));
    return [...homes].flatMap((home) => [...readEvents(this.shop, home, FOLD)]).sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  /** Gives a function that takes the project back to how it is now. Code and catalog caches stay warm. */
  checkpoint() {
    const { shop } = this;
    const isKept = (path) => /\/(code|catalog\.cache)$/.test(path);
    const live = () =>
      [SPACES, "aidlc/active-space", ...readdirSync(shop.path(RUNTIME)).map((name) => `${RUNTIME}/${name}`)].filter(
        (path) => !isKept(path) && shop.exists(path),
      );
    const saved = live();
    for (const path of saved)
      cpSync(shop.path(path), shop.path(`../saved/${path}`), { recursive: true, preserveTimestamps: true });
    return () => {
      for (const path of live()) rmSync(shop.path(path), { recursive: true });
      for (const path of saved)
        cpSync(shop.path(`../saved/${path}`), shop.path(path), { recursive: true, preserveTimestamps: true });
    };
  }

  /** What readers are shown. The listing comes first, because `status` repairs what it is made from. */
  async views() {
    const listed = JSON.parse(await this.ok("engine intent list --json"));
    for (const { name } of listed) await this.ok(`status --intent ${name}`);
    return { listed, projections: this.projections() };
  }

  /** The ledgers verify, nothing is left for git to pick up, and every view equals one made from the ledgers alone. */
  async expectSound() {
    const { shop } = this;
    await this.ok("verify");
    const untracked = shop.git("ls-files", "--others", "--exclude-standard").split("\n");
    expect(untracked.filter((path) => !/^$|\.md$|\/ledger\/\w+\.jsonl$/.test(path))).toEqual([]);
    const healed = await this.views();
    const derived = this.files(SPACES).filter((path) => PROJECTION.test(path) || /\/\.aidlc-engine\/[^/]+$/.test(path));
    for (const path of [...derived, `${RUNTIME}/roster`]) rmSync(shop.path(path), { recursive: true, force: true });
    expect(healed).toEqual(await this.views());
  }
}
