import stringify from "fast-json-stable-stringify";
import type { PlannedStage } from "../../events/shapes.ts";
import type { Catalog } from "../../method/catalog.ts";
import { isSameJson } from "../../method/same-json.ts";
import { REVIEW_CLASSES, type ReviewClass } from "../../method/vocabulary.ts";
import { currentSlot, isFinished, markOfStage, plannedStages, routeOf } from "../../projections/slots.ts";
import type { State } from "../../projections/state.ts";
import type { Citation, Draft } from "../draft.ts";
import { followScope } from "../settings/follow-scope.ts";
import { askToDrop } from "./confirm.ts";
import { applicable, keepPlace, planned, routeChange, scopeDefaults } from "./reroute.ts";

const level = (review: ReviewClass = "none") => REVIEW_CLASSES.indexOf(review);

/** What a person would no longer be asked or shown, if the stage were run by its new definition. */
function lossIn(old: PlannedStage, now: PlannedStage | undefined): string | undefined {
  if (!now || now.phase !== old.phase || (now.conditional && !old.conditional)) return old.slug;
  if (level(now.review?.class) < level(old.review?.class)) return `the review of ${old.slug}`;
  if (old.writesSource && !now.writesSource) return `the plan for ${old.slug}`;
  if (old.perUnit && !now.perUnit) return `each unit's ${old.slug}`;
  const keepsSummary = old.summaryConfirmation !== "required" || now.summaryConfirmation === "required";
  return keepsSummary ? undefined : `the summary of ${old.slug}`;
}

function differences(state: State, catalog: Catalog) {
  const today = new Map(catalog.stages.map((stage) => [stage.slug, planned(stage)]));
  const recorded = new Map(state.stages.map((stage) => [stage.slug, stage]));
  const { scope: oldScope } = routeOf(state);
  const found = catalog.scopes.find(({ name }) => name === oldScope.name);
  const scope = found && !state.single ? scopeDefaults(found) : oldScope;
  const losses = plannedStages(state)
    .filter((stage) => !isFinished(markOfStage(state, stage)))
    .flatMap((stage) => {
      const left = oldScope.stages.includes(stage.slug) && !scope.stages.includes(stage.slug);
      const capped = Math.min(level(stage.review?.class), level(oldScope.reviewCap)) > level(scope.reviewCap);
      const what = left
        ? stage.slug
        : (lossIn(stage, today.get(stage.slug)) ?? (capped && `the review of ${stage.slug}`));
      return what ? [{ slug: stage.slug, what }] : [];
    });
  const changed = [...today.values()].filter((stage) => !isSameJson(stage, recorded.get(stage.slug)));
  return { today, oldScope, scope, losses, changed };
}

/**
 * Brings running work up to date with edited stage and scope files. What adds is taken at once. What drops a gate or
 * a review waits for a person, and `agreed` is their answer.
 */
export function followCatalog(draft: Draft, agreed?: { digest: string; citation: Citation }): void {
  const before = draft.state;
  const catalog = draft.facts.full?.catalog;
  if (!catalog || !currentSlot(before)) return;
  const { today, oldScope, scope, losses, changed } = differences(before, catalog);
  const digest = draft.facts.sha256(stringify(losses));
  const citation = agreed?.digest === digest ? agreed.citation : undefined;
  const held = citation ? [] : losses.map(({ slug }) => slug);
  const actor = citation ? undefined : "engine";

  const stages = changed.filter(({ slug }) => !held.includes(slug));
  const removed = citation ? losses.map(({ slug }) => slug).filter((slug) => !today.has(slug)) : [];
  if (stages.length + removed.length > 0)
    draft.emit("STAGE_DEFINITION_CHANGED", { stages, removed, ...citation }, actor);

  const next =
    held.length === 0
      ? scope
      : {
          ...scope,
          stages: [
            ...scope.stages,
            ...oldScope.stages.filter((slug) => held.includes(slug) && !scope.stages.includes(slug)),
          ],
          reviewCap: level(scope.reviewCap) < level(oldScope.reviewCap) ? oldScope.reviewCap : scope.reviewCap,
        };
  if (!isSameJson(next, oldScope)) {
    const joined = applicable(next.stages, before.workspace.projectType).filter(
      (slug) => !oldScope.stages.includes(slug),
    );
    const stays = (slug: string) => next.stages.includes(slug) || !oldScope.stages.includes(slug);
    const execute = [...routeOf(before).execute.filter(stays), ...joined];
    const change = routeChange(draft.state, { scope: next, execute }, citation);
    draft.emit("SCOPE_DEFINITION_CHANGED", change, actor);
    followScope(draft, oldScope, {});
    keepPlace(draft, before, change.added);
  }

  // A file that does not parse is named elsewhere, and is no reason to interrupt the work.
  const asking = draft.state.questions.some((question) => !question.stage);
  if (held.length > 0 && before.declinedCatalog !== digest && catalog.problems.length === 0 && !asking) {
    const text = "The stage or scope files have changed. Apply the change to this work?";
    askToDrop(
      draft,
      text,
      losses.map(({ what }) => what),
      { catalog: digest },
    );
  }
}
