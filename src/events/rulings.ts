import type { EventType } from "./vocabulary.ts";

const STOOD_ASIDE = "GUARD_STOOD_ASIDE";

/** What a guard ruled on a tool call. These hold only strings and move no work, so a hook writes them at little cost. */
export type RulingType = Extract<EventType, `${string}_BLOCKED` | typeof STOOD_ASIDE>;

export const isRuling = ({ type }: { type: string }) => type.endsWith("_BLOCKED") || type === STOOD_ASIDE;
