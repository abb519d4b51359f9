import { scrub, withinProject } from "../commands/people/scrub.ts";
import type { Row } from "../documents/upstream/shard.ts";
import { slugOf } from "../documents/upstream/values.ts";
import type { ImportedRow } from "../events/import.ts";
import type { Usage } from "../events/stage.ts";
import { NOTE } from "../method/vocabulary.ts";
import { sha256 } from "../workspace/digests.ts";

export interface Shard {
  name: string;
  rows: Row[];
}

export interface TimedRow {
  timeMs: number;
  data: ImportedRow;
}

const VALUE_CHARS = 2000;
const NAME_CHARS = 200;
const LEFT_OUT = "[left out]";

/** Fields that hold a prompt, a command, an agent's output or a machine's name. Their digests and ids stay. */
const UNKEPT =
  /\b(?:prompt|command|input text|message|host|hostname|machine|output|stdout|stderr)\b(?! (?:sha|id|path))/i;
/** In these, a person's words are a prompt that no decision cites. */
const TURNS = /^(?:HUMAN_TURN|HOST_TURN|REQUEST_ROUTED|SCOPE_DETECTED|SUBAGENT_)/;
const WORDS = /reply|picked|question$|request|text|input/i;
const SHELL = /bash|shell|exec|terminal|command/i;
const ABSOLUTE = /^(?:\/[^\s/]+\/|[a-z]:[\\/]|\\\\|~[\\/])/i;

/** Makes upstream's text fit for a committed ledger. `root` is where the state file says that the project was. */
export function cleanerOf(shardNames: string[], root = ""): (text: string, maxChars?: number) => string {
  const hosts = shardNames.flatMap((name) => /^([a-z0-9-]{3,})-[a-z0-9]{1,32}\.md$/.exec(name)?.[1] ?? []);
  const named = hosts.filter((host) => host !== "host").map((host) => host.replaceAll("-", "[-._ ]"));
  const host = named.length > 0 && new RegExp(`(?<![\\w-])(?:${named.join("|")})(?=-[0-9a-f]{12}|[^\\w-]|$)`, "gi");
  return (text, maxChars = VALUE_CHARS) => {
    const relative = withinProject(ABSOLUTE.test(root) ? root : "", text.replace(/<project-dir>[\\/]+/gi, ""));
    const masked = scrub(host ? relative.replace(host, "[host]") : relative, maxChars);
    // Upstream writes a line break as \n, which hides the start of the next word. C:\new has been masked by now.
    return masked.includes("\\n") ? scrub(masked.replaceAll("\\n", "\n"), maxChars) : masked;
  };
}
export type Clean = ReturnType<typeof cleanerOf>;

/** A field that is one path, from whichever checkout: what lies in the workspace stays, and of the rest a file's name. */
function pathOf(value: string): string {
  const path = value.replaceAll("\\", "/");
  const workspace = path.indexOf("/aidlc/spaces/");
  return workspace >= 0 ? path.slice(workspace + 1) : value;
}

function keptValue({ event = "", fields }: Row, name: string, value: string, clean: Clean): string {
  if (!value) return value;
  const isShellText = SHELL.test(fields.get("Tool") ?? "") && /^(?:target|details)$/i.test(name) && /\s/.test(value);
  if (UNKEPT.test(name) || isShellText || (TURNS.test(event) && WORDS.test(name))) return LEFT_OUT;
  const isPath = ABSOLUTE.test(value);
  // With its name in front, a value such as a password is known for what it is.
  const text = clean(`${name}: ${isPath ? pathOf(value) : value}`).slice(name.length + 2);
  return isPath && ABSOLUTE.test(text) ? "[path]" : text;
}

function usageOf(fields: Record<string, string>): Usage | undefined {
  const amount = (name: string) => (/^\d{1,15}(?:\.\d+)?$/.test(fields[name] ?? "") ? Number(fields[name]) : undefined);
  const [input, output = 0, cacheRead = 0, cacheWrite = 0] = [
    "Tokens In",
    "Tokens Out",
    "Cache Read",
    "Cache Write",
  ].map(amount);
  return input === undefined ? undefined : { input, output, cacheRead, cacheWrite, usd: amount("Cost USD") ?? null };
}

function dataOf(row: Row, shard: string, position: number, clean: Clean): ImportedRow {
  const fields = Object.fromEntries(
    [...row.fields].map(([typed, value]) => {
      const name = clean(typed, NAME_CHARS);
      return [name, keptValue(row, name, value, clean)];
    }),
  );
  const event = row.event?.slice(0, NAME_CHARS) ?? NOTE;
  const stage = event === "STAGE_JUMPED" ? fields.Target : (fields.Stage ?? fields["Stage slug"]);
  return {
    ...{ imported: true, event, shard, position, fields },
    heading: clean(row.heading, NAME_CHARS),
    // Under an event, a loose line is the rest of a value that ran over, and that may be one that was left out.
    text:
      row.text.length === 0
        ? undefined
        : Object.values(fields).includes(LEFT_OUT)
          ? LEFT_OUT
          : clean(row.text.join("\n")),
    stage: stage ? slugOf(stage) : undefined,
    unit: fields.Unit || undefined,
    guard: fields.Guard?.replace(/-guard$/, "") || undefined,
    caller: fields.Actor || undefined,
    usage: event === "STAGE_COMPLETED" ? usageOf(fields) : undefined,
  };
}

/** Every row of every shard: by position within a shard, by time across them, and then by the shards' names. */
export function timedRows(shards: Shard[], clean: Clean, onRow: () => void): TimedRow[] {
  const rows = shards.flatMap(({ name, rows }) => {
    const shard = sha256(name).slice(0, 12);
    let timeMs = rows.find((row) => row.timeMs)?.timeMs ?? 0;
    let latestMs = 0;
    return rows.map((row, position) => {
      onRow();
      timeMs = row.timeMs ?? timeMs;
      latestMs = Math.max(latestMs, timeMs);
      return { timeMs, latestMs, data: dataOf(row, shard, position, clean) };
    });
  });
  return rows.sort((a, b) => a.latestMs - b.latestMs).map(({ timeMs, data }) => ({ timeMs, data }));
}
