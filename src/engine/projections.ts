import { appendFileSync, mkdirSync, renameSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Envelope } from "../events/envelope.ts";
import { isUnimported } from "../import/originals.ts";
import { keepLockAlive, withLock } from "../ledger/lock.ts";
import { readSegments } from "../ledger/read.ts";
import { segmentsOf } from "../ledger/recall.ts";
import { derivedDir, recordDir, registryFile, spaceDir } from "../method/layout.ts";
import { Refused } from "../policy/refusal.ts";
import { AUDIT_TITLE, auditRow } from "../projections/views/audit-row.ts";
import { stateFile } from "../projections/views/state-file.ts";
import { readCache, readText, stampOf, statOf, under, writeAtomic } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";
import { FOLD } from "./fold.ts";
import { folderOf, type Intent, reopened } from "./intent.ts";
import { listingOf, rosterOf } from "./roster.ts";

// The files that dashboards and people read. Nothing here is ever read back as state.

/** What was last written, and from which ledger. A file with another stamp was changed by someone else. */
interface Written {
  ledger?: string;
  listing?: string;
  auditBytes?: number;
  stamps: Record<string, string>;
}

const ROWS_PER_WRITE = 2000;

class Shelf {
  readonly written: Written;
  private readonly index: string;

  constructor(
    private readonly root: string,
    private readonly home: string,
    name: string,
  ) {
    this.index = under(root, derivedDir(home), `${name}.json`);
    this.written = readSealed<Written>(this.index) ?? { stamps: {} };
  }

  isOurs = (path: string) => this.written.stamps[path] === stampOf(under(this.root, path));

  /** A hand-edited file is not obeyed, and not lost. */
  clear(path: string): void {
    if (this.isOurs(path) || !statOf(under(this.root, path))) return;
    const aside = under(this.root, derivedDir(this.home), "set-aside", `${Date.now()}-${basename(path)}`);
    mkdirSync(dirname(aside), { recursive: true });
    renameSync(under(this.root, path), aside);
  }

  put(path: string, text: string): void {
    if (readText(under(this.root, path)) !== text) {
      this.clear(path);
      writeAtomic(under(this.root, path), text);
    }
    this.claim(path, () => readText(under(this.root, path)) === text);
  }

  /** A writer that was paused until it lost the lock may have written too, so the file is checked once it is stamped. */
  claim(path: string, isAsWritten: () => boolean): void {
    const stamp = stampOf(under(this.root, path));
    this.written.stamps[path] = isAsWritten() ? stamp : "";
  }

  save = () => writeAtomic(this.index, sealedText(this.index, this.written));
}

const shelfOf = ({ root }: Project, { record, state }: Intent) => new Shelf(root, record, `written-${state.id}`);

function filesOf({ record, name, state }: Intent) {
  const rival = name.slice(folderOf(name).length).replace("~", "-");
  const audit = `${record}/audit/ledger-${state.id.slice(-12).toLowerCase()}.md`;
  return { state: `${record}/aidlc-state${rival}.md`, audit };
}

/** Gives the number of bytes added. */
function addRows(path: string, rows: string[]): number {
  const text = rows.join("");
  appendFileSync(path, text);
  return Buffer.byteLength(text);
}

/** From the ledger as `intent` has it, whatever has been appended since. Gives the number of bytes written. */
function rebuildAudit(project: Project, intent: Intent, path: string): number {
  writeAtomic(path, AUDIT_TITLE);
  let bytes = Buffer.byteLength(AUDIT_TITLE);
  const rows: string[] = [];
  const segments = segmentsOf(project, intent.ledger);
  for (const event of readSegments(project, segments, FOLD, ({ root }) => root === intent.state.id)) {
    if (rows.push(auditRow(event)) < ROWS_PER_WRITE) continue;
    bytes += addRows(path, rows.splice(0));
    keepLockAlive();
  }
  return bytes + addRows(path, rows);
}

function writeRegistry(project: Project, { space, name }: Intent): void {
  const path = registryFile(space);
  const ours = rosterOf(project, space, folderOf(name)).map(({ entry }) => entry);
  // Upstream's records keep their entries until they are imported.
  const isUpstreams = (entry: { dirName?: unknown; uuid?: unknown } | null) => {
    if (ours.some(({ uuid }) => uuid === entry?.uuid)) return false;
    return !entry?.dirName || isUnimported(project, recordDir(space, String(entry.dirName)));
  };
  const before = readCache<unknown>(under(project.root, path));
  const theirs = Array.isArray(before) ? before.filter(isUpstreams) : [];
  const shelf = new Shelf(project.root, spaceDir(space), "written");
  shelf.put(path, `${JSON.stringify([...theirs, ...ours], null, 2)}\n`);
  shelf.save();
}

/** The events are safe by now. A projection that cannot be written stays stale, and the next command tries again. */
function ifWritable(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!(error instanceof Refused) && !(error as NodeJS.ErrnoException).syscall) throw error;
  }
}

interface Appended {
  /** The ledger's stamp before. */
  to: string;
  events: Envelope[];
  /** They changed what a view may show of the state. */
  moved: boolean;
}

/** Call it under the lock. `appended` lets the audit file grow instead of being rebuilt. */
export function writeProjections(project: Project, intent: Intent, appended?: Appended): void {
  ifWritable(() => {
    const shelf = shelfOf(project, intent);
    const files = filesOf(intent);
    const follows = shelf.written.ledger === (appended?.to ?? intent.ledger.stamp);
    if (!appended || appended.moved || !follows || !shelf.isOurs(files.state)) {
      const listing = JSON.stringify(listingOf(intent));
      if (!appended || listing !== shelf.written.listing) writeRegistry(project, intent);
      shelf.written.listing = listing;
      shelf.put(files.state, stateFile(intent.state));
    }

    const audit = under(project.root, files.audit);
    let { auditBytes = 0 } = shelf.written;
    if (!shelf.isOurs(files.audit) || !follows) {
      shelf.clear(files.audit);
      auditBytes = rebuildAudit(project, intent, audit);
    } else if (appended) auditBytes += addRows(audit, appended.events.map(auditRow));
    shelf.claim(files.audit, () => statOf(audit)?.size === auditBytes);
    Object.assign(shelf.written, { ledger: intent.ledger.stamp, auditBytes });
    shelf.save();
  });
}

/** Rebuilds what is missing, stale or edited. It costs a few `stat` calls when nothing is. */
export function refreshProjections(project: Project, intent: Intent): void {
  const shelf = shelfOf(project, intent);
  const fresh = shelf.written.ledger === intent.ledger.stamp && Object.values(filesOf(intent)).every(shelf.isOurs);
  if (fresh && new Shelf(project.root, spaceDir(intent.space), "written").isOurs(registryFile(intent.space))) return;
  ifWritable(() => withLock(project, () => writeProjections(project, reopened(project, intent))));
}
