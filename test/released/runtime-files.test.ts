import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { sessionState } from "../../src/engine/sessions.ts";
import { readSession, writeSession } from "../../src/usage/totals.ts";
import { openShop } from "../support/open-shop.ts";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** Seals every sealed file as 0.1.0 did, and gives their paths. */
function resealAsReleased(shop) {
  const paths = readdirSync(shop.path("aidlc"), { recursive: true, encoding: "utf8" }).map((path) => `aidlc/${path}`);
  return paths.filter((path) => {
    const [body, seal] = statSync(shop.path(path)).isFile() ? shop.read(path).split("\n") : [];
    if (!seal?.startsWith(`["${basename(path)}","`)) return false;
    shop.write(path, `${sha256(`${basename(path)}\n${body}`)}\n${body}`);
    return true;
  });
}

test("a chat, its token counts and the views of 0.1.0 are taken over as they are", async () => {
  const shop = await openShop();
  await shop.start();
  const usage = { input: 7, output: 3, cacheRead: 0, cacheWrite: 0, usd: 0.01 };
  const totals = { format: 1, cursors: {}, seen: "", totals: [{ intent: "default/a", stage: "plan", usage }] };
  writeSession(shop, shop.session, totals);
  const chat = sessionState(shop, shop.session);
  expect(chat.intent).toBeDefined();

  const chatFile = `aidlc/.aidlc-sessions/chats/${sha256(shop.session).slice(0, 24)}.json`;
  expect(resealAsReleased(shop)).toContain(chatFile);
  expect([sessionState(shop, shop.session), readSession(shop, shop.session)]).toEqual([chat, totals]);
  shop.write(chatFile, shop.read(chatFile).replace("default", "another"));
  expect(sessionState(shop, shop.session)).toEqual({});

  await shop.say("/aidlc --depth Comprehensive");
  expect(shop.exists(`${await shop.record()}/.aidlc-engine/set-aside`)).toBe(false);
});
