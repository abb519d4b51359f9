import type { DataOf, EventType } from "../../events/vocabulary.ts";
import { NOTE } from "../../method/vocabulary.ts";
import { type AnyEvent, summaryOf, typeOf } from "./fields.ts";
import { LINE_BREAK, markdownText, titleCase } from "./text.ts";
import { wholeSeconds } from "./time.ts";

export const AUDIT_TITLE = "# AI-DLC Audit Log\n";

const HEADINGS: Record<string, string> = {
  WORKFLOW_STARTED: "Workflow Start",
  PHASE_STARTED: "Phase Start",
  STAGE_STARTED: "Stage Start",
  SESSION_STARTED: "Session Start",
  WORKFLOW_COMPLETED: "Workflow Completion",
  PHASE_COMPLETED: "Phase Completion",
  STAGE_COMPLETED: "Stage Completion",
  PHASE_SKIPPED: "Phase Skip",
  STAGE_SKIPPED: "Stage Skip",
  SCOPE_CHANGED: "Scope Change",
  DEPTH_CHANGED: "Depth Change",
  TEST_STRATEGY_CHANGED: "Test Strategy Change",
  REVIEW_CLASS_CHANGED: "Review Class Change",
  STAGE_JUMPED: "Stage Jump",
  PHASE_VERIFIED: "Phase Verification",
  SESSION_RESUMED: "Session Resume",
  SESSION_ENDED: "Session End",
  HEALTH_CHECKED: "Health Check",
  SCOPE_DETECTED: "Scope Detection",
  RECOMPOSED: "Plan Recomposed",
};

type Fields = Record<string, unknown>;

const changed =
  (oldName: string, newName: string) =>
  ({ key, old, value, ...rest }: DataOf<"DEPTH_CHANGED">) => ({ [oldName]: old, [newName]: value, ...rest });
const signed = (count: number) => (count < 0 ? String(count) : `+${count}`);
const fenceSet = ({ key, old, value, ...rest }: DataOf<"GUARD_DISABLED">) => ({
  Guard: key.replace(/^guard\./, ""),
  ...rest,
});
const sensorRan = ({ sensor, stage, path, durationMs, findings, ...rest }: DataOf<"SENSOR_PASSED">) => ({
  "Sensor ID": sensor,
  "Stage slug": stage,
  "Output path": path,
  "Duration ms": durationMs,
  "Findings count": findings,
  ...rest,
});
const artifact = ({ path, ...rest }: DataOf<"ARTIFACT_UPDATED">) => ({ File: path, ...rest });
const subagent = ({ agent, ...rest }: { agent: string }) => ({ "Agent Type": agent, ...rest });

