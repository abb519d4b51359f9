import { join } from "node:path";
import { comparable } from "../commands/stage/documents.ts";
import type { FileEdit } from "../documents/edit.ts";
import { isPlain } from "../events/frequent.ts";
import type { Event } from "../events/vocabulary.ts";
import { append } from "../ledger/append.ts";
import { withLock } from "../ledger/lock.ts";
import { derivedDir } from "../method/layout.ts";
import { isSameJson } from "../method/same-json.ts";
import { replay } from "../projections/replay.ts";
import type { State } from "../projections/state.ts";
import { readText } from "../workspace/files.ts";
import { keepIfWritable } from "../workspace/keep.ts";
import type { Project } from "../workspace/project.ts";
import { FOLD } from "./fold.ts";
import { folderOf, type Intent, intentsIn } from "./intent.ts";
import { applyJournal, hasJournal, healJournal, openJournal } from "./journal.ts";
import { writeProjections } from "./projections.ts";
import { noteRecorded } from "./recorded.ts";
import { listingOf, voidListing } from "./roster.ts";

/** Finishes the file edits of a writer that crashed after its append. */
export function heal(project: Project): void {
  if (hasJournal(project)) withLock(project, () => healJournal(project));
}

export const shownCopy = ({ root }: Project, record: string, digest: string) =>
  join(root, derivedDir(record), "shown", digest);

/** Keeps what a person was asked about, so that a later question can show the difference. */
function keepShown(project: Project, record: string, events: Event[]): void {
  for (const event of events) {
    if (event.type !== "QUESTION_ASKED") continue;
    for (const [path, digest] of Object.entries(event.data.digests)) {
      keepIfWritable(shownCopy(project, record, digest), comparable(path, readText(join(project.root, path)) ?? ""));
    }
  }
}

/** These change with most prompts and dispatches, and no view shows them. */
const UNSHOWN = { lastTurn: undefined, dispatches: undefined } satisfies Partial<Record<keyof State, undefined>>;
const looksSame = (a: State, b: State) => isSameJson({ ...a, ...UNSHOWN }, { ...b, ...UNSHOWN });

const UNCHECKED = { ...FOLD, check: () => undefined };

/** Call it under the lock, with a decision made on the ledger as it now is. */
export function commit(
  project: Project,
  { intent, events, edits }: { intent: Intent; events: Event[]; edits: FileEdit[] },
  git: string | undefined,
): Intent {
  healJournal(project);
  const [{ id: first }] = events as [Event];
  if (edits.length > 0) openJournal(project, { record: intent.record, event: first, edits });
  const signed = events.map((event) => ({ ...event, actor: { ...event.actor, git } }));
  const root = intent.state.id || undefined;
  const state = replay(intent.state, events);
  const moved = !looksSame(intent.state, state);
  // Before the append, in case this process dies; after it, in case a reader has listed the record in between.
  const relisted = !root || (moved && !isSameJson(listingOf(intent), listingOf({ ...intent, state })));
  if (relisted) voidListing(project, intent.record);
  const fold = events.every(isPlain) ? UNCHECKED : FOLD;
  const { ledger, events: sealed } = append(project, intent.ledger, root, signed, fold);
  noteRecorded(project, events);
  if (relisted) voidListing(project, intent.record);
  if (edits.length > 0) applyJournal(project, edits);

  const after = intentsIn(project, ledger, intent.space, folderOf(intent.name)).find(
    ({ state }) => state.id === (root ?? first),
  );
  if (!after) throw new Error(`${intent.record} cannot be read back after a write`);
  keepShown(project, intent.record, events);
  writeProjections(project, after, { to: intent.ledger.stamp, events: sealed, moved });
  return after;
}
