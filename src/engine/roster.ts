import { utimesSync } from "node:fs";
import { ifPossible } from "../ledger/failure.ts";
import { damageRefusal } from "../ledger/loss.ts";
import type { Ledger } from "../ledger/types.ts";
import { intentsDir, ledgerDir, RUNTIME_DIR, recordDir, SPACES_DIR } from "../method/layout.ts";
import type { Refusal } from "../policy/refusal.ts";
import { isRunning } from "../projections/slots.ts";
import { registryEntry } from "../projections/views/registry.ts";
import { BUILD_ID } from "../runtime/build-id.ts";
import { listDir, stampOf, statOf, under } from "../workspace/files.ts";
import { keepIfWritable } from "../workspace/keep.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";
import { folderOf, type Intent, type IntentRef, intentsIn, loadRecord, openIntent } from "./intent.ts";

// Who is there and who is running, without opening every ledger.

export interface Listed extends IntentRef {
  running: boolean;
  /** A person has parked it. */
  resting: boolean;
  entry: ReturnType<typeof registryEntry>;
}

interface Row {
  stamp: string;
  intents: Listed[];
  /** Set when damage has left the record with no readable intent. */
  lost?: Refusal;
}

export const listingOf = ({ space, name, state }: Intent): Listed => ({
  space,
  name,
  running: isRunning(state),
  resting: state.parked?.by === "person",
  entry: registryEntry(state, folderOf(name)),
});

export const spacesOf = ({ root }: Project) =>
  listDir(under(root, SPACES_DIR)).filter((space) => statOf(under(root, SPACES_DIR, space))?.isDirectory());

/** With the first event damaged there is no intent in which a person could accept the loss. */
function lossOfRecord(ledger: Ledger<unknown>): Refusal | undefined {
  const otherwise = `the person moves ${ledgerDir(ledger.home)} out of the project and starts the work again`;
  return damageRefusal(ledger, otherwise);
}

/** Voids a record's row in every copy of the cache, as git does when it changes a file in the ledger's folder. */
export function voidListing({ root }: Project, record: string): void {
  ifPossible(() => utimesSync(under(root, ledgerDir(record)), new Date(), new Date()));
}

/** `touched` names a folder to read whatever its stamp says: file times are too coarse to show a write just made. */
function rowsOf(project: Project, space: string, touched?: string): Row[] {
  const path = under(project.root, RUNTIME_DIR, "roster", `${space}.json`);
  const cache = readSealed<{ build: string; rows: [string, Row][] }>(path);
  const known = new Map(cache?.build === BUILD_ID ? cache.rows : []);
  const rows: [string, Row][] = [];
  let stale = false;
  for (const folder of listDir(under(project.root, intentsDir(space)))) {
    const stamp = stampOf(`${project.root}/${ledgerDir(recordDir(space, folder))}`);
    if (stamp === "absent") continue;
    let row = known.get(folder);
    if (row?.stamp !== stamp || folder === touched || row.lost) {
      const ledger = loadRecord(project, space, folder);
      const intents = intentsIn(project, ledger, space, folder).map(listingOf);
      // Restoring a damaged file need not change its folder, so such a row is never trusted twice.
      const trusted = ledger.damage.length === 0;
      row = { stamp: trusted ? stamp : "", intents, lost: intents.length === 0 ? lossOfRecord(ledger) : undefined };
      stale = true;
    }
    rows.push([folder, row]);
  }
  if (stale || rows.length !== known.size) keepIfWritable(path, sealedText(path, { build: BUILD_ID, rows }));
  return rows.map(([, row]) => row);
}

export const rosterOf = (project: Project, space: string, touched?: string): Listed[] =>
  rowsOf(project, space, touched).flatMap((row) => row.intents);

export const everyIntent = (project: Project): Listed[] =>
  spacesOf(project).flatMap((space) => rosterOf(project, space));

/** The damage of a record whose first event cannot be read, so that no intent stands for it. */
export function lostRecord(project: Project): Refusal | undefined {
  for (const space of spacesOf(project)) {
    // An edit in place leaves the folder's stamp as it was, so running work is looked at again.
    const running = rosterOf(project, space).filter((listed) => listed.running);
    const touched = running.find((listed) => !openIntent(project, listed));
    const lost = rowsOf(project, space, touched && folderOf(touched.name)).find((row) => row.lost)?.lost;
    if (lost) return lost;
  }
  return undefined;
}
