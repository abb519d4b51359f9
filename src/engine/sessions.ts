import type { Composition } from "../commands/compose/composition.ts";
import type { Offer, Request } from "../commands/intent/request.ts";
import { RUNTIME_DIR } from "../method/layout.ts";
import { sha256 } from "../workspace/digests.ts";
import { under } from "../workspace/files.ts";
import { keepIfWritable } from "../workspace/keep.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";
import type { IntentRef } from "./intent.ts";

/** What this checkout remembers of one chat. Losing it loses no state of the work. */
export interface Session {
  /** Its start was seen here, so its id in a hook's environment means a client nested in its shell. */
  started?: boolean;
  /** What each settings file said of the guards when the session last took it in, by the digest of its path. */
  settings?: Record<string, string>;
  intent?: IntentRef;
  /** Running work that the agent left with no word from the person. Its guards still hold in this chat. */
  held?: IntentRef[];
  request?: Request;
  offer?: Offer;
  composition?: Composition;
  /** The person launched the harness with human presence off. */
  presenceBypassed?: boolean;
  /** The digest of each text that this context has been given, and the step at which it was. */
  delivered?: Record<string, string>;
  /** The person's last message drew no engine call, so the turn may end. */
  idle?: boolean;
  /** Stops in a row with no progress. */
  stops?: { progress: string; count: number };
  /** The person's last message, masked, for a change request that the conductor records. */
  lastReply?: { turn: string; text: string };
}

/** Drops whatever the person had begun to ask for. */
export const NOTHING_PENDING: Session = { request: undefined, offer: undefined, composition: undefined };

const fileOf = ({ root }: Project, id = "") => under(root, RUNTIME_DIR, "chats", `${sha256(id).slice(0, 24)}.json`);

/** Commands from no known chat share one memory. */
export const sessionState = (project: Project, id: string | undefined): Session =>
  readSealed(fileOf(project, id)) ?? {};

export function updateSession(project: Project, id: string | undefined, change: Session): void {
  const before = sessionState(project, id);
  const after = { ...before, ...change };
  const file = fileOf(project, id);
  if (JSON.stringify(after) !== JSON.stringify(before)) keepIfWritable(file, sealedText(file, after));
}
