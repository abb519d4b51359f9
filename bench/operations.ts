import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Job, type Process, quoted, scratch } from "./clock.ts";
import { type Point, type Runtime, type Site, transcriptTurn } from "./site.ts";

export interface Operation {
  name: string;
  kind: "tool" | "hook" | "command";
  point: Point;
  rounds(site: Site): Process[][];
  /** What ours must print. */
  expects: RegExp;
  /** Upstream has no such state or rule, so there is nothing to compare with. */
  oursOnly?: boolean;
}

const SILENCE = /^$/;
const SOURCE = "def total(a, b):\n    return a + b\n".repeat(40);
const DOCUMENT = `## Summary\n\n${"Add the two amounts.\n".repeat(100)}\n## Files\n\n- src/app.py\n`;
const SUBAGENT = { agent_id: "a1", agent_type: "aidlc-developer-agent" };

const DISPATCH = { subagent_type: SUBAGENT.agent_type, description: "Build", prompt: "Follow the plan." };
const REFUSED = { point: "planning", expects: /"deny".*plan/, oursOnly: true };

const settingsOf = ({ root }: Site) => JSON.parse(readFileSync(join(root, ".claude/settings.json"), "utf8"));
const payloadOf = ({ session, transcript, root }: Site, fields: object) =>
  `${JSON.stringify({ session_id: session, transcript_path: transcript, cwd: root, ...fields })}\n`;

/** Every hook that the project's own settings start for this event. */
function hooks(site: Site, event: string, fields: Record<string, unknown>): Process[] {
  const input = payloadOf(site, { permission_mode: "default", hook_event_name: event, ...fields });
  return settingsOf(site)
    .hooks[event].filter(({ matcher }) => !matcher || new RegExp(`^(?:${matcher})$`).test(`${fields.tool_name}`))
    .flatMap((group) => group.hooks.map(({ command }) => ({ command, input })));
}

function toolCall(site: Site, tool_name: string, tool_input: object, caller = {}): Process[][] {
  const call = { ...caller, tool_name, tool_input, tool_use_id: "toolu_1" };
  return [hooks(site, "PreToolUse", call), hooks(site, "PostToolUse", { ...call, tool_response: {} })];
}

const read = (site: Site, caller = {}) => toolCall(site, "Read", { file_path: join(site.root, "src/app.py") }, caller);

function write(site: Site, path: string, content: string): Process[][] {
  const file_path = join(site.root, path);
  mkdirSync(dirname(file_path), { recursive: true });
  writeFileSync(file_path, content);
  return toolCall(site, "Write", { file_path, content });
}

const editInShell = (site: Site) => toolCall(site, "Bash", { command: "sed -i 's/a - b/a + b/' src/app.py" });
const prompt = (site: Site) => [hooks(site, "UserPromptSubmit", { prompt: "Why does the total come out negative?" })];
const stop = (site: Site) => [hooks(site, "Stop", { stop_hook_active: false })];

function statusline(site: Site): Process[][] {
  const input = payloadOf(site, { model: { id: "claude-sonnet-4-5" }, workspace: { project_dir: site.root } });
  return [[{ command: site.commands.statusline ?? settingsOf(site).statusLine.command, input }]];
}

const operation = (name: string, kind: Operation["kind"], rounds: Operation["rounds"], more = {}): Operation => ({
  name,
  kind,
  point: "building",
  rounds,
  expects: SILENCE,
  ...more,
});

export const OPERATIONS = [
  operation("Read", "tool", read),
  operation("Read by a subagent", "tool", (site) => read(site, SUBAGENT)),
  operation("Bash", "tool", (site) =>
    toolCall(site, "Bash", { command: "cd src && python -m pytest -q 2>&1 | tail -20" }),
  ),
  operation("Write source", "tool", (site) => write(site, "src/app.py", SOURCE)),
  operation("Write an artifact", "tool", (site) => write(site, site.artifact, DOCUMENT)),
  operation(
    "Refused write",
    "tool",
    (site) => toolCall(site, "Write", { file_path: join(site.root, "src/app.py"), content: SOURCE }).slice(0, 1),
    REFUSED,
  ),
  operation("Write past a lowered fence", "tool", (site) => write(site, "src/app.py", SOURCE), {
    point: "edited",
    expects: /goes ahead/,
    oursOnly: true,
  }),
  operation("Bash that writes", "tool", editInShell),
  operation("Refused Bash", "tool", (site) => editInShell(site).slice(0, 1), REFUSED),
  operation("Subagent dispatch", "tool", (site) => toolCall(site, "Agent", DISPATCH).slice(0, 1), { oursOnly: true }),
  operation("Prompt", "hook", prompt),
  operation("Prompt at a gate", "hook", prompt, { point: "gate", expects: /No decision/, oursOnly: true }),
  operation("Stop", "hook", stop, { expects: /^$|aidlc:continue/ }),
  operation("Stop at a gate", "hook", stop, { point: "gate", expects: /Approve/, oursOnly: true }),
  operation("Statusline", "hook", statusline, { expects: /Code Generation/ }),
  operation("Status", "command", ({ commands }) => [[{ command: commands.status }]], { expects: /Code Generation/ }),
  operation("`next`", "command", ({ commands }) => [[{ command: commands.next }]], { expects: /"run-stage"/ }),
];

export const HEREDOC = operation("Bash with a 1 MB heredoc", "tool", (site) =>
  toolCall(site, "Bash", {
    command: `cat > src/data.py <<'EOF'\n${"rows.append({'id': 1, 'x': '$y'})\n".repeat(30_841)}EOF`,
  }),
);

/** The transcript grows before every call, as it does in a real chat. */
export function jobOf(site: Site, { rounds, expects }: Pick<Operation, "rounds"> & Partial<Operation>): Job {
  return {
    cwd: site.root,
    env: { ...site.env, CLAUDE_PROJECT_DIR: site.root, CLAUDE_CODE_SESSION_ID: site.session },
    rounds: rounds(site),
    prepare: site.prepare,
    prelude: () => `printf %s ${quoted(transcriptTurn())} >>${quoted(site.transcript)}`,
    expects,
  };
}

/** One of our commands. `reset` undoes the last run, off the clock. */
export function commandJob(site: Site, line: string, expects: RegExp, reset = () => {}): Job {
  const rounds = () => [[{ command: `aidlc/bin/aidlc ${line}` }]];
  function prepare() {
    site.prepare?.();
    reset();
  }
  return { ...jobOf(site, { rounds, expects }), prepare };
}

/** A runtime that starts, runs an empty file and exits. */
export function bareJob(runtime: Runtime): Job {
  writeFileSync(join(scratch, "empty.cjs"), "");
  const command = `exec ${runtime.toLowerCase()} ./empty.cjs`;
  return { cwd: scratch, env: { PATH: process.env.PATH, HOME: scratch }, rounds: [[{ command }]] };
}
