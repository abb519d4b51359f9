import { fstatSync, readSync, writeSync } from "node:fs";
import { withoutMark } from "../method/characters.ts";
import type { Terminal } from "./command.ts";

// Node's stream objects take milliseconds to load, so the descriptors are used directly.

const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);

/** Waits out a pipe that the other end left non-blocking. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      pause();
    }
  }
}

function writer(descriptor: number): (text: string) => void {
  let readerLeft = false;
  return (text) => {
    const bytes = Buffer.from(text);
    try {
      for (let sent = 0; !readerLeft && sent < bytes.length; )
        sent += patiently(() => writeSync(descriptor, bytes, sent));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
      readerLeft = true;
    }
  };
}

function readInput(): string {
  let [bytes, filled] = [Buffer.allocUnsafe(1 << 16), 0];
  for (;;) {
    if (filled === bytes.length) bytes = Buffer.concat([bytes], 2 * filled);
    const length = patiently(() => readSync(0, bytes, filled, bytes.length - filled, null));
    if (!length) return withoutMark(bytes.toString("utf8", 0, filled));
    filled += length;
  }
}

export function processTerminal(): Terminal {
  let input: string | undefined;
  const isTerminal = (descriptor: number) =>
    fstatSync(descriptor).isCharacterDevice() && (require("node:tty") as typeof import("node:tty")).isatty(descriptor);
  return {
    cwd: process.cwd(),
    env: process.env,
    get interactive() {
      return isTerminal(1) && isTerminal(0);
    },
    out: writer(1),
    err: writer(2),
    stdin: async () => (input ??= readInput()),
  };
}
