import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Draft } from "../../src/commands/draft.ts";
import { createIntent } from "../../src/commands/intent/create.ts";
import { observe } from "../../src/commands/observe.ts";
import { commandTurn, replyTurn } from "../../src/commands/people/turn.ts";
import { changeSettings } from "../../src/commands/settings/change-settings.ts";
import { contributionFiles, planFiles, questionsFile, requiredOutputs } from "../../src/commands/stage/documents.ts";
import { report } from "../../src/commands/stage/report.ts";
import { reviewFile } from "../../src/commands/stage/review.ts";
import { applyEdit } from "../../src/documents/edit.ts";
import { filesUnder } from "../../src/install/shipped.ts";
import { writeSegment } from "../../src/ledger/append.ts";
import { idsAfter } from "../../src/ledger/ids.ts";
import { seal } from "../../src/ledger/seal.ts";
import { compileCatalog } from "../../src/method/compile/compile.ts";
import { KINDS } from "../../src/method/compile/source.ts";
import { recordDir } from "../../src/method/layout.ts";
import { RuleCheck } from "../../src/projections/audit/rules.ts";
import { replay } from "../../src/projections/replay.ts";
import { currentSlot, openQuestion, refOf, workOf } from "../../src/projections/slots.ts";
import { initialState } from "../../src/projections/state.ts";
import { sha256 } from "../../src/workspace/digests.ts";

const core = join(import.meta.dirname, "../../core");
export const catalog = compileCatalog(
  KINDS.flatMap((kind) =>
    filesUnder(join(core, kind)).map((path) => ({
      kind,
      layer: 0,
      file: `aidlc/core/${kind}/${path}`,
      text: readFileSync(join(core, kind, path), "utf8"),
    })),
  ),
);

export const START_MS = Date.parse("2030-01-02T09:00:00Z");
const GIT = "Dev <dev@example.com>";
export const PERSON = { kind: "person", harness: "claude", git: GIT };
export const CONDUCTOR = { kind: "conductor", harness: "claude", git: GIT };
const WORKSPACE = {
  projectType: "Brownfield",
  languages: ["TypeScript"],
  frameworks: [],
  buildSystem: "npm",
  repo: "shop",
};

/** One intent in memory, driven by the engine's own commands on a clock that the test sets. It forks and merges. */
export class Checkout {
  events = [];
  /** Each is one chain, as a segment must be. */
  segments = [];
  files = new Map();
  state = initialState();
  heads = [];
  nowMs = START_MS;
  switches = [];
  usage = undefined;
  catalog = catalog;
  private open = undefined;

  constructor(readonly name = "300102-cart") {}

  get home() {
    return recordDir("default", this.name);
  }

  static start({ name = undefined, scope = "bugfix", request = "Tidy the cart", startMs = START_MS, ...work } = {}) {
    const checkout = new Checkout(name);
    checkout.nowMs = startMs;
    const found = catalog.scopes.find((each) => each.name === scope);
    const label = checkout.name.slice("YYMMDD-".length);
    checkout.act(CONDUCTOR, (draft) =>
      createIntent(draft, { label, request, scope: found, settings: {}, ...work }, WORKSPACE),
    );
    return checkout;
  }

  /** One transaction, a second after the last. A refused step leaves nothing. */
  act(actor, step, observes = true) {
    this.nowMs += 1000;
    const draft = new Draft(this.state, {
      now: new Date(this.nowMs).toISOString(),
      nextId: idsAfter(this.events.at(-1)?.id, this.nowMs),
      actor,
      name: this.name,
      home: { space: "default", record: this.home, repo: "shop" },
      chat: "/aidlc",
      switches: this.switches,
      presenceBypassed: this.switches.includes("AIDLC_SKIP_HUMAN_PRESENCE_GUARD"),
      promptHook: "live",
      memory: { declared: {} },
      read: (path) => this.files.get(path),
      sha256,
      remembered: (_name, _inputs, work) => work(),
      full: { catalog: this.catalog, sourceMark: () => "mark", changedSince: () => undefined, usage: () => this.usage },
    });
    if (observes && this.state.id) observe(draft);
    draft.atomically(() => step(draft));
    for (const edit of draft.edits) this.files.set(edit.path, applyEdit(this.files.get(edit.path), edit));
    const sealed = seal(draft.events, this.state.id ? { root: this.state.id, heads: this.heads } : undefined);
    if (sealed.length === 0) return sealed;
    this.open ??= [];
    if (this.open.length === 0) this.segments.push(this.open);
    this.open.push(...sealed);
    this.events.push(...sealed);
    this.heads = [sealed.at(-1).hash];
    this.state = replay(this.state, sealed);
    return sealed;
  }

