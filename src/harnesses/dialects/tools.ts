import type { FileAccess, ToolCall } from "../../guards/tool-call.ts";
import { fieldsOf, listOf, required, textOf } from "./payload.ts";

type Call = ToolCall extends infer Each ? (Each extends unknown ? Omit<Each, "tool"> : never) : never;

const PATH = ["file_path", "filePath", "path", "notebook_path", "targetFile", "target_file", "relative_path"];
const OLD_TEXT = ["old_string", "oldString", "old_str", "oldStr", "oldText"];
const NEW_TEXT = ["new_string", "newString", "new_str", "newStr", "newText"];

const files = (...accesses: FileAccess[]): Call => ({ kind: "files", files: accesses });

/** Some tools name one path, others a list of paths or of operations. */
function pathsOf(input: unknown): string[] {
  const { paths, filePaths, operations } = fieldsOf(input);
  return [input, ...listOf(paths ?? filePaths ?? operations)].flatMap((each) =>
    typeof each === "string" ? each : (textOf(each, ...PATH) ?? []),
  );
}

function written(input: unknown): FileAccess {
  const path = required(input, ...PATH);
  const steps = listOf(fieldsOf(input).edits ?? input);
  const edits = steps.flatMap((step) => {
    const [old, next] = [textOf(step, ...OLD_TEXT), textOf(step, ...NEW_TEXT)];
    const all = (fieldsOf(step).replace_all ?? fieldsOf(step).replaceAll) === true;
    return old === undefined || next === undefined ? [] : [{ old, new: next, all }];
  });
  if (edits.length > 0 && edits.length === steps.length) return { kind: "write", path, edits };
  // The text of an append or an insert is not the file's whole new text.
  const partial = ["append", "insert"].includes(textOf(input, "command", "mode") ?? "");
  const content = partial ? undefined : textOf(input, "content", "contents", "file_text", "text");
  return content === undefined ? { kind: "write", path } : { kind: "write", path, content };
}

const patch = (input: unknown): Call => ({
  kind: "patch",
  patch: typeof input === "string" ? input : required(input, "command", "patchText", "input", "patch"),
});

const read = (input: unknown) => files(...pathsOf(input).map((path): FileAccess => ({ kind: "read", path })));

function write(input: unknown): Call {
  if (typeof input === "string") return patch(input);
  if (textOf(input, "command") === "view") return read(input);
  const { replacements, files: paths } = fieldsOf(input);
  const each = listOf(replacements ?? paths ?? input ?? {});
  return files(...each.map((change) => written(typeof change === "string" ? { path: change } : change)));
}

function search(input: unknown, ...globFields: string[]): Call {
  const glob = textOf(input, ...globFields);
  const roots = pathsOf(input);
  const under = (path: string): FileAccess => ({ kind: "read", path, recursive: true, ...(glob && { glob }) });
  return files(...(roots.length > 0 ? roots : ["."]).map(under));
}

const shell = (dialect: "bash" | "powershell", input: unknown): Call => ({
  kind: "shell",
  dialect,
  command: required(input, "command", "input"),
});

function dispatch(input: unknown, tool: string): Call {
  const stages = listOf(fieldsOf(input).stages ?? input);
  const agents = stages.map((stage) => textOf(stage, "subagent_type", "agent_type", "agentName", "role", "name"));
  const agent = agents.find((each) => each?.startsWith("aidlc-")) ?? agents[0] ?? /^subagent_(.+)/.exec(tool)?.[1];
  const prompts = stages.flatMap((stage) => textOf(stage, "prompt", "message", "prompt_template") ?? []);
  return { kind: "dispatch", agent: withoutPlugin(agent ?? "general-purpose"), prompt: prompts.join("\n\n") };
}

export const withoutPlugin = (agent: string) => agent.slice(agent.lastIndexOf(":") + 1);

interface Family {
  /** Every harness's names for such a tool, in lower case and separated by spaces. */
  names: string;
  changesFiles?: boolean;
  decode(input: unknown, tool: string): Call;
}

const FAMILIES: Family[] = [
  { names: "bash shell execute_bash run_in_terminal", decode: (input) => shell("bash", input) },
  { names: "powershell execute_pwsh", decode: (input) => shell("powershell", input) },
  {
    // These also watch a socket, poll or stop a process, and then carry no command.
    names: "monitor write_bash control_bash_process",
    decode: (input) => (textOf(input, "command", "input") ? shell("bash", input) : { kind: "other" }),
  },
  {
    names:
      "write edit multiedit notebookedit create fs_write str_replace strreplace str_replace_editor write_file edit_file " +
      "editfiles create_file replace_string_in_file multi_replace_string_in_file insert_edit_into_file edit_notebook_file",
    changesFiles: true,
    decode: write,
  },
  {
    names: "fs_append",
    changesFiles: true,
    decode: (input) => files({ kind: "write", path: required(input, ...PATH) }),
  },
  {
    names: "delete delete_file",
    changesFiles: true,
    decode: (input) => files({ kind: "delete", path: required(input, ...PATH) }),
  },
  {
    names: "move_file",
    changesFiles: true,
    decode: (input) =>
      files(
        { kind: "delete", path: required(input, "source") },
        { kind: "write", path: required(input, "destination") },
      ),
  },
  { names: "apply_patch patch", changesFiles: true, decode: patch },
  { names: "read view fs_read read_file read_files read_text_file read_multiple_files", decode: read },
  { names: "grep rg grep_search", decode: (input) => search(input, "glob", "include", "includePattern") },
  { names: "glob file_search", decode: (input) => search(input, "pattern", "glob_pattern", "query") },
  { names: "agent task spawn_agent runsubagent subagent invoke_sub_agent orchestrate_subagent", decode: dispatch },
  {
    names: "croncreate schedulewakeup manage_schedule",
    decode: (input) => {
      const prompt = textOf(input, "prompt");
      return prompt ? { kind: "schedule", prompt } : { kind: "other" };
    },
  },
];

const familyNamed = (name: string) => FAMILIES.find(({ names }) => ` ${names} `.includes(` ${name} `));

function familyOf(tool: string, input: unknown): Family | undefined {
  const name = tool.toLowerCase();
  const plain = familyNamed(name);
  if (plain) return plain;
  if (name.endsWith("spawn_agent") || /^subagent_(?!response$)/.test(name)) return familyNamed("agent");
  const served = /^(?:mcp__.+__|mcp:|@.+\/)(\w+_files?)$/.exec(name)?.[1];
  if (!served) return undefined;
  // An MCP tool is taken for a file tool only when it names a path, and not one in a hosted repository.
  const local = textOf(input, "repo", "repository", "project_id") === undefined;
  return local && (pathsOf(input).length > 0 || textOf(input, "source")) ? familyNamed(served) : undefined;
}

export const toolCallOf = (tool: string, input: unknown): ToolCall => ({
  tool,
  ...(familyOf(tool, input)?.decode(input, tool) ?? { kind: "other" }),
});

/** For builds that name a tool and leave out its input. */
export const blindCallOf = (tool: string): ToolCall => ({
  tool,
  kind: familyOf(tool, {})?.changesFiles ? "blind-write" : "other",
});

const changesFiles = (call: ToolCall) =>
  call.kind === "patch" ||
  call.kind === "blind-write" ||
  (call.kind === "files" && call.files.some(({ kind }) => kind !== "read"));

export const wroteOf = (call: ToolCall) => (changesFiles(call) ? ({ kind: "wrote", call } as const) : undefined);
