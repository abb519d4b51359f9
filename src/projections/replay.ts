import { isRuling } from "../events/frequent.ts";
import type { Event } from "../events/vocabulary.ts";
import { evolveAll } from "./evolve/all.ts";
import type { State } from "./state.ts";

export function replay(state: State | undefined, given: Iterable<Event>): State {
  const events = [...given];
  const next = state && events.every(isRuling) ? state : evolveAll(state, events);
  // Every event tells of its circumstances, whatever its type.
  const actor = events.findLast(({ actor }) => actor.kind !== "engine")?.actor;
  const last = events.at(-1);
  return {
    ...next,
    ...(actor && { unguarded: actor.kind === "conductor" && !actor.harness }),
    ...(last && { switches: last.switches ?? [] }),
  };
}
