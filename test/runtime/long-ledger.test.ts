import { readdirSync, rmSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { EVENTS_PER_SEGMENT, lengthen } from "../../bench/history.ts";
import { FOLD } from "../../src/engine/fold.ts";
import { activeIntent } from "../../src/engine/select.ts";
import { loadLedger } from "../../src/ledger/load.ts";
import { openShop } from "../support/open-shop.ts";

async function longLedger() {
  const shop = await openShop();
  await shop.start();
  lengthen(shop, 40 * EVENTS_PER_SEGMENT);
  await shop.say("Hello");
  const record = await shop.record();
  const dir = `${record}/ledger`;
  const load = (inHook) => activeIntent({ root: shop.root, env: shop.env, inHook }, {}).ledger;
  utimesSync(shop.path(dir), new Date(), new Date(Date.now() - 5000));
  load(true);
  expect(shop.exists(`${record}/.aidlc-engine/segments.json`)).toBe(true);
  const files = readdirSync(shop.path(dir)).map((name) => `${dir}/${name}`);
  const agree = () => expect(load(true).streams).toEqual(load(false).streams);
  return { shop, record, files, load, agree };
}

test("a hook sees a long ledger's appends, even past a stale snapshot, and its removed segments", async () => {
  const { shop, record, files, load, agree } = await longLedger();
  const before = load(true).streams[0].count;
  const snapshot = shop.read(`${record}/.aidlc-engine/snapshot.jsonl`);
  await shop.say("And again");
  shop.write(`${record}/.aidlc-engine/snapshot.jsonl`, snapshot);
  expect(load(true).streams[0].count).toBe(before + 1);
  rmSync(shop.path(files[5]));
  expect(load(true).dormant).toBeGreaterThan(0);
  agree();
});

test("once a command has found damage in an old segment, hooks know of it, and of its repair", async () => {
  const { shop, files, load } = await longLedger();
  const sound = shop.read(files[3]);
  shop.write(files[3], sound.replace("linter", "LINTER"));
  utimesSync(shop.path(files[3]), new Date(), new Date(Date.now() - 5000));
  expect((await shop.run("engine orchestrate next")).code).toBe(4);
  expect(load(true).damage).toHaveLength(1);
  shop.write(files[3], sound);
  expect(load(true).damage).toEqual([]);
});

test("a hook that must rebuild a long ledger's audit file writes all of it", async () => {
  const { shop, record, load } = await longLedger();
  const audit = `${record}/audit/${readdirSync(shop.path(`${record}/audit`))[0]}`;
  const rows = () => shop.read(audit).split("**Event Id**").length - 1;
  rmSync(shop.path(audit));
  expect(load(true).unseen).toBeDefined();
  await shop.say("And again");
  expect(rows()).toBe(load(false).streams[0].count);
});

test("a replay that a writer has overtaken leaves that writer's snapshot in place", async () => {
  const { shop, record } = await longLedger();
  const project = { root: shop.root, env: shop.env };
  const snapshot = `${record}/.aidlc-engine/snapshot.jsonl`;
  rmSync(shop.path(snapshot));
  let written: string;
  function replay(state, events) {
    if (!written) {
      shop.spawn(shop.path("aidlc/bin/aidlc"), ["engine", "config", "set", "depth", "Comprehensive"]);
      written = shop.read(snapshot);
    }
    return FOLD.replay(state, events);
  }
  loadLedger(project, record, { ...FOLD, replay });
  expect(written).toContain("Comprehensive");
  expect(shop.read(snapshot)).toBe(written);
});
