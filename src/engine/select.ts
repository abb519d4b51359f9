import { importNotice } from "../import/originals.ts";
import { damageRefusal } from "../ledger/loss.ts";
import { AIDLC, DEFAULT_SPACE, derivedDir, intentsDir, recordDir, WORKSPACE_DIR } from "../method/layout.ts";
import { Refused, refusal } from "../policy/refusal.ts";
import { oneOf } from "../policy/suggest.ts";
import { isRunning } from "../projections/slots.ts";
import { readCache, readText, under, writeAtomic, writeCache } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { folderOf, type Intent, type IntentRef, intentsIn, isSame, openIntent, refTo } from "./intent.ts";
import { everyIntent, type Listed, lostRecord, rosterOf, spacesOf } from "./roster.ts";
import { sessionState, updateSession } from "./sessions.ts";

export interface Selector {
  intent?: string;
  space?: string;
  session?: string;
}

export const HOW_TO_START = "Work starts in the agent's chat, with /aidlc <what you want>.";

const SPACE_CURSOR = `${WORKSPACE_DIR}/active-space`;
const intentCursor = (space: string) => `${intentsDir(space)}/active-intent`;
const readCursor = ({ root }: Project, path: string) => readText(under(root, path))?.trim() || undefined;

const boundIn = (project: Project, { session }: Selector) =>
  session ? sessionState(project, session).intent : undefined;

export function activeSpace(project: Project, selector: Selector, bound = boundIn(project, selector)): string {
  const { space } = selector;
  const spaces = spacesOf(project);
  if (space === undefined) {
    if (bound && spaces.includes(bound.space)) return bound.space;
    const cursor = readCursor(project, SPACE_CURSOR);
    return spaces.find((name) => name === cursor) ?? DEFAULT_SPACE;
  }
  const found = spaces.find((name) => name.toLowerCase() === space.toLowerCase());
  if (found) return found;
  throw new Refused(
    refusal("refused", "unknown-space", `There is no space "${space}".`, `Spaces: ${spaces.join(", ")}.`),
  );
}

/** By its full name, or by its label alone where that is unambiguous. */
function namedIntent(project: Project, space: string, typed: string): Intent {
  const name = typed.toLowerCase();
  const roster = rosterOf(project, space);
  const exact = roster.filter((listed) => listed.name.toLowerCase() === name);
  const labelled = roster.filter(
    (listed) => listed.entry.slug === name || listed.name.slice("YYMMDD-".length) === name,
  );
  const [match, rival] =
    [exact, labelled.filter(({ running }) => running), labelled].find((set) => set.length > 0) ?? [];
  const intent = match && !rival ? openIntent(project, match) : undefined;
  if (intent) return intent;
  const reason = rival ? `"${typed}" names more than one intent.` : `There is no intent "${typed}" in space ${space}.`;
  const names = (rival ? labelled : roster.slice(-10)).map((listed) => listed.name);
  throw new Refused(
    refusal("refused", "unknown-intent", reason, names.length > 0 ? oneOf(rival ? "" : typed, names) : HOW_TO_START),
  );
}

export const runningIntents = (project: Project): Listed[] => everyIntent(project).filter(({ running }) => running);

/** The work beside which a single run was started. */
export const mainWorkOf = (project: Project, { space, state }: Intent): Intent | undefined =>
  state.single?.inputsFrom ? openIntent(project, { space, name: state.single.inputsFrom }) : undefined;

/** The id of the intent that each name in a folder meant when it was picked. */
const picksFile = ({ root }: Project, { space, name }: IntentRef) =>
  under(root, derivedDir(recordDir(space, folderOf(name))), "picked.json");

/** A merge can bring an older intent into the same folder, which takes its plain name. A pick stays with its own. */
function openPicked(project: Project, ref: IntentRef): Intent | undefined {
  const named = openIntent(project, ref);
  if (named?.ledger.streams.length === 1) return named;
  const folder = folderOf(ref.name);
  const ledger = named?.ledger ?? openIntent(project, { ...ref, name: folder })?.ledger;
  const id = ledger && readCache<Record<string, string>>(picksFile(project, ref))?.[ref.name];
  return (ledger && intentsIn(project, ledger, ref.space, folder).find(({ state }) => state.id === id)) || named;
}

