import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { withoutMark } from "../method/characters.ts";
import { ifPresent } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { orRefuse } from "./failure.ts";
import { keepLockAlive } from "./lock.ts";
import type { Segment } from "./types.ts";

const CHUNK_BYTES = 64 * 1024;
const SEARCHED_BYTES = 4 << 20;
const NEWLINE = 10;

let shared = Buffer.alloc(0);

/** Good until the next call. The file is opened each time, so that merging thousands of segments holds no descriptors. */
function readChunk(path: string, position: number, length: number): Buffer {
  const fd = ifPresent(() => openSync(path, "r"));
  if (fd === undefined) return Buffer.alloc(0);
  try {
    if (shared.length < length) shared = Buffer.allocUnsafe(Math.max(length, CHUNK_BYTES));
    return shared.subarray(0, readSync(fd, shared, 0, length, position));
  } finally {
    closeSync(fd);
  }
}

function decode(bytes: Buffer): string[] {
  if (isUtf8(bytes)) return bytes.toString().split("\n");
  // Decoding would turn bad bytes into U+FFFD, which a line may have held before it was changed. No line holds a NUL.
  return bytes
    .toString("latin1")
    .split("\n")
    .map((line) => Buffer.from(line, "latin1"))
    .map((line) => (isUtf8(line) ? line.toString() : line.toString().replaceAll("\uFFFD", "\0")));
}

export interface Lines {
  texts: string[];
  /** False for the last line of a file that has no final line ending. It comes alone. */
  ended: boolean;
}

/** A segment's lines, a chunk at a time, as far as it reached when it was listed. No line endings and no BOM. */
export function* readLines(project: Project, { file, sizeBytes }: Segment, firstBytes = CHUNK_BYTES): Generator<Lines> {
  let chunkBytes = firstBytes;
  for (let position = 0; position < sizeBytes; ) {
    keepLockAlive();
    const wanted = Math.min(chunkBytes, sizeBytes - position);
    const chunk = orRefuse(`read ${file}`, () => readChunk(`${project.root}/${file}`, position, wanted));
    const end = chunk.lastIndexOf(NEWLINE);
    const ended = end >= 0;
    if (!ended && chunk.length === chunkBytes) {
      chunkBytes *= 4;
      continue;
    }
    const texts = decode(ended ? chunk.subarray(0, end) : chunk);
    if (position === 0 && texts[0]) texts[0] = withoutMark(texts[0]);
    yield { texts: ended ? texts.map((text) => (text.endsWith("\r") ? text.slice(0, -1) : text)) : texts, ended };
    if (!ended) return;
    position += end + 1;
    chunkBytes = CHUNK_BYTES;
  }
}

/** False only if the text is certainly not in the segment. Far cheaper than decoding it. */
export const mayHold = (project: Project, { file, sizeBytes }: Segment, text: string) =>
  sizeBytes > SEARCHED_BYTES ||
  orRefuse(`read ${file}`, () => readChunk(`${project.root}/${file}`, 0, sizeBytes)).includes(text);

/** A segment's text without what checkouts and editors change: the BOM, line endings and blank lines. */
export const unifiedText = (text: string) => text.replace(/(?:\r?\n)+/g, "\n").trim();
