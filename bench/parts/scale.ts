import { setTimeout } from "node:timers/promises";
import { planning } from "../../test/construction/site.ts";
import { drive } from "../../test/support/agent.ts";
import { race } from "../clock.ts";
import { lengthen, multiply } from "../history.ts";
import { HEREDOC, jobOf, OPERATIONS } from "../operations.ts";
import type { Options } from "../options.ts";
import { newShop, newTranscript, OurSite, POINTS, type Point, TOY_FILES } from "../site.ts";
import { atMost, count, printTable } from "../table.ts";

const LIMIT = 1.2;
const LIMIT_MB = 80;
const HEREDOC_LIMIT_MS = 200;
const BUILD_SCOPE = `---
name: build
depth: Minimal
skeleton: off
guard_policy: relaxed
stages: [units-generation, delivery-planning, code-generation, build-and-test]
---
`;

/** Git rereads, at every look, each file that was written in the same second as its index. No person commits so fast. */
async function commitLater(shop): Promise<void> {
  await setTimeout(1100);
  shop.commit();
}

async function bugFix({ events = 100, intents = 1, files = 0, transcriptBytes = undefined, lines = 0 } = {}) {
  const many = Array.from({ length: files }, (_, at) => [`src/p${at % 2000}/m${at}.py`, `value = ${at % 100}\n`]);
  const shop = await newShop({ files: { ...TOY_FILES, ...Object.fromEntries(many) } });
  if (intents > 1) {
    await shop.ok("engine intent create --scope bugfix --label old");
    await shop.say("/aidlc intent archive");
    multiply(shop, intents - 2);
  }
  const { length } = intents > 1 ? await shop.json("engine intent list --all --json") : [];
  if (length !== intents - 1) throw new Error(`Made ${length} earlier intents instead of ${intents - 1}.`);
  const rules = "- Keep the compiler in strict mode, and turn no lint rule off without a reason.\n".repeat(lines);
  if (lines > 0) shop.write("aidlc/spaces/default/memory/team.md", `## Code Style\n\n${rules}`);
  const plan = `# Plan\n\n${"- [ ] Change how `total` rounds, and add a test for a negative amount.\n".repeat(lines)}`;
  const content = (path: string) => (lines > 0 && path.endsWith("/code-generation-plan.md") ? plan : undefined);
  await shop.start();
  const site = new OurSite(shop, newTranscript(shop.root, transcriptBytes), content);
  await site.reach("planning");
  lengthen(shop, events);
  await commitLater(shop);
  return site;
}

/** Stopped at the last unit, when the state is at its largest. */
async function feature(units: number) {
  const needs = (at: number) => [`unit-${at}`, at > 0 ? [`unit-${(at - 1) >> 1}`] : []];
  const { content } = planning(Object.fromEntries(Array.from({ length: units }, (_, at) => needs(at))));
  const shop = await newShop({ files: { ...TOY_FILES, "aidlc/scopes/build.md": BUILD_SCOPE } });
  await shop.say("/aidlc --scope build make the shop");
  const started = new Set<string>();
  await drive(shop, (next) => POINTS.planning(next) && started.add(next.unit).size === units, { content });
  if (started.size !== units) throw new Error(`Only ${started.size} of ${units} units were started.`);
  await commitLater(shop);
  return new OurSite(shop, undefined, content);
}

/** Each large case, and the small one that it is held against. */
const CASES: Record<string, { against?: string; make(): Promise<OurSite> }> = {
  small: { make: () => bugFix() },
  "50,000 events": { against: "small", make: () => bugFix({ events: 50_000 }) },
  "500 intents": { against: "small", make: () => bugFix({ intents: 500 }) },
  "100,000 files": { against: "small", make: () => bugFix({ files: 100_000 }) },
  "200 MB transcript": { against: "small", make: () => bugFix({ transcriptBytes: 200e6 }) },
  "200 rules and steps": { against: "small", make: () => bugFix({ lines: 200 }) },
  "1 unit": { make: () => feature(1) },
  "100 units": { against: "1 unit", make: () => feature(100) },
};

/** Whether a call costs the same in a large project as in a small one. */
export async function scale({ runtimes, runs, wants, cases }: Options): Promise<void> {
  const large = Object.keys(CASES).filter((name) => CASES[name].against && cases(name));
  const sites = new Map<string, OurSite>();
  for (const name of new Set(large.flatMap((each) => [CASES[each].against, each])))
    sites.set(name, await CASES[name].make());

  const rows = new Map<string, Record<string, string>>();
  const heredocs = [];
  for (const point of Object.keys(POINTS) as Point[]) {
    for (const site of sites.values()) await site.reach(point);
    for (const runtime of runtimes) {
      for (const operation of OPERATIONS.filter((one) => one.point === point && wants(one.name))) {
        const jobs = [...sites].map(([name, site]) => [name, jobOf(site.on(runtime), operation)]);
        const timings = race(Object.fromEntries(jobs), runs);
        // Commands are held to the limit only across units.
        const cell = (name: string) => {
          const ratio = timings[name].cpuMs / timings[CASES[name].against].cpuMs;
          return operation.kind === "command" && name !== "100 units" ? `${ratio.toFixed(2)}x` : atMost(ratio, LIMIT);
        };
        const peakMb = Math.max(...Object.values(timings).map((timing) => timing.peakMb));
        rows.set(`${runtime} ${operation.name}`, {
          Operation: operation.name,
          ...Object.fromEntries(large.map((name) => [name, cell(name)])),
          [`Peak MB (${LIMIT_MB})`]: operation.kind === "command" ? count(peakMb) : atMost(peakMb, LIMIT_MB, count),
        });
      }
      if (point !== HEREDOC.point || !wants(HEREDOC.name) || !sites.has("small")) continue;
      const { call } = race({ call: jobOf(sites.get("small").on(runtime), HEREDOC) }, runs);
      heredocs.push({
        Runtime: runtime,
        [`Wall ms (${HEREDOC_LIMIT_MS})`]: atMost(call.wallMs, HEREDOC_LIMIT_MS, count),
        "CPU ms": count(call.cpuMs),
        "Peak MB": count(call.peakMb),
      });
    }
  }
  for (const runtime of runtimes) {
    const ordered = OPERATIONS.flatMap(({ name }) => rows.get(`${runtime} ${name}`) ?? []);
    printTable(`Large projects on ${runtime}: CPU over the small case (${LIMIT}x)`, ordered);
  }
  printTable(HEREDOC.name, heredocs);
}
