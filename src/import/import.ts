import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { FOLD } from "../engine/fold.ts";
import { openIntent } from "../engine/intent.ts";
import { refreshProjections } from "../engine/projections.ts";
import { spacesOf } from "../engine/roster.ts";
import type { Envelope } from "../events/envelope.ts";
import { writeSegment } from "../ledger/append.ts";
import { loadLedger } from "../ledger/load.ts";
import { withLock } from "../ledger/lock.ts";
import { damageRefusal } from "../ledger/loss.ts";
import { readEvents } from "../ledger/read.ts";
import type { Catalog } from "../method/catalog.ts";
import { intentsDir, originalsDir, recordDir, registryFile, SPACES_DIR, spaceDir } from "../method/layout.ts";
import { NOTE } from "../method/vocabulary.ts";
import { Refused, refusal, refusalText } from "../policy/refusal.ts";
import { currentSlot, nameOf } from "../projections/slots.ts";
import type { State } from "../projections/state.ts";
import { loadCatalog } from "../workspace/catalog.ts";
import { statOf, writeAtomic } from "../workspace/files.ts";
import { git } from "../workspace/git.ts";
import type { Project } from "../workspace/project.ts";
import { historyOf, ledgerOf } from "./chain.ts";
import { AUDIT_DIR, foldersIn, hasLedger, isFolder, isUnimported, STATE_FILE, shardsIn } from "./originals.ts";
import { keptEntryFile, type Problem, readRecord, readTrail, type Trail } from "./record.ts";

export interface Imported {
  /** A record, or a space for the rows that belong to no intent. */
  home: string;
  /** `extended`: rows that upstream wrote after the import were added, as history only. */
  outcome: "imported" | "extended" | "unchanged" | "failed";
  rows: number;
  notes: number;
  /** Where the work stands, in words. */
  standing?: string;
  problems: Problem[];
}

export interface ImportReport {
  dryRun: boolean;
  records: Imported[];
  /** Files that git still tracks, and that are projections now. */
  untrack: string[];
}

export interface ImportOptions {
  dryRun: boolean;
  /** Called for every row that is read. */
  onRow(home: string): void;
}

interface Run extends ImportOptions {
  project: Project;
  catalog: Catalog;
}

/** Upstream's layout before it had spaces. */
const FLAT_STATE = `aidlc-docs/${STATE_FILE}`;

function standingOf(state: State): string {
  const slot = currentSlot(state);
  if (state.archived) return "archived";
  return slot ? `${state.parked ? "parked " : ""}at ${nameOf(slot)}` : "complete";
}

/** The originals move first. They are read from either place, so a crash at any point leaves an import to run again. */
function write({ project, dryRun }: Run, home: string, { moves }: Trail, events: Envelope[]): void {
  if (dryRun || moves.length + events.length === 0) return;
  withLock(project, () => {
    for (const [from, to] of moves) {
      mkdirSync(dirname(join(project.root, to)), { recursive: true });
      // Another import may have moved it while this one was reading, and put a projection in its place.
      if (statOf(join(project.root, from)) && !(from.endsWith(STATE_FILE) && statOf(join(project.root, to)))) {
        renameSync(join(project.root, from), join(project.root, to));
      }
    }
    if (events.length > 0) writeSegment(project, home, events);
  });
}

function counts(events: Envelope[]): Pick<Imported, "rows" | "notes"> {
  const rows = events.filter(({ type }) => type === "ROW_IMPORTED");
  const notes = rows.filter(({ data }) => data.event === NOTE).length;
  return { rows: rows.length - notes, notes };
}

/** Adds the rows that a ledger lacks. They follow the import and not this checkout's heads, so everyone adds the same. */
function addRows(run: Run, home: string, trail: Trail): Imported {
  const damage = damageRefusal(loadLedger(run.project, home, FOLD));
  if (damage) throw new Refused(damage);
  const known = new Set<string>();
  let after: Envelope | undefined;
  let joins: string | undefined;
  for (const event of readEvents(run.project, home, FOLD)) {
    if (event.type === "ROW_IMPORTED") known.add(`${event.data.shard} ${event.data.position}`);
    if (event.type.endsWith("_IMPORTED") || (event.type === "WORKFLOW_STARTED" && !joins)) joins = event.tx.id;
    if (event.tx.id === joins) after = event;
  }
  const events = historyOf(
    trail.rows.filter(({ data }) => !known.has(`${data.shard} ${data.position}`)),
    after,
  );
  write(run, home, trail, events);
  const outcome = events.length === 0 ? "unchanged" : after ? "extended" : "imported";
  const problems = events.length === 0 ? [] : trail.flaws.filter(({ line }) => line);
  return { home, outcome, ...counts(events), problems };
}

