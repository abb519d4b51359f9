import { GUARD_POLICIES, type GuardPolicy } from "../method/vocabulary.ts";
import { fieldOf, type Line, linesUnder, nameKey, oneOf, plain, scan, withoutBullet } from "./markdown.ts";

/** The current heading, then the retired one. */
export const POLICY_HEADINGS = ["Guard Policy", "Change Control"];

type Declared = { value: GuardPolicy } | { invalid: string };

const policyIn = (typed: string) => oneOf(GUARD_POLICIES, typed.replace(/\s#.*|[;,]$/, ""));
const modesIn = (texts: string[]) =>
  texts.map(fieldOf).flatMap((found) => (found?.name === "mode" && found.value !== "" ? found.value : []));

function declaredIn(texts: string[]): Declared | undefined {
  const modes = modesIn(texts);
  const typed = modes.find((mode) => policyIn(mode) === "strict") ?? modes[0];
  if (typed !== undefined) {
    const value = policyIn(typed);
    return value ? { value } : { invalid: typed };
  }
  // `strict` alone, `Policy: strict` or `Mode = strict` was meant as a setting, so it must not pass for prose.
  const attempt = texts
    .map(withoutBullet)
    .find((text) => oneOf(GUARD_POLICIES, text.replace(/^\W*(?:[\w* ]+[:：=]|mode\b\W*)/i, "").replace(/\|\s*$/, "")));
  return attempt === undefined ? undefined : { invalid: attempt };
}

/** A policy on the heading's own line, or under a title that is only like it, was meant as a setting too. */
function misplaced(lines: Line[]): Declared | undefined {
  let title: string | undefined;
  for (const { heading, text } of lines) {
    const name = heading?.title ?? withoutBullet(text);
    const isNear = /^guard ?polic(?:y|ies)\b/.test(nameKey(name));
    if (isNear && policyIn(fieldOf(name)?.value ?? "")) return { invalid: plain(name) };
    if (heading || isNear) title = isNear ? plain(name) : undefined;
    else if (title && modesIn([text]).some(policyIn)) return { invalid: `${title} / ${plain(text)}` };
  }
  return undefined;
}

/** What a memory file says under `## Guard Policy`, if anything. */
export function declaredPolicy(text: string): Declared | undefined {
  const lines = scan(text);
  const sections = POLICY_HEADINGS.map((heading) => linesUnder(lines, heading).map((line) => line.text));
  return sections.map(declaredIn).find(Boolean) ?? misplaced(lines);
}
