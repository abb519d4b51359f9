import { hash } from "node:crypto";
import { sha256 as inJavaScript } from "js-sha256/build/sha256.min.mjs";

/** Loading `node:crypto` takes Node 4 ms, and hashing this much in JavaScript takes one. Most hooks hash less. */
let allowance = process.versions.bun ? 0 : 2048;

/** For whatever is recorded, or binds an approval. */
export function sha256(content: string | Uint8Array): string {
  allowance -= content.length;
  return allowance > 0 ? inJavaScript(content) : hash("sha256", content);
}

/** An arbitrary safe prime of 96 bits. */
const MODULUS = 0xb27753670b1aab725583ee0fn;
/** Runtimes limit the size of a number. */
const PIECE_BYTES = 8192;

/**
 * A short stand-in for a text in a cache's name or key, with no hash function to load: the text as one number, modulo
 * a prime. Anyone can make two texts agree, so it binds nothing. `checksum(b, checksum(a))` equals `checksum(a + b)`.
 */
export function checksum(text: string, carried = "1"): string {
  const bytes = Buffer.from(text);
  let rest = carried;
  for (let at = 0; at < bytes.length; at += PIECE_BYTES)
    rest = (BigInt(`0x${rest}${bytes.toString("hex", at, at + PIECE_BYTES)}`) % MODULUS).toString(16);
  return rest;
}
