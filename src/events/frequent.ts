import type { EventType } from "./vocabulary.ts";

// Events that hooks write so often that they are spared what they do not need.

const STOOD_ASIDE = "GUARD_STOOD_ASIDE";

/** What a guard ruled on a tool call. It moves no work, so no evolver is loaded for it. */
export type RulingType = Extract<EventType, `${string}_BLOCKED` | typeof STOOD_ASIDE>;

export const isRuling = ({ type }: { type: string }) => type.endsWith("_BLOCKED") || type === STOOD_ASIDE;

/** Its schema asks nothing that its TypeScript type does not, so zod is not loaded to write it. */
export const isPlain = (event: { type: string }) =>
  isRuling(event) || event.type.startsWith("SUBAGENT_") || event.type === "HUMAN_TURN";
