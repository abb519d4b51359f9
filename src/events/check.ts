import type { ZodMiniType } from "zod/mini";
import { memoised } from "../method/memoised.ts";
import type { Envelope } from "./envelope.ts";
import { EVENTS, isEventType } from "./vocabulary.ts";

const schemaOf = memoised((type): ZodMiniType | undefined => (isEventType(type) ? EVENTS[type]() : undefined));

/** What keeps an event from being one of this release's vocabulary. */
export function faultIn({ type, data }: Pick<Envelope, "type" | "data">) {
  const schema = schemaOf(type);
  if (!schema) return { kind: "newer" as const, cause: "its event type is unknown to this release" };
  const issue = schema.safeParse(data).error?.issues[0];
  return issue && { kind: "invalid" as const, cause: `its ${type} has no valid "${issue.path.join(".")}"` };
}
