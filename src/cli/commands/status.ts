import { seenClaims } from "../../construction/claims.ts";
import { commandCaller } from "../../engine/caller.ts";
import { liveView } from "../../engine/command.ts";
import type { Intent } from "../../engine/intent.ts";
import { everyIntent, lostRecord } from "../../engine/roster.ts";
import { activeIntent } from "../../engine/select.ts";
import { importNotice } from "../../import/originals.ts";
import { uncommittedEvents } from "../../ledger/committed.ts";
import { segmentsOf } from "../../ledger/recall.ts";
import { refusalText } from "../../policy/refusal.ts";
import { statusOf } from "../../projections/views/status.ts";
import type { NoStatus, Status } from "../../projections/views/status-schema.ts";
import { noStatusText, statusText } from "../../projections/views/status-text.ts";
import { isInstalled, type Project } from "../../workspace/project.ts";
import { notInstalled } from "../aim.ts";
import type { Command, Output } from "../command.ts";
import { AT_FLAG, pastAt } from "../history/moment.ts";
import { INTENT_FLAGS, selectorOf } from "../history/sources.ts";

async function liveStatus(project: Project, intent: Intent): Promise<Status> {
  const { state, facts } = await liveView(project, intent, commandCaller(project));
  const { dormant, damage } = intent.ledger;
  return statusOf(
    // Looking is not a command of the conductor's, so it cannot be an unguarded one.
    { ...state, unguarded: intent.state.unguarded },
    {
      now: facts.now,
      name: intent.name,
      dormant,
      damaged: damage.map(({ file, line, cause }) => ({ file, line, cause })),
      uncommitted: uncommittedEvents(project, intent.record, segmentsOf(project, intent.ledger)),
      policyProblem: facts.memory.problem && refusalText(facts.memory.problem),
    },
    seenClaims(project, state),
  );
}

function noStatus(project: Project): Output {
  const installed = isInstalled(project.root);
  const lost = lostRecord(project);
  const json: NoStatus = {
    status: "none",
    installed,
    intents: everyIntent(project).map(({ space, name, running }) => ({ space, name, running })),
    problem: lost
      ? refusalText(lost)
      : (importNotice(project) ?? (installed ? undefined : refusalText(notInstalled(project)))),
  };
  return { json, text: noStatusText(json) };
}

const shown = (json: Status): Output => ({ json, text: statusText(json) });

export const status: Command = {
  summary: "Show where the work stands, now or at any past event",
  flags: [AT_FLAG, ...INTENT_FLAGS],
  examples: ["aidlc status", "aidlc status --at 01JB2X7K --json", "aidlc status --at 2030-01-02T15:00:00Z"],
  async run(invocation) {
    const { project, text } = invocation;
    const at = text("at");
    if (at !== undefined) {
      const { state, heads } = pastAt(invocation, at);
      return shown({ ...statusOf(state), heads });
    }
    const intent = activeIntent(project, selectorOf(invocation));
    if (!intent) return noStatus(project);
    const live = shown(await liveStatus(project, intent));
    return { ...live, text: [live.text, importNotice(project) ?? []].flat().join("\n\n") };
  },
};
