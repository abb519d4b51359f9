import { cpSync, existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { decodeTime } from "ulid";
import { describe, expect, test } from "vitest";
import { envelopeSchema } from "../../src/events/envelope.ts";
import { append, writeSegment } from "../../src/ledger/append.ts";
import { idsAfter } from "../../src/ledger/ids.ts";
import { loadLedger } from "../../src/ledger/load.ts";
import { readEvents } from "../../src/ledger/read.ts";
import { seal } from "../../src/ledger/seal.ts";
import { closeSegment, edit, load, refusalOf, scratch, segmentPaths, snapshotPath, stateOf, write } from "./toy.ts";
import { fold, HOME, notes } from "./toy-fold.ts";

const noReplay = { ...fold, replay: () => expect.unreachable("the snapshot was not used") };

describe("ids", () => {
  test("take the later of now and the parent's time plus 1 ms", () => {
    const next = idsAfter(idsAfter(undefined, 5000)(), 1000);
    expect([next(), next()].map(decodeTime)).toEqual([5001, 5002]);
    expect(decodeTime(idsAfter(next(), 9000)())).toBe(9000);
    expect(idsAfter(undefined, 1)()).not.toBe(idsAfter(undefined, 1)());
  });
});

describe("append", () => {
  test("chains transactions in one segment, named for its first event", () => {
    const project = scratch();
    const [a, b] = write(project, ["a", "b"]).events;
    const [c] = write(project, ["c"]).events;
    expect(segmentPaths(project).map((path) => basename(path))).toEqual([`${a.id}.jsonl`]);
    expect([a, b, c].map(({ parents }) => parents)).toEqual([[], [a.hash], [b.hash]]);
    expect(b.tx).toEqual({ id: a.id, index: 1, size: 2 });
    expect(envelopeSchema().parse(b)).toEqual(b);
    expect([...readEvents(project, HOME, fold)]).toEqual([a, b, c]);
    expect(load(project).streams).toEqual([
      { root: a.id, state: ["a", "b", "c"], heads: [c.hash], lastId: c.id, count: 3 },
    ]);
  });

  test("a writer with an old view forks, and the next write joins the branches", () => {
    const project = scratch();
    const { ledger } = write(project, ["root"], { nowMs: 1000 });
    const [left] = write(project, ["left"], { ledger, nowMs: 3000 }).events;
    const [right] = write(project, ["right"], { ledger, nowMs: 2000 }).events;
    expect(write(project, ["join"]).events[0].parents).toEqual([left.hash, right.hash].sort());
    expect(stateOf(project)).toEqual(["root", "right", "left", "join"]);
  });

  test("two roots in one folder are two streams", () => {
    const project = scratch();
    const { ledger } = write(project, ["later"], { nowMs: 2000 });
    append(project, ledger, undefined, notes(["earlier"], undefined, 1000), fold);
    write(project, ["more"]);
    expect(load(project).streams.map(({ state }) => state)).toEqual([["earlier", "more"], ["later"]]);
  });

  test("writes nothing that a reader would reject", () => {
    const project = scratch();
    const { ledger, events } = write(project, ["a"], { nowMs: 5000 });
    const [good] = notes(["b"], events[0].id, 0);
    const attempts = [
      [events[0].id, notes(["too early"], undefined, 1000)],
      [events[0].id, [good, good]],
      [events[0].id, [{ ...good, type: "UNHEARD_OF" }]],
      [events[0].id, [{ ...good, id: "not-an-id" }]],
      [good.id, [good]],
    ];
    for (const [root, unsealed] of attempts) {
      expect(refusalOf(() => append(project, ledger, root, unsealed, fold)).rule).toBe("ledger-invariant");
    }
    expect(append(project, ledger, events[0].id, [], fold).events).toEqual([]);
    expect(load(project)).toEqual(ledger);
  });

  test("reads back lines longer than a chunk, and ledgers longer than a batch", () => {
    const project = scratch();
    const texts = ["é".repeat(200_000), ...Array.from({ length: 2500 }, (_, index) => `${index}`)];
    write(project, texts);
    rmSync(snapshotPath(project));
    expect(stateOf(project)).toEqual(texts);
  });
});

describe("writeSegment", () => {
  test("is repeatable, and never replaces a segment", () => {
    const project = scratch();
    const unsealed = notes(["a", "b"], undefined, 1000);
    const file = writeSegment(project, HOME, seal(unsealed));
    edit(join(project.root, file), (text) => text.replaceAll("\n", "\r\n"));
    expect(writeSegment(project, HOME, seal(unsealed))).toBe(file);
    expect(refusalOf(() => writeSegment(project, HOME, seal(unsealed.slice(0, 1)))).rule).toBe("segment-exists");
    expect(refusalOf(() => writeSegment(project, HOME, seal(unsealed).slice(0, 1))).reason).toContain("incomplete");
    write(project, ["c"]);
    expect(segmentPaths(project)).toHaveLength(2);
    expect(stateOf(project)).toEqual(["a", "b", "c"]);
  });
});

describe("the snapshot", () => {
  test("answers after a write and after a replay, and is not made for an empty ledger", () => {
    const project = scratch();
    expect(load(project).streams).toEqual([]);
    expect(existsSync(join(project.root, "aidlc"))).toBe(false);
    const { ledger } = write(project, ["a"]);
    expect(loadLedger(project, HOME, noReplay)).toEqual(ledger);
    rmSync(snapshotPath(project));
    load(project);
    expect(loadLedger(project, HOME, noReplay)).toEqual(ledger);
  });

  test("is not obeyed when corrupt, edited, stale, foreign or of another version", () => {
    const [project, other] = [scratch(), scratch()];
    write(project, ["a"]);
    const stale = readFileSync(snapshotPath(project), "utf8");
    write(project, ["b"]);
    const sound = readFileSync(snapshotPath(project), "utf8");
    cpSync(project.root, other.root, { recursive: true });
    write(other, ["foreign"]);
    const foreign = readFileSync(snapshotPath(other), "utf8");
    for (const text of ["", "null", sound.slice(0, -9), sound.replace('"b"', '"x"'), stale, foreign]) {
      writeFileSync(snapshotPath(project), text);
      expect(stateOf(project)).toEqual(["a", "b"]);
    }
    expect(loadLedger(project, HOME, { ...fold, version: "2", replay: () => "new" }).streams[0].state).toBe("new");
  });

  test("is void after a change that keeps the size and the modification time", async () => {
    const project = scratch();
    write(project, ["a"]);
    const [path] = segmentPaths(project);
    utimesSync(path, 1000, 1000);
    load(project);
    const { stamp } = loadLedger(project, HOME, noReplay);
    await setTimeout(20);
    edit(path, (text) => text.replace('"a"', '"x"'));
    utimesSync(path, 1000, 1000);
    expect(load(project).damage).toHaveLength(1);
    expect(load(project).stamp).not.toBe(stamp);
  });

  test("does not vouch for a segment that changed between the load and the write", () => {
    const project = scratch();
    const { ledger } = write(project, ["a"]);
    edit(segmentPaths(project)[0], (text) => text.replace('"a"', '"x"'));
    write(project, ["b"], { ledger });
    expect(load(project)).toMatchObject({ damage: [{ line: 1 }], streams: [], dormant: 1 });
  });

  test("equals a full replay after any history", () => {
    const step = fc.record({
      action: fc.constantFrom("write", "write", "fork", "close", "remove", "copy", "tear"),
      texts: fc.array(fc.string({ unit: "binary", maxLength: 4 }), { minLength: 1, maxLength: 3 }),
      nowMs: fc.integer({ min: 1, max: 40 }),
      pick: fc.nat(),
    });
    const property = fc.property(fc.array(step, { maxLength: 14, size: "max" }), (steps) => {
      const project = scratch();
      const views = [write(project, ["root"], { nowMs: 1 }).ledger];
      for (const { action, texts, nowMs, pick } of steps) {
        const paths = segmentPaths(project);
        const path = paths[pick % paths.length];
        if (action === "remove" && paths.length > 1) rmSync(path);
        else if (action === "copy") cpSync(path, path.replace(".jsonl", " 2.jsonl"));
        else if (action === "tear") edit(path, (text) => text.slice(0, -5));
        else {
          const ledger = action === "fork" ? views[pick % views.length] : load(project);
          views.push(write(project, texts, { ledger, nowMs }).ledger);
          if (action === "close") closeSegment(project);
        }
        const { stamp: _stamp, seen: _seen, ...quick } = load(project);
        expect(loadLedger(project, HOME, { ...fold, version: "void" })).toMatchObject(quick);
        expect(quick.damage).toEqual([]);
        load(project);
      }
    });
    fc.assert(property, { seed: 20270102, numRuns: 40 });
  });
});