function importRecord(run: Run, space: string, folder: string): Imported {
  const { project, dryRun } = run;
  const home = recordDir(space, folder);
  const refuse = (reason: string, remedy: string) =>
    new Refused(refusal("refused", "import-unreadable", reason, remedy));
  if (folder.includes("~")) throw refuse("A record's name cannot hold a ~.", "Rename the folder, then import again.");
  const isImported = hasLedger(project, home);
  const record = readRecord(project, space, folder, isImported, () => run.onRow(home));
  if (isImported) return addRows(run, home, record);
  if (record.rows.length + record.file.stages.size === 0) {
    throw refuse(
      "It has no stage row and no audit row that can be read.",
      "Restore it from git, or delete the folder.",
    );
  }
  const { events, state } = ledgerOf(record, run.catalog);
  // The registry becomes a projection, so the record keeps its own line of it.
  if (record.entry && !dryRun)
    writeAtomic(join(project.root, keptEntryFile(home)), `${JSON.stringify(record.entry, null, 2)}\n`);
  write(run, home, record, events);
  const problems = [...record.file.flaws.map((flaw) => ({ file: record.statePath, ...flaw })), ...record.flaws];
  return { home, outcome: "imported", ...counts(events), standing: standingOf(state), problems };
}

const failed = (home: string, cause: string): Imported => ({
  home,
  outcome: "failed",
  rows: 0,
  notes: 0,
  problems: [{ file: home, cause }],
});

/** One record that cannot be read does not hold up the others. */
function attempted(home: string, step: () => Imported): Imported {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return failed(home, refusalText(error.refusal));
  }
}

function importSpace(run: Run, space: string): { records: Imported[]; projections: string[] } {
  const { project } = run;
  const hasTrail = (home: string, dir: string) =>
    shardsIn(project, dir).length > 0 || isFolder(project, originalsDir(home));
  const folders = foldersIn(project, space).filter((folder) => {
    const home = recordDir(space, folder);
    return hasLedger(project, home) ? hasTrail(home, `${home}/${AUDIT_DIR}`) : isUnimported(project, home);
  });
  const records = folders.map((folder) => attempted(recordDir(space, folder), () => importRecord(run, space, folder)));
  const done = folders.filter((_, index) => records[index]?.outcome !== "failed");
  const projections = done.flatMap((folder) =>
    [STATE_FILE, AUDIT_DIR].map((name) => `${recordDir(space, folder)}/${name}`),
  );
  if (done.length > 0 && done.length === folders.length) projections.push(registryFile(space));
  for (const name of run.dryRun ? [] : done) {
    const intent = openIntent(project, { space, name });
    if (intent) refreshProjections(project, intent);
  }

  const [home, dir] = [spaceDir(space), `${intentsDir(space)}/${AUDIT_DIR}`];
  if (!hasTrail(home, dir)) return { records, projections };
  const own = attempted(home, () =>
    addRows(
      run,
      home,
      readTrail(project, home, dir, () => run.onRow(home)),
    ),
  );
  return { records: [...records, own], projections: own.outcome === "failed" ? projections : [...projections, dir] };
}

/** Turns every upstream record of every space into a ledger. Running it again changes nothing. */
export async function importAll(project: Project, options: ImportOptions): Promise<ImportReport> {
  const run = { ...options, project, catalog: await loadCatalog(project) };
  const spaces = spacesOf(project).map((space) => importSpace(run, space));
  const records = spaces.flatMap((space) => space.records);
  if (statOf(join(project.root, FLAT_STATE))) {
    const place = recordDir("default", "<YYMMDD>-<label>");
    const cause = `This layout is older than spaces. Move its files to ${place}/, with audit.md in audit/, then import again.`;
    records.push(failed(dirname(FLAT_STATE), cause));
  }
  const tracked = git(project, ["ls-files", "-z", "--", SPACES_DIR]).stdout.split("\0");
  const held = new Set(tracked.flatMap((path) => [path, dirname(path)]));
  return {
    dryRun: options.dryRun,
    records,
    untrack: spaces.flatMap((space) => space.projections).filter((path) => held.has(path)),
  };
}
