import { foldersOf } from "../../method/compile/source.ts";
import { isWithin, WORKSPACE_DIR } from "../../method/layout.ts";
import type { Target } from "../effect.ts";
import type { RuleName } from "../rules.ts";
import { absolute, filesUnder, type Scene } from "../scene.ts";

/** Files that only the engine changes. Letter case is ignored, because many file systems ignore it. */
const OURS: [RuleName, RegExp][] = [
  ["ledger", /^aidlc\/spaces\/[^/]+(?:\/intents\/[^/]+)?\/(?:ledger|upstream)(?:\/|$)/i],
  ["projection", /^aidlc\/spaces\/[^/]+\/intents\/(?:intents\.json|(?:[^/]+\/)?audit|[^/]+\/aidlc-state\.md)(?:\/|$)/i],
  ["runtime", /^aidlc\/(?:\.aidlc-sessions|\.aidlc-clone-id|active-space)(?:\/|$)/i],
  ["runtime", /^aidlc\/spaces\/[^/]+\/(?:intents\/active-intent|(?:intents\/[^/]+\/)?\.aidlc-engine)(?:\/|$)/i],
  ["engine", /^aidlc\/(?:bin|core|install\.json|biome\.json|\.prettierrc|\.gitignore|\.gitattributes)(?:\/|$)/i],
];

export function ownerRule({ wiring }: Scene, { path, outside }: Target): RuleName | undefined {
  // Each of them has the word in its path, and most paths can be passed without compiling a pattern.
  if (outside || !path.toLowerCase().includes("aidlc")) return undefined;
  return OURS.find(([, paths]) => paths.test(path))?.[0] ?? (wiring.isOurs(path) ? "wiring" : undefined);
}

/** The user's files, of which only some lines are protected. */
export type SharedKind = "settings" | "memory" | "scope";

/** People link their settings to a dotfiles folder, and a target is where a link leads. */
function isLinkedSettings(scene: Scene, { path, outside }: Target): boolean {
  if (!/\.(?:jsonc?|toml)$/i.test(path)) return false;
  const { wiring, disk, root } = scene;
  const real = outside ? path : absolute(scene, path);
  return wiring.files
    .filter(wiring.isShared)
    .flatMap((file) => [`${root}/${file}`, `${disk.home}/${file}`])
    .some((file) => disk.realPath(file) === real);
}

export function sharedKind(scene: Scene, target: Target): SharedKind | undefined {
  const [{ wiring, disk }, { path, outside }] = [scene, target];
  if (isLinkedSettings(scene, target)) return "settings";
  // A scratch project's settings govern no session here.
  const isScratch = isWithin(disk.temp, path) && !isWithin(disk.home, path);
  if (outside) return wiring.isShared(path) && !isScratch ? "settings" : undefined;
  const lower = path.toLowerCase();
  if (wiring.files.includes(lower) && wiring.isShared(path)) return "settings";
  if (/^aidlc\/spaces\/[^/]+\/memory\/(?:org|team|project)\.md$/.test(lower)) return "memory";
  return lower.endsWith(".md") && foldersOf("scopes").some((dir) => isWithin(dir, lower)) ? "scope" : undefined;
}

/** The workspace and the folders above a ledger, where a copied tree could plant one. */
export const mayHoldLedger = (path: string) => /^aidlc(?:\/spaces(?:\/[^/]+(?:\/intents(?:\/[^/]+)?)?)?)?$/i.test(path);

const HOLDS_PROTECTED = /^aidlc\/(?:scopes(?:\/|$)|spaces\/[^/]+\/memory$)/;

/** The protected files that exist at or under a target. A record's documents are never walked. */
export function* protectedUnder(scene: Scene, { path, outside, holdsProject }: Target): Generator<string> {
  if (outside && !holdsProject) return;
  const overlaps = (other: string) => outside || path === "." || isWithin(path, other) || isWithin(other, path);
  const isProtected = (file: string) => ownerRule(scene, { path: file }) ?? sharedKind(scene, { path: file });
  const enters = (dir: string) =>
    overlaps(dir) && (mayHoldLedger(dir) || HOLDS_PROTECTED.test(dir) || isProtected(dir) !== undefined);
  for (const file of scene.wiring.files) {
    if (overlaps(file) && scene.disk.kindOf(absolute(scene, file)) === "file") yield file;
  }
  const overlays = foldersOf("scopes").filter((dir) => !isWithin(WORKSPACE_DIR, dir));
  for (const top of [WORKSPACE_DIR, ...overlays].filter(overlaps)) {
    for (const file of filesUnder(scene, top, top === WORKSPACE_DIR ? enters : overlaps)) {
      if (overlaps(file) && isProtected(file)) yield file;
    }
  }
}
