import { runCode } from "../code/run.ts";
import type { Call } from "../context.ts";
import { applyDiff, applyEnvelope } from "../patches.ts";
import type { Site } from "../site.ts";
import { SQL_CHANGE } from "../sql.ts";
import { UNKNOWN } from "../unknown.ts";
import type { Options } from "./options.ts";
import type { Programs } from "./usage.ts";

/** `backup` is the suffix of `-i.bak`. */
export function editInPlace(site: Site, paths: string[], backup?: string): undefined {
  for (const path of paths) {
    site.write(path);
    if (backup && !site.selectionOf(path)) site.write(path + backup);
  }
}

function readAll(site: Site, paths: string[]): undefined {
  for (const path of paths) site.read(path);
}

/** The files named by a sed script's `w` commands and flags. Patterns and replacements are skipped as data. */
function sedOutputs(script: string): string[] {
  const files: string[] = [];
  let at = 0;
  const skipPast = (delimiter: string | undefined) => {
    while (at < script.length && script[at] !== delimiter) at += script[at] === "\\" ? 2 : 1;
    at++;
  };
  while (at < script.length) {
    const command = script[at++] ?? "";
    if (command === "/") skipPast("/");
    else if (command === "\\") skipPast(script[at++]);
    else if (command === "s" || command === "y") {
      const delimiter = script[at++];
      skipPast(delimiter);
      skipPast(delimiter);
    } else if (/[:bt]/.test(command)) while (/[\w ]/.test(script[at] ?? "")) at++;
    else if (/[aicrRwW#\uFDD0-\uFDD2]/.test(command)) {
      const start = at;
      skipPast("\n");
      if (/w/i.test(command)) files.push(script.slice(start, at - 1).trim());
    }
  }
  return files;
}

function sed({ site, args }: Call, options: Options): undefined {
  const operands = [...options.operands];
  // BSD sed takes the backup suffix as a word of its own.
  const next = args[args.indexOf("-i") + 1 || args.length];
  const backup =
    next === operands[0] && /^(?:\.\w+)?$/.test(next ?? "-") ? operands.shift() : options.value("-i --in-place");
  const scripts = options.has("-e -f --expression --file") ? options.values("-e --expression") : operands.splice(0, 1);
  for (const path of scripts.flatMap(sedOutputs)) site.write(path);
  return options.has("-i -I --in-place") ? editInPlace(site, operands, backup) : readAll(site, operands);
}

function awk(call: Call, options: Options): undefined {
  const [program = "", ...rest] = options.has("-f") ? ["", ...options.operands] : options.operands;
  const files = rest.filter((operand) => !/^\w+=/.test(operand));
  const variables = new Map(
    options.values("-v").map((pair) => [pair.split("=")[0] ?? "", [pair.slice(pair.indexOf("=") + 1)]]),
  );
  runCode({ ...call, args: files }, "awk", program, variables);
  const isInPlace = options.values("-i --include").some((name) => name.startsWith("inplace"));
  return isInPlace ? editInPlace(call.site, files) : readAll(call.site, files);
}

/** ed, ex and vim change a file only when their script says to write it. */
function lineEditor({ site, input, args }: Call, options: Options): undefined {
  const files = options.operands.filter((operand) => !operand.startsWith("+") && operand !== "-");
  const commands = [input, ...options.values("-c --cmd"), ...args.filter((arg) => arg.startsWith("+"))];
  const lines = commands
    .join("\n")
    .split(/[\n|]/)
    .map((line) => line.trim());
  const writes = lines.map((line) =>
    /^[+:%,\d$]{0,20}(?:wq?a?|xa?|x?it|write|update|saveas)!?(?: +(\S+))?$/.exec(line),
  );
  for (const match of writes) if (match?.[1]) site.write(match[1]);
  const isWritten = input === UNKNOWN || options.has("-S") || writes.some((match) => match && !match[1]);
  return isWritten ? editInPlace(site, files) : readAll(site, files);
}

function patch({ site, input }: Call, options: Options): undefined {
  const [file, patchFile = options.value("-i --input")] = options.operands;
  const strip = options.value("-p --strip");
  if (options.has("-o --output")) return;
  if (file !== undefined) site.write(file);
  else
    applyDiff(
      site,
      patchFile === undefined ? input : site.text(patchFile),
      strip === undefined ? undefined : Number(strip),
    );
}

/** yq and its kin: an optional verb, an expression, then files. */
function editData({ site }: Call, options: Options): undefined {
  const operands = options.operands.filter(
    (operand, index) => index > 0 || !/^(?:e|ea|eval|eval-all|w)$/.test(operand),
  );
  const files = operands.slice(operands.length > 1 ? 1 : 0);
  return options.has("-i --inplace --in-place")
    ? editInPlace(site, files)
    : readAll(
        site,
        files.filter((path) => site.kindOf(path)),
      );
}

function sqlite({ site, input }: Call, { operands: [file = "", ...statements] }: Options): undefined {
  if (file !== ":memory:" && (input === UNKNOWN || SQL_CHANGE.test([...statements, input].join(";")))) site.write(file);
  else site.read(file);
}

/** Programs that change a file in place. */
export const EDITORS: Programs = {
  "sed gsed": { valued: "-e -f -l --expression --file", attached: "-i -I", does: sed },
  "awk gawk mawk nawk": { valued: "-F -v -f -i --include", leading: true, does: awk },
  "ed ex vi vim nvim": { valued: "-c -u -S -p --cmd", does: lineEditor },
  "nano emacs dos2unix unix2dos": { unless: "-i --info", does: "write" },
  sd: { valued: "-f -n", skip: 2, unless: "-p --preview", does: "write" },
  "yq tomlq xq": { valued: "-o -p -I --indent --output-format", does: editData },
  json: {
    when: "-I --in-place",
    valued: "-f -e",
    does: ({ site }, options) => editInPlace(site, options.values("-f")),
  },
  "ast-grep sg": { valued: "-p -r -l --pattern --rewrite --lang", when: "-U --update-all", does: "generate" },
  "fastmod ruplacer": { when: "--accept-all --go", does: "generate" },
  "xmlstarlet xml": {
    sub: {
      "ed edit": { when: "-L --inplace", does: ({ site }, { operands }) => editInPlace(site, operands.slice(-1)) },
    },
  },
  dasel: { sub: { "put delete": { output: "-f --file" } } },
  "replace-in-file rpl": { skip: 2, does: "fix" },
  comby: { singleDash: true, when: "-i -in-place", does: "generate" },
  "jscodeshift codemod": { valued: "-t --transform --parser", unless: "-d --dry", does: "fix" },
  patch: {
    valued: "-p -i -F -r -z --input --strip",
    output: "-o --output",
    chdir: "-d --directory",
    unless: "--dry-run -C --check",
    does: patch,
  },
  "apply_patch applypatch": { does: ({ site, args, input }) => void applyEnvelope(site, args[0] ?? input) },
  sqlite3: { singleDash: true, valued: "-cmd -separator", unless: "-readonly", does: sqlite },
};
