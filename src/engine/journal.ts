import { readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { applyEdit, type FileEdit } from "../documents/edit.ts";
import { orRefuse } from "../ledger/failure.ts";
import { readEvents } from "../ledger/read.ts";
import { RUNTIME_DIR } from "../method/layout.ts";
import { ifPresent, statOf, under, writeAtomic } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";
import { FOLD } from "./fold.ts";

// An event and its file edits cannot be one write. The edits are noted first, so that the next command finishes them.

interface Journal {
  record: string;
  /** The edits are owed only if the ledger holds this event. */
  event: string;
  edits: FileEdit[];
}

const fileOf = ({ root }: Project) => under(root, RUNTIME_DIR, "journal.json");

export const hasJournal = (project: Project) => statOf(fileOf(project)) !== undefined;
export const openJournal = (project: Project, journal: Journal) =>
  orRefuse(`write to ${RUNTIME_DIR}`, () => writeAtomic(fileOf(project), sealedText(fileOf(project), journal)));

export function applyJournal(project: Project, edits: FileEdit[]): void {
  for (const edit of edits) {
    // A team's memory file may be a link, and its byte order mark is its own.
    const path = ifPresent(() => realpathSync(under(project.root, edit.path))) ?? under(project.root, edit.path);
    const before = ifPresent(() => readFileSync(path, "utf8"));
    const after = applyEdit(before, edit);
    if (after !== before)
      writeAtomic(
        path,
        after,
        ifPresent(() => statSync(path).mode),
      );
  }
  rmSync(fileOf(project), { force: true, recursive: true });
}

/** Call it under the lock. Edits are idempotent, so those that were made before the crash do no harm. */
export function healJournal(project: Project): void {
  if (!hasJournal(project)) return;
  const journal = readSealed<Journal>(fileOf(project));
  const owed = journal && [...readEvents(project, journal.record, FOLD, ({ id }) => id === journal.event)].length > 0;
  applyJournal(project, owed ? journal.edits : []);
}
