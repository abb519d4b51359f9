import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { isPlain } from "../../src/events/frequent.ts";
import { EVENTS } from "../../src/events/vocabulary.ts";
import { approve, approvedShop, ruleOf, toPlanStep } from "../guards/stand.ts";
import { openShop } from "../support/open-shop.ts";

// What a hook leaves out to be quick, and that nothing is lost by it.

const write = (shop, env = {}) =>
  shop.tool("Write", { file_path: shop.path("src/app.js"), content: "x" }, undefined, env);
const auditOf = (shop) => `${shop.home}/audit/${readdirSync(shop.path(`${shop.home}/audit`))[0]}`;

test("an event that is written unchecked has a schema of plain strings", () => {
  const types = Object.keys(EVENTS).filter((type) => isPlain({ type }));
  expect(types).toContain("PLAN_APPROVAL_BLOCKED");
  for (const type of types) {
    const fields = Object.values(z.toJSONSchema(EVENTS[type]()).properties);
    expect(
      fields.map(({ enum: _values, ...rest }) => rest),
      type,
    ).toEqual(fields.map(() => ({ type: "string" })));
  }
});

test("after refusals, prompts and dispatches, the views are what a rebuild gives", async () => {
  const shop = await toPlanStep(await openShop());
  const files = [`${shop.home}/aidlc-state.md`, auditOf(shop)];
  async function expectAsRebuilt() {
    const kept = files.map(shop.read);
    for (const file of files) rmSync(shop.path(file));
    await shop.next();
    expect(kept).toEqual(files.map(shop.read));
  }
  await write(shop);
  expect(shop.read(files[1])).toContain("PLAN_APPROVAL_BLOCKED");
  await expectAsRebuilt();
  await shop.say("How is it going?");
  await shop.tool("Agent", { subagent_type: "Explore", prompt: "Look" });
  expect(shop.read(files[1])).toContain("SUBAGENT_DISPATCHED");
  await expectAsRebuilt();
  shop.write(files[0], "Edited by hand");
  await write(shop);
  await expectAsRebuilt();
  const before = shop.read(files[0]);
  shop.write("aidlc/spaces/default/memory/team.md", "## Guard Policy\n\nMode: strict\n");
  await write(shop);
  expect(shop.read(files[0])).not.toBe(before);
  await expectAsRebuilt();
});

test.each([
  ["the plan", (shop) => [shop.plan, "Change the sign", "Change the name"]],
  ["the Testing Posture", () => ["aidlc/spaces/default/memory/team.md", "Methodology: tdd", "Methodology: bdd"]],
])("an edit to %s that keeps its size and time is seen at once", async (_, editOf) => {
  const shop = await toPlanStep(await openShop(), "--guard-policy strict");
  shop.write("aidlc/spaces/default/memory/team.md", "## Testing Posture\n\nMethodology: tdd\n");
  await approve(shop);
  const [path, from, to] = editOf(shop);
  const [text, { mtime }] = [shop.read(path), statSync(shop.path(path))];
  const verdicts = [];
  for (const each of [text, text.replace(from, to), text]) {
    shop.write(path, each);
    utimesSync(shop.path(path), mtime, mtime);
    verdicts.push(ruleOf(await write(shop)));
  }
  expect(verdicts).toEqual(["pass", "plan-changed", "pass"]);
});

test("a warm hook loads no hash function, schema library or immer for a write, passed or refused", async () => {
  const [refusing, passing] = [await toPlanStep(await openShop()), await approvedShop()];
  for (const [shop, verdict] of [
    [refusing, "plan-unapproved"],
    [passing, "pass"],
  ]) {
    await write(shop);
    shop.installed = true;
    await write(shop);
    const code = shop.path("aidlc/.aidlc-sessions/code");
    rmSync(code, { recursive: true });
    shop.write("../spy.cjs", `process.on("exit", () => require("fs").writeSync(2, process.moduleLoadList.join()))`);
    const reply = await write(shop, { NODE_OPTIONS: `--require ${shop.path("../spy.cjs")}` });
    expect([ruleOf(reply), /NativeModule vm/.test(reply.err), /NativeModule crypto/.test(reply.err)]).toEqual([
      verdict,
      true,
      false,
    ]);
    const loaded = readdirSync(`${code}/hook`)
      .map((name) => readFileSync(`${code}/hook/${name}`, "latin1"))
      .join();
    expect(["plan-unapproved", "$ZodString", "[Immer]"].map((mark) => loaded.includes(mark))).toEqual([
      true,
      false,
      false,
    ]);
    expect(["$ZodString", "[Immer]"].every((mark) => shop.read("aidlc/bin/hook.cjs").includes(mark))).toBe(true);
  }
});