/** The fields that upstream names differently. Every other field and type is shown under its own name. */
const UPSTREAM_FIELDS: { [Type in EventType]?: (data: DataOf<Type>) => Fields } = {
  WORKFLOW_STARTED: ({ route, request, stages, ...rest }) => ({
    Scope: route.scope.name,
    Request: request,
    "Stages in Scope": route.execute.length,
    ...rest,
  }),
  SCOPE_CHANGED: ({ oldScope, route, ...rest }) => ({
    "Old Scope": oldScope,
    "New Scope": route.scope.name,
    "Stage Count Delta": signed(rest.added.length - rest.dropped.length),
    "Stages in Scope": route.execute.length,
    ...rest,
  }),
  RECOMPOSED: ({ route, added, dropped, ...rest }) => ({
    Scope: route.scope.name,
    "Stages in Scope": route.execute.length,
    "Stages added": added,
    "Stages skipped": dropped,
    ...rest,
  }),
  PHASE_COMPLETED: ({ phase, ...rest }) => ({ "From phase": phase, ...rest }),
  DEPTH_CHANGED: changed("Old Depth", "New Depth"),
  TEST_STRATEGY_CHANGED: changed("Old Strategy", "New Strategy"),
  REVIEW_CLASS_CHANGED: (data) => ({
    ...changed("Old Override", "New Override")(data),
    "Old Override": data.old || "none set",
    "New Override": data.value || "cleared (stage defaults apply)",
  }),
  GUARD_POLICY_SET: changed("Old Value", "New Value"),
  CEREMONY_SET: (data) => ({ Key: data.key.replaceAll("-", "_"), ...changed("Old", "New")(data) }),
  GUARD_DISABLED: fenceSet,
  GUARD_RESTORED: fenceSet,
  GUARD_STOOD_ASIDE: ({ caller, ...rest }) => ({ Actor: caller, ...rest }),
  STAGE_JUMPED: ({ from, to, unstarted, ...rest }) => ({ Source: from, Target: to, ...rest }),
  STAGE_COMPLETED: ({ usage, ...rest }) => ({
    ...rest,
    "Tokens In": usage?.input,
    "Tokens Out": usage?.output,
    "Cache Read": usage?.cacheRead,
    "Cache Write": usage?.cacheWrite,
    "Cost USD": usage && String(usage.usd),
  }),
  GATE_APPROVED: ({ reply, digests, ...rest }) => ({ ...rest, "User Input": reply, Artifacts: digests }),
  GATE_REJECTED: ({ reply, ...rest }) => ({ ...rest, Feedback: reply }),
  PLAN_APPROVAL_RECORDED: ({ fingerprint, ...rest }) => ({ ...rest, "Approval Fingerprint": fingerprint }),
  ROW_IMPORTED: ({ fields, text }) => ({ ...fields, Text: text, Imported: true }),
  RULE_LEARNED: ({ candidate, ...rest }) => ({ "Candidate-ID": candidate, ...rest }),
  SENSOR_PROPOSED: ({ candidate, sensor, ...rest }) => ({
    "Candidate-ID": candidate,
    "Sensor ID": sensor,
    "Manifest path": rest.destinations[0],
    ...rest,
  }),
  PRACTICES_AFFIRMED: ({ sections, mandated, forbidden, ...rest }) => ({
    "Sections Written": sections,
    "Mandated Rules Appended": mandated,
    "Forbidden Rules Appended": forbidden,
    ...rest,
  }),
  SCOPE_SAVED: ({ stages, savedAs, ...rest }) => ({ "Stages in Scope": stages, "Saved as": savedAs, ...rest }),
  HUMAN_TURN: ({ via, ...rest }) => ({ Source: via, ...rest }),
  ARTIFACT_UPDATED: artifact,
  SENSOR_PASSED: sensorRan,
  SENSOR_FAILED: sensorRan,
  SENSOR_BUDGET_OVERRIDE: sensorRan,
  SENSOR_COULD_NOT_RUN: sensorRan,
  SUBAGENT_DISPATCHED: subagent,
  SUBAGENT_STARTED: subagent,
  SUBAGENT_COMPLETED: subagent,
};

const COMMON_NAMES: Record<string, string> = { reply: "Person Reply", turn: "Message Id" };
const fieldName = (key: string) => COMMON_NAMES[key] ?? (/^[A-Z]/.test(key) ? key : titleCase(key));

/** One row of upstream's audit shard, to be appended after `AUDIT_TITLE` or another row. */
export function auditRow({ id, type, at, data }: AnyEvent): string {
  // Upstream's own first row follows, and readers must not see it twice.
  if (type === "WORKFLOW_STARTED" && data.imported) return "";
  const named = typeOf({ type, data });
  const respell = UPSTREAM_FIELDS[type as EventType] as ((data: Fields) => Fields) | undefined;
  const { replaces, stage, unit, ...fields } = respell?.(data) ?? data;
  const lines = [
    ["Timestamp", wholeSeconds(at)],
    ["Event", named === NOTE ? "" : named],
    ...Object.entries({ stage, unit, ...fields }).map(([key, value]) => [fieldName(key), summaryOf(value)]),
    ["Event Id", id],
  ].flatMap(([name = "", text]) => {
    const value = text?.split(LINE_BREAK).map((line) => markdownText(line));
    return text ? `**${markdownText(name)}**: ${value?.join("\\n")}\n` : [];
  });
  const heading = named === NOTE ? String(data.heading) : (HEADINGS[named] ?? titleCase(named));
  return `\n## ${markdownText(heading)}\n${lines.join("")}\n---\n`;
}
