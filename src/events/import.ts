import * as z from "zod/mini";
import { BUILD_ORDERS } from "./construction.ts";
import { maybeSlotFields, maybeText, type Shape, slotFields, text, texts, unit } from "./shapes.ts";
import { usage } from "./stage.ts";

/** One row of upstream's audit trail. It has a type of its own, so that nothing takes it for a live decision. */
const row = () =>
  z.object({
    imported: z.literal(true),
    /** Upstream's type, known to this release or not. */
    event: text(),
    heading: text(),
    /** A digest of the shard's file name, which holds a host's. With `position` it is the row's identity. */
    shard: text(),
    position: z.int(),
    fields: z.record(z.string(), z.string()),
    /** The lines that were no field. */
    text: maybeText(),
    // Copies of fields, under the names that live events use.
    ...maybeSlotFields(),
    guard: maybeText(),
    caller: maybeText(),
    usage: z.optional(usage()),
  });
export type ImportedRow = Shape<typeof row>;

/** Where the work stood. Upstream's truth is its state file, so this overrules whatever the rows implied. */
const snapshot = () =>
  z.object({
    imported: z.literal(true),
    uuid: maybeText(),
    status: z.enum(["running", "completed", "archived"]),
    parkedAt: maybeText(),
    order: z.enum(BUILD_ORDERS),
    /** In building order. */
    units: z.array(unit()),
    firstBolt: texts(),
    skeleton: z.boolean(),
    /** Finished units were checked by a command. It runs here only once a person has approved it here. */
    checked: z.boolean(),
    /** Construction was going from gate to gate. Autonomy is never imported: only a person grants it. */
    gated: z.boolean(),
    revisions: z.int(),
    /** Slots that are left out are pending. */
    marks: z.array(
      z.object({
        ...slotFields(),
        mark: z.enum(["running", "revising", "awaiting", "skipped", "completed"]),
        feedback: maybeText(),
      }),
    ),
  });
export type Snapshot = Shape<typeof snapshot>;

export const importEvents = { ROW_IMPORTED: row, STATE_IMPORTED: snapshot };
