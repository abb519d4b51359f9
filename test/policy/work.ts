import { Draft } from "../../src/commands/draft.ts";
import type { Facts } from "../../src/commands/facts.ts";
import { initialSettings } from "../../src/commands/settings/initial-settings.ts";
import type { MemoryPolicies, ScopeDefaults } from "../../src/events/shapes.ts";
import { isRefusal } from "../../src/policy/refusal.ts";
import type { SettingChanges } from "../../src/policy/settings.ts";
import { initialState, type State } from "../../src/projections/state.ts";

let sequence = 0;

export const TYPED = { turn: "a-turn" };

export const scope = (overrides: Partial<ScopeDefaults> = {}): ScopeDefaults => ({
  name: "bugfix",
  stages: [],
  depth: "Minimal",
  testStrategy: "Minimal",
  reviewCap: "advisory",
  skeleton: "off",
  guardPolicy: "relaxed",
  ceremonies: { sensors: "on", learnings: "on", "summary-confirmation": "on" },
  ...overrides,
});

export const facts = (declared: MemoryPolicies = {}, overrides: Partial<Facts> = {}): Facts => ({
  now: new Date(++sequence * 1000).toISOString(),
  nextId: () => String(++sequence).padStart(26, "0"),
  actor: { kind: "conductor" },
  name: "cart",
  home: { space: "default", record: "aidlc/spaces/default/intents/cart", repo: "shop" },
  chat: "/aidlc",
  switches: [],
  presenceBypassed: false,
  promptHook: "live",
  memory: { declared },
  read: () => undefined,
  sha256: (text) => text,
  remembered: (_name, _inputs, work) => work(),
  ...overrides,
});

/** New work with no stages: all that settings need. */
export function started(defaults = scope(), memory: MemoryPolicies = {}, flags: SettingChanges = {}): State {
  const draft = new Draft(initialState(), facts(memory));
  const settings = initialSettings(defaults, memory, flags, draft.facts);
  if (isRefusal(settings)) throw new Error(settings.reason);
  const { workspace } = draft.state;
  const route = { scope: defaults, execute: [] };
  draft.emit("WORKFLOW_STARTED", { label: "cart", request: "", workspace, stages: [], route, settings, memory });
  return draft.state;
}
