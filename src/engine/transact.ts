import { Draft, type View } from "../commands/draft.ts";
import type { Facts, FullFacts } from "../commands/facts.ts";
import { noticeMemory } from "../commands/settings/notice-memory.ts";
import type { Event } from "../events/vocabulary.ts";
import { withLock } from "../ledger/lock.ts";
import { damageRefusal } from "../ledger/loss.ts";
import type { Refusal } from "../policy/refusal.ts";
import type { Project } from "../workspace/project.ts";
import type { Caller } from "./caller.ts";
import { factsOf } from "./facts.ts";
import { gitIdentity } from "./identity.ts";
import { type Intent, reopened } from "./intent.ts";

export interface Outcome<Result> {
  /** As it is after the transaction. */
  intent: Intent;
  /** The same, with the facts that the decision saw. */
  view: View;
  result: Result;
  events: Event[];
  lines: string[];
}

export interface Terms {
  full?: FullFacts;
  /** Just made for this intent, with nothing decided on it, so that the first decision need not read its facts again. */
  drafted?: Draft;
  /** What a damaged ledger does to the decision: it is made but not recorded, unless it is about the damage. */
  onDamage?: "record";
}

export type Decide<Result> = (draft: Draft, damage: Refusal | undefined) => Result;

export function draftWith(facts: Facts, { state }: Intent): Draft {
  const draft = new Draft(state, facts);
  if (state.id) noticeMemory(draft);
  return draft;
}

/** A draft over the intent, with memory as it is now. Nothing is recorded unless it is committed. */
export const draftOf = (project: Project, intent: Intent, caller: Caller, full?: FullFacts) =>
  draftWith(factsOf(project, intent, caller, full), intent);

/**
 * The one write path: decide, lock, load, append, project, unlock. The decision is first made without the lock, so
 * slow facts are read outside it and a call that changes nothing never takes it. If the ledger has moved by the time
 * the lock is held, it is made again. `decide` must therefore have no effect but on its draft.
 */
export async function transact<Result>(
  project: Project,
  seen: Intent,
  caller: Caller,
  decide: Decide<Result>,
  { full, drafted, onDamage }: Terms = {},
): Promise<Outcome<Result>> {
  const decided = (intent: Intent) => {
    const draft = drafted && intent === seen ? drafted : draftOf(project, intent, caller, full);
    const damage = damageRefusal(intent.ledger);
    const result = decide(draft, damage);
    const events = damage && onDamage !== "record" ? [] : draft.events;
    return { intent, view: draft, result, events, lines: draft.lines, edits: draft.edits };
  };
  const first = decided(seen);
  if (first.events.length === 0) return first;

  const { commit } = await import("./commit.ts");
  const identity = await gitIdentity(project);
  return withLock(project, () => {
    const current = reopened(project, seen);
    const last = current.ledger.stamp === seen.ledger.stamp ? first : decided(current);
    return last.events.length === 0 ? last : { ...last, intent: commit(project, last, identity) };
  });
}