function rememberPick(project: Project, ref: IntentRef): void {
  const path = picksFile(project, ref);
  const id = openIntent(project, ref)?.state.id;
  if (id) writeCache(path, { ...readCache<object>(path), [ref.name]: id });
}

/** What a chat or the cursor points at. A chat whose work is over follows the cursor. */
function pickedIntent(project: Project, selector: Selector, bound = boundIn(project, selector)): Intent | undefined {
  const space = activeSpace(project, selector, bound);
  const own = bound?.space === space ? openPicked(project, bound) : undefined;
  if (own && isRunning(own.state)) return own;
  const main = own && mainWorkOf(project, own);
  if (main && isRunning(main.state)) return main;
  const name = readCursor(project, intentCursor(space));
  const cursor = name && name !== own?.name ? openPicked(project, { space, name }) : undefined;
  return cursor && (isRunning(cursor.state) || !own || own.state.single) ? cursor : (own ?? cursor);
}

/** `--intent`, else the chat's, else the cursor's, else the only running one, else the only one. */
export function activeIntent(project: Project, selector: Selector): Intent | undefined {
  if (selector.intent) return namedIntent(project, activeSpace(project, selector), selector.intent);
  const picked = pickedIntent(project, selector);
  if (picked) return picked;
  const chosen = selector.space ?? readCursor(project, SPACE_CURSOR);
  const all = chosen ? rosterOf(project, activeSpace(project, selector)) : everyIntent(project);
  const running = all.filter((listed) => listed.running);
  const [only, rival] = running.length > 0 ? running : all;
  return only && !rival ? openIntent(project, only) : undefined;
}

export function requiredIntent(project: Project, selector: Selector): Intent {
  const intent = activeIntent(project, selector);
  if (intent) return intent;
  const names = runningIntents(project).map(({ name }) => name);
  throw new Refused(
    names.length > 1
      ? refusal(
          "needs-person",
          "no-intent",
          `Several pieces of work are running: ${names.join(", ")}.`,
          `Name one with --intent, or run \`${AIDLC} engine orchestrate next\`, which asks the person.`,
        )
      : (lostRecord(project) ??
          refusal("refused", "no-intent", "There is no active work.", importNotice(project) ?? HOW_TO_START)),
  );
}

const isGuarded = ({ state, ledger }: Intent) =>
  (isRunning(state) && state.parked?.by !== "person") || damageRefusal(ledger) !== undefined;

/** The work whose fences hold in a chat: its own, and any that it walked away from. With none picked, all that runs. */
export function guardedIntents(project: Project, session: string): Intent[] {
  const { held = [], intent: bound } = sessionState(project, session);
  const picked = pickedIntent(project, {}, session ? bound : undefined);
  const own = picked && isRunning(picked.state);
  // From its first tool call a chat stays with its work, whatever another chat does to the cursor.
  if (own && !isSame(bound, picked)) updateSession(project, session, { intent: refTo(picked) });
  const others = own ? held : runningIntents(project).filter(({ resting }) => !resting);
  const opened = others.filter((ref) => !isSame(ref, picked)).flatMap((ref) => openIntent(project, ref) ?? []);
  return [...(picked ? [picked] : []), ...opened].filter(isGuarded);
}

export interface Focus {
  session?: string;
  /** The person asked for this, so whatever the chat leaves behind stops holding it. */
  byPerson: boolean;
  /** Only this chat moves. */
  keepCursor?: boolean;
}

/** Makes an intent, or just a space, the active one. Gives the running work that the agent left behind. */
export function focusOn(project: Project, target: { space: string; name?: string }, focus: Focus): IntentRef[] {
  const { session, byPerson } = focus;
  const intent = target.name === undefined ? undefined : { space: target.space, name: target.name };
  const held = session && !byPerson ? guardedIntents(project, session).filter((left) => !isSame(left, intent)) : [];
  if (intent) rememberPick(project, intent);
  if (!focus.keepCursor) {
    writeAtomic(under(project.root, SPACE_CURSOR), `${target.space}\n`);
    if (intent) writeAtomic(under(project.root, intentCursor(intent.space)), `${intent.name}\n`);
  }
  if (session) updateSession(project, session, { intent, held: held.map(refTo) });
  return held;
}
