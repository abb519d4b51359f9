import type { Facts, FullFacts } from "../commands/facts.ts";
import { idsAfter } from "../ledger/ids.ts";
import { sha256 } from "../workspace/digests.ts";
import { readText, under } from "../workspace/files.ts";
import { memoryLayers, policiesIn } from "../workspace/memory.ts";
import type { Project } from "../workspace/project.ts";
import { remembered } from "../workspace/remembered.ts";
import { killSwitches } from "../workspace/settings.ts";
import type { Caller } from "./caller.ts";
import type { Intent } from "./intent.ts";

const PRESENCE_SWITCH = "AIDLC_SKIP_HUMAN_PRESENCE_GUARD";

export const homeOf = ({ space, record, state }: Intent) => ({ space, record, repo: state.workspace.repo });

export function factsOf(project: Project, intent: Intent, caller: Caller, full?: FullFacts): Facts {
  const now = new Date();
  const switches = killSwitches(project);
  const recorded = project.env[PRESENCE_SWITCH] === undefined;
  const lastId = intent.ledger.streams.find(({ root }) => root === intent.state.id)?.lastId;
  const layers = memoryLayers(project, intent.space);
  return {
    now: now.toISOString(),
    nextId: idsAfter(lastId, now.getTime()),
    actor: caller.actor,
    name: intent.name,
    home: homeOf(intent),
    chat: caller.chat,
    switches,
    presenceBypassed: switches.includes(PRESENCE_SWITCH) && (recorded || caller.trustsEnv),
    promptHook: caller.promptHook,
    memory: remembered(project, `memory ${intent.space}`, layers, () => policiesIn(layers)),
    read: (path) => readText(under(project.root, path)),
    sha256,
    remembered: (...asked) => remembered(project, ...asked),
    full,
  };
}