  /** Events with correct hashes that no command decided. */
  emit(type, data, actor = CONDUCTOR) {
    return this.act(actor, (draft) => void draft.emit(type, data), false).at(-1);
  }

  wait(minutes) {
    this.nowMs += minutes * 60_000;
    return this;
  }

  get question() {
    return openQuestion(this.state);
  }

  get slot() {
    return currentSlot(this.state);
  }

  last(type) {
    return this.events.findLast((event) => event.type === type);
  }

  say(text) {
    return this.act(PERSON, (draft) => replyTurn(draft, { via: "typed", text }));
  }

  /** A command that the person typed. */
  typed(command) {
    return this.act(PERSON, (draft) => command(draft, commandTurn(draft, { via: "typed", text: "" })));
  }

  set(changes) {
    return this.typed((draft, citation) => changeSettings(draft, changes, citation));
  }

  report(result, more = {}, { actor = CONDUCTOR, units = undefined } = {}) {
    return this.act(actor, (draft) => {
      const slot = currentSlot(draft.state);
      return slot && report(draft, slot, { stage: slot.stage.slug, result, ...more }, { blockers: [], units });
    });
  }

  /** The agent writes what the stage owes and reports, until a person is asked. */
  work({ text = "Done.", reviewerRuns = true, ...options } = {}) {
    for (let round = 0; round < 6 && this.slot && !this.question; round++) {
      const view = { state: this.state, facts: { home: { space: "default", record: this.home, repo: "shop" } } };
      const { slot } = this;
      const { review, plan } = workOf(this.state, slot);
      const kept = plan || review ? planFiles(view, slot) : [];
      for (const path of [...requiredOutputs(view, slot), ...contributionFiles(view, slot)]) {
        if (!kept.includes(path) || !this.files.has(path)) this.files.set(path, `# Notes\n\n${text}\n`);
      }
      if (!this.files.has(questionsFile(view, slot)))
        this.files.set(questionsFile(view, slot), "# Questions\n\nNone.\n");
      if (review) this.files.set(reviewFile(view, slot, review.iteration), "## Review\n\n**Verdict:** READY\n");
      if (review && reviewerRuns) this.emit("SUBAGENT_COMPLETED", { ...refOf(slot), agent: review.reviewer });
      this.report("awaiting-approval", {}, options);
    }
    return this;
  }

  /** Approves everything until a question of this kind is open at this stage, or the work is complete. */
  reach(stage = undefined, kind = "gate") {
    for (let round = 0; this.work().slot; round++) {
      if (this.question?.stage === stage && this.question.kind === kind) break;
      if (round > 200) throw new Error(`Stuck at ${this.slot.stage.slug}`);
      this.say(this.question?.kind === "autonomy" ? "1" : "Approve");
    }
    return this;
  }

  standAside(guard = "plan-approval", more = {}, actor = CONDUCTOR) {
    const call = { ...(this.slot && refOf(this.slot)), tool: "Edit", target: "src/cart.ts" };
    const data = {
      guard,
      rule: "plan-changed",
      loweredBy: "guard policy relaxed",
      authority: "instruction",
      grant: "none",
    };
    return this.emit(
      "GUARD_STOOD_ASIDE",
      { ...data, caller: actor.agent ? "subagent" : "main", ...call, ...more },
      actor,
    );
  }

  fork() {
    this.open = undefined;
    const { events, segments, files } = this;
    return Object.assign(new Checkout(), this, { events: [...events], segments: [...segments], files: new Map(files) });
  }

  merge(other) {
    this.open = other.open = undefined;
    this.segments = [...new Set([...this.segments, ...other.segments])];
    this.events = [...new Set([...this.events, ...other.events])].sort((a, b) => (a.id < b.id ? -1 : 1));
    this.files = new Map([...other.files, ...this.files]);
    const parents = new Set(this.events.flatMap((event) => event.parents));
    this.heads = this.events.map(({ hash }) => hash).filter((hash) => !parents.has(hash));
    this.state = replay(undefined, this.events);
    return this;
  }

  /** Writes the ledger and the artifacts into a project, and gives the segments' paths. */
  save(project) {
    this.open = undefined;
    for (const [path, text] of this.files) {
      mkdirSync(dirname(join(project.root, path)), { recursive: true });
      writeFileSync(join(project.root, path), text);
    }
    return this.segments.map((segment) => writeSegment(project, this.home, segment));
  }

  findings() {
    const rules = new RuleCheck();
    for (const event of this.events) rules.add(event);
    return rules.findings();
  }
}
