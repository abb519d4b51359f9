import { rmSync } from "node:fs";
import { join } from "node:path";
import { frontmatterLength, splitLines } from "../documents/markdown.ts";
import { ifPossible } from "../ledger/failure.ts";
import type { Catalog, FileProblem } from "../method/catalog.ts";
import { foldersOf, KINDS, type SourceFile } from "../method/compile/source.ts";
import { RUNTIME_DIR } from "../method/layout.ts";
import { BUILD_ID } from "../runtime/build-id.ts";
import { readText, stampOf } from "./files.ts";
import { keepIfWritable } from "./keep.ts";
import { markdownUnder } from "./markdown-files.ts";
import type { Project } from "./project.ts";
import { readSealed, sealedText } from "./sealed.ts";

const CACHE = `${RUNTIME_DIR}/catalog.cache`;
/** Made from the catalog, for the launcher. */
export const WATCHED_ENDINGS = `${RUNTIME_DIR}/watched-endings`;

type Found = Omit<SourceFile, "text">;

export const findFiles = (root: string): Found[] =>
  KINDS.flatMap((kind) =>
    foldersOf(kind).flatMap((dir, layer) =>
      markdownUnder(root, dir)
        .filter((file) => !/\/readme\.md$/i.test(file))
        .map((file) => ({ kind, file, layer })),
    ),
  );

/** `.claude/agents` also holds the harness's own agents, and the installer's pointers to ours. */
function isOurs({ file, text }: SourceFile): boolean {
  if (!file.startsWith(".claude/agents/")) return true;
  const raws = splitLines(text);
  const front = raws.slice(0, frontmatterLength(raws) || undefined);
  return front.some((raw) => /^["']?(?:display[ _-]?name|tier|examples)["']?\s*[:：]/i.test(raw));
}

async function compile(root: string, files: Found[]): Promise<Catalog> {
  const { compileCatalog } = await import("../method/compile/compile.ts");
  const unreadable: FileProblem[] = [];
  const sources = files.flatMap((found) => {
    try {
      return [{ ...found, text: readText(join(root, found.file)) ?? "" }];
    } catch (error) {
      unreadable.push({
        file: found.file,
        line: 1,
        cause: `it cannot be read (${(error as NodeJS.ErrnoException).code})`,
      });
      return [];
    }
  });
  const catalog = compileCatalog(sources.filter(isOurs));
  return { ...catalog, problems: [...unreadable, ...catalog.problems] };
}

export async function loadCatalog({ root }: Project): Promise<Catalog> {
  const files = findFiles(root);
  const stamps = files.map(({ file }) => `${file} ${stampOf(`${root}/${file}`)}`).join("\n");
  const [path, key] = [join(root, CACHE), [BUILD_ID, stamps]];
  const cached = readSealed<Catalog>(path, key);
  if (cached) return cached;
  ifPossible(() => rmSync(join(root, WATCHED_ENDINGS), { force: true }));
  // As every later call will read it back.
  const catalog: Catalog = JSON.parse(JSON.stringify(await compile(root, files)));
  if (files.length > 0) keepIfWritable(path, sealedText(path, catalog, key));
  return catalog;
}
