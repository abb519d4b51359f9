import { rmSync, truncateSync, unlinkSync, writeFileSync } from "node:fs";
import { RUNTIME_DIR } from "../method/layout.ts";
import { ensureDir, listDir, stampOf, under } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { ifPossible, orRefuse } from "./failure.ts";

// The lock is a folder of claims. A writer holds it when it has added its claim and then seen no other.
// Each claim has a name of its own, so nobody who releases or breaks one can remove a successor's.

const SILENCE_LIMIT_MS = 1400;
const BEAT_EVERY_MS = 100;
const LONGEST_PAUSE_MS = 25;
const READER_WAIT_MS = 300;

/** The claims that this process holds, by lock folder. */
const held = new Map<string, string>();
let lastBeatMs = 0;
let beats = 0;

// Only this process's own stopwatch is trusted: wall clocks differ between sandboxes and file servers.
const elapsedMs = () => process.uptime() * 1000;

const pause = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const lockDir = ({ root }: Project) => under(root, RUNTIME_DIR, "lock");

export const uniqueName = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;

/** Shows waiting writers that the holder is still at work. Cheap enough to call in a loop, with or without the lock. */
export function keepLockAlive(): void {
  if (held.size === 0 || elapsedMs() - lastBeatMs < BEAT_EVERY_MS) return;
  lastBeatMs = elapsedMs();
  // A new size shows even where file times are coarse, and a claim that was broken is not made again.
  for (const claim of held.values()) ifPossible(() => truncateSync(claim, ++beats));
}

type Watch = Map<string, { stamp: string; sinceMs: number }>;

function breakIfSilent(claim: string, watch: Watch): void {
  const stamp = stampOf(claim);
  const seen = watch.get(claim);
  if (seen?.stamp !== stamp) watch.set(claim, { stamp, sinceMs: elapsedMs() });
  else if (elapsedMs() - seen.sinceMs > SILENCE_LIMIT_MS) rmSync(claim, { force: true, recursive: true });
}

function tryClaim(dir: string): string | undefined {
  const name = uniqueName();
  const claim = under(dir, name);
  ensureDir(dir);
  writeFileSync(claim, "", { flag: "wx" });
  if (listDir(dir).join() === name) return claim;
  rmSync(claim, { force: true });
  return undefined;
}

function acquire(dir: string): string {
  const watch: Watch = new Map();
  for (let attempt = 1; ; attempt++) {
    const others = listDir(dir);
    const claim = others.length === 0 ? tryClaim(dir) : undefined;
    if (claim) return claim;
    for (const other of others) breakIfSilent(under(dir, other), watch);
    const pauseMs = 1 + Math.random() * Math.min(attempt * 2, LONGEST_PAUSE_MS);
    pause(pauseMs);
  }
}

/** Runs a synchronous `body` as the checkout's only writer. Calls may nest. */
export function withLock<T>(project: Project, body: () => T): T {
  const dir = lockDir(project);
  if (held.has(dir)) return body();
  const claim = orRefuse(`take the lock in ${RUNTIME_DIR}`, () => acquire(dir));
  held.set(dir, claim);
  lastBeatMs = elapsedMs();
  try {
    return body();
  } finally {
    held.delete(dir);
    ifPossible(() => unlinkSync(claim));
  }
}

/** For a reader: waits a moment for whoever holds the lock now, and writes nothing. */
export function letWriterFinish(project: Project): void {
  const dir = lockDir(project);
  const claims = () => ifPossible(() => listDir(dir)) ?? [];
  const [first, untilMs] = [held.has(dir) ? [] : claims(), elapsedMs() + READER_WAIT_MS];
  while (elapsedMs() < untilMs && claims().some((claim) => first.includes(claim))) pause(2);
}
