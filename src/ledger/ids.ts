import { decodeTime, ulid } from "ulid";

/** The library's own source is Web Crypto, which a hook cannot afford to load on Node. There the system seeds this one. */
const random = process.versions.bun ? undefined : Math.random;

/** Ids for events that follow `lastId` and one another. They sort causally, whatever the writers' clocks say. */
export function idsAfter(lastId: string | undefined, nowMs: number): () => string {
  let timeMs = lastId === undefined ? 0 : decodeTime(lastId);
  return () => {
    timeMs = Math.max(Math.floor(nowMs), timeMs + 1);
    return ulid(timeMs, random);
  };
}
