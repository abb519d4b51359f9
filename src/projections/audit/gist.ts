import type { ImportedRow } from "../../events/import.ts";
import { NOTE } from "../../method/vocabulary.ts";
import { type AnyEvent, summaryOf } from "../views/fields.ts";
import { slotOf } from "./classify.ts";

/** Bookkeeping that would crowd a line. The JSON and the report still show it. */
const UNSPOKEN = new Set([
  ...["stage", "unit", "replaces", "attempt", "turn", "question", "content", "digest", "fingerprint", "record"],
  ...[
    "stages",
    "settings",
    "workspace",
    "choices",
    "notes",
    "proposal",
    "recorded",
    "current",
    "grant",
    "marks",
    "unstarted",
  ],
]);
/** Somebody's words, which come first. */
const WORDS = new Set(["request", "reply", "feedback", "text", "reason"]);
const CHANGE = new Set(["key", "old", "value"]);

function importedGist(row: ImportedRow): string {
  const rest = Object.entries(row.fields).filter(([name, value]) => value && !/^(Stage|Stage slug|Unit)$/.test(name));
  const fields = rest.map(([name, value]) => `${name}="${value}"`);
  return ["(imported)", slotOf({ data: row }), row.event === NOTE && row.heading, ...fields, row.text]
    .filter(Boolean)
    .join("  ");
}

/** An event's fields on one line. It is still raw text, to be made safe for wherever it is shown. */
export function gistOf(event: Pick<AnyEvent, "type" | "data">): string {
  const { data } = event;
  if (event.type === "ROW_IMPORTED") return importedGist(data as ImportedRow);
  const isChange = data.key !== undefined && data.value !== undefined;
  const first = [slotOf(event)];
  const rest: string[] = [];
  if (isChange) first.push(`${data.key}: ${summaryOf(data.old) || "unset"} -> ${summaryOf(data.value) || "unset"}`);
  for (const [name, field] of Object.entries(data)) {
    const isSourceMark = name === "source" && /[0-9a-f]{16}/.test(String(field));
    const isLeftOut = UNSPOKEN.has(name) || field === false || isSourceMark || (isChange && CHANGE.has(name));
    const text = isLeftOut ? "" : summaryOf(field);
    if (!text) continue;
    if (WORDS.has(name)) first.push(`${name}="${text}"`);
    else if (name === "digests") rest.push(`files=${text.replace(/[^\s,]*\//g, "")}`);
    else rest.push(field === true ? name : `${name}=${text}`);
  }
  return [...first, ...rest].filter(Boolean).join("  ");
}
