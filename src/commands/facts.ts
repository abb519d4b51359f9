import type { Actor } from "../events/envelope.ts";
import type { MemoryPolicies } from "../events/shapes.ts";
import type { Usage } from "../events/stage.ts";
import type { Catalog } from "../method/catalog.ts";
import type { Home } from "../method/layout.ts";
import type { Refusal } from "../policy/refusal.ts";

/** The outside world, as far as a decision may depend on it. */
export interface Facts {
  now: string;
  nextId(): string;
  actor: Actor;
  /** The intent's name, as `--intent` takes it. */
  name: string;
  home: Home;
  /** How the person starts a command in this harness: `/aidlc` or `$aidlc`. */
  chat: string;
  /** The kill switches in force on this machine. */
  switches: string[];
  /** The person launched the harness with human presence off. A variable set for one command does not count. */
  presenceBypassed: boolean;
  /** What is known of the prompt hook: it works, it has never fired, or this build sends it no text. */
  promptHook: "live" | "silent" | "textless";
  memory: { declared: MemoryPolicies; problem?: Refusal };
  /** A project-relative file's text. */
  read(path: string): string | undefined;
  sha256(text: string): string;
  /** The answer of `work`, which may be a stored one if `inputs` are the same. They must be all that it depends on. */
  remembered<T extends object>(name: string, inputs: unknown, work: () => T): T;
  /** Left out on the tool-call path, which cannot afford it. */
  full?: FullFacts;
}

export interface FullFacts {
  catalog: Catalog;
  /** `dir` is a unit's worktree, whose source is then the one meant. */
  sourceMark(dir?: string): string;
  /** Undefined when the mark was made in another checkout and cannot be compared. */
  changedSince(mark: string, dir?: string): string[] | undefined;
  usage(stage: string): Usage | undefined;
}
