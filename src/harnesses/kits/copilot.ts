import { join } from "node:path";
import { parse } from "jsonc-parser";
import { hookCommand } from "../../runtime/wiring.ts";
import { sha256 } from "../../workspace/digests.ts";
import { readText } from "../../workspace/files.ts";
import { contains, IN_SUBFOLDER } from "../dialects/copilot.ts";
import { fieldsOf, listOf } from "../dialects/payload.ts";
import { HOOK_FILES, settingsIn } from "../wiring.ts";
import type { Kit } from "./kit.ts";
import { agentMarkdown, jsonText, SLOW_TIMEOUT_S, TOOL_TIMEOUT_S } from "./texts.ts";

const WRITES = "Write|Edit";

/** Copilot runs a hook in the folder that holds its .github. */
const hook = hookCommand("copilot", "$PWD");

/** Event names in PascalCase select the payloads that follow Claude Code's. */
function hooksText(bash: string): string {
  const entry = (matcher?: string, timeoutSec = SLOW_TIMEOUT_S) => ({ type: "command", matcher, bash, timeoutSec });
  return jsonText({
    version: 1,
    hooks: {
      SessionStart: [entry()],
      UserPromptSubmit: [entry()],
      PreToolUse: [
        entry(`Bash|powershell|write_bash|Agent|manage_schedule|${WRITES}`, TOOL_TIMEOUT_S),
        entry("Read|Grep|Glob", TOOL_TIMEOUT_S),
      ],
      PostToolUse: [entry(`AskUserQuestion|${WRITES}`)],
      SubagentStart: [entry()],
      SubagentStop: [entry()],
      PreCompact: [entry()],
      Stop: [entry()],
      SessionEnd: [entry()],
    },
  });
}

export const copilot: Kit = {
  signs: { paths: [".github/copilot-instructions.md", ".github/copilot"], programs: ["copilot"] },
  hook,
  files: { [HOOK_FILES.copilot]: hooksText(hook) },
  repositoryFile(subfolder) {
    const root = `$PWD/${subfolder.replace(/["$`\\]/g, "\\$&")}`;
    const name = `${subfolder.replace(/[^\w-]+/g, "-")}-${sha256(subfolder).slice(0, 6)}`;
    // Once the project is moved or deleted, a failing hook would refuse every tool in the repository.
    const bash = `[ -d "${root}/aidlc" ] || exit 0; ${hookCommand("copilot", root, [IN_SUBFOLDER])}`;
    return { path: `.github/hooks/aidlc-${name}.json`, text: hooksText(bash) };
  },
  settings: {},
  agentFile: (agent, { model }) => agentMarkdown(".github/agents", agent, { model }),
  trust:
    "Start `copilot` in this folder once and trust it for good. Hooks do not run in an untrusted folder, under -p too.",
  isTrusted({ root, env }) {
    const config = settingsIn(
      readText(join(env.COPILOT_HOME ?? join(env.HOME ?? "", ".copilot"), "config.json")),
      parse,
    );
    return listOf(fieldsOf(config).trustedFolders).some((folder) => contains(String(folder), root));
  },
};
