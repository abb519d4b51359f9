import { rmSync } from "node:fs";
import { join } from "node:path";
import { composerBrief } from "../commands/compose/brief.ts";
import { briefFileOf, COMPOSER, type Composition, PROPOSALS_DIR } from "../commands/compose/composition.ts";
import { planOf } from "../commands/compose/plan.ts";
import { readProposal } from "../commands/compose/proposal.ts";
import { planOffer } from "../commands/compose/question.ts";
import { proposeReshape } from "../commands/compose/reshape.ts";
import type { Directive } from "../commands/directive/directive.ts";
import { AIDLC } from "../method/layout.ts";
import { isRefusal, type Refusal, Refused, refusal } from "../policy/refusal.ts";
import { loadCatalog } from "../workspace/catalog.ts";
import { sha256 } from "../workspace/digests.ts";
import { readText, writeAtomic } from "../workspace/files.ts";
import { knowledgeFor, memoryPolicies } from "../workspace/memory.ts";
import type { Project } from "../workspace/project.ts";
import { scanWorkspace } from "../workspace/scan.ts";
import { killSwitches } from "../workspace/settings.ts";
import { asking } from "./before-work.ts";
import type { Caller } from "./caller.ts";
import { runCommand } from "./command.ts";
import { nextDirective } from "./next.ts";
import { requiredIntent } from "./select.ts";
import { sessionState, updateSession } from "./sessions.ts";

const runningOf = (project: Project, { intent, space }: Composition) =>
  intent === undefined ? undefined : requiredIntent(project, { intent, space });

/** Writes the composer's brief, and leaves this chat owing a proposal. */
export async function openComposition(project: Project, caller: Caller, wanted: Omit<Composition, "proposalFile">) {
  const proposalFile = `${PROPOSALS_DIR}/${sha256(caller.likelySession ?? "").slice(0, 8)}.json`;
  const composition = { ...wanted, proposalFile };
  const catalog = await loadCatalog(project);
  const running = runningOf(project, composition)?.state;
  const { projectType } = running?.workspace ?? scanWorkspace(project);
  const own = catalog.agents.filter(({ name }) => name === COMPOSER).map(({ file }) => file);
  const persona = [...own, ...knowledgeFor(project, wanted.space, COMPOSER)];
  writeAtomic(
    join(project.root, briefFileOf(composition)),
    composerBrief({ catalog, projectType }, composition, persona, running),
  );
  // An earlier task's proposal must not be taken for this one's.
  rmSync(join(project.root, proposalFile), { force: true });
  updateSession(project, caller.likelySession, { composition });
}

const about = (file: string, refused: Refusal): Refusal => ({
  ...refused,
  reason: `${file}: ${refused.reason}`,
  remedy: `${refused.remedy} Then submit again.`,
});

function orRefuse<Value>(file: string, value: Value | Refusal): Value {
  if (isRefusal(value)) throw new Refused(about(file, value));
  return value;
}

/** Checks the proposal and puts it to the person. Nothing starts or changes until they answer. */
export async function submitProposal(project: Project, caller: Caller): Promise<Directive> {
  const { composition, offer: open } = sessionState(project, caller.likelySession);
  // A reply must not land on a plan that was swapped in after the person was shown another.
  if (open?.composed) return asking(open);
  if (!composition) {
    const remedy = `The person can type ${caller.chat} compose <what they want>.`;
    throw new Refused(refusal("needs-person", "no-composition", "Nobody has asked this chat for a plan.", remedy));
  }
  const { proposalFile: file, space } = composition;
  const catalog = await loadCatalog(project);
  const unwritten = refusal("refused", "proposal", "It is missing.", `Follow \`${AIDLC} engine orchestrate next\`.`);
  const text = orRefuse(file, readText(join(project.root, file)) ?? unwritten);
  const proposal = orRefuse(file, readProposal(catalog, text));

  const running = runningOf(project, composition);
  if (running) {
    const outcome = await runCommand(project, running, caller, (draft) => {
      const refused = proposeReshape(draft, catalog, proposal);
      return refused && about(file, refused);
    });
    updateSession(project, caller.likelySession, { composition: undefined });
    return nextDirective(project, outcome.intent, caller, outcome);
  }
  const ground = {
    catalog,
    projectType: scanWorkspace(project).projectType,
    memory: memoryPolicies(project, space).declared,
  };
  const plan = orRefuse(file, planOf(ground, proposal, composition));
  const offer = planOffer(ground, composition, proposal, plan, killSwitches(project));
  updateSession(project, caller.likelySession, { composition: undefined, offer });
  return asking(offer);
}
