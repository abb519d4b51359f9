import type { FullFacts } from "../commands/facts.ts";
import { memoised } from "../method/memoised.ts";
import { stageUsage } from "../usage/totals.ts";
import { loadCatalog } from "../workspace/catalog.ts";
import type { Project } from "../workspace/project.ts";
import { projectAt } from "../workspace/project.ts";
import { changedSince, markSource } from "../workspace/source.ts";

/** Git is asked at most once per question, and so before the lock: a decision is first made without it. */
export async function fullFactsOf(project: Project, intentId: string): Promise<FullFacts> {
  const markIn = memoised((dir) => markSource(projectAt(project, dir)));
  const changesIn = memoised((dir) => memoised((mark) => changedSince(projectAt(project, dir), mark)));
  return {
    catalog: await loadCatalog(project),
    sourceMark: (dir = "") => markIn(dir),
    changedSince: (mark, dir = "") => changesIn(dir)(mark),
    usage: (stage) => stageUsage(project, intentId, stage),
  };
}
