import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { setAutonomy } from "../../src/commands/construction/autonomy.ts";
import { jump } from "../../src/commands/route/jump.ts";
import { statusOf } from "../../src/projections/views/status.ts";
import { statusText } from "../../src/projections/views/status-text.ts";
import { dossierOf } from "../../src/report/dossier.ts";
import { Rewinder } from "../../src/report/rewinder.ts";
import { Checkout, START_MS } from "./checkout.ts";
import { projectWith } from "./project.ts";
import { fullStory } from "./story.ts";

const story = fullStory();
const other = () => Checkout.start({ name: "300103-tax", startMs: START_MS + 86_400_000 });
const lines = (text) => text.split("\n").filter(Boolean);
const types = (text) => lines(text).map((line) => JSON.parse(line).type);

describe("status", () => {
  test("with no intent, or none picked, gives hints and exit 0", async () => {
    expect(await projectWith().run("status")).toMatchObject({
      code: 0,
      out: expect.stringMatching(/^No active AI-DLC workflow found\.\n/),
    });
    const { out, json } = projectWith(story, other());
    expect(await out("engine status")).toContain("  aidlc status --intent 300103-tax  # running\n");
    expect(await json("status --intent tax")).toMatchObject({ label: "tax", live: { name: "300103-tax", dormant: 0 } });
  });

  test("--at an id finds its intent, shows what status showed then, and is not moved by a merge", async () => {
    const a = Checkout.start().reach("requirements-analysis");
    const b = a.fork();
    b.set({ "guard-policy": "strict" });
    const [turn] = a.wait(5).say("Approve");
    const then = statusText(statusOf(a.state));
    const { out, run } = projectWith(a.merge(b).reach(), other());
    expect(await out(`status --at ${turn.id.slice(0, 20).toLowerCase()}`)).toBe(then);
    expect(await run("status --at 7ZZZ")).toMatchObject({
      code: 1,
      err: expect.stringContaining("No event has an id"),
    });
  });

  test("--at a time takes in that whole second and prints its heads", async () => {
    const checkout = Checkout.start();
    checkout.nowMs += 400;
    const [, { at, hash }] = checkout.set({ depth: "Standard" });
    checkout.set({ depth: "Minimal" });
    const { out, run } = projectWith(checkout);
    expect(await out(`status --at ${at.slice(0, 19)}Z`)).toContain(`Heads:          ${hash}\n`);
    expect(await run("status --at 2030-02-30")).toMatchObject({ code: 2, err: expect.stringContaining("not a date") });
  });

  test("counts the events that git does not hold", async () => {
    const checkout = Checkout.start();
    const { project, commit, out } = projectWith(checkout);
    commit();
    expect(await out("status")).not.toContain("Uncommitted");
    checkout.set({ depth: "Standard" });
    checkout.save(project);
    expect(await out("status")).toContain("Uncommitted:    2 events\n");
  });
});

