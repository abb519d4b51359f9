import { withoutMark } from "../method/characters.ts";

// A line scanner, not a Markdown parser: hooks read memory on every tool call, and edits must keep every other byte.

export interface Line {
  /** As saved, without its line ending. */
  raw: string;
  /** What the line declares: nothing inside fenced code, and no HTML comments. */
  text: string;
  kind: "prose" | "code" | "comment" | "frontmatter";
  heading?: { level: number; title: string };
}

/** Line indexes: the heading, the first line of the body, and the first line after it. */
export interface Span {
  heading: number;
  start: number;
  end: number;
}

export const splitLines = (text: string): string[] => withoutMark(text).split(/\r\n|\r|\n/);

/** Text without emphasis, quotes, invisible characters, full-width forms and uneven spacing. */
export const plain = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/[*`"“”„«»‘’「」\u200B-\u200F\u2060\uFEFF]/g, "")
    .replace(/\s+/g, " ")
    .replace(/^[ _']+|(?<![ _'])[ _']+$/g, "");

/** The form in which two spellings of one heading, field name or keyword are equal. */
export const nameKey = (name: string): string =>
  /^[a-z]+(?: [a-z]+)*$/i.test(name) ? name.toLowerCase() : tidiedName(name);

const tidiedName = (name: string): string =>
  plain(name)
    .toLowerCase()
    .replace(/^(?:#+|\d+(?:\.\d+)*[.)]|(?:[\u2190-\u2BFF\u{1F000}-\u{1FAFF}]\uFE0F?)+) ?/u, "")
    .replace(/&/g, "and")
    .replace(/[ _\-‐-―]+/g, " ")
    .replace(/(?<![ :.。!])[ :.。!]+$/, "")
    .trim();

/** The member of a closed list that a person's spelling means. */
export const oneOf = <T extends string>(choices: readonly T[], typed: string): T | undefined =>
  choices.find((choice) => nameKey(choice) === nameKey(typed));

export const withoutBullet = (text: string): string =>
  text.replace(/^\s*(?:[-*+–—]\s+|[-•·・‣◦]\s*|\d+[.)]\s+)?/, "").trimEnd();

/** A line that the learning loop wrote. */
export const isLearned = ({ raw, kind }: Line): boolean => kind === "prose" && raw.includes("<!-- cid:");

export const isRule = (text: string): boolean => /^\s*([-*_=])(?:\s*\1){2,}\s*$/.test(text);

/** How many lines the frontmatter takes, counting both delimiters and any blank lines or comments above. */
export function frontmatterLength(raws: string[]): number {
  const open = raws.findIndex((raw) => !/^(?:<!--.*-->)?$/.test(raw.trim()));
  if (raws[open]?.trim() !== "---") return 0;
  const close = raws.findIndex((raw, at) => at > open && /^(?:---|\.\.\.)\s*$/.test(raw));
  const first = raws.slice(open + 1, close).find((raw) => !/^\s*(?:#|$)/.test(raw));
  const keyed = first === undefined ? close === open + 1 : /^\s*["']?[\w -]+["']?\s*[:：]/.test(first);
  return close > 0 && keyed ? close + 1 : 0;
}

/** The line that closes the fence opened at `at`. A fence that nothing closes is a typo, and hides nothing. */
function fenceEnd(raws: string[], at: number, unclosed: Set<string>): number | undefined {
  const raw = raws[at] ?? "";
  if (!raw.includes("```") && !raw.includes("~~~")) return undefined;
  const marker = /^\s*(?:[-*+]\s+)?(`{3,}(?=[^`]*$)|~{3,})/.exec(raw)?.[1];
  if (!marker || unclosed.has(marker)) return undefined;
  for (let end = at + 1; end < raws.length; end++) {
    const closer = raws[end]?.trim() ?? "";
    if (closer.startsWith(marker) && /^(?:`+|~+)$/.test(closer)) return end;
  }
  unclosed.add(marker);
  return undefined;
}

/** Removes comments from a line that starts outside one. `open` says that the last one goes on. */
function uncommented(raw: string, closesLater: boolean): { text: string; open: boolean } {
  let open = false;
  if (!raw.includes("<!--")) return { text: raw, open };
  const text = raw.replace(/`[^`]*`|<!--.*?(-->|$)/g, (match, closer?: string) => {
    if (closer === undefined || (closer === "" && !closesLater)) return match;
    open = closer === "";
    return "";
  });
  return { text, open };
}

const withoutWholeComments = (raw: string) =>
  raw.includes("-->") ? raw.replace(/<!--.*?(-->|$)/g, (match, closer: string) => (closer ? "" : match)) : raw;

/** The lines that open a comment which a later line closes. Comments nest, as people who comment out a section expect. */
function commentOpeners(raws: string[]): Set<number> {
  const unclosed: number[] = [];
  const closed = new Set<number>();
  raws.map(withoutWholeComments).forEach((rest, at) => {
    const opener = rest.includes("-->") ? unclosed.pop() : undefined;
    if (opener !== undefined) closed.add(opener);
    if (rest.includes("<!--") && rest.replace(/`[^`]*`/g, "").includes("<!--")) unclosed.push(at);
  });
  return closed;
}

function headingAt(lines: Line[], at: number): Line["heading"] {
  const text = lines[at]?.text.trim() ?? "";
  const marks = /^(?:[#＃]{2,6}(?![#＃])|[#＃](?=\s))/.exec(text)?.[0];
  if (marks) return { level: marks.length, title: text.slice(marks.length).replace(/\s#+$/, "").trim() };
  const underline = /^(?:={3,}|-{3,})\s*$/.exec(lines[at + 1]?.text ?? "")?.[0];
  // A field or a sentence above a rule renders as a heading too, but nobody means it as one.
  const titled = underline && /^[^-*+>|[][^:：]+[^:：.。]$/.test(text) && !lines[at - 1]?.text.trim();
  return titled ? { level: underline.startsWith("=") ? 1 : 2, title: text } : undefined;
}

export function scan(source: string): Line[] {
  const raws = splitLines(source);
  const front = source.includes("---") ? frontmatterLength(raws) : 0;
  const openers = commentOpeners(raws);
  const unclosed = new Set<string>();
  let codeUntil = -1;
  let inComment = false;
  const lines = raws.map((raw, at): Line => {
    if (at < front) return { raw, text: raw, kind: "frontmatter" };
    if (!inComment && at > codeUntil) codeUntil = fenceEnd(raws, at, unclosed) ?? codeUntil;
    if (at <= codeUntil) return { raw, text: "", kind: "code" };
    const rest = inComment ? withoutWholeComments(raw) : raw;
    if (inComment && !rest.includes("-->")) return { raw, text: "", kind: "comment" };
    const { text, open } = uncommented(inComment ? rest.slice(rest.indexOf("-->") + 3) : raw, openers.has(at));
    inComment = open;
    return { raw, text, kind: text !== raw && !text.trim() ? "comment" : "prose" };
  });
  lines.forEach((line, at) => {
    const heading = line.kind === "prose" && headingAt(lines, at);
    if (heading) line.heading = heading;
  });
  return lines;
}

/** A section runs to the next heading of its own level or above. A title ends at the next `##`. */
export function spanAt(lines: Line[], heading: number): Span {
  const level = Math.max(2, lines[heading]?.heading?.level ?? 2);
  const underlined = !/^\s*[#＃]/.test(lines[heading]?.text ?? "");
  let end = heading + 1;
  while (end < lines.length && (lines[end]?.heading?.level ?? Infinity) > level) end++;
  return { heading, start: heading + (underlined ? 2 : 1), end };
}

/** Every section with this heading. Another level counts only when no `##` has the name. */
export function spansOf(lines: Line[], heading: string): Span[] {
  const key = nameKey(heading);
  const named = lines.flatMap((line, at) => (line.heading && nameKey(line.heading.title) === key ? [at] : []));
  const second = named.filter((at) => lines[at]?.heading?.level === 2);
  return (second.length > 0 ? second : named).map((at) => spanAt(lines, at));
}

export const linesUnder = (lines: Line[], heading: string): Line[] =>
  spansOf(lines, heading).flatMap(({ start, end }) => lines.slice(start, end));

export const linesOutside = (lines: Line[], spans: Span[]): Line[] =>
  lines.filter((_, at) => !spans.some(({ heading, end }) => heading <= at && at < end));

export const rawText = (lines: Line[]): string =>
  lines
    .map((line) => line.raw)
    .join("\n")
    .trim();

/** What a reader of the rendered page sees: code is kept, comments and frontmatter are not. */
export const visibleText = (lines: Line[]): string =>
  lines
    .filter((line) => line.kind === "prose" || line.kind === "code")
    .map((line) => (line.kind === "code" ? line.raw : line.text.trimEnd()))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();

/** The body under a heading, as saved but with LF endings. A heading that is repeated has one joined body. */
export function section(text: string, heading: string): string | undefined {
  const lines = scan(text);
  return spansOf(lines, heading).length > 0 ? rawText(linesUnder(lines, heading)) : undefined;
}

/** Splits `Name: value`, with any bullet, emphasis around the name, and either colon. */
export function fieldOf(line: string): { name: string; value: string } | undefined {
  const text = withoutBullet(line);
  const colon = text.search(/[:：]/);
  if (colon < 1) return undefined;
  const name = text.slice(0, colon);
  const value = text.slice(colon + 1).trim();
  const mark = /^[*_`]+/.exec(name)?.[0];
  if (!mark || name.trimEnd().endsWith(mark)) return { name: nameKey(name), value };
  // The emphasis closes after the colon, or after the whole line.
  return { name: nameKey(name), value: value.replace(mark, "").trim() };
}

export function fieldValues(text: string, name: string): string[] {
  const key = nameKey(name);
  return scan(text).flatMap((line) => {
    const found = fieldOf(line.text);
    return found?.name === key ? [found.value] : [];
  });
}

/** The value of the first `Name: value` line. */
export const field = (text: string, name: string): string | undefined => fieldValues(text, name)[0];

/** The cells of a table row, or nothing for any other line. */
export function cellsOf(line: string): string[] | undefined {
  if (!/(?<!\\)[|｜]/.test(line)) return undefined;
  const inner = line.trim().replace(/^[|｜]|(?<!\\)[|｜]$/g, "");
  return (`|${inner}`.match(/[|｜](?:\\.|`[^`]*`|[^|｜])*/g) ?? []).map((cell) => cell.slice(1).trim());
}

export const isTableRule = (line: string): boolean => /^[\s|｜:-]+$/.test(line) && /-/.test(line) && /[|｜]/.test(line);
