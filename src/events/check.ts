import type { ZodMiniType } from "zod/mini";
import type { Envelope } from "./envelope.ts";
import { EVENTS, isEventType } from "./vocabulary.ts";

const schemas = new Map<string, ZodMiniType>();

const schemaOf = (type: string) => (isEventType(type) ? schemas.set(type, EVENTS[type]()).get(type) : undefined);

/** What keeps an event from being one of this release's vocabulary. */
export function faultIn({ type, data }: Pick<Envelope, "type" | "data">) {
  const schema = schemas.get(type) ?? schemaOf(type);
  if (!schema) return { kind: "newer" as const, cause: "its event type is unknown to this release" };
  const issue = schema.safeParse(data).error?.issues[0];
  return issue && { kind: "invalid" as const, cause: `its ${type} has no valid "${issue.path.join(".")}"` };
}
