import { faultIn } from "../events/check.ts";
import type { Event } from "../events/vocabulary.ts";
import type { Fold } from "../ledger/types.ts";
import { replay } from "../projections/replay.ts";
import type { State } from "../projections/state.ts";
import { BUILD_ID } from "../runtime/build-id.ts";

/** Joins the vocabulary and the state to the ledger, which knows neither. */
export const FOLD: Fold<State> = {
  version: BUILD_ID,
  check: faultIn,
  // `check` has vouched for every event that the ledger passes on.
  replay: (state, events) => replay(state, events as Iterable<unknown> as Iterable<Event>),
};
