import { appendFileSync } from "node:fs";
import { sessionState, updateSession } from "../engine/sessions.ts";
import { HARNESSES } from "../harnesses/session.ts";
import type { HarnessName } from "../method/vocabulary.ts";
import { sha256 } from "../workspace/digests.ts";
import type { Project } from "../workspace/project.ts";
import type { Origin } from "./moment.ts";

// A client that the agent starts inherits the agent's shell, and so do that client's hooks. The person's own hooks do
// not. Only evidence that names this checkout counts, since a test or CI job may itself run under some other agent.

export const SHELL_MARK = "AIDLC_AGENT_SHELL";

/** These give their session variable to the agent's shell alone. Another's hook may hold an id from before a `/clear`. */
const SHELL_ONLY: readonly HarnessName[] = ["codex", "opencode"];

const markOf = ({ root }: Project) => sha256(root).slice(0, 16);

/** Call it when a session starts. Claude Code exports what is in this file to the agent's shell, and to no hook. */
export function markAgentShell(project: Project, { harness, session }: Origin): void {
  const file = project.env.CLAUDE_ENV_FILE;
  if (harness === "claude" && file) appendFileSync(file, `\nexport ${SHELL_MARK}=${markOf(project)}\n`);
  updateSession(project, session, { started: true });
}

export function isNestedClient(project: Project, origin: Origin): boolean {
  if (project.env[SHELL_MARK] === markOf(project)) return true;
  return Object.entries(HARNESSES).some(([harness, { sessionVariable }]) => {
    const outer = sessionVariable && project.env[sessionVariable];
    const isTelling = harness !== origin.harness || SHELL_ONLY.includes(origin.harness);
    return !!outer && isTelling && outer !== origin.session && sessionState(project, outer).started === true;
  });
}
