import { declaredPolicy, POLICY_HEADINGS } from "../documents/guard-policy.ts";
import { isRule, type Line, linesOutside, scan, spanAt, spansOf, visibleText } from "../documents/markdown.ts";
import { CORE_DIR, memoryDir, memoryFile, spaceDir } from "../method/layout.ts";
import { GUARD_POLICIES, type GuardPolicy, MEMORY_LAYERS, type MemoryLayer, type Phase } from "../method/vocabulary.ts";
import { isRefusal, type Refusal, Refused, refusal } from "../policy/refusal.ts";
import { listDir, readText, statOf, under } from "./files.ts";
import { markdownUnder } from "./markdown-files.ts";
import type { Project } from "./project.ts";

export const phaseFile = (space: string, phase: Phase) => `${memoryDir(space)}/phases/${phase}.md`;

/** Rules that cannot be read must not pass for no rules. */
function readRules({ root }: Project, path: string): string | Refusal {
  const unreadable = (cause: string, remedy: string) =>
    refusal("refused", "memory-unreadable", `${path} ${cause}.`, remedy);
  try {
    const text = readText(under(root, path)) ?? "";
    return text.includes("\0") ? unreadable("is not UTF-8 text", "Save it as UTF-8.") : text;
  } catch (error) {
    return unreadable(`cannot be read (${(error as NodeJS.ErrnoException).code})`, "Check its permissions.");
  }
}

interface Policies {
  declared: Partial<Record<MemoryLayer, GuardPolicy>>;
  problem?: Refusal;
}

export const memoryLayers = (project: Project, space: string) =>
  MEMORY_LAYERS.map((layer) => {
    const path = memoryFile(space, layer);
    return { layer, path, text: readRules(project, path) };
  });

/** A layer that cannot be understood counts as strict, and `problem` says why. */
export function policiesIn(layers: ReturnType<typeof memoryLayers>): Policies {
  const declared: Policies["declared"] = {};
  let problem: Refusal | undefined;
  for (const { layer, path, text } of layers) {
    const policy = isRefusal(text) ? text : declaredPolicy(text);
    if (!policy) continue;
    declared[layer] = "value" in policy ? policy.value : "strict";
    if (isRefusal(policy)) problem ??= policy;
    else if ("invalid" in policy) {
      const remedy = `Write one of ${GUARD_POLICIES.map((name) => `"Mode: ${name}"`).join(", ")} under "## Guard Policy", or remove the line.`;
      problem ??= refusal(
        "refused",
        "memory-guard-policy",
        `Guard Policy in ${path} says "${policy.invalid}".`,
        remedy,
      );
    }
  }
  return problem ? { declared, problem } : { declared };
}

export const memoryPolicies = (project: Project, space: string) => policiesIn(memoryLayers(project, space));

const saysSomething = (line: Line) =>
  line.kind === "code" || (line.kind === "prose" && !line.heading && line.text.trim() !== "" && !isRule(line.text));

/** The part of a memory file that an agent needs. */
function ruleText(file: string): string {
  const all = scan(file);
  const policy = POLICY_HEADINGS.flatMap((heading) => spansOf(all, heading));
  // Prose under the retired heading, with no setting in it, is a team's own rule about change control.
  const settings = policy.filter(({ heading, end }) => {
    const text = visibleText(all.slice(heading, end));
    return /guard/i.test(all[heading]?.text ?? "") || declaredPolicy(text) !== undefined;
  });
  const lines = linesOutside(all, settings);
  const empty = lines
    .flatMap((line, at) => (line.heading && line.heading.level > 1 ? [spanAt(lines, at)] : []))
    .filter(({ start, end }) => !lines.slice(start, end).some(saysSomething));
  const kept = linesOutside(lines, empty);
  // Templates explain themselves in a quotation under their title.
  const sectioned = kept.some((line) => (line.heading?.level ?? 1) > 1);
  return kept.some((line) => saysSomething(line) && (sectioned || !/^\s*>/.test(line.text))) ? visibleText(kept) : "";
}

/** Widest layer first. Throws `Refused` if one cannot be read. */
export function rulesFor(project: Project, space: string, phase: Phase): { path: string; text: string }[] {
  return [...MEMORY_LAYERS.map((layer) => memoryFile(space, layer)), phaseFile(space, phase)].flatMap((path) => {
    const file = readRules(project, path);
    if (isRefusal(file)) throw new Refused(file);
    const text = ruleText(file);
    return text ? [{ path, text }] : [];
  });
}

/** Shipped knowledge first, then the team's; in each, what all agents share and then this agent's own. */
export function knowledgeFor({ root }: Project, space: string, agent: string): string[] {
  const stores = [`${CORE_DIR}/knowledge`, ".claude/knowledge", `${spaceDir(space)}/knowledge`];
  const short = (name: string) => name.toLowerCase().replace(/^aidlc-|-agent$/g, "");
  return stores.flatMap((store) => {
    const folders = listDir(under(root, store));
    return ["shared", short(agent)]
      .flatMap((owner) => folders.filter((folder) => short(folder) === owner))
      .flatMap((folder) => markdownUnder(root, `${store}/${folder}`));
  });
}

export function templateFor({ root }: Project, space: string, artifact: string): string | undefined {
  const dir = `${memoryDir(space)}/templates`;
  const name = listDir(under(root, dir)).find((found) => found.toLowerCase() === `${artifact}.md`);
  return name && statOf(under(root, dir, name))?.isFile() ? `${dir}/${name}` : undefined;
}
