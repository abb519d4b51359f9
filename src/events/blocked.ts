import type { EventType } from "./vocabulary.ts";

/** These record a refused tool call. They hold only strings and move no work, so a hook writes them at little cost. */
export type BlockedType = Extract<EventType, `${string}_BLOCKED`>;

export const isBlocked = ({ type }: { type: string }) => type.endsWith("_BLOCKED");
