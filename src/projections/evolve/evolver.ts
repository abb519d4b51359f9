import type { RulingType } from "../../events/frequent.ts";
import type { DataOf, EventOf, EventType } from "../../events/vocabulary.ts";
import { initialWork, type State, slotKey, type Work } from "../state.ts";

/** Applying a stored event cannot fail. Types with no entry are history only. */
export type Evolvers = {
  [Type in Exclude<EventType, RulingType>]?: (state: State, data: DataOf<Type>, event: EventOf<Type>) => void;
};

export function workAt(state: State, slot: { stage?: string; unit?: string }): Work {
  const key = slotKey(slot);
  state.work[key] ??= initialWork();
  return state.work[key];
}

/** The work is to be done again within its attempt, so no review or override of what it was still stands. */
export function reopen(work: Work): void {
  work.overridden = undefined;
  if (!work.review) return;
  const spentPasses = (work.spentPasses ?? 0) + work.review.iteration;
  Object.assign(work, { spentPasses, review: undefined, converged: false });
}
