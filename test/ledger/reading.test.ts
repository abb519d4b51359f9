import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findEvent, stateAt, stateAtTime } from "../../src/ledger/history.ts";
import { mergeById } from "../../src/ledger/merge.ts";
import { readEvents } from "../../src/ledger/read.ts";
import { floorOf } from "../../src/ledger/scan.ts";
import { lineOf, seal } from "../../src/ledger/seal.ts";
import { mayHold, readLines } from "../../src/ledger/segment-text.ts";
import { listSegments } from "../../src/ledger/segments.ts";
import { foldStreams } from "../../src/ledger/streams.ts";
import { ledgerDir } from "../../src/method/layout.ts";
import { like, refusedAs } from "../commands/laws.ts";
import { refusalOf, scratch } from "./toy.ts";
import { fold, HOME, notes } from "./toy-fold.ts";

/** A project whose ledger is these segments. Each is a text, or a list of events and raw lines. */
function holding(...segments) {
  const project = scratch();
  const dir = join(project.root, ledgerDir(HOME));
  mkdirSync(dir, { recursive: true });
  for (const [index, segment] of segments.entries()) {
    const text = Array.isArray(segment)
      ? segment.map((each) => (each.id ? lineOf(each) : `${each}\n`)).join("")
      : segment;
    writeFileSync(join(dir, `${index}.jsonl`), text);
  }
  return { ...project, path: join(dir, "0.jsonl"), segments: listSegments(project, HOME) };
}

/** One transaction for each word, and one event for each letter. */
function chain(words, last = undefined, nowMs = 1000) {
  return words.split(" ").flatMap((word) => {
    const events = seal(notes([...word], last?.id, nowMs), last && { root: last.root, heads: [last.hash] });
    last = events.at(-1);
    return events;
  });
}

function readOf(project) {
  const reading = readEvents(project, HOME, fold);
  const live = [...reading].map(({ data }) => data.text).join("");
  const { damage, dormant, unfinished } = reading.findings();
  const lines = (places) => places.map(({ line, stranded }) => (stranded === false ? `${line}?` : line)).join();
  return `${live} damaged:${lines(damage)} dormant:${lines(dormant)} unfinished:${lines(unfinished)}`;
}

describe("lines", () => {
  const linesOf = (project, firstBytes) =>
    [...readLines(project, project.segments[0], firstBytes)].flatMap(({ texts, ended }) =>
      ended ? texts : `${texts}…`,
    );

  test.each([1, 4, 8, 1000])("are the same from a first chunk of %i bytes", (firstBytes) => {
    expect(linesOf(holding("\uFEFFa\r\n\uFEFFb\n\nc\r"), firstBytes)).toEqual(["a", "\uFEFFb", "", "c\r…"]);
  });

  test("end where the file did when it was listed, and a file that has gone has none to speak of", () => {
    const project = holding("a\nb");
    appendFileSync(project.path, "c\n");
    expect(linesOf(project, 2)).toEqual(["a", "b…"]);
    rmSync(project.path);
    expect(linesOf(project, 2)).toEqual(["…"]);
  });

  test("that are not UTF-8 never pass for ones that held U+FFFD", () => {
    const project = holding(Buffer.concat([Buffer.from("é\uFFFD\né"), Buffer.from([0xff, 10])]));
    expect(linesOf(project, 99)).toEqual(["é\uFFFD", "é\0"]);
  });
});

test("damage takes its transaction with it, and what follows is checked from there", () => {
  const [a, b, c, d, e, f] = chain("a bcd e f");
  expect(readOf(holding([a, b, "junk", d, e, f]))).toBe("a damaged:3 dormant:2,4,5,6 unfinished:");
  expect(readOf(holding([a, "junk", a, e, b]))).toBe("a damaged:2,3,5 dormant:4 unfinished:");
  expect(readOf(holding([a, "junk", b, c, d, f]))).toBe("abcd damaged:2,6 dormant: unfinished:");
  expect(readOf(holding([c, d]))).toBe(" damaged:1 dormant:2 unfinished:");
  expect(readOf(holding([a, b, c], [e, f]))).toBe("a damaged: dormant:1?,2? unfinished:2");
  expect(readOf(holding([a, "{"]))).toBe("a damaged:2 dormant: unfinished:");
  expect(readEvents(holding([a, c]), HOME, fold).findings().damage[0].cause).toMatch(/removed/);
});

