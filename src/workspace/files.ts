import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { withoutMark } from "../method/characters.ts";

const ABSENT = new Set(["ENOENT", "ENOTDIR", "EISDIR"]);

/** Runs a file operation for which "not there" is an answer. Any other failure is still an error. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (ABSENT.has((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** For parts that need no tidying. `join` walks every character, which adds up in a hook. */
export const under = (...parts: string[]) => parts.join("/");

export const statOf = (path: string) => ifPresent(() => statSync(path, { throwIfNoEntry: false }));

/** UTF-8 text without a byte order mark. A file over `maxBytes` counts as absent. */
export function readText(path: string, maxBytes = Number.POSITIVE_INFINITY): string | undefined {
  const stat = statOf(path);
  const text = stat?.isFile() && stat.size <= maxBytes ? ifPresent(() => readFileSync(path, "utf8")) : undefined;
  return text && withoutMark(text);
}

export const listDir = (path: string): string[] => (ifPresent(() => readdirSync(path)) ?? []).sort();

export const ensureDir = (path: string) => existsSync(path) || mkdirSync(path, { recursive: true });

/** Readers see the old content or the new, never a part. */
export function writeAtomic(path: string, content: string | Uint8Array, mode?: number): void {
  ensureDir(dirname(path));
  const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2, 8)}.tmp`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, path);
  } catch (error) {
    if (statOf(draft)) rmSync(draft);
    throw error;
  }
}

/** A JSON file that does not parse counts as absent. Check its shape, or use `readSealed`. */
export function readCache<T>(path: string): T | undefined {
  const text = readText(path);
  try {
    return text === undefined ? undefined : (JSON.parse(text) as T);
  } catch {
    return undefined;
  }
}

export const writeCache = (path: string, value: unknown) => writeAtomic(path, JSON.stringify(value));

/** Changes whenever the file is written, replaced or removed. */
export function stampOf(path: string): string {
  const stat = statOf(path);
  return stat ? `${stat.ino}:${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}` : "absent";
}
