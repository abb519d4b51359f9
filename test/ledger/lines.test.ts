import { expect, test } from "vitest";
import { follows, hashesOf, isTorn, isWellFormed, parseLine } from "../../src/ledger/line.ts";
import { damageRefusal } from "../../src/ledger/loss.ts";
import { mergeById } from "../../src/ledger/merge.ts";
import { lineOf, seal } from "../../src/ledger/seal.ts";
import { unifiedText } from "../../src/ledger/segment-text.ts";
import { sha256 } from "../../src/workspace/digests.ts";
import { like } from "../commands/laws.ts";
import { notes } from "./toy-fold.ts";

function chain() {
  const [a, b, c] = seal(notes(["a", "b", "c"], undefined, 1000));
  const [d, e] = seal(notes(["d", "e"], c.id, 1000), { root: a.id, heads: [c.hash] });
  return { a, b, c, d, e };
}

test("an envelope with any field out of shape is malformed", () => {
  const { a, b } = chain();
  const changes = [
    ...[[b.id], `x${b.id}`, `${b.id}0`].map((id) => ({ id })),
    ...["type", "at", "root", "data", "actor", "parents", "tx"].flatMap((name) => [{ [name]: 1 }, { [name]: null }]),
    { actor: { kind: "ghost" } },
    { switches: "A" },
    { switches: ["A", 1] },
    { root: b.id },
    ...[{ index: 1.5 }, { size: 2.5 }, { index: -1 }, { index: 3 }, { index: 0 }, { id: b.id }].map((tx) => ({
      tx: { ...b.tx, ...tx },
    })),
  ];
  expect(changes.filter((change) => isWellFormed({ ...b, ...change }))).toEqual([]);
  expect([a, b, { ...b, switches: ["A"] }].map(isWellFormed)).toEqual([true, true, true]);
});

test("a faulty line says what is wrong with it", () => {
  const { hash, ...event } = chain().a;
  const hashed = (change) =>
    lineOf({ ...event, ...change, hash: sha256(lineOf({ ...event, ...change }).trim()) }).trim();
  const lines = ["{", "{}", hashed({}).replace(hash, "0".repeat(64)), hashed({ v: "2" }), hashed({ v: 2 })];
  const causes = like("JSON", "hash", "hash", "malformed", /format 2.*reads 1/);
  expect(lines.map(parseLine)).toEqual(causes.map((cause, at) => ({ kind: at === 4 ? "newer" : "invalid", cause })));
  expect([hashesOf("{}"), hashesOf(hashed({}))]).toEqual([undefined, { stated: hash, actual: hash }]);
});

test("only an object that never closes, or zeroes, is what a crash leaves", () => {
  const torn = ["{", '{"a":"}', '{"a":"\\"}', '{"a":{}', "\0\0"];
  expect([...torn, "{}", '{"a":"{"}', '{"a":"\\\\"}x', "x\0"].filter(isTorn)).toEqual(torn);
});

test("a segment is one chain of whole transactions", () => {
  const { a, b, c, d, e } = chain();
  const links = [
    [undefined, a],
    [a, b],
    [c, d],
    [c, { ...d, parents: [c.hash, "merged"] }],
  ];
  expect(links.map(([previous, event]) => follows(previous, event))).toEqual(links.map(() => true));
  const breaks = [
    [undefined, b],
    [c, { ...d, id: c.id }],
    [c, { ...d, parents: [b.hash] }],
    [c, { ...e, parents: [c.hash] }],
    [a, { ...b, parents: [a.hash, "merged"] }],
    ...[{ id: d.id }, { index: 2 }, { size: 4 }].map((tx) => [a, { ...b, tx: { ...b.tx, ...tx } }]),
  ];
  expect(breaks.filter(([previous, event]) => follows(previous, event))).toEqual([]);
});

test("sealing sorts the parents, and stamps switches only where there are some", () => {
  const [note] = notes(["a"], undefined, 1000);
  const [none, some] = [[], ["A"]].map(
    (switches) => seal([{ ...note, switches }], { root: "r", heads: ["b", "a"] })[0],
  );
  expect([none.parents, none.switches, some.switches, seal([])]).toEqual([["a", "b"], undefined, ["A"], []]);
});

test("sources merge by id and then by hash, each event once", () => {
  const source = (text) =>
    text
      .split(" ")
      .map((hash) => ({ event: { id: hash[0], hash } }))
      .values();
  const merged = (...texts) => [...mergeById(texts.map(source))].map(({ event }) => event.hash).join(" ");
  expect(merged("1b 3a 5a", "1a 2a 3a", "1c 4a")).toBe("1a 1b 1c 2a 3a 4a 5a");
});

test("a segment's text is the same however it was saved", () => {
  expect(unifiedText("\uFEFFa\r\n\r\nb\n\n")).toBe("a\nb");
});

test("the refusal counts the damage, quotes an odd path, and puts a newer format first", () => {
  const line = (file, kind = "invalid") => ({ file, line: 3, kind, cause: "why" });
  expect(damageRefusal({ damage: [line("a/b-c.jsonl")] })).toMatchObject({
    reason: "Line 3 of a/b-c.jsonl is damaged: why.",
    remedy: expect.stringContaining("restore a/b-c.jsonl`"),
  });
  expect(damageRefusal({ damage: [line("a b's.jsonl"), line("c")] })).toMatchObject({
    reason: expect.stringContaining("all 2 "),
    remedy: expect.stringContaining("restore 'a b'\\''s.jsonl'`"),
  });
  const newer = damageRefusal({ damage: [line("a"), line("b", "newer")] });
  expect(newer).toMatchObject({ code: "integrity", reason: expect.stringMatching(/3 of b .*why/) });
});