test("a segment is left unread until the merge reaches its first id", () => {
  const [a, b, c] = chain("a bc");
  const project = holding([b, c], [c], ["junk"], "", [seal([{ ...notes(["x"], undefined, 1)[0], type: "ODD" }])[0]]);
  expect(project.segments.map((segment) => floorOf(project, segment, fold))).toEqual([b.id, "", "", "", ""]);
  const log = [];
  const source = (floor, ...events) => ({
    floor,
    *[Symbol.iterator]() {
      log.push(`open ${events[0].data.text}`);
      yield* events.map((event) => ({ event }));
    },
  });
  for (const { event } of mergeById([source(c.id, c), source(undefined, a, b), source(b.id, b)]))
    log.push(event.data.text);
  expect(log).toEqual(["open a", "a", "open b", "b", "open c", "c"]);
});

test("events are folded in batches, and streams come in the order of their roots", () => {
  const sizes = [];
  const counting = { replay: (_, events) => sizes.push(events.length) };
  const event = (root) => ({ root, parents: [root], hash: root });
  const streams = foldStreams([...Array(300).fill(event("b")), event("a")], counting);
  expect([streams.map(({ root, count }) => root + count), sizes.length]).toEqual([["a1", "b300"], 3]);
});

describe("looking for an event", () => {
  test("passes over a segment only if it is certainly not there", () => {
    const project = holding("abc");
    const [segment] = project.segments;
    const holds = [
      [segment, "b"],
      [segment, "x"],
      [{ ...segment, sizeBytes: 5e6 }, "x"],
    ];
    expect(holds.map(([where, text]) => mayHold(project, where, text))).toEqual([true, false, true]);
  });

  test("is refused with what was wrong and where to look", () => {
    const events = chain("abcde");
    const project = holding(events, events.slice(0, 1));
    const refused = (typed) => refusalOf(() => findEvent(project, [HOME], typed));
    expect(findEvent(project, [HOME], ` ${events[0].id} `).event).toEqual(events[0]);
    const shown = events.slice(0, 3).map(({ id }) => id);
    expect(refused("0")).toEqual(refusedAs("ambiguous-event", ` ${shown.join(", ")}.`, /more/));
    expect(refused("z")).toEqual(refusedAs("unknown-event", "Z", "aidlc log"));
    for (const typed of ["-0", "0-"])
      expect(refused(typed)).toEqual({ ...refusedAs("event-id", `"${typed}"`), code: "usage" });
  });

  test("in the past reads only its own stream and ancestors, and no further than it must", () => {
    const [a, b, c] = chain("a b c", undefined, 2000);
    const [other] = chain("x", undefined, 1000);
    const [side] = chain("s", a, 1);
    const [late] = chain("l", a, 3000);
    const project = holding([a, b, c], [other], [side], [late]);
    expect([c, late, other].map(({ id }) => stateAt(project, HOME, fold, id).state.join(""))).toEqual([
      "abc",
      "al",
      "x",
    ]);
    expect(stateAtTime(project, HOME, fold, a.id, 2000).state).toEqual(["a"]);
    expect(refusalOf(() => stateAtTime(project, HOME, fold, a.id, 1999))).toEqual(
      refusedAs("before-first-event", "01.999Z", /later/),
    );
    const [reason, remedy] = like(c.id, "aidlc verify");
    expect(refusalOf(() => stateAt(holding([a], [c]), HOME, fold, c.id))).toEqual({
      code: "integrity",
      rule: "missing-ancestors",
      reason,
      remedy,
    });
  });
});
