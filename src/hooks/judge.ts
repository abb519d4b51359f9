import type { Draft } from "../commands/draft.ts";
import { branchOf } from "../construction/checkout.ts";
import type { Caller } from "../engine/caller.ts";
import { factsOf } from "../engine/facts.ts";
import { type Intent, openIntent } from "../engine/intent.ts";
import { everyIntent, lostRecord } from "../engine/roster.ts";
import { guardedIntents } from "../engine/select.ts";
import { draftOf, draftWith } from "../engine/transact.ts";
import { unitOwnership } from "../guards/fences/ownership.ts";
import { NEXT } from "../guards/rules.ts";
import { type Hold, holdOn, isHold, type Ruling } from "../guards/ruling.ts";
import type { Scene } from "../guards/scene.ts";
import { damageFinding, fenceRulings } from "../guards/verdict.ts";
import { damageRefusal } from "../ledger/loss.ts";
import { memoised } from "../method/memoised.ts";
import type { Project } from "../workspace/project.ts";

export interface Holder {
  intent: Intent;
  draft: Draft;
}

export interface Judged extends Holder {
  rulings: Ruling[];
}

interface Judgement {
  works: Judged[];
  hold?: Hold;
  /** The work whose fence holds. */
  holder?: Holder;
}

/** Ownership goes with the branch, so it holds while the claimed work is parked or the chat is about other work. */
function restingClaim(project: Project, scene: Scene, caller: Caller): Omit<Judgement, "works"> | undefined {
  if (!branchOf(project)?.startsWith("claim/")) return undefined;
  for (const listed of everyIntent(project)) {
    const intent = openIntent(project, listed);
    if (!intent?.state.claimed) continue;
    const draft = draftOf(project, intent, caller);
    const [finding] = unitOwnership(draft, scene);
    if (finding) return { holder: { intent, draft }, hold: holdOn(finding) };
  }
  return undefined;
}

/** What the fences of every guarded piece of work say to a call. It records nothing. */
export function judgeFences(project: Project, scene: Scene, caller: Caller): Judgement {
  const works = guardedIntents(project, caller.session ?? "").map((intent) => {
    const facts = factsOf(project, intent, caller);
    // Several fences ask after the same plan, and a tool call's hook edits no file.
    const draft = draftWith({ ...facts, read: memoised(facts.read) }, intent);
    return { intent, draft, rulings: fenceRulings(draft, { ...scene, damage: damageRefusal(intent.ledger) }) };
  });
  const owned = works.some(({ intent }) => intent.state.claimed) ? undefined : restingClaim(project, scene, caller);
  if (owned) return { works, ...owned };
  if (works.length === 0) {
    const lost = damageFinding({ ...scene, damage: lostRecord(project) });
    return { works, hold: lost && holdOn(lost) };
  }
  const holder = works.find(({ rulings }) => rulings.some(isHold));
  const hold = holder?.rulings.find(isHold);
  if (!holder || !hold || works.length === 1) return { works, hold, holder };
  const { name, space } = holder.intent;
  const remedy = hold.remedy.replace(NEXT, `${NEXT.slice(0, -1)} --intent ${name} --space ${space}\``);
  const whose = `This is the guard of ${name}. If this chat is about other work, the person types \`${caller.chat} intent <name>\`.`;
  return { works, holder, hold: { ...hold, remedy: `${remedy} ${whose}` } };
}
