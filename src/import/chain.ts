import { createHash } from "node:crypto";
import canonical from "fast-json-stable-stringify";
import { decodeTime, ulid } from "ulid";
import { boltsSound } from "../commands/construction/bolts.ts";
import { Draft } from "../commands/draft.ts";
import type { Facts } from "../commands/facts.ts";
import { advance } from "../commands/stage/advance.ts";
import { gateOpened } from "../commands/stage/gate.ts";
import { valueIn } from "../documents/upstream/state-file.ts";
import { timeOf } from "../documents/upstream/values.ts";
import type { Envelope, Unsealed } from "../events/envelope.ts";
import type { Event } from "../events/vocabulary.ts";
import { seal } from "../ledger/seal.ts";
import type { Catalog } from "../method/catalog.ts";
import { replay } from "../projections/replay.ts";
import { currentSlot, progressOf } from "../projections/slots.ts";
import type { State } from "../projections/state.ts";
import { sha256 } from "../workspace/digests.ts";
import { UNITS_STAGE } from "./construction.ts";
import type { UpstreamRecord } from "./record.ts";
import type { TimedRow } from "./rows.ts";
import { snapshotOf } from "./snapshot.ts";
import { startOf } from "./start.ts";

// Nothing here reads a clock, an identity or a random number, so the same record gives the same bytes anywhere.

const ACTOR = { kind: "engine" } as const;

interface Body {
  type: Event["type"];
  timeMs: number;
  data: Record<string, unknown>;
}

const rowBody = ({ timeMs, data }: TimedRow): Body => ({ type: "ROW_IMPORTED", timeMs, data });

/** Like live ids, but what would be random comes from `salt`. */
function idsFrom(salt: string, afterId?: string): (timeMs: number) => string {
  let lastMs = afterId ? decodeTime(afterId) : 0;
  return (timeMs) => {
    lastMs = Math.max(timeMs, lastMs + 1);
    const bytes = createHash("sha256").update(`${salt} ${lastMs}`).digest();
    let used = 0;
    return ulid(lastMs, () => bytes.readUInt8(used++) / 256);
  };
}

/** Covers all that will be written: a segment is named for its first id, and one name must never hold two texts. */
const saltOf = (parts: unknown[]) =>
  parts
    .reduce<ReturnType<typeof createHash>>((sum, part) => sum.update(canonical(part)), createHash("sha256"))
    .digest("hex");

const stamped = (bodies: Body[], nextId: (timeMs: number) => string) =>
  bodies.map(
    ({ type, timeMs, data }) =>
      ({ id: nextId(timeMs), type, at: new Date(timeMs).toISOString(), actor: ACTOR, data }) as Event,
  );

function sealed(transactions: Unsealed[][], after?: Envelope): Envelope[] {
  let last = after;
  return transactions.flatMap((events) => {
    const chain = seal(events, last && { root: last.root, heads: [last.hash] });
    last = chain.at(-1) ?? last;
    return chain;
  });
}

/** What the engine does on arrival: start the stage that is next, or ask again at a gate that was open. */
function resumed(record: UpstreamRecord, state: State, nextId: () => string): Event[] {
  const { folder, space, home, repo, memory, read, units } = record;
  const facts: Facts = {
    ...{
      now: state.updatedAt,
      nextId,
      actor: ACTOR,
      name: folder,
      home: { space, record: home, repo },
      chat: "/aidlc",
    },
    ...{ switches: [], presenceBypassed: false, promptHook: "live", memory: { declared: memory }, read, sha256 },
    remembered: (_name, _inputs, work) => work(),
  };
  const draft = new Draft(state, facts);
  if (state.archived) return [];
  advance(draft);
  const slot = currentSlot(draft.state);
  if (!slot || progressOf(draft.state, slot).mark !== "awaiting") return draft.events;
  const declaresUnits = slot.stage.slug === UNITS_STAGE;
  const evidence = { blockers: [], units: declaresUnits ? units : undefined };
  // Units or Bolts that cannot be read go back to the agent, whose next report is told why.
  if ((!declaresUnits || "units" in units) && !boltsSound(draft, slot, evidence)) gateOpened(draft, slot, evidence);
  return draft.events;
}

/** A whole ledger: the root, one transaction for each row, and the snapshot. */
export function ledgerOf(record: UpstreamRecord, catalog: Catalog): { events: Envelope[]; state: State } {
  const { file, rows } = record;
  const startMs = rows[0]?.timeMs || timeOf(valueIn(file, "start date")) || 0;
  const start: Body = { type: "WORKFLOW_STARTED", timeMs: startMs, data: startOf(record, catalog) };
  const history = [start, ...rows.map(rowBody)];
  const data = snapshotOf(
    record,
    replay(
      undefined,
      stamped(history, () => ""),
    ),
  );
  const endMs = Math.max(timeOf(valueIn(file, "last updated")) ?? startMs, rows.at(-1)?.timeMs ?? 0);
  const snapshot: Body = { type: "STATE_IMPORTED", timeMs: endMs, data };

  const build = (salt: string, before: Body[]) => {
    const nextId = idsFrom(salt);
    const events = stamped([...before, snapshot], nextId);
    const state = replay(undefined, events.toSpliced(1, events.length - 2));
    const tail = resumed(record, state, () => nextId(endMs));
    return { events, tail, state: replay(state, tail) };
  };
  const { events, tail, state } = build(saltOf([record.home, ...history, snapshot, build("", [start]).tail]), history);
  const last = [...events.slice(-1), ...tail];
  return { events: sealed([...events.slice(0, -1).map((event) => [event]), last]), state };
}

/** Rows alone, as history that follows `after`, or as a stream of their own. */
export function historyOf(rows: TimedRow[], after?: Envelope): Envelope[] {
  const events = stamped(rows.map(rowBody), idsFrom(saltOf([after?.hash ?? "", ...rows]), after?.id));
  return sealed(
    events.map((event) => [event]),
    after,
  );
}