describe("log", () => {
  test("--json is the stored lines, in id order across segments and intents", async () => {
    const { out, read, segments } = projectWith(story, other());
    const stored = segments.flatMap((file) => lines(read(file)));
    const id = (line) => JSON.parse(line).id;
    expect(lines(await out("log --json"))).toEqual(stored.sort((a, b) => (id(a) < id(b) ? -1 : 1)));
  });

  test("shows the active intent, or all with their names", async () => {
    const { out, write } = projectWith(story, other());
    write("aidlc/spaces/default/intents/active-intent", "300103-tax\n");
    expect(await out("log --type workflow_started")).toMatch(
      /^\w{26} {2}2030-01-03T09:00:01Z {2}conductor {2}WORKFLOW_STARTED {2}.*request="Tidy the cart".*\n$/,
    );
    expect((await out("log --type workflow_started --all")).match(/(?<=:\d\d)Z {2}\S+/g)).toEqual([
      "Z  300102-cart-rounding",
      "Z  300103-tax",
    ]);
  });

  test.each([
    ["--type GATE_REJECTED,PLAN_*_RECORDED", ["GATE_REJECTED", "PLAN_APPROVAL_RECORDED"]],
    ["--fence plan-approval --actor person", ["GUARD_DISABLED", "GUARD_RESTORED"]],
    ["--fence integrity --fence human-presence", ["HUMAN_PRESENCE_BLOCKED", "INTEGRITY_BLOCKED"]],
    ["--refusals --stage code-generation", ["PLAN_APPROVAL_BLOCKED", "PLAN_APPROVAL_BLOCKED", "INTEGRITY_BLOCKED"]],
    ["--actor aidlc-developer-agent", Array(24).fill("GUARD_STOOD_ASIDE")],
    ["--decisions --until 2030-01-02T09:20", ["WORKFLOW_STARTED", "GATE_APPROVED", "GUARD_POLICY_SET"]],
    ["--type WORKFLOW_STARTED --since 2030-01-02 --until 2030-01-02 --actor DEV@example", ["WORKFLOW_STARTED"]],
    ["--since 2030-01-02T23:00-05:00", []],
    ["--unit api", []],
  ])("%s", async (flags, expected) => {
    const { code, out } = await projectWith(story).run(`log --json ${flags}`);
    expect([code, types(out)]).toEqual([0, expected]);
  });

  test.each([
    "--type GATE_APROVED",
    "--fence plan",
    "--stage code-generation,2.3",
    "--since yesterday",
    "--csv --json",
    "--all --intent cart",
  ])("%s is a usage error, not an empty answer", async (flags) =>
    expect(await projectWith(other()).run(`log ${flags}`)).toMatchObject({ code: 2, out: "" }),
  );

  test("names the units that there are, and takes one that has not begun", async () => {
    const checkout = other();
    checkout.emit("UNITS_DECLARED", { units: [{ name: "api", dependsOn: [] }] });
    const { run } = projectWith(checkout);
    expect(await run("log --unit web")).toMatchObject({ code: 2, err: expect.stringContaining("one of: api.") });
    expect(await run("log --unit API --stage ci-pipeline")).toMatchObject({ code: 0, out: "" });
  });

  test("says what damage left out", async () => {
    const { run, read, write, segments } = projectWith(story);
    write(segments.at(-1), read(segments.at(-1)).replace("protected-ledger", "protected-ledgeR"));
    expect(await run("log")).toMatchObject({
      code: 0,
      err: expect.stringMatching(/^Left out: 1 damaged line and \d+ dormant/),
    });
  });

  test("--follow prints what is appended, and what a merge brings from the past, once each", async () => {
    const a = Checkout.start();
    const b = a.fork();
    b.set({ depth: "Standard" });
    a.wait(9).set({ learnings: "on" });
    const { project } = projectWith(a);
    const bin = join(import.meta.dirname, "../../dist/aidlc.cjs");
    const child = spawn(process.execPath, [bin, "log", "--follow", "--decisions", "--json"], {
      cwd: project.root,
      env: project.env,
    });
    onTestFinished(() => void child.kill());
    let printed = "";
    child.stdout.on("data", (chunk) => (printed += chunk));
    const shown = (...expected) =>
      vi.waitFor(() => expect(types(printed)).toEqual(["WORKFLOW_STARTED", "CEREMONY_SET", ...expected]), 60_000);
    await shown();
    a.merge(b).save(project);
    await shown("DEPTH_CHANGED");
  });
});

describe("stats", () => {
  test("counts stand-asides and refusals across intents", async () => {
    const second = other();
    second.standAside("review-freeze");
    const { json, out } = projectWith(story, second);
    const { standAsides, refusals, intents } = await json("stats");
    expect(standAsides).toEqual({
      total: 25,
      byFence: { "plan-approval": 24, "review-freeze": 1 },
      byStage: { "code-generation": 24, "reverse-engineering": 1 },
      byActor: { subagent: 24, main: 1 },
    });
    expect(refusals[0]).toEqual({ guard: "plan-approval", rule: "plan-unapproved", count: 2 });
    expect(intents.map((one) => [one.scope, one.standAsides, one.refusals])).toEqual([
      ["bugfix", 24, 5],
      ["bugfix", 1, 0],
    ]);
    expect(await out("stats --markdown")).toContain("| plan-approval | 24 |\n| review-freeze | 1 |\n| Total | 25 |");
  });

  test("adds up waiting and revisions, and counts a redone stage's running cost once", async () => {
    const checkout = Checkout.start().reach("reverse-engineering");
    const spent = (usd) => ({ input: 1, output: 2, cacheRead: 3, cacheWrite: 4, usd });
    checkout.wait(10).say("Request changes: shorter");
    checkout.usage = spent(1);
    checkout.wait(60).work().wait(5).say("Approve");
    checkout.typed((draft, citation) => jump(draft, { stage: "reverse-engineering" }, citation));
    checkout.usage = spent(1.5);
    checkout.work().wait(-90).say("Approve");
    checkout.usage = spent(null);
    checkout.work().say("Approve");
    const { json, out } = projectWith(checkout);
    expect((await json("stats")).stages[0]).toEqual({
      ...{ stage: "reverse-engineering", completed: 2, questions: 3, waitedMs: 902_000 },
      ...{ revisions: 1, tokens: 10, usd: 1.5, unpriced: false },
    });
    expect(await out("stats")).toMatch(/ unpriced\n {2}Total .* \$1\.50\+\n/);
  });
});

