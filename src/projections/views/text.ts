import { UNPRINTABLE } from "../../method/characters.ts";

// The one place where a user's text is made safe to show.

export const LINE_BREAK = /\r\n|[\n\r\u0085\u2028\u2029]/;
/** What can start inline Markdown, HTML, a table cell or GitHub's maths. An underscore inside a word cannot. */
const MARKUP = /[\\`*[\]<|~$]|&(?=#?\w+;)|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])/g;
/** Most names, paths and times have none of this, and need no other pattern compiled. */
const MAY_CHANGE = /[^\w ./:-]|\b_|_\b|__|^ | $| {2}/;

/** Spells out what a terminal would act on, in a form that is also valid inside a JSON string. */
export const printable = (text: string) =>
  text.replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** One line for a terminal, cut to `maxLength` characters. */
export function oneLine(text: string, maxLength = Number.POSITIVE_INFINITY): string {
  const line = /[^!-~]/.test(text) ? printable(text.replace(/[\s\u0085]+/g, " ").trim()) : text;
  if (line.length <= maxLength) return line;
  const characters = [...line];
  return characters.length <= maxLength ? line : `${characters.slice(0, maxLength - 1).join("")}…`;
}

/** One line that Markdown shows as written. It goes after a label or in a table cell, never first on a line. */
export const markdownText = (text: string, maxLength = Number.POSITIVE_INFINITY) =>
  text.length <= maxLength && !MAY_CHANGE.test(text) ? text : oneLine(text, maxLength).replace(MARKUP, "\\$&");

/** For a pull request, where no backslash stops `@name` from notifying or `#1` from linking. A zero-width space does. */
export const commentText = (text: string) =>
  markdownText(text).replace(/(?<![A-Za-z0-9])@(?=[A-Za-z0-9])|(?:#|\bGH-)(?=\d)/gi, "$&&#8203;");

/** One word of a POSIX shell's command. */
export const shellWord = (word: string) =>
  /^[\w./=:@%+,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** `plan-approval`, `PLAN_APPROVAL` and `planApproval` all give `Plan Approval`. */
export const titleCase = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .split(/[\s_-]+/)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase())
    .join(" ");

/** The locale data takes a millisecond to load, and a small count needs none. */
export const counted = (count: number, noun: string) =>
  `${count < 1000 ? count : count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
