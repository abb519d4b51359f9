import { readdirSync } from "node:fs";
import { afterAll, beforeAll } from "vitest";
import { atPlanQuestion, atStep, drive } from "../support/agent.ts";
import { openShop } from "../support/open-shop.ts";
import { Shop } from "../support/shop.ts";

export const DEVELOPER = "aidlc-developer-agent";

/** The rule that refused a call, or "pass". */
export const ruleOf = ({ block }) =>
  block ? (/^AI-DLC refused this \([\w-]+: ([\w-]+)\)/.exec(block)?.[1] ?? block) : "pass";

/** Every intent's events, as an outside reader of the files finds them. */
export const eventsOf = (shop) =>
  readdirSync(shop.path("aidlc/spaces"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".jsonl"))
    .flatMap((path) => shop.read(`aidlc/spaces/${path}`).trim().split("\n"))
    .map((line) => JSON.parse(line))
    .sort((a, b) => (a.id < b.id ? -1 : 1));

export const segmentOf = (shop) => `${shop.home}/ledger/${readdirSync(shop.path(`${shop.home}/ledger`))[0]}`;

/** The events that `act` appends. */
export async function appended(shop, act) {
  const before = new Set(eventsOf(shop).map(({ id }) => id));
  await act();
  return eventsOf(shop).filter(({ id }) => !before.has(id));
}

export const typesOf = (events) => events.map(({ type }) => type);

export async function toPlanStep(shop, flags = "") {
  await shop.start("express", flags);
  await drive(shop, atStep("code-generation", "plan"));
  return Object.assign(shop, { home: await shop.record() });
}

/** Code Generation with no plan, for a file's tests to share. They judge calls and run none. */
export function sharedShop(options = {}) {
  const held = { shop: undefined };
  beforeAll(async () => {
    held.shop = await toPlanStep(await Shop.create(options));
  });
  afterAll(() => held.shop.remove());
  return held;
}

export async function approve(shop) {
  await drive(shop, atPlanQuestion);
  await shop.say("Approve Plan");
  return Object.assign(shop, { plan: `${shop.home}/construction/code-generation/code-generation-plan.md` });
}

export const approvedShop = async (policy = "strict") =>
  approve(await toPlanStep(await openShop(), policy === "strict" ? "--guard-policy strict" : ""));
