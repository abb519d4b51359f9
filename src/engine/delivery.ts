import { join } from "node:path";
import { type RunStage, unlessEmpty } from "../commands/directive/directive.ts";
import { sha256 } from "../workspace/digests.ts";
import { readText } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { sessionState, updateSession } from "./sessions.ts";

/**
 * Leaves out what this context was given at an earlier step and has not changed since. Within one step the directive
 * stays the same however often it is asked for. A compaction or a new chat forgets what was given.
 */
export function withoutDelivered(
  project: Project,
  session: string | undefined,
  step: string,
  full: RunStage,
): RunStage {
  const delivered = { ...sessionState(project, session).delivered };
  const isNew = (text: string) => {
    const digest = sha256(text).slice(0, 16);
    delivered[digest] ??= step;
    return delivered[digest] === step;
  };
  const directive = {
    ...full,
    request: full.request && isNew(full.request) ? full.request : undefined,
    read: unlessEmpty((full.read ?? []).filter((path) => isNew(path + readText(join(project.root, path))))),
    rules: unlessEmpty((full.rules ?? []).filter(({ path, text }) => isNew(path + text))),
  };
  updateSession(project, session, { delivered });
  return directive;
}
