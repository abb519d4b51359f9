import { mkdirSync, readFileSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { atPlanQuestion, drive } from "../support/agent.ts";
import { command, draw, hook, IS_FULL, prompt, Rig, report, TIMEOUT_MS, writeTo } from "./rig.ts";

const RUNTIME = "aidlc/.aidlc-sessions";
const CACHES = {
  snapshot: /\/snapshot\.jsonl$/,
  roster: /\/roster\//,
  catalog: /\/catalog\.cache$/,
  session: /\/chats\//,
  code: /\/code\//,
  remembered: /\/remembered\//,
  others:
    /\/(heartbeats\/|source\/|scheduled\/|committed\.json|identity\.json|journal\.json|open-segment\.json|written)/,
};

const cachesOf = (rig) =>
  Object.fromEntries(
    [...rig.files(RUNTIME), ...rig.files("aidlc/spaces")]
      .filter((path) => Object.values(CACHES).some((pattern) => pattern.test(path)))
      .map((path) => [path, readFileSync(rig.shop.path(path))]),
  );

const places = draw(fc.nat(999), IS_FULL ? 10 : 1);
const flipped = (permille) => (bytes) =>
  bytes.map((byte, at) => (at === Math.floor((bytes.length * permille) / 1000) ? byte ^ 1 : byte));

/** Well-formed, and wrong in the ways that would drop a guard or crash a reader. */
const edited = (bytes) =>
  Buffer.from(
    bytes
      .toString("latin1")
      .replaceAll('"running":true', '"running":false')
      .replaceAll('"writesSource":true', '"writesSource":false')
      .replaceAll('"harness":"claude"', '"harness":"clause"')
      .replaceAll('"Dev <', '"Eve <')
      .replace('"intent":{', '"held":7,"offer":{},"intent":{'),
    "latin1",
  );

async function atPlan(onTestFinished) {
  const rig = await Rig.open(onTestFinished, async (shop) => {
    await shop.start("bugfix");
    await drive(shop, atPlanQuestion);
  });
  await rig.inside(hook("PreToolUse", { tool_name: "CronCreate", tool_input: { prompt: "Later" } }));
  await rig.spawn(writeTo("src/app.js"));
  return rig;
}

test("a corrupt, stale or foreign cache is not obeyed, and fails no hook", { timeout: TIMEOUT_MS }, async (context) => {
  const [rig, other] = await Promise.all([atPlan(context.onTestFinished), atPlan(context.onTestFinished)]);
  const { shop } = rig;
  // Obeying either of these would let source be written: that plan is approved, and this work was parked.
  await other.inside(prompt("Approve Plan"));
  await other.inside(prompt("/aidlc park"));
  const foreign = cachesOf(other);
  const leavingGuarded = async () => {
    await rig.inside(prompt("/aidlc park"));
    const stale = cachesOf(rig);
    await rig.inside(prompt("/aidlc --resume"));
    return { stale, sound: cachesOf(rig) };
  };
  // With no cursor, a chat that is bound to nothing depends on the roster alone.
  rmSync(shop.path("aidlc/spaces/default/intents/active-intent"));
  const fromNewChat = (call, session_id) => ({ ...call, fields: { ...call.fields, session_id } });

  const spoilers = {
    stale: (_, path, stale) => stale[path],
    foreign: (_, path) => foreign[path] ?? Object.entries(foreign).find(([name]) => name.includes("written-"))[1],
    edited,
    halved: (bytes) => bytes.subarray(0, bytes.length >> 1),
    null: () => "null",
    object: () => "{}",
    folder: () => undefined,
    ...(IS_FULL && { empty: () => "", zeroed: (bytes) => Buffer.alloc(bytes.length), list: () => "[1]" }),
    ...Object.fromEntries(places.map((permille) => [`flipped at ${permille}`, flipped(permille)])),
  };
  const groups = [Object.keys(CACHES), ...(IS_FULL ? Object.keys(CACHES).map((name) => [name]) : [])];
  let runs = 0;
  for (const names of groups) {
    for (const [how, spoil] of Object.entries(spoilers)) {
      const { stale, sound } = await leavingGuarded();
      const files = Object.entries({ ...sound, [`${RUNTIME}/journal.json`]: Buffer.from("{}") }).filter(([path]) =>
        names.some((name) => CACHES[name].test(path)),
      );
      expect(names.filter((name) => !files.some(([path]) => CACHES[name].test(path)))).toEqual([]);
      const remove = (path) => rmSync(shop.path(path), { recursive: true, force: true });
      // Spoilt afresh for each call, since the one before may have repaired them.
      const answer = async (call, run = IS_FULL ? "spawn" : "inside") => {
        for (const [path, bytes] of files) {
          remove(path);
          if (how === "folder") mkdirSync(shop.path(path));
          else shop.write(path, spoil(bytes, path, stale) ?? bytes);
        }
        const { code, said } = await rig[run](call);
        expect(code, `${how} ${names}: ${said}`).toBe(0);
        expect(said, `${how} ${names}`).not.toMatch(/failed|could not/i);
        return `${said} (${how} ${names})`;
      };
      expect(await answer(fromNewChat(writeTo("src/app.js"), `new-${runs++}`), "spawn")).toContain("plan-unapproved");
      expect(await answer(writeTo("src/app.js"))).toContain("plan-unapproved");
      expect(await answer(prompt("What is next?"))).toContain("No decision was recorded");
      expect(await answer(hook("Stop"))).toContain("Approve the code plan?");
      expect(await answer(command("engine orchestrate next"))).toContain(`"ask_type":"plan-approval"`);
      if (how === "folder") for (const [path] of files) remove(path);
      if (how === "folder") await Promise.all([rig.spawn(writeTo("src/app.js")), rig.ok("status")]);
    }
  }
  expect(new Set(rig.events().map(({ actor }) => actor.git))).toEqual(new Set(["Dev <dev@example.com>"]));
  await rig.expectSound();
  report(`${runs} sets of spoilt caches, each met by five calls.`);
});
