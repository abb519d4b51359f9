import { ACTOR_KINDS, type Envelope, FORMAT_VERSION } from "../events/envelope.ts";
import { sha256 } from "../workspace/digests.ts";
import type { Fault } from "./types.ts";

const HASH_MEMBER = ',"hash":"';
const HASH_LENGTH = 64;
const ULID = /^[0-7][0-9A-HJKMNP-TV-Z]{25}$/;

export const invalid = (cause: string): Fault => ({ kind: "invalid", cause });
export const isFault = (value: Envelope | Fault): value is Fault => !("hash" in value);

/** The hash that a line states and the one that its text has. `data` comes earlier, so the last `hash` is the event's. */
export function hashesOf(text: string): { stated: string; actual: string } | undefined {
  const start = text.lastIndexOf(HASH_MEMBER);
  if (start < 0) return undefined;
  const end = start + HASH_MEMBER.length + HASH_LENGTH;
  return { stated: text.slice(end - HASH_LENGTH, end), actual: sha256(text.slice(0, start) + text.slice(end + 1)) };
}

const isRecord = (value: unknown) => typeof value === "object" && value !== null && !Array.isArray(value);
const isText = (value: unknown) => typeof value === "string";
const isTexts = (value: unknown) => Array.isArray(value) && value.every(isText);

/** What reading relies on. `envelopeSchema` describes the same shape, at several times the cost for each event. */
export function isWellFormed({ id, type, at, actor, root, parents, tx, switches, data }: Envelope): boolean {
  return (
    isText(id) &&
    ULID.test(id) &&
    isText(type) &&
    isText(at) &&
    isText(root) &&
    isRecord(data) &&
    isRecord(actor) &&
    ACTOR_KINDS.includes(actor.kind) &&
    (switches === undefined || isTexts(switches)) &&
    isTexts(parents) &&
    (parents.length === 0) === (id === root) &&
    isRecord(tx) &&
    Number.isInteger(tx.index) &&
    Number.isInteger(tx.size) &&
    tx.index >= 0 &&
    tx.index < tx.size &&
    (tx.index === 0) === (tx.id === id)
  );
}

/** Whether `event` may be the line after `previous`: a segment is one chain of whole transactions. */
export function follows(previous: Envelope | undefined, event: Envelope): boolean {
  if (!previous) return event.tx.index === 0;
  if (event.id <= previous.id || !event.parents.includes(previous.hash)) return false;
  const { id, index, size } = previous.tx;
  if (index === size - 1) return event.tx.index === 0;
  return event.tx.id === id && event.tx.index === index + 1 && event.tx.size === size && event.parents.length === 1;
}

function parsed(text: string): Envelope | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Reads one stored line, without its line ending. */
export function parseLine(text: string): Envelope | Fault {
  const event = parsed(text);
  if (!event) return invalid("it is not a JSON event");
  if (!isText(event.hash) || hashesOf(text)?.actual !== event.hash) return invalid("it does not match its hash");
  if (typeof event.v === "number" && event.v > FORMAT_VERSION) {
    return { kind: "newer", cause: `it is in ledger format ${event.v}, and this release reads ${FORMAT_VERSION}` };
  }
  return event.v === FORMAT_VERSION && isWellFormed(event) ? event : invalid("a field is missing or malformed");
}

/** Whether text with no line ending could be what a crash left: an object that never closes, or zeroed blocks. */
export function isTorn(text: string): boolean {
  if (text[0] !== "{") return text.replaceAll("\0", "") === "";
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === "{") depth++;
    else if (!inString && character === "}" && --depth === 0) return false;
  }
  return true;
}
