import { join } from "node:path";
import {
  AIDLC,
  intentsDir,
  ledgerDir,
  originalsDir,
  PROJECTION_NOTICE,
  recordDir,
  SPACES_DIR,
} from "../method/layout.ts";
import { counted } from "../projections/views/text.ts";
import { listDir, readText, statOf } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";

// Where upstream's files are, before and after an import.

export const STATE_FILE = "aidlc-state.md";
/** Holds a space's own shards, and is no record. */
export const AUDIT_DIR = "audit";

export const isFolder = ({ root }: Project, path: string) => statOf(join(root, path))?.isDirectory() ?? false;
export const hasLedger = ({ root }: Project, home: string) =>
  listDir(join(root, ledgerDir(home))).some((name) => name.endsWith(".jsonl"));

/** Upstream's shards in a folder. The audit file that we project there is not one. */
export const shardsIn = ({ root }: Project, dir: string) =>
  listDir(join(root, dir)).filter((name) => /^[^.].*\.md$/i.test(name) && !/^ledger-[0-9a-z]{12}\.md$/.test(name));

export const foldersIn = (project: Project, space: string) =>
  listDir(join(project.root, intentsDir(space))).filter(
    (name) => name !== AUDIT_DIR && !name.startsWith(".") && isFolder(project, recordDir(space, name)),
  );

/** A switch to a branch without one of our records leaves its git-ignored projection behind. That is not upstream's. */
const holdsState = ({ root }: Project, dir: string) =>
  readText(join(root, dir, STATE_FILE))?.includes(PROJECTION_NOTICE) === false;

export const isUnimported = (project: Project, record: string) =>
  !hasLedger(project, record) &&
  [record, originalsDir(record)].some(
    (dir) => holdsState(project, dir) || shardsIn(project, `${dir}/${AUDIT_DIR}`).length > 0,
  );

export const unimportedRecords = (project: Project): string[] =>
  listDir(join(project.root, SPACES_DIR))
    .flatMap((space) => foldersIn(project, space).map((folder) => recordDir(space, folder)))
    .filter((record) => isUnimported(project, record));

/** What to tell someone whose work is still in upstream's format. */
export function importNotice(project: Project): string | undefined {
  const { length } = unimportedRecords(project);
  if (length === 0) return undefined;
  return `Not imported yet: ${counted(length, "record")} from upstream AI-DLC. \`${AIDLC} import\` brings the work along, and keeps the originals.`;
}
