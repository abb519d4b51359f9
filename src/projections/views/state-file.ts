import type { PlannedStage } from "../../events/shapes.ts";
import { PROJECTION_NOTICE } from "../../method/layout.ts";
import { PHASES } from "../../method/vocabulary.ts";
import { isFinished, nameOf, openQuestion, routeOf } from "../slots.ts";
import type { Mark, State } from "../state.ts";
import { autonomyOf, constructionFields } from "./board.ts";
import { countMarked, type MarkedStage, type Position, positionOf } from "./progress.ts";
import { settingFields } from "./settings.ts";
import { markdownText, oneLine, titleCase } from "./text.ts";
import { wholeSeconds } from "./time.ts";

const STATE_VERSION = 8;
const REQUEST_CHARACTERS = 500;
const BOXES: Record<Mark, string> = {
  pending: " ",
  running: "-",
  awaiting: "?",
  revising: "R",
  completed: "x",
  skipped: "S",
};

/** A field whose value is undefined is left out. */
const fields = (values: Record<string, string | number | undefined>) =>
  Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : `- **${name}**: ${markdownText(String(value))}`.trimEnd(),
  );

function phaseStanding(stages: MarkedStage[]): string {
  if (stages.every(({ mark }) => mark === "skipped")) return "Skipped";
  if (stages.every(({ mark }) => isFinished(mark))) return "Verified";
  return stages.every(({ mark }) => mark === "pending") ? "Pending" : "Active";
}

function stageRows(state: State, { stages }: Position): string[] {
  const row = ({ slug }: PlannedStage) => {
    const planned = stages.find((stage) => stage.slug === slug);
    return `- [${BOXES[planned?.mark ?? "pending"]}] ${markdownText(slug)} — ${planned ? "EXECUTE" : "SKIP"}`;
  };
  const units = markdownText(state.units.map(({ name }) => name).join(", ")) || "[TBD]";
  return PHASES.flatMap((phase) => [
    "",
    `### ${phase.toUpperCase()} PHASE`,
    ...(phase === "construction" ? [`Per unit: ${units}`] : []),
    ...state.stages.filter((stage) => stage.phase === phase).map(row),
  ]);
}

function skipped(state: State, { stages }: Position): string {
  const byScope = routeOf(state).scope.stages;
  const why = (slug: string) =>
    slug === "reverse-engineering" && byScope.includes(slug) && state.workspace.projectType === "Greenfield"
      ? " — greenfield"
      : "";
  const left = state.stages.filter(({ slug }) => !stages.some((stage) => stage.slug === slug));
  return left.map(({ number, slug }) => `${number} (${slug}${why(slug)})`).join(", ") || "none";
}

function nextAction(state: State, { current }: Position): string {
  if (!current || state.archived) return "none";
  return `${openQuestion(state, current) ? "Answer the open question on" : "Execute"} ${nameOf(current)}`;
}

/** Upstream's `aidlc-state.md`, for the dashboards that read it. */
export function stateFile(state: State): string {
  const position = positionOf(state);
  const { stages, phases, current, last, next } = position;
  const { workspace, parked } = state;
  const sections = {
    "Project Information": fields({
      Project: oneLine(state.request || state.label, REQUEST_CHARACTERS),
      "Project Type": workspace.projectType,
      Scope: routeOf(state).scope.name,
      "Start Date": wholeSeconds(state.startedAt),
      "State Version": STATE_VERSION,
      "Active Agent": current?.stage.lead ?? "",
      "Worktree Path": "",
      "Bolt Refs": "",
      "Practices Affirmed Timestamp": "",
    }),
    "Scope Configuration": fields({
      "Stages to Execute": stages.map(({ number }) => number).join(", "),
      "Stages to Skip": skipped(state, position),
      ...settingFields(state),
    }),
    "Workspace State": fields({
      "Project Root": ".",
      Languages: workspace.languages.join(", ") || "Unknown",
      Frameworks: workspace.frameworks.join(", ") || "Unknown",
      "Build System": workspace.buildSystem || "Unknown",
    }),
    "Execution Plan Summary": fields({
      "Total Stages": stages.length,
      Completed: countMarked(stages, "completed"),
      "In Progress": current?.stage.slug ?? "none",
    }),
    "Runtime State": fields({
      "Revision Count": state.revisions,
      ...constructionFields(state),
      Parked: parked && wholeSeconds(parked.at),
      "Parked At Stage": parked && current?.stage.slug,
      "Active Unit": current?.unit,
    }),
    "Phase Progress": [
      "<!-- Each phase is Pending, Active, Verified or Skipped. -->",
      "",
      ...fields(Object.fromEntries(phases.map((each) => [titleCase(each.phase), phaseStanding(each.stages)]))),
    ],
    "Stage Progress": [
      "<!-- Marks: [ ] pending, [-] in progress, [?] gate open, [R] revising, [x] completed, [S] skipped. -->",
      ...stageRows(state, position),
    ],
    "Current Status": fields({
      "Lifecycle Phase": (current?.stage ?? stages.at(-1))?.phase.toUpperCase() ?? "READY",
      "Current Stage": (current ?? last)?.stage.slug ?? "none",
      "Next Stage": next?.stage.slug ?? "none",
      Status: state.archived ? "Archived" : current ? "Running" : "Completed",
      "Construction Autonomy Mode": autonomyOf(state),
      "Last Updated": wholeSeconds(state.updatedAt),
    }),
    "Session Resume Point": fields({
      "Last Completed Stage": last?.stage.slug ?? "none",
      "Next Action": nextAction(state, position),
      "Pending Artifacts": "none",
    }),
  };
  const body = Object.entries(sections).map(([title, lines]) => `## ${title}\n${lines.join("\n")}\n`);
  return [`# AI-DLC State Tracking\n${PROJECTION_NOTICE}\n`, ...body].join("\n");
}
