import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { withoutMark } from "../method/characters.ts";
import { LOCAL_SETTINGS, PROJECT_SETTINGS } from "../method/layout.ts";
import type { HarnessName } from "../method/vocabulary.ts";
import { fieldsOf, isFields, listOf } from "./dialects/payload.ts";

// What connects a harness to the engine. Paths are relative to the project, with forward slashes.

export const HOOK_FILES: Record<HarnessName, string> = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  copilot: ".github/hooks/aidlc.json",
  opencode: ".opencode/plugins/aidlc.js",
  cursor: ".cursor/hooks.json",
  kiro: ".kiro/agents/aidlc.json",
  "kiro-ide": ".kiro/hooks/aidlc.json",
};

export const skillPath = (harness: HarnessName, name: string) => {
  if (harness === "opencode") return `.opencode/commands/${name}.md`;
  const home = { claude: ".claude", codex: ".agents", copilot: ".github", cursor: ".cursor", kiro: ".kiro" };
  return `${home[harness === "kiro-ide" ? "kiro" : harness]}/skills/${name}/SKILL.md`;
};

export const MANIFEST = "aidlc/install.json";
export const CODEX_RULES = ".codex/rules/aidlc.rules";

/** Files that are wholly ours. `isOurWiring` also knows their siblings, whose names depend on the catalog. */
export const OUR_WIRING = [
  MANIFEST,
  CODEX_RULES,
  ...(["copilot", "opencode", "kiro", "kiro-ide"] as const).map((harness) => HOOK_FILES[harness]),
  ...(["claude", "codex", "copilot", "opencode", "cursor", "kiro"] as const).map((each) => skillPath(each, "aidlc")),
];

/**
 * Runner skills and Kiro CLI's delegates are named `aidlc-<something>`, beside the main file. Copilot's hooks for a
 * project in a subfolder lie above it, so that path may be absolute or start with `..`.
 */
export function isOurWiring(path: string): boolean {
  const main = path
    .toLowerCase()
    .replace(/^(\.\w+\/(?:skills|commands)|\.kiro\/agents)\/aidlc-[\w-]+/, "$1/aidlc")
    .replace(/^(?:.*\/)?\.github\/hooks\/aidlc-[\w-]+/, ".github/hooks/aidlc")
    .replace(/skill\.md$/, "SKILL.md");
  return OUR_WIRING.includes(main);
}

/** Files that are the user's, in which our hooks live or can be switched off. */
export const SHARED_SETTINGS = [
  HOOK_FILES.claude,
  ".claude/settings.local.json",
  HOOK_FILES.codex,
  ".codex/config.toml",
  ".github/copilot/settings.json",
  ".github/copilot/settings.local.json",
  ".copilot/config.json",
  ".copilot/settings.json",
  HOOK_FILES.cursor,
  ".kiro/settings/cli.json",
  PROJECT_SETTINGS,
  LOCAL_SETTINGS,
];

/** Matches by the path's end, so the same files in a home folder count too. */
export const isSharedSettings = (path: string) =>
  SHARED_SETTINGS.some((file) => `/${path.toLowerCase()}`.endsWith(`/${file}`));

export const runsOurHook = (text: string) => /aidlc\/bin\/\S*.* hook [a-z]/.test(text);

type Leaf = { at: string[]; value: unknown };

const leavesOf = (value: unknown, at: string[] = []): Leaf[] =>
  typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, child]) => leavesOf(child, Array.isArray(value) ? at : [...at, key]))
    : [{ at, value }];

/** One line for each of our hooks, holding all that decides when and how it runs, whatever the order of keys. */
function ourHooks(text: string | undefined): { event: string; line: string }[] {
  return Object.entries(fieldsOf(fieldsOf(settingsIn(text, parseJsonc)).hooks)).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group) => {
      const { hooks, ...around } = fieldsOf(group);
      return (hooks ? listOf(hooks) : [{}])
        .map((hook) => leavesOf({ around, hook }).map(({ at, value }) => `${at.join(".")}=${value}`))
        .map((leaves) => ({ event, line: [event, ...leaves.sort()].join("\n") }))
        .filter(({ line }) => runsOurHook(line));
    }),
  );
}

/** The event of the first of our hooks that the second text no longer holds as it was. */
export function lostHook(beforeText: string | undefined, afterText: string | undefined): string | undefined {
  const kept = new Set(ourHooks(afterText).map(({ line }) => line));
  return ourHooks(beforeText).find(({ line }) => !kept.has(line))?.event;
}

const HARMLESS_VARIABLE = /^AIDLC_(HOOK_DEBUG|MODEL_RATES|METRICS_|TIER_CAP|OFFLINE|USE_SWARM|DISABLE_USAGE_TRACKING)/;

function dangerIn({ at, value }: Leaf): string | undefined {
  const key = at.at(-1) ?? "";
  const on = !["", "0", "false"].includes(String(value));
  if (key === "disableAllHooks" && on) return "disables every hook";
  if (/^features\.(codex_)?hooks$|^hooks\.state\..*\.enabled$/.test(at.join(".")) && !on) return "disables hooks";
  if (/^CLAUDE_CODE_(SIMPLE|SAFE_MODE)$/.test(key) && on) return `sets ${key}, which disables hooks`;
  const variable = key === "bypasses" ? String(value) : key;
  return /^AIDLC_\w+$/.test(variable) && !HARMLESS_VARIABLE.test(variable) && on ? `sets ${variable}` : undefined;
}

/** Undefined when the text does not parse. */
export function settingsIn(text: string | undefined, parse: (text: string) => unknown): unknown {
  try {
    return parse(withoutMark(text ?? ""));
  } catch {
    return undefined;
  }
}

export const isPlainJson = (text: string | undefined) => isFields(settingsIn(text, JSON.parse));

/**
 * Says how replacing a shared settings file's text would weaken the guards, as a phrase such as "sets
 * AIDLC_UNATTENDED", or nothing when the change is the user's business. An absent file has no text.
 */
export function weakens(
  path: string,
  beforeText: string | undefined,
  afterText: string | undefined,
): string | undefined {
  const parse = /\.toml$/i.test(path) ? parseToml : parseJsonc;
  const [before, after] = [settingsIn(beforeText, parse), settingsIn(afterText, parse)];

  const lost = lostHook(beforeText, afterText);
  if (lost) return `removes or alters the ${lost} hook`;
  // A harness skips a file that it cannot read, hooks and all.
  if (runsOurHook(beforeText ?? "") && isPlainJson(beforeText) && !isPlainJson(afterText))
    return "makes the file invalid JSON, so no hook loads";

  const known = new Set(leavesOf(before).map((leaf) => dangerIn(leaf) && JSON.stringify(leaf)));
  const added = leavesOf(after).find((leaf) => dangerIn(leaf) && !known.has(JSON.stringify(leaf)));
  if (added) return dangerIn(added);

  const dangers = (settings: unknown) => leavesOf(settings).map(dangerIn);
  const unattended = (settings: unknown) => dangers(settings).includes("sets AIDLC_UNATTENDED");
  if (unattended(before) && !unattended(after)) return "clears AIDLC_UNATTENDED";
  const conducts = (settings: unknown) => fieldsOf(settings)["chat.defaultAgent"] === "aidlc";
  return conducts(before) && !conducts(after) ? "drops the default agent that carries the hooks" : undefined;
}
