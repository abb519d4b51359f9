import { basename } from "node:path";
import { sha256 } from "./digests.ts";
import { readText } from "./files.ts";

// JSON that the engine takes on trust when it reads it back. The line after it holds a key and the same bytes in
// Base64, so a file that is damaged, edited or made under another key counts as absent. A digest would be shorter,
// but loading a hash function costs a hook more than all its reading does.
// The usual key is the file's name without its folder: a sandboxed shell may see the project under another path.

const sealOf = (key: unknown, body: string) => `\n[${JSON.stringify(key)},"${Buffer.from(body).toString("base64")}"]\n`;

export function sealedText(path: string, value: unknown, key: unknown = basename(path)): string {
  const body = JSON.stringify(value);
  return body + sealOf(key, body);
}

export function readSealed<T>(path: string, key: unknown = basename(path)): T | undefined {
  const text = readText(path) ?? "";
  const first = text.slice(0, text.indexOf("\n"));
  const rest = text.slice(first.length);
  if (!first) return undefined;
  if (rest === sealOf(key, first)) return JSON.parse(first) as T;
  // 0.1.0 put a digest before the JSON, and chats' state and token counts outlive an upgrade.
  return first.length === 64 && first === sha256(`${key}${rest}`) ? (JSON.parse(rest) as T) : undefined;
}
