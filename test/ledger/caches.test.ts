import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { uncommittedEvents } from "../../src/ledger/committed.ts";
import { indexStamp } from "../../src/ledger/open-segment.ts";
import { segmentsOf } from "../../src/ledger/recall.ts";
import { lineOf, seal } from "../../src/ledger/seal.ts";
import { hasKnownStamp, segmentOf } from "../../src/ledger/segments.ts";
import { derivedDir, ledgerDir } from "../../src/method/layout.ts";
import { tapFiles } from "./tap.ts";
import { edit, git, load, scratch, segmentPaths, snapshotPath, stateOf, write } from "./toy.ts";
import { HOME, notes } from "./toy-fold.ts";

const derived = (project, name) => join(project.root, derivedDir(HOME), name);
const age = (path, seconds = 1000) => utimesSync(path, seconds, seconds);

test("a file has a stamp only once its clock has ticked, and coarse clocks tick slowly", () => {
  const known = (mtimeMs) => hasKnownStamp(segmentOf("a", { ino: 1, size: 1, mtimeMs, ctimeMs: 1 }));
  const now = Date.now();
  const times = [now + 15.5, now - 500.5, now + 900.5, now - (now % 1000), now - (now % 1000) - 3000];
  expect(times.map(known)).toEqual([false, true, true, false, true]);
});

test("no snapshot is made of a file that could still change unseen", () => {
  const project = scratch();
  write(project, ["a"]);
  const [path] = segmentPaths(project);
  cpSync(path, path.replace(".jsonl", "2.jsonl"));
  age(path.replace(".jsonl", "2.jsonl"), Math.floor(Date.now() / 1000) + 1);
  mkdirSync(join(dirname(path), "folder.jsonl"));
  rmSync(snapshotPath(project));
  expect([load(project).seen.length, existsSync(snapshotPath(project))]).toEqual([2, false]);
});

describe("the open segment", () => {
  test.each([
    ["its marker is damaged", (project) => writeFileSync(derived(project, "open-segment.json"), "null")],
    ["its file was touched", (project) => age(segmentPaths(project)[0])],
  ])("is not appended to once %s", (_, spoil) => {
    const project = scratch();
    const { ledger } = write(project, ["a"]);
    spoil(project);
    write(project, ["b"], { ledger });
    expect([segmentPaths(project).length, stateOf(project)]).toEqual([2, ["a", "b"]]);
  });

  test("follows the index of whichever repository git would use", () => {
    const { root, env } = scratch();
    mkdirSync(join(root, "real"));
    mkdirSync(join(root, "linked"));
    writeFileSync(join(root, "linked/.git"), "gitdir: ../real\n");
    const stamps = () => [
      indexStamp({ root, env: { GIT_DIR: "real" } }),
      indexStamp({ root: join(root, "linked"), env }),
    ];
    const [before] = stamps();
    writeFileSync(join(root, "real/index"), "");
    const [after] = stamps();
    expect([before === after, stamps()]).toEqual([false, [after, after]]);
    rmSync(join(root, "real"), { recursive: true });
    expect(new Set([...stamps(), ...stamps()]).size).toBe(4);
  });
});

describe("a hook's memory of a long ledger", () => {
  function long(count = 33) {
    const project = scratch();
    const dir = join(project.root, ledgerDir(HOME));
    mkdirSync(dir, { recursive: true });
    let last;
    for (let index = 0; index < count; index++) {
      [last] = seal(notes([`n${index}`], last?.id, 1000), last && { root: last.root, heads: [last.hash] });
      writeFileSync(join(dir, `${last.id}.jsonl`), lineOf(last));
      age(join(dir, `${last.id}.jsonl`));
    }
    age(dir);
    load({ ...project, inHook: true });
    return { project, hook: { ...project, inHook: true }, dir };
  }

  function segmentsSeen(project) {
    let seen = 0;
    const untap = tapFiles((name, [path]) => name === "statSync" && path.includes("/ledger/") && seen++);
    const ledger = load(project);
    untap();
    return `${seen} of ${segmentsOf(project, ledger).length}`;
  }

  test("spares it the old segments, which a command still looks at", () => {
    const { project, hook } = long();
    expect([hook, project, long(32).hook].map(segmentsSeen)).toEqual(["8 of 33", "33 of 33", "32 of 32"]);
  });

  test("is void once the folder changes, and does not hide an append", () => {
    const { project, hook, dir } = long();
    write(project, ["new"]);
    age(dir, 2000);
    load(hook);
    const snapshot = readFileSync(snapshotPath(project));
    write(project, ["newer"]);
    writeFileSync(snapshotPath(project), snapshot);
    expect(stateOf(hook).at(-1)).toBe("newer");
    rmSync(segmentPaths(project)[1]);
    expect(stateOf(hook)).toEqual(["n0"]);
  });

  test("gives the stamp that a command does, before and after a hook's writes", () => {
    const { project, hook, dir } = long();
    expect(load(hook).stamp).toBe(load(project).stamp);
    for (const text of ["in a new segment", "in the open one"]) {
      const ledger = load(hook);
      expect(ledger.seen).toHaveLength(8);
      expect(write(hook, [text], { ledger }).ledger.stamp).toBe(load(project).stamp);
      age(dir, 2000);
      load(hook);
    }
    expect(segmentPaths(project)).toHaveLength(34);
  });

  test("covers the segments that changed last, whatever their names", async () => {
    const { project, hook, dir } = long();
    const [first] = segmentPaths(project);
    await setTimeout(20);
    age(first, 3000);
    age(dir, 2000);
    load(hook);
    const { seen, stamp } = load(hook);
    expect([seen.length, join(project.root, seen.at(-1).file), stamp]).toEqual([8, first, load(project).stamp]);
  });

  test("is not obeyed when it is damaged, nor while the ledger is", () => {
    const { project, hook } = long();
    edit(derived(project, "segments.json"), (text) => text.replace('"older"', '"oldes"'));
    expect(stateOf(hook)).toHaveLength(33);
    edit(segmentPaths(project)[32], (text) => text.replace("n32", "n99"));
    age(segmentPaths(project)[32]);
    expect(load(project).damage).toHaveLength(1);
    expect(segmentsSeen({ ...hook })).toBe("41 of 33");
  });
});

test("what HEAD holds is remembered until git moves, and not obeyed when it is damaged", () => {
  const project = scratch();
  const commit = () => [git(project, "add", `${ledgerDir(HOME)}/`), git(project, "commit", "-qm", "work")];
  git(project, "init", "-q");
  write(project, ["a"]);
  commit();
  write(project, ["b", "c"]);
  expect(uncommittedEvents(project, HOME)).toBe(2);
  expect(uncommittedEvents({ ...project, env: { PATH: "" } }, HOME)).toBe(2);
  edit(derived(project, "committed.json"), (text) => text.replace('"blobs"', '"blobr"'));
  expect(uncommittedEvents(project, HOME)).toBe(2);
  commit();
  edit(segmentPaths(project)[1], (text) => `${text} \nnot an event\n`);
  edit(segmentPaths(project)[0], () => "");
  expect(uncommittedEvents(project, HOME)).toBe(1);
});
