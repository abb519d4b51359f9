import { readFileSync, realpathSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Entry } from "../harnesses/kits/kit.ts";
import { WORKSPACE_DIR } from "../method/layout.ts";
import { Refused, refusal } from "../policy/refusal.ts";
import { sha256 } from "../workspace/digests.ts";
import { ifPresent, listDir, readText, statOf, writeAtomic } from "../workspace/files.ts";
import { digestOf, type Manifest } from "./manifest.ts";
import { mergeJson } from "./merge-json.ts";
import { mergeBlock, mergeToml } from "./merge-lines.ts";

/** Git-ignored copies of the files that `--force` or a switch from upstream replaced. */
export const BACKUP_DIR = `${WORKSPACE_DIR}/.aidlc-replaced`;

export interface Change {
  path: string;
  action: "create" | "update" | "remove";
  text?: string;
  /** Where a copy goes first, because the file held something that we did not write. */
  backup?: string;
}

export interface Conflict {
  path: string;
  cause: string;
}

const cannotEdit = (path: string, cause: string) =>
  new Refused(
    refusal(
      "refused",
      "install-unreadable",
      `${path} cannot be edited: ${cause}. Nothing was written.`,
      "Fix it and run the command again.",
    ),
  );

/** Unlike `readText`, this keeps a byte order mark and refuses what it could not write back the same. */
function exactText(root: string, path: string): string | undefined {
  const bytes = ifPresent(() => readFileSync(join(root, path)));
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw cannotEdit(path, "it is not saved as UTF-8");
  }
}

/** Everything that an install would change, worked out before the first write. */
export class Plan {
  readonly changes: Change[] = [];
  readonly conflicts: Conflict[] = [];
  readonly notes: string[] = [];
  readonly files: Manifest["files"] = {};
  readonly settings: Manifest["settings"] = {};

  constructor(
    readonly root: string,
    readonly past: Manifest | undefined,
    private readonly force: boolean,
  ) {}

  /** No text removes the file. */
  change(path: string, text: string | undefined, keepCopy = false): void {
    const stat = statOf(join(this.root, path));
    if (stat?.isDirectory()) throw cannotEdit(path, "it is a folder");
    for (let dir = dirname(path); dir !== "."; dir = dirname(dir)) {
      if (statOf(join(this.root, dir))?.isFile()) throw cannotEdit(path, `${dir} is a file, not a folder`);
    }
    if (!stat && text === undefined) return;
    const backup =
      keepCopy && stat ? `${BACKUP_DIR}/${path}.${sha256(readFileSync(join(this.root, path))).slice(0, 8)}` : undefined;
    this.changes.push({ path, action: text === undefined ? "remove" : stat ? "update" : "create", text, backup });
  }

  /** A file that is wholly ours. `takeOver` lets it replace one that we never wrote. */
  own(path: string, text: string | undefined, takeOver = false): void {
    const current = readText(join(this.root, path));
    const found = current === undefined ? undefined : digestOf(current);
    const wanted = text === undefined ? undefined : digestOf(text);
    const recorded = this.past?.files[path];
    const foreign = found !== undefined && found !== wanted && found !== recorded;
    if (foreign && !this.force && !(takeOver && !recorded)) {
      this.conflicts.push({ path, cause: recorded ? "edited since it was installed" : "already there, and not ours" });
      if (recorded) this.files[path] = recorded;
      return;
    }
    if (found !== wanted) this.change(path, text, foreign);
    if (wanted) this.files[path] = wanted;
  }

  /** Our entries in a file that is the user's. */
  merge(path: string, entries: Entry[], keepCopy = false): void {
    const merge = path.endsWith(".json") ? mergeJson : path.endsWith(".toml") ? mergeToml : mergeBlock;
    const original = exactText(this.root, path);
    try {
      const { text, footprint, conflicts, kept } = merge(original, entries, this.past?.settings[path], this.force);
      const overrides = this.force && merge(original, entries, this.past?.settings[path], false).conflicts.length > 0;
      if (text !== original) this.change(path, text, keepCopy || overrides);
      if (entries.length > 0) this.settings[path] = footprint;
      this.conflicts.push(...conflicts.map((key) => ({ path, cause: `${key} was changed or removed` })));
      this.notes.push(...kept.map((key) => `Kept your own ${key} in ${path}.`));
    } catch (error) {
      throw error instanceof SyntaxError ? cannotEdit(path, error.message) : error;
    }
  }
}

function removeWithEmptyParents(root: string, path: string): void {
  rmSync(join(root, path));
  for (let dir = dirname(path); dir !== "."; dir = dirname(dir)) {
    if (listDir(join(root, dir)).length > 0) return;
    // A linked folder is "not a directory" to rmdir, and stays.
    ifPresent(() => rmdirSync(join(root, dir)));
  }
}

export function applyChanges(root: string, changes: Change[]): void {
  for (const { path, text, backup } of changes) {
    // A settings file may be a link, and may be private.
    const target = ifPresent(() => realpathSync(join(root, path))) ?? join(root, path);
    const mode = statOf(target)?.mode;
    if (backup) writeAtomic(join(root, backup), readFileSync(target), mode);
    if (text === undefined) removeWithEmptyParents(root, path);
    else writeAtomic(target, text, text.startsWith("#!") ? 0o755 : mode);
  }
}
