import { basename } from "node:path";
import { checksum } from "./digests.ts";
import { readText } from "./files.ts";

// JSON that the engine takes on trust when it reads it back. The first line is a checksum of the file's name and the
// rest, so a file that is damaged, edited or in another's place counts as absent. The folder is left out of the
// checksum: a sandboxed shell may see the project under another path than the hooks do.

const sealOf = (path: string, body: string) => checksum(`${basename(path)}\n${body}`);

export function sealedText(path: string, value: unknown): string {
  const body = JSON.stringify(value);
  return `${sealOf(path, body)}\n${body}`;
}

export function readSealed<T>(path: string): T | undefined {
  const [seal, body] = readText(path)?.split("\n") ?? [];
  return body && seal === sealOf(path, body) ? (JSON.parse(body) as T) : undefined;
}
