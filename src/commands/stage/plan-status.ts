import { type ContractInputs, testingContract } from "../../documents/testing-contract.ts";
import { memoryFile } from "../../method/layout.ts";
import { MEMORY_LAYERS } from "../../method/vocabulary.ts";
import { fenceOf } from "../../policy/fence.ts";
import { isRefusal } from "../../policy/refusal.ts";
import { testStrategyOf } from "../../policy/settings.ts";
import { keyOf, nameOf, planAnswers, plansDisagree, progressOf, routeOf, type Slot } from "../../projections/slots.ts";
import type { PlanAnswer } from "../../projections/state.ts";
import type { Draft, View } from "../draft.ts";
import { acceptChange } from "./changed-input.ts";
import { changedBetween, digestsOf, fileNames, planFiles } from "./documents.ts";

function contractInputs({ state, facts }: View): ContractInputs {
  const layers = Object.fromEntries(
    MEMORY_LAYERS.map((layer) => [layer, facts.read(memoryFile(facts.home.space, layer))]),
  );
  const { projectType } = state.workspace;
  return { layers, scope: routeOf(state).scope.name, testStrategy: testStrategyOf(state), projectType };
}

export const contractOf = (view: View) => testingContract(contractInputs(view), view.facts.sha256);

/** Covers the plan, the test instructions and the Testing Contract that memory and the settings give today. */
export function fingerprintOf(view: View, slot: Slot) {
  const { state, facts } = view;
  const { sha256 } = facts;
  const paths = planFiles(view, slot);
  const texts = Object.fromEntries(paths.map((path) => [path, facts.read(path)]));
  const terms = contractInputs(view);
  const attempt = [keyOf(slot), state.id, progressOf(state, slot).attempt];
  // Every write of source asks.
  return facts.remembered(`plan ${keyOf(slot)}`, [texts, terms, attempt], () => {
    const digests = digestsOf({ read: (path) => texts[path], sha256 }, paths);
    const contract = testingContract(terms, sha256);
    const parts = [...paths.map((path) => digests[path]), isRefusal(contract) ? "invalid" : contract.contract_sha256];
    return { fingerprint: `sha256:${sha256(JSON.stringify([...parts, ...attempt]))}`, digests };
  });
}

type Approval = NonNullable<PlanAnswer["approved"]>;

export type PlanStatus =
  | { status: "unapproved" | "conflict" }
  | { status: "approved"; approval: Approval }
  | { status: "changed"; approval: Approval; fingerprint: string; changed: string[] };

export function planStatus(view: View, slot: Slot): PlanStatus {
  if (plansDisagree(view.state, slot)) return { status: "conflict" };
  const approval = planAnswers(view.state, slot)[0]?.approved;
  if (!approval) return { status: "unapproved" };
  const { fingerprint, digests } = fingerprintOf(view, slot);
  if (fingerprint === approval.fingerprint) return { status: "approved", approval };
  return { status: "changed", approval, fingerprint, changed: changedBetween(approval.digests, digests) };
}

/** A lowered fence admits a plan that was edited after its approval. Nothing replaces the first approval. */
export function awaitsPlan(view: View, slot: Slot): boolean {
  if (!slot.stage.writesSource) return false;
  const { status } = planStatus(view, slot);
  return status !== "approved" && (status !== "changed" || fenceOf(view.state, "plan-approval").value === "on");
}

export const whatChanged = (changed: string[]) => (changed.length > 0 ? fileNames(changed) : "the Testing Contract");

export function acceptPlanChange(draft: Draft, slot: Slot): void {
  const plan = planStatus(draft, slot);
  if (plan.status !== "changed" || fenceOf(draft.state, "plan-approval").value === "on") return;
  const { changed, approval, fingerprint } = plan;
  const line = `The plan for ${nameOf(slot)} changed after you approved it (${whatChanged(changed)}). Going on, because the plan-approval fence is down.`;
  acceptChange(
    draft,
    slot,
    { checkpoint: "plan-approval", changed, recorded: approval.fingerprint, current: fingerprint },
    line,
  );
}
