import { join } from "node:path";
import { digestsOf } from "../../commands/stage/documents.ts";
import { rewritesSince } from "../../ledger/committed.ts";
import type { Findings, Place } from "../../ledger/types.ts";
import { EXIT_CODES } from "../../policy/refusal.ts";
import { isApproval } from "../../projections/audit/classify.ts";
import type { Finding } from "../../projections/audit/findings.ts";
import { RuleCheck } from "../../projections/audit/rules.ts";
import { type Placed, verdictMarkdown, verdictOf, verdictText } from "../../projections/audit/verdict.ts";
import { sha256 } from "../../workspace/digests.ts";
import { readText } from "../../workspace/files.ts";
import type { Project } from "../../workspace/project.ts";
import { requireInstall } from "../aim.ts";
import type { Command } from "../command.ts";
import { namedSources, readSource, type Source } from "../history/sources.ts";

function leftOut({ damage, dormant, unfinished, accepted }: Findings): Finding[] {
  const at = (kind: Finding["kind"], { file, line }: Place, detail: string) => ({
    kind,
    where: `${file}:${line}`,
    detail,
  });
  const waitsFor = (stranded: boolean) =>
    stranded ? "follows a damaged line" : "has a parent that is not in this checkout";
  return [
    ...damage.map((line) => at("damage", line, line.cause)),
    ...dormant.map((event) => at("dormant", event, `${event.type} ${event.id} ${waitsFor(event.stranded)}`)),
    ...unfinished.map((line) => at("unfinished", line, "a command was cut off here; nothing that it wrote counts")),
    ...accepted.damage.map((line) => at("accepted-loss", line, line.cause)),
    ...accepted.dormant.map((event) => at("accepted-loss", event, `${event.type} ${event.id} was given up`)),
  ];
}

function drift({ root }: Project, { approved }: RuleCheck): Finding[] {
  const inProject = [...approved.keys()].filter((path) => !path.split(/[\\/]/).includes(".."));
  const today = digestsOf({ read: (path) => readText(join(root, path)), sha256 }, inProject);
  return [...approved].flatMap(([path, { digest, id }]): Finding[] =>
    today[path] === digest
      ? []
      : [{ kind: "drift", where: id, detail: `${path} ${today[path] ? "has changed" : "is gone"}` }],
  );
}

function check(project: Project, source: Source, counts: { events: number; approvals: number }): Placed[] {
  const { events, findings } = readSource(project, source);
  const checks = new Map<string, RuleCheck>();
  for (const { intent, event } of events()) {
    if (event.id === event.root) checks.set(intent, new RuleCheck());
    checks.get(intent)?.add(event);
    counts.events += 1;
    if (isApproval(event)) counts.approvals += 1;
  }
  const placed = (intent: string, found: Finding[]) => found.map((finding) => ({ intent, ...finding }));
  return [
    ...placed(source.name, leftOut(findings())),
    ...[...checks].flatMap(([intent, rules]) => placed(intent, [...rules.findings(), ...drift(project, rules)])),
  ];
}

export const verify: Command = {
  summary: "Check every ledger's hashes, and that a person made each decision. Exit 0 if sound, 4 if not",
  flags: [
    { flags: "--base <ref>", help: "also fail if history at the merge base with this git ref was changed or removed" },
    { flags: "--markdown", help: "print a summary for a pull request" },
    { flags: "--intent <name>", help: "only this intent" },
    { flags: "--space <name>", help: "only this space" },
  ],
  examples: ["aidlc verify", 'aidlc verify --base origin/main --markdown >> "$GITHUB_STEP_SUMMARY"'],
  run(invocation) {
    const { project, text, has } = invocation;
    const base = text("base");
    const rewrites = (base === undefined ? [] : rewritesSince(project, base)).map(
      ({ file, cause }): Placed => ({
        intent: file.split("/").at(-3) ?? "",
        kind: "rewrite",
        where: file,
        detail: cause,
      }),
    );
    // The wrong folder must not pass for a sound one.
    if (rewrites.length === 0) requireInstall(project);
    const sources = namedSources(invocation);
    const counts = { ledgers: sources.length, events: 0, approvals: 0, base };
    const findings = sources.flatMap((source, at) => {
      invocation.progress(`Checking ledger ${at + 1} of ${sources.length}: ${source.name}`);
      return check(project, source, counts);
    });
    const json = verdictOf(counts, [...rewrites, ...findings]);
    return {
      json,
      text: (has("markdown") ? verdictMarkdown : verdictText)(json),
      exitCode: json.sound ? 0 : EXIT_CODES.integrity,
    };
  },
};
