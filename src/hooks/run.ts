import type { Terminal } from "../cli/command.ts";
import { beat } from "../engine/heartbeat.ts";
import { withRecorded } from "../engine/recorded.ts";
import { type HookOutput, loadAdapter } from "../harnesses/adapters.ts";
import { HARNESS_NAMES } from "../method/vocabulary.ts";
import { findProject, type Project } from "../workspace/project.ts";
import { failureText } from "./failure.ts";
import type { Moment, MomentOf, Reply } from "./moment.ts";
import { onTool } from "./tool.ts";

type Handlers = { [Kind in Moment["kind"]]: (project: Project, moment: MomentOf<Kind>) => Promise<Reply> };

/** Each moment loads only the code that it runs. */
const HANDLERS: Handlers = {
  tool: onTool,
  wrote: async (...call) => (await import("./wrote.ts")).onWrote(...call),
  prompt: async (...call) => (await import("./prompt.ts")).onPrompt(...call),
  picked: async (...call) => (await import("./prompt.ts")).onPicked(...call),
  stop: async (...call) => (await import("./stop.ts")).onStop(...call),
  "session-start": async (...call) => (await import("./session.ts")).onSessionStart(...call),
  "session-end": async (...call) => (await import("./session.ts")).onSessionEnd(...call),
  compact: async (...call) => (await import("./session.ts")).onCompact(...call),
  "subagent-start": async (...call) => (await import("./subagent.ts")).onSubagent(...call),
  "subagent-stop": async (...call) => (await import("./subagent.ts")).onSubagent(...call),
  "settings-change": async (...call) => (await import("./settings-change.ts")).onSettingsChange(...call),
};

async function answer([name, ...args]: string[], terminal: Terminal): Promise<HookOutput> {
  const harness = HARNESS_NAMES.find((known) => known === name);
  if (!harness) return { stdout: "", stderr: `Name a harness: ${HARNESS_NAMES.join(", ")}.\n`, exitCode: 2 };
  const adapter = await loadAdapter(harness);
  let payload: unknown;
  let project: Project | undefined;
  try {
    payload = JSON.parse(await terminal.stdin());
    const moment = adapter.decode(payload, terminal.env, args);
    if (!moment) return adapter.encode(moment, {});
    const project = { ...findProject(terminal.cwd, terminal.env), inHook: true };
    const textless = moment.kind === "prompt" && moment.text === undefined;
    beat(project, {
      harness: moment.harness,
      kind: moment.kind,
      session: moment.session,
      ...(textless && { textless }),
    });
    const handle = HANDLERS[moment.kind] as (project: Project, moment: Moment) => Promise<Reply>;
    return adapter.encode(moment, await handle(project, moment));
  } catch (error) {
    if (terminal.env.AIDLC_DEBUG === "1" && error instanceof Error) terminal.err(`${error.stack}\n`);
    return adapter.encodeFailure(payload, failureText(withRecorded(project, error)));
  }
}

/** `aidlc hook <harness>`: one payload in, one reply out. Hosts let a crashed hook's call run, so nothing escapes. */
export async function runHook(args: string[], terminal: Terminal): Promise<number> {
  const { stdout, stderr, exitCode } = await answer(args, terminal);
  if (stdout) terminal.out(stdout);
  if (stderr) terminal.err(stderr);
  return exitCode;
}
