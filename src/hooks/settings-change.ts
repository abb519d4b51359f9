import { join, relative } from "node:path";
import { parse } from "jsonc-parser";
import { sessionState, updateSession } from "../engine/sessions.ts";
import { aboutFile } from "../guards/finding.ts";
import { type Hold, holdText } from "../guards/ruling.ts";
import { fieldsOf, listOf } from "../harnesses/dialects/payload.ts";
import { HOOK_FILES, MANIFEST, runsOurHook, SHARED_SETTINGS, weakens } from "../harnesses/wiring.ts";
import { sha256 } from "../workspace/digests.ts";
import { diskOf } from "../workspace/disk.ts";
import { readText } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import type { MomentOf, Origin, Reply } from "./moment.ts";

// Claude Code applies edited settings to the running session, and asks this hook first. It says only which file
// changed, so each session remembers the settings that it runs on.

/** What bears on the guards. The rest is the user's, may hold keys, and is not copied. */
function guardsIn(text = ""): string {
  const { hooks, env, disableAllHooks } = fieldsOf(parse(text));
  const ours = Object.entries(fieldsOf(hooks)).map(([event, groups]) => [
    event,
    listOf(groups).map((group) => {
      const entries = listOf(fieldsOf(group).hooks).filter((hook) => runsOurHook(JSON.stringify(hook) ?? ""));
      return entries.length > 0 ? { ...fieldsOf(group), hooks: entries } : {};
    }),
  ]);
  const variables = Object.entries(fieldsOf(env)).filter(([name]) =>
    /^AIDLC_(?!METRICS_)|^CLAUDE_CODE_(?:SIMPLE|SAFE_MODE)$/.test(name),
  );
  return JSON.stringify({ hooks: Object.fromEntries(ours), env: Object.fromEntries(variables), disableAllHooks });
}

function remember(project: Project, session: string, paths: string[]): void {
  const { realPath } = diskOf(project);
  const now = paths.map((path) => [sha256(realPath(path)), guardsIn(readText(path))]);
  updateSession(project, session, {
    settings: { ...sessionState(project, session).settings, ...Object.fromEntries(now) },
  });
}

/** Call it when a session starts. After a compaction the session still runs on what it had. */
export function rememberSettings(project: Project, { harness, session, source }: MomentOf<"session-start">): void {
  if (harness !== "claude" || source === "compact") return;
  const personal = project.env.CLAUDE_CONFIG_DIR ?? join(diskOf(project).home, ".claude");
  const own = SHARED_SETTINGS.filter((file) => file.startsWith(".claude/")).map((file) => join(project.root, file));
  remember(project, session, [...own, join(personal, "settings.json")]);
}

function weakening(project: Project, { session }: Origin, path: string, shown: string): string | undefined {
  const [before, after] = [sessionState(project, session).settings?.[sha256(path)], readText(path)];
  const wasWired = shown === HOOK_FILES.claude && readText(join(project.root, MANIFEST))?.includes(shown);
  // A session that began before the install has remembered nothing.
  if (before === undefined && wasWired && !runsOurHook(after ?? "")) return "removes the hooks";
  return weakens(path, before, after);
}

export async function onSettingsChange(project: Project, moment: MomentOf<"settings-change">): Promise<Reply> {
  const path = diskOf(project).realPath(moment.path);
  const inProject = relative(project.root, path).replaceAll("\\", "/");
  const outside = !inProject.startsWith(".claude/");
  const shown = outside ? path : inProject;
  const how = weakening(project, moment, path, shown);
  if (!how) {
    remember(project, moment.session, [path]);
    return {};
  }
  const tool = "ConfigChange";
  const finding = aboutFile("hook-settings", { kind: "write", path: shown, program: tool }, shown, outside);
  const hold: Hold = {
    outcome: "hold",
    finding: { ...finding, what: `A change to ${shown} ${how}` },
    remedy: "This session keeps its earlier settings. If you made the change, restart the session; if not, undo it.",
  };
  const { recordRefusal } = await import("./fence-call.ts");
  const text = holdText(hold) + (await recordRefusal(project, moment, { tool }, hold));
  return { block: text, notice: text };
}
