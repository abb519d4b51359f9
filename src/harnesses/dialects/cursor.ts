import { resolve } from "node:path";
import type { Adapter } from "../adapters.ts";
import { callIn, decodeWith, EVENTS, type Events } from "./claude-style.ts";
import { failureWith, joined, printed, relayed } from "./output.ts";
import { fieldsOf, namesIn, textOf } from "./payload.ts";
import { continuation, expandedPromptOf } from "./prompts.ts";
import { wroteOf } from "./tools.ts";

const events: Events = {
  sessionStart: () => ({ kind: "session-start", source: "startup" }),
  sessionEnd: (payload) => EVENTS.SessionEnd?.(payload),
  beforeSubmitPrompt: (payload) => expandedPromptOf(textOf(payload, "prompt")),
  preToolUse: (payload) => ({ kind: "tool", call: callIn(payload) }),
  postToolUse: (payload) => wroteOf(callIn(payload)),
  subagentStart: () => ({ kind: "subagent-start" }),
  subagentStop: () => ({ kind: "subagent-stop" }),
  preCompact: () => ({ kind: "compact" }),
  // A turn that the person interrupted, or that failed, is not one to continue.
  stop: ({ status }) => (status === "completed" ? { kind: "stop", busy: false, scheduled: [] } : undefined),
};

const denial = (reason: string) => printed({ permission: "deny", agent_message: reason, user_message: reason });

export const cursor: Adapter = {
  decode(payload, env) {
    const roots = namesIn(payload, "workspace_roots");
    const fields = fieldsOf(payload);
    // On Windows a root is spelled /c:/folder.
    const root = env.CURSOR_PROJECT_DIR ?? roots[0]?.replace(/^\/(?=[a-z]:)/i, "");
    const cwd = textOf(fields.tool_input, "working_directory", "cwd") || textOf(fields, "cwd");
    const delegated = fields.parent_conversation_id ?? fields.subagent_type;
    return decodeWith("cursor", events, {
      ...fields,
      session_id: textOf(fields, "parent_conversation_id", "conversation_id", "session_id"),
      cwd: root ? resolve(root, cwd ?? "") : cwd,
      agent_id: delegated && textOf(fields, "subagent_id", "conversation_id"),
      agent_type: fields.subagent_type,
    });
  },
  encode(moment, { block, context, notice }) {
    switch (moment?.kind) {
      // With failClosed, silence counts as a failure.
      case "tool":
      case "subagent-start":
        return block ? denial(block) : printed({ permission: "allow", agent_message: context, user_message: notice });
      case "prompt":
        return printed({ continue: !block, user_message: block ?? notice });
      case "stop":
      case "subagent-stop":
        return printed({ followup_message: block && continuation(block) });
      case "session-start":
      case "wrote":
        return printed({ additional_context: joined(block, context, relayed(notice)) });
      default:
        return printed({});
    }
  },
  encodeFailure: failureWith(denial),
};
