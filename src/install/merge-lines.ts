import { parse } from "smol-toml";
import { fieldsOf } from "../harnesses/dialects/payload.ts";
import type { Entry } from "../harnesses/kits/kit.ts";
import { withoutMark } from "../method/characters.ts";
import { eolOf } from "./json-edit.ts";
import type { Footprint, Merge, Merged } from "./merge.ts";

// TOML and .gitignore take whole lines, marked so that they can be found again.

function merged(text: string, original: string | undefined, entries: Entry[], past: Footprint | undefined): Merged {
  const blank = original === undefined ? null : past?.blank;
  const footprint = { entries, containers: {}, blank };
  return { text: blank === null && text === "" ? undefined : text, footprint, conflicts: [], kept: [] };
}

/** Ends the way the text ended, with or without a line break, so that `without` gives the same bytes back. */
function withLines(text: string, lines: string[]): string {
  const eol = eolOf(text);
  if (lines.length === 0) return text;
  return text === "" || text.endsWith("\n") ? text + lines.join(eol) + eol : text + eol + lines.join(eol);
}

const without = (text: string, lines: string) =>
  text.replace(new RegExp(`^(?:${lines})\\r?\\n`, "gm"), "").replace(new RegExp(`(?:^|\\r?\\n)(?:${lines})$`), "");

const [BEGIN, END] = ["# BEGIN aidlc", "# END aidlc"];
const BLOCK = `${BEGIN}\\r?\\n(?:(?!# (?:BEGIN|END) aidlc).*\\r?\\n)*${END}`;

/** Each entry's value is one line of a .gitignore or .gitattributes. */
export const mergeBlock: Merge = (original, wanted, past) => {
  const text = original ?? "";
  const lines = wanted.length > 0 ? [BEGIN, ...wanted.map(({ value }) => String(value)), END] : [];
  const block = new RegExp(`^${BLOCK}`, "m");
  const inPlace = lines.length > 0 && block.test(text);
  const next = inPlace ? text.replace(block, () => lines.join(eolOf(text))) : withLines(without(text, BLOCK), lines);
  return merged(next, original, wanted, past);
};

const MARK = "# aidlc";

function tableOf(text: string): unknown {
  try {
    return parse(withoutMark(text));
  } catch (error) {
    if (!(error instanceof Error && "line" in error)) throw error;
    throw new SyntaxError(`${error.message.split("\n")[0]} on line ${error.line}`);
  }
}

const valueAt = (text: string, at: string[]) => at.reduce((table, key) => fieldsOf(table)[key], tableOf(text));

/** Undefined when the user wrote the table inline, which no other line can add to. */
function withKey(text: string, { at, value }: Entry): string | undefined {
  const [table = "", key] = at;
  const line = `${key} = ${JSON.stringify(value)} ${MARK}`;
  if (valueAt(text, [table]) === undefined) return withLines(text, [`[${table}] ${MARK}`, line]);
  const header = new RegExp(`^[ \\t\\uFEFF]*\\[[ \\t]*"?${table}"?[ \\t]*\\][^\\r\\n]*`, "m").exec(text);
  const dotted = new RegExp(`^[ \\t\\uFEFF]*${table}\\.[\\w-]+[ \\t]*=[ \\t]*\\w+[^\\r\\n]*`, "m").exec(text);
  const anchor = header ?? dotted;
  if (!anchor) return undefined;
  const end = anchor.index + anchor[0].length;
  const next = `${text.slice(0, end)}${eolOf(text)}${header ? "" : `${table}.`}${line}${text.slice(end)}`;
  return valueAt(next, at) === value ? next : undefined;
}

/** Every entry is a default, at `[table] key`. */
export const mergeToml: Merge = (original, wanted, past) => {
  let text = original ?? "";
  tableOf(text);
  if (wanted.length === 0) {
    text = without(text, `[\\w.-]+ = .* ${MARK}`);
    // Our header stays, unmarked, once the user has put keys under it.
    text = text.replace(new RegExp(`^(\\[\\w+\\]) ${MARK}(?=(?:\\s|#.*\\n)*[^\\s#[])`, "gm"), "$1");
    text = without(text, `\\[\\w+\\] ${MARK}`);
  }
  const kept: string[] = [];
  for (const entry of wanted) {
    const current = valueAt(text, entry.at);
    if (current === undefined) text = withKey(text, entry) ?? text;
    else if (current !== entry.value) kept.push(entry.at.join("."));
  }
  return { ...merged(text, original, wanted, past), kept };
};
