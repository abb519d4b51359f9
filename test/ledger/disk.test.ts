import { readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { append, writeSegment } from "../../src/ledger/append.ts";
import { ifPossible, orRefuse } from "../../src/ledger/failure.ts";
import { readEvents } from "../../src/ledger/read.ts";
import { seal } from "../../src/ledger/seal.ts";
import { refusedAs } from "../commands/laws.ts";
import { failure, tapFiles } from "./tap.ts";
import { closeSegment, load, refusalOf, scratch, segmentPaths, stateOf, write } from "./toy.ts";
import { fold, HOME, notes } from "./toy-fold.ts";

const throwing = (error) => () => {
  throw error;
};
const failing = (names, code) => tapFiles((name) => names.test(name) && throwing(failure(code))());

test.each([
  ["ENOSPC", "disk is full", /space/],
  ["EDQUOT", "quota", /space/],
  ["EROFS", "read-only", /writable/],
  ["EACCES", "permission", /access/],
  ["EPERM", "permission", /access/],
  ["EIO", "I/O", /disk/],
  ["E2BIG", "E2BIG (E2BIG)", /again/],
])("%s is explained", (code, reason, remedy) => {
  expect(refusalOf(() => orRefuse("write", throwing(failure(code))))).toEqual(refusedAs("ledger-io", reason, remedy));
});

test("a bug is never taken for a failed disk", async () => {
  for (const bug of [new Error("plain"), failure("ERR_INVALID_ARG"), failure("xEIO"), { code: "EIO" }]) {
    for (const run of [ifPossible, (operation) => orRefuse("write", operation)]) {
      expect(
        await Promise.resolve(throwing(bug))
          .then(run)
          .catch((thrown) => thrown),
      ).toBe(bug);
    }
  }
});

function syncedBy(project, act) {
  const synced = [];
  let opened;
  const untap = tapFiles((name, [target]) => {
    if (name === "openSync") opened = relative(project.root, target);
    if (name === "fsyncSync") synced.push(opened.replace(/[^/]+\.(jsonl|tmp)$/, "*"));
  });
  act();
  untap();
  return synced;
}

test("a new segment's name is synced: out to the project for the first, and in its folder after that", () => {
  const [project, other] = [scratch(), scratch()];
  const folders = `${HOME}/ledger`.split("/").map((_, at, all) => all.slice(0, all.length - at).join("/"));
  expect(syncedBy(project, () => write(project, ["a"]))).toEqual([`${folders[0]}/*`, ...folders, ""]);
  closeSegment(project);
  expect(syncedBy(project, () => write(project, ["b"]))).toEqual([`${folders[0]}/*`, folders[0]]);
  const whole = () => writeSegment(other, HOME, seal(notes(["a"], undefined, 1000)));
  expect(syncedBy(other, whole)).toEqual([`${HOME}/.aidlc-engine/*`, ...folders, ""]);
});

test.each(["EISDIR", "EPERM", "EINVAL", "ENOTSUP", "EIO"])("a folder that answers a sync with %s", (code) => {
  const project = scratch();
  let syncs = 0;
  tapFiles((name) => name === "fsyncSync" && syncs++ > 0 && throwing(failure(code))());
  if (code === "EIO") expect(refusalOf(() => write(project, ["a"])).reason).toMatch(/write .*\.jsonl/);
  else write(project, ["a"]);
  expect(stateOf(project)).toEqual(code === "EIO" ? [] : ["a"]);
});

test("a write that the disk takes in pieces is whole, and every file that is opened is closed", () => {
  const project = scratch();
  let open = 0;
  tapFiles((name, [fd, bytes, offset, length], real) => {
    if (name === "closeSync") open--;
    if (name === "openSync") open++;
    return name === "writeSync" && { answer: real(fd, bytes, offset, Math.min(length, 100)) };
  });
  write(project, ["a", "b"]);
  expect([[...readEvents(project, HOME, fold)].length, open]).toEqual([2, 0]);
});

test.each([
  ["open", /^(fsync|truncate)Sync/, /may have been recorded.*EIO/, ["a", "b"]],
  ["open", /^(write|truncate)Sync/, /^Could not/, ["a"]],
  ["new", /^(fsync|ftruncate|unlink)Sync/, /may have been recorded/, ["a", "b"]],
  ["new", /^(fsync|ftruncate)Sync/, /^Could not/, ["a"]],
  ["new", /^(fsync|unlink)Sync/, /^Could not/, ["a"]],
])("on the %s segment, with %s failing, the refusal is true to the file", (segment, names, reason, state) => {
  const project = scratch();
  write(project, ["a"]);
  if (segment === "new") closeSegment(project);
  const untap = failing(names, "EIO");
  expect(refusalOf(() => write(project, ["b"]))).toEqual(refusedAs("ledger-io", reason));
  untap();
  expect(stateOf(project)).toEqual(state);
});

test("a write whose file cannot be looked at afterwards is acknowledged, and vouches for nothing", () => {
  const project = scratch();
  write(project, ["a"]);
  const untap = failing(/^fstatSync/, "EIO");
  const { ledger } = write(project, ["b"]);
  untap();
  expect(ledger.seen).toMatchObject([
    { sizeBytes: readFileSync(segmentPaths(project)[0]).length, stamp: expect.stringMatching(/^\?/) },
  ]);
  write(project, ["c"], { ledger });
  expect(stateOf(project)).toEqual([..."abc"]);
});

test("an accepted loss is acknowledged even if the ledger cannot be read back", () => {
  const project = scratch();
  const { ledger, events } = write(project, ["a"]);
  const loss = notes([{ damage: [], stranded: [] }], events[0].id, 0).map((note) => ({
    ...note,
    type: "LOSS_ACCEPTED",
  }));
  const untap = failing(/^readdirSync/, "EIO");
  expect(append(project, ledger, events[0].id, loss, fold).ledger).toMatchObject({
    seen: [],
    streams: [{ count: 2 }],
  });
  expect(refusalOf(() => load(project)).reason).toContain(`read ${HOME}/ledger`);
  untap();
  failing(/^readSync/, "EIO");
  expect(refusalOf(() => load(project)).reason).toMatch(/read .*\.jsonl/);
});

test("what a reader would reject is refused with its cause", () => {
  const project = scratch();
  const { ledger, events } = write(project, ["a"], { nowMs: 5000 });
  const [{ id }] = events;
  const [good] = notes(["b"], id, 0);
  const adding = (root, change) => () => append(project, ledger, root, [{ ...good, ...change }], fold);
  for (const [attempt, reason] of [
    [adding(id, { type: 1 }), "malformed"],
    [adding(id, { id: `${id.slice(0, 9)}0${id.slice(10)}` }), "does not follow"],
    [adding(id, { type: "ODD" }), /ODD.*unknown/],
    [adding("other", {}), "no stream other"],
    [() => writeSegment(project, HOME, []), "at least one"],
  ]) {
    expect(refusalOf(attempt)).toEqual(refusedAs("ledger-invariant", reason, /report/));
  }
  const { reason, remedy, code } = refusalOf(() => writeSegment(project, HOME, seal([{ ...good, id }])));
  expect([code, reason, remedy]).toEqual(["integrity", expect.stringContaining(id), expect.stringMatching(/Move/)]);
});

test("a whole segment may replace the empty file that a failed attempt left", () => {
  const project = scratch();
  const sealed = seal(notes(["a"], undefined, 1000));
  writeFileSync(join(project.root, writeSegment(project, HOME, sealed)), "");
  writeSegment(project, HOME, sealed);
  expect(stateOf(project)).toEqual(["a"]);
});
