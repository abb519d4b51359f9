import { closeSync, openSync, readSync, renameSync, rmSync, writeFileSync } from "node:fs";

// The file that keeps one part of a bundle: its source, and what V8 compiled of it.

/** Several times the largest part. Pages that are never filled cost nothing. */
export const BUFFER_BYTES = 8 << 20;
const NUMBER_CHARS = 12;

interface Stored {
  source: string;
  code: Buffer;
  /** What the costliest run that ended in this part took. */
  costMicros: number;
}

/** V8 copies code that does not start on an 8-byte boundary. */
const aligned = (bytes: number) => (bytes + 7) & ~7;

/**
 * V8 checks neither the source nor the bytes of a cache. So the file starts with a key, and holds everything twice:
 * comparing the halves takes microseconds. `code` is good until `buffer` is used again.
 */
export function readPart(file: string, key: string, buffer: Buffer): Stored | undefined {
  const descriptor = openSync(file, "r");
  let half: number;
  try {
    half = readSync(descriptor, buffer, 0, BUFFER_BYTES, 0) / 2;
  } finally {
    closeSync(descriptor);
  }
  const start = key.length + 2 * NUMBER_CHARS;
  const head = buffer.toString("latin1", 0, start);
  if (half <= start || !head.startsWith(key) || !buffer.subarray(0, half).equals(buffer.subarray(half, 2 * half)))
    return undefined;
  const end = start + Number(head.slice(-NUMBER_CHARS));
  const costMicros = Number(head.slice(key.length, -NUMBER_CHARS));
  return { source: buffer.toString("latin1", start, end), code: buffer.subarray(aligned(end), half), costMicros };
}

export function writePart(file: string, key: string, { source, code, costMicros }: Stored): void {
  const text = key + [costMicros, source.length].map((number) => `${number}`.padStart(NUMBER_CHARS)).join("") + source;
  const bytes = Buffer.from(text.padEnd(aligned(text.length)), "latin1");
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, Buffer.concat([bytes, code, bytes, code]));
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