describe("why", () => {
  test("a setting: the winning step and who set it, now and then", async () => {
    const { out, json } = projectWith(story);
    const off = story.last("GUARD_DISABLED");
    const then = await out(`why plan-approval --at ${off.id}`);
    const documented = readFileSync(join(import.meta.dirname, "../../docs/auditing.md"), "utf8");
    expect(then).toContain(/\$ aidlc why guard.plan-approval\n(.*?)```/s.exec(documented)[1]);
    expect(then).toContain(`GUARD_DISABLED (${off.id}, `);
    expect(then).toContain("Turn:      typed, by person (Dev <dev@example.com>) in claude");
    expect((await json("why guard.plan-approval")).setting).toMatchObject({ value: "on", label: "default" });
    expect((await json("why depth")).setting).toMatchObject({
      label: "from scope bugfix",
      cause: { event: { id: story.state.id } },
    });
  });

  test("an event: the reply behind it, or the setting that let it through", async () => {
    const { out, run } = projectWith(story);
    expect(await out(`why ${story.last("STAGE_REVISING").id}`)).toMatch(
      /Follows: +GATE_REJECTED .*\n +Question: +Approve Requirements Analysis\? .*\n +Turn: .*\n +Reply: +"cover currencies with no minor unit"/,
    );
    expect(await out(`why ${story.last("GUARD_STOOD_ASIDE").id}`)).toMatch(
      /was then off \(set by you\).*Set by\n +Event: +GUARD_DISABLED/s,
    );
    expect(await run("why colour")).toMatchObject({ code: 2, err: expect.stringContaining("guard.human-presence") });
  });
});

test("diff tells what each of two branches has, and refuses two intents", async () => {
  const a = Checkout.start().reach("reverse-engineering");
  const b = a.fork();
  const [approval] = a.say("Approve");
  const [typed] = b.set({ "guard.reviewer-scope": "off" });
  const second = other();
  const { json, run } = projectWith(a.merge(b), second);
  const { changes, gained, lost } = await json(`diff ${approval.id} ${typed.id}`);
  expect(changes).toContainEqual({ what: "guard.reviewer-scope", before: "on (default)", after: "off (set by you)" });
  expect(changes).toContainEqual({ what: "stage reverse-engineering", before: "completed", after: "awaiting" });
  expect([gained, lost].map(({ decisions }) => decisions.map(({ type }) => type))).toEqual([
    ["GUARD_DISABLED"],
    ["GATE_APPROVED"],
  ]);
  expect(await json(`diff ${approval.id}`)).toMatchObject({ gained: { count: 2 }, lost: { count: 0 } });
  expect(await json(`diff 2030-01-02 ${typed.id}`)).toMatchObject({
    gained: { count: 0 },
    lost: { count: lost.count },
  });
  expect((await run(`diff ${approval.id} ${second.state.id}`)).code).toBe(2);
});

test("diff shows new units and autonomy, and no stage that is yet to begin", async () => {
  const checkout = other();
  const { id } = checkout.events.at(-1);
  checkout.emit("UNITS_DECLARED", { units: [{ name: "api", dependsOn: [] }] });
  checkout.typed((draft, citation) => setAutonomy(draft, "autonomous", citation));
  expect((await projectWith(checkout).json(`diff ${id}`)).changes).toEqual([
    { what: "units", before: null, after: "api" },
    { what: "autonomy", before: null, after: "autonomous" },
  ]);
});

describe("report", () => {
  test("the scrubber's status is that of --at, on both sides of a fork and past its checkpoints", async () => {
    const long = fullStory(6);
    const { out } = projectWith(long);
    const rewinder = new Rewinder(JSON.parse(JSON.stringify(dossierOf("cart", long.events).events)));
    const [turn] = long.events.filter(({ parents }) => parents.length > 1);
    const positions = [long.events.length - 1, long.events.indexOf(turn), ...long.events.keys()].filter(
      (_, index) => index < 2 || index % 47 === 2,
    );
    for (const at of positions)
      expect(statusText(statusOf(rewinder.stateAt(at)))).toBe(await out(`status --at ${long.events[at].id}`));
  });

  test("the scrubber leaves out a branch that an event never saw", () => {
    const a = Checkout.start();
    const b = a.fork();
    b.set({ "guard-policy": "strict" });
    const own = a.wait(1).standAside();
    a.merge(b).standAside();
    const rewinder = new Rewinder(dossierOf("cart", a.events).events);
    const policyAt = (at) => statusOf(rewinder.stateAt(at)).guardPolicy.value;
    expect([a.events.length - 1, a.events.indexOf(own)].map(policyAt)).toEqual(["strict", "relaxed"]);
  });

  test("a fence's lane shows when it was down and what passed", () => {
    const { timeline, events } = dossierOf("cart", story.events);
    const at = (type) => events.findIndex((event) => event.type === type);
    const { spans, points } = timeline.fences[0];
    expect(spans).toEqual([
      { kind: "down", from: 0, to: at("GUARD_POLICY_SET") },
      { kind: "down", from: at("GUARD_DISABLED"), to: at("GUARD_RESTORED") },
    ]);
    expect([points.passed.length, points.refused.length, timeline.branches[0].points.merged.length]).toEqual([
      24, 2, 1,
    ]);
  });

  test("replaces an earlier report and no other file", async () => {
    const { run, write, read } = projectWith(story);
    write("notes.html", "Mine.");
    const codes = [];
    for (const file of ["audit.html", "audit.html", "notes.html"]) codes.push((await run(`report --out ${file}`)).code);
    expect([codes, read("notes.html")]).toEqual([[0, 0, 1], "Mine."]);
  });
});
