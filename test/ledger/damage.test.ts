import { appendFileSync, cpSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { append } from "../../src/ledger/append.ts";
import { damageRefusal, lossOf } from "../../src/ledger/loss.ts";
import { readEvents } from "../../src/ledger/read.ts";
import { lineOf } from "../../src/ledger/seal.ts";
import { sha256 } from "../../src/workspace/digests.ts";
import { closeSegment, edit, load, scratch, segmentPaths, stateOf, write } from "./toy.ts";
import { fold, HOME, notes } from "./toy-fold.ts";

const findings = (project) => readEvents(project, HOME, fold).findings();
const editLines = (path, change) => edit(path, (text) => `${change(text.trimEnd().split("\n")).join("\n")}\n`);

/** Three transactions in one segment, with text that looks like the format's own. */
function sample() {
  const project = scratch();
  write(project, ["a"]);
  write(project, [{ text: "b", hash: "0".repeat(64), id: "x", more: { a: 1, v: 1 } }, 'c\uFFFD"}\\']);
  write(project, ["d}"]);
  const [path] = segmentPaths(project);
  return { project, path, bytes: readFileSync(path), state: stateOf(project) };
}

function accept(project) {
  const ledger = load(project);
  const [stream] = ledger.streams;
  const [event] = notes([lossOf(ledger)], stream?.lastId, Date.now());
  return append(project, ledger, stream?.root, [{ ...event, type: "LOSS_ACCEPTED" }], fold).ledger;
}

describe("a changed byte", () => {
  test("is damage on its line, wherever it is", () => {
    const { project, path, bytes, state } = sample();
    const hostile = [...Buffer.from('\n\r\0 "{}\\'), 0xf0];
    const picks = fc.sample(fc.constantFrom(...hostile), { seed: 7, numRuns: bytes.length });
    let line = 1;
    for (const [at, byte] of bytes.entries()) {
      const isEdge = byte === 10 || byte > 127 || bytes[at + 1] === 10 || bytes[at - 1] === 10;
      for (const other of isEdge ? [byte ^ 1, ...hostile] : [at % 2 ? byte ^ 1 : picks[at]]) {
        if (other === byte) continue;
        writeFileSync(path, Buffer.from(bytes).fill(other, at, at + 1), { flag: "r+" });
        const ledger = load(project);
        const where = `byte ${at} as ${other}`;
        expect(ledger.damage[0]?.line, where).toBe(other === 10 && (bytes[at - 1] ?? 10) === 10 ? line + 1 : line);
        expect(ledger.streams[0]?.state ?? [], where).toEqual(state.slice(0, [0, 1, 1, 3][line - 1]));
      }
      if (byte === 10) line++;
    }
  });

  test("is refused with the file, the line and the way back, and restoring heals it", () => {
    const { project, path, bytes, state } = sample();
    expect(damageRefusal(load(project))).toBeUndefined();
    edit(path, (text) => text.replace('"b"', '"x"'));
    const file = relative(project.root, path);
    const refusal = damageRefusal(load(project));
    expect(refusal).toMatchObject({ code: "integrity", reason: expect.stringContaining(`Line 2 of ${file}`) });
    expect(refusal.remedy).toContain(`git restore ${file}`);
    expect(refusal.remedy).toContain("/aidlc accept-loss");
    writeFileSync(path, bytes);
    expect(load(project)).toMatchObject({ damage: [], dormant: 0, streams: [{ state }] });
  });
});

describe("a torn tail", () => {
  test("is never damage, and never half a transaction", () => {
    const { project, path, bytes, state } = sample();
    const ends = [...bytes.keys()].filter((at) => bytes[at] === 10);
    for (let length = bytes.length; length >= 0; length--) {
      truncateSync(path, length);
      const whole = [4, 3, 1].find((count) => length >= ends[count - 1]) ?? 0;
      const isClean = length <= (whole ? ends[whole - 1] + 1 : 0);
      const { damage, dormant, unfinished, streams } = load(project);
      expect([damage, dormant, unfinished], `${length}`).toEqual([[], 0, isClean ? 0 : 1]);
      expect(streams[0]?.state ?? []).toEqual(state.slice(0, whole));
    }
  });

  test.each(['{"actor":{"ki', '{"act\0\0\0', "\0\0\0"])("%j is left alone by the next write", (tail) => {
    const { project, path, state } = sample();
    appendFileSync(path, tail);
    write(project, ["e"]);
    expect(segmentPaths(project)).toHaveLength(2);
    expect(stateOf(project)).toEqual([...state, "e"]);
    expect(findings(project)).toMatchObject({ damage: [], unfinished: [{ line: 5 }] });
  });
});

describe("a file as people save it", () => {
  test.each([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["a BOM", (text) => `\uFEFF${text}`],
    ["blank lines", (text) => `\n${text.replaceAll("\n", "\n \n")}`],
    ["no final newline", (text) => text.trimEnd()],
  ])("with %s is sound", (_, change) => {
    const { project, path, state } = sample();
    edit(path, change);
    write(project, ["e"]);
    expect(load(project)).toMatchObject({ damage: [], unfinished: 0, streams: [{ state: [...state, "e"] }] });
  });

  test.each([
    ["a removed line", (lines) => lines.toSpliced(1, 1), 2],
    ["a removed transaction", (lines) => lines.toSpliced(1, 2), 2],
    ["a repeated line", (lines) => lines.toSpliced(1, 0, lines[0]), 2],
    ["swapped lines", ([a, b, c, d]) => [a, d, b, c], 2],
    ["a conflict marker", (lines) => ["<<<<<<< HEAD", ...lines], 1],
    ["other JSON", (lines) => [...lines, "null", "7", '{"hash":1}'], 5],
  ])("with %s is damaged", (_, change, line) => {
    const { project, path } = sample();
    editLines(path, change);
    expect(load(project).damage[0]?.line).toBe(line);
  });

  test("copied under another name folds once, and stands in for a damaged original", () => {
    const { project, path, state } = sample();
    cpSync(path, path.replace(".jsonl", " copy.jsonl"));
    writeFileSync(path.replace(/(\w+)\.jsonl$/, "._$1.jsonl"), "Finder's data");
    expect(load(project)).toMatchObject({ damage: [], streams: [{ state, count: 4 }] });
    edit(path, (text) => text.replace('"b"', '"x"'));
    expect(load(project)).toMatchObject({ damage: [{ line: 2 }], dormant: 0, streams: [{ state }] });
  });
});

describe("a line with a correct hash", () => {
  test.each([
    [{ v: 2 }, "ledger-newer"],
    [{ type: "FROM_THE_FUTURE" }, "ledger-newer"],
    ...[{ v: 0 }, { parents: [] }, { parents: "x" }, { tx: null }, { data: [] }, { actor: {} }, { id: "z" }].map(
      (change) => [change, "ledger-damaged"],
    ),
  ])("and %j is %s", (change, rule) => {
    const { project, path, state } = sample();
    editLines(path, (lines) => {
      const { hash: _hash, ...event } = { ...JSON.parse(lines.pop()), ...change };
      return [...lines, lineOf({ ...event, hash: sha256(lineOf(event).trimEnd()) }).trimEnd()];
    });
    const refusal = damageRefusal(load(project));
    expect(refusal.rule).toBe(rule);
    expect(refusal.remedy.includes("Upgrade")).toBe(rule === "ledger-newer");
    expect(stateOf(project)).toEqual(state.slice(0, 3));
  });
});

/** Segments `a`, `b c` and `d e`, each following the one before. */
function threeSegments() {
  const project = scratch();
  for (const texts of ["a", "bc", "de"]) {
    for (const text of texts) write(project, [text]);
    closeSegment(project);
  }
  return { project, paths: segmentPaths(project) };
}

test("events whose parents are missing are dormant until they arrive", () => {
  const { project, paths } = threeSegments();
  renameSync(paths[1], `${paths[1]}.away`);
  write(project, ["f"], { nowMs: Date.now() + 1000 });
  expect(load(project)).toMatchObject({ damage: [], dormant: 2, stranded: [], streams: [{ state: ["a", "f"] }] });
  expect(findings(project).dormant.map(({ line, stranded }) => [line, stranded])).toEqual([
    [1, false],
    [2, false],
  ]);
  renameSync(`${paths[1]}.away`, paths[1]);
  expect(load(project)).toMatchObject({ dormant: 0, streams: [{ state: [..."abcdef"] }] });
});

describe("an accepted loss", () => {
  const lastLine = (change) => (path) => editLines(path, ([first, last]) => [first, change(last)]);

  test.each([
    ["its data", lastLine((line) => line.replace('"c"', '"x"'))],
    ["its hash", lastLine((line) => line.replace(/"hash":"./, '"hash":"z'))],
    ["all of it", lastLine(() => "garbage")],
  ])("covers a line that lost %s and the events behind it, until the file is restored", (_, damageFile) => {
    const { project, paths } = threeSegments();
    const sound = readFileSync(paths[1]);
    damageFile(paths[1]);
    expect(load(project)).toMatchObject({ damage: [{ line: 2 }], dormant: 2 });
    expect(accept(project)).toMatchObject({ damage: [], dormant: 0, stranded: [] });
    expect(findings(project).accepted).toMatchObject({ damage: [{ line: 2 }], dormant: [{ line: 1 }, { line: 2 }] });
    edit(paths[1], (text) => text.replaceAll("\n", "\r\n"));
    expect(load(project).damage).toEqual([]);
    writeFileSync(paths[1], sound);
    expect(stateOf(project).toSorted()).toEqual(["LOSS_ACCEPTED", ..."abcde"]);
    expect(findings(project).accepted).toEqual({ damage: [], dormant: [] });
  });

  test("does not cover new damage, a further change to the same line, or other dormant events", () => {
    const { project, paths } = threeSegments();
    const [root] = readEvents(project, HOME, fold);
    const atRoot = { ...load(project), streams: [{ root: root.id, heads: [root.hash], lastId: root.id }] };
    const { ledger, events } = write(project, ["picked's parent"], { ledger: atRoot });
    closeSegment(project);
    write(project, ["picked"], { ledger });
    rmSync(segmentPaths(project).find((path) => path.includes(events[0].id)));
    edit(paths[1], (text) => text.replace('"c"', '"x"'));
    expect(accept(project)).toMatchObject({ damage: [], dormant: 1 });
    edit(paths[2], (text) => text.replace('"e"', '"x"'));
    expect(load(project).damage).toMatchObject([{ file: relative(project.root, paths[2]), line: 2 }]);
    edit(paths[1], (text) => text.replace('"x"', '"y"'));
    expect(load(project).damage).toHaveLength(2);
  });

  test("of the root event starts a new stream", () => {
    const { project, paths } = threeSegments();
    edit(paths[0], (text) => text.replace('"a"', '"x"'));
    expect(accept(project)).toMatchObject({ damage: [], dormant: 0, streams: [{ state: ["LOSS_ACCEPTED"] }] });
  });
});
