import { join } from "node:path";
import * as z from "zod/mini";
import { isOurWiring, MANIFEST } from "../harnesses/wiring.ts";
import { withoutMark } from "../method/characters.ts";
import { HARNESS_NAMES } from "../method/vocabulary.ts";
import { Refused, refusal } from "../policy/refusal.ts";
import { sha256 } from "../workspace/digests.ts";
import { readText } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";

const LEAVES_PROJECT = /^[\\/]|:|(^|[\\/])\.\.([\\/]|$)/;

/** A manifest comes with a clone, and what it lists can be deleted. Only our own wiring may lie outside the project. */
const insideProject = z.string().check(z.refine((path) => !LEAVES_PROJECT.test(path) || isOurWiring(path)));

const footprint = z.object({
  entries: z.array(
    z.object({ at: z.array(z.string()), as: z.enum(["hooks", "item", "value", "default"]), value: z.unknown() }),
  ),
  containers: z.record(z.string(), z.nullable(z.string())),
  blank: z.optional(z.nullable(z.string())),
});

const schema = z.object({
  version: z.string(),
  harnesses: z.array(z.enum(HARNESS_NAMES)),
  /** The digest of each file that is wholly ours, as it was written. */
  files: z.record(insideProject, z.string()),
  settings: z.record(insideProject, footprint),
});

/** Committed, so that any teammate can refresh or uninstall. */
export type Manifest = z.output<typeof schema>;

/** Git, editors and formatters change line endings, byte order marks, blank lines and JSON's layout without anyone editing. */
export function digestOf(text: string): string {
  const plain = withoutMark(text).replace(/(?:\r?\n)+/g, "\n");
  return sha256(plain.startsWith("{") ? plain.replace(/("(?:[^"\\]|\\.)*")|\s+/g, "$1") : plain);
}

export function readManifest({ root }: Project): Manifest | undefined {
  const text = readText(join(root, MANIFEST));
  try {
    return text === undefined ? undefined : schema.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof SyntaxError ? "is not valid JSON" : "is not a record that this version can read";
    const remedy = "Restore it from git, or delete it and run `aidlc config --force`.";
    throw new Refused(refusal("refused", "install-manifest", `${MANIFEST} ${cause}. Nothing was written.`, remedy));
  }
}
