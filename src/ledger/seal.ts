import canonical from "fast-json-stable-stringify";
import { type Envelope, FORMAT_VERSION, type Unsealed } from "../events/envelope.ts";
import { sha256 } from "../workspace/digests.ts";
import type { Stream } from "./types.ts";

/** An event's stored text, with its line ending. */
export const lineOf = (event: Envelope): string => `${canonical(event)}\n`;

/**
 * Links and hashes one transaction. It follows `onto`, or starts a stream. The same input gives the same events.
 * The transaction after it follows `{ root: last.root, heads: [last.hash] }`.
 */
export function seal(events: Unsealed[], onto?: Pick<Stream<unknown>, "root" | "heads">): Envelope[] {
  const first = events[0];
  if (!first) return [];
  const root = onto?.root ?? first.id;
  let parents = onto?.heads.toSorted() ?? [];
  return events.map(({ id, type, at, actor, switches, data }, index) => {
    const tx = { id: first.id, index, size: events.length };
    const stamped = switches?.length ? switches : undefined;
    const text = canonical({ id, type, v: FORMAT_VERSION, at, actor, root, parents, tx, switches: stamped, data });
    // Parsed back, so that the writer folds exactly what every later reader will.
    const sealed: Envelope = { ...JSON.parse(text), hash: sha256(text) };
    parents = [sealed.hash];
    return sealed;
  });
}
