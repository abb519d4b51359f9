import {
  firstBuilds,
  type MovedSource,
  recordDispatch,
  recordHold,
  recordPass,
} from "../commands/guard/record-call.ts";
import { hookCaller } from "../engine/caller.ts";
import { withRecorded } from "../engine/recorded.ts";
import { guardedIntents } from "../engine/select.ts";
import { type Decide, transact } from "../engine/transact.ts";
import { type Hold, holdText, isHold } from "../guards/ruling.ts";
import type { Scene } from "../guards/scene.ts";
import { fenceRulings } from "../guards/verdict.ts";
import type { Project } from "../workspace/project.ts";
import { failureText } from "./failure.ts";
import { type Holder, type Judged, judgeFences } from "./judge.ts";
import type { Origin, Reply } from "./moment.ts";

/** A refusal stands whether or not it can be recorded. Gives what to add to its text. */
export async function recordRefusal(
  project: Project,
  origin: Origin,
  call: Pick<Scene, "tool">,
  hold: Hold,
  only?: Holder,
): Promise<string> {
  try {
    const terms = { drafted: only?.draft };
    for (const intent of only ? [only.intent] : guardedIntents(project, origin.session)) {
      await transact(project, intent, hookCaller(origin, "conductor"), (draft) => recordHold(draft, call, hold), terms);
    }
    return "";
  } catch (error) {
    return ` Recording this refusal failed. ${failureText(withRecorded(project, error))}`;
  }
}

async function movedSource(project: Project, marks: string[]): Promise<MovedSource> {
  if (marks.length === 0) return new Map();
  const { changedSince } = await import("../workspace/source.ts");
  return new Map(marks.map((mark) => [mark, changedSince(project, mark) ?? []]));
}

async function letThrough(project: Project, origin: Origin, scene: Scene, work: Judged, isOnly: boolean) {
  const builds = firstBuilds(work.draft, scene);
  // With several pieces of work in play, nothing says whose subagent this is.
  const dispatches = isOnly && scene.effects.some(({ kind }) => kind === "dispatch");
  if (work.rulings.length === 0 && builds.length === 0 && !dispatches) return { lines: [], result: undefined };
  const moved = await movedSource(
    project,
    builds.flatMap(({ source }) => source ?? []),
  );
  const decide: Decide<Hold | undefined> = (draft, damage) => {
    // Judged again if the ledger has moved: the person may have raised a fence while this hook waited for the lock.
    const rulings = draft === work.draft ? work.rulings : fenceRulings(draft, { ...scene, damage });
    const hold = rulings.find(isHold);
    if (hold) recordHold(draft, scene, hold);
    else recordPass(draft, scene, rulings, moved);
    if (!hold && dispatches) recordDispatch(draft, scene);
    return hold;
  };
  return transact(project, work.intent, hookCaller(origin, "conductor"), decide, { drafted: work.draft });
}

/** Nothing is recorded as let through until every piece of work has let it through. */
export async function fenceCall(project: Project, origin: Origin, scene: Scene): Promise<Reply> {
  const { works, hold, holder } = judgeFences(project, scene, hookCaller(origin, "conductor"));
  if (hold) return { block: holdText(hold) + (await recordRefusal(project, origin, scene, hold, holder)) };
  const said: string[] = [];
  for (const work of works) {
    const { lines, result } = await letThrough(project, origin, scene, work, works.length === 1);
    if (result) return { block: holdText(result) };
    said.push(...lines);
  }
  return { notice: [...new Set(said)].join("\n") || undefined };
}
