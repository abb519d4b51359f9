import { spawnSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { diskOf } from "../../../src/workspace/disk.ts";
import { ignoreMatcher } from "../../../src/workspace/ignore-matcher.ts";
import { scratch } from "./scratch.ts";

const project = scratch({
  "src/.gitignore": "\uFEFF# note\r\n!keep.log\r\n/gen\r\ncache/\r\ndeep/*.tmp\r\n",
  "dist/.gitignore": "!out.js\n",
  "app/[id]/.gitignore": "*.css\n",
  "app/.gitignore": "!coverage\n",
});
const { root, env } = project;
const { disk } = project.place;
afterAll(project.remove);

test("paths are ignored exactly when git ignores them", () => {
  const git = (args, input?) =>
    spawnSync("git", args, { cwd: root, env: { ...env, PATH: process.env.PATH }, input, encoding: "utf8" });
  git(["init"]);
  writeFileSync(join(root, ".git/info/exclude"), "*.mine\n");
  const dirs = ["", "src/", "src/deep/", "dist/", "app/[id]/", "app/i/", "app/coverage/", "node_modules/a/"];
  const names = [
    "a.js",
    "a.log",
    "A.LOG",
    "keep.log",
    "gen",
    "cache",
    "cache/a",
    "a.tmp",
    "a.mine",
    "a.css",
    "out.js",
    "dist",
    "...",
  ];
  const paths = dirs.flatMap((dir) => names.map((name) => dir + name));
  const ignored = git(["check-ignore", "--stdin"], paths.join("\n")).stdout.trim().split("\n");
  expect(ignored.length).toBeGreaterThan(20);
  expect(paths.filter((path) => diskOf({ root, env }).isIgnored(path))).toEqual(ignored);
  // A project in a repository's subfolder follows the rules above it.
  expect(["a.log", "keep.log", "."].map(diskOf({ root: join(root, "src"), env }).isIgnored)).toEqual([
    true,
    false,
    false,
  ]);
});

test("setting aside the rules that cannot match changes no answer", () => {
  const textOf = (...pieces) =>
    fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((all) => all.join(""));
  const line = textOf("a", "b", "ab", ".", "/", "*", "**", "?", "[ab]", "[!a]", "[a-c]", "[", "]", "!", " ", "\\", "#");
  const path = fc.array(textOf("a", "b", "c", "a.", "[", "]", " ", "!"), { minLength: 1, maxLength: 3 });
  const { root, env, remove } = scratch({});
  let ignored = 0;
  const property = fc.property(fc.array(line, { maxLength: 4 }), fc.array(path, { minLength: 30 }), (lines, paths) => {
    writeFileSync(join(root, ".gitignore"), lines.join("\n"));
    const files = paths.map((names) => names.join("/"));
    const expected = files.filter(ignoreMatcher(lines.join("\n")));
    expect(files.filter(diskOf({ root, env }).isIgnored)).toEqual(expected);
    ignored += expected.length;
  });
  fc.assert(property, { seed: 20270104, numRuns: 500 });
  remove();
  expect(ignored).toBeGreaterThan(500);
});

test("symlinks are followed through what does not exist yet, and a loop ends", () => {
  symlinkSync("loop", join(root, "loop"));
  expect(disk.realPath(`${root}/alias/new/a.js`)).toBe(`${root}/src/new/a.js`);
  expect(disk.realPath(`${root}/dangling`)).toBe(`${root}/src/new.js`);
  expect(disk.realPath(`${root}/loop/a`)).toBe(`${root}/loop/a`);
});

test("only small, regular files are read, and listings are capped", () => {
  writeFileSync(join(root, "big"), "a".repeat(1_000_001));
  expect([`${root}/big`, `${root}/src`, "/dev/zero", "a\0b"].map(disk.read)).toEqual(Array(4).fill(undefined));
  expect(disk.list(root, 2)).toHaveLength(2);
});
