import { encodeTime, TIME_MAX } from "ulid";
import type { Envelope } from "../events/envelope.ts";
import { HashList } from "../events/hash-list.ts";
import { AIDLC, ledgerDir } from "../method/layout.ts";
import { Refused, refusal } from "../policy/refusal.ts";
import type { Project } from "../workspace/project.ts";
import { isFault, parseLine } from "./line.ts";
import { readEvents } from "./read.ts";
import { mayHold, readLines } from "./segment-text.ts";
import { listSegments } from "./segments.ts";
import { foldStreams } from "./streams.ts";
import type { Fold, Place } from "./types.ts";

const SEE_LOG = `\`${AIDLC} log\` lists the events and their ids.`;
const MATCHES_SHOWN = 3;

const unknownEvent = (prefix: string) =>
  new Refused(refusal("refused", "unknown-event", `No event has an id that starts with ${prefix}.`, SEE_LOG));

/** Lines that mention an id with this prefix. Far cheaper than reading, since no other line is parsed. */
function* linesMentioning(project: Project, home: string, prefix: string): Generator<Place & { text: string }> {
  const member = `,"id":"${prefix}`;
  for (const segment of listSegments(project, home)) {
    if (!mayHold(project, segment, member)) continue;
    let line = 0;
    for (const { texts } of readLines(project, segment)) {
      for (const text of texts) {
        line++;
        if (text.includes(member)) yield { file: segment.file, line, text };
      }
    }
  }
}

export interface Found {
  home: string;
  id: string;
  event: Envelope;
}

/** The one event, in any of `homes`, whose id starts with `prefix` in any letter case. */
export function findEvent(project: Project, homes: string[], typed: string): Found {
  const prefix = typed.trim().toUpperCase();
  if (!/^[0-9A-Z]{1,26}$/.test(prefix)) {
    throw new Refused(refusal("usage", "event-id", `${JSON.stringify(typed)} is not an event id.`, SEE_LOG));
  }
  const matches = new Map<string, Found>();
  let damaged: string | undefined;
  search: for (const home of homes) {
    for (const { file, line, text } of linesMentioning(project, home, prefix)) {
      const event = parseLine(text);
      if (isFault(event)) damaged ??= `Event ${prefix} is on line ${line} of ${file}, but ${event.cause}.`;
      else if (event.id.startsWith(prefix) && !matches.has(event.id))
        matches.set(event.id, { home, id: event.id, event });
      if (matches.size > MATCHES_SHOWN) break search;
    }
  }
  const [found, another] = matches.values();
  if (another) {
    const ids = [...matches.keys()].slice(0, MATCHES_SHOWN).join(", ");
    const reason = `Several events have an id that starts with ${prefix}, such as ${ids}.`;
    throw new Refused(refusal("refused", "ambiguous-event", reason, "Give more of the id."));
  }
  if (found) return found;
  throw damaged ? notRebuilt(damaged) : unknownEvent(prefix);
}

function notRebuilt(reason: string): Refused {
  const remedy = `\`${AIDLC} verify\` shows what is missing. Merge the branch that has it, or restore the file.`;
  return new Refused(refusal("integrity", "missing-ancestors", reason, remedy));
}

/** The hash graph of events met in id order. Nearly every event follows the one before it, which takes no room. */
class Trail {
  private last?: string;
  private readonly hashes = new HashList();
  private readonly unusualParents = new Map<number, number[]>();

  add({ hash, parents }: Envelope): void {
    if (parents.length !== 1 || parents[0] !== this.last)
      this.unusualParents.set(
        this.hashes.length,
        parents.map((parent) => this.hashes.indexOf(parent)),
      );
    this.hashes.add(hash);
    this.last = hash;
  }

  /** Tells whether an event is the last one or an ancestor of it. */
  lineage(): (event: Envelope) => boolean {
    const marked = new Uint8Array(this.hashes.length).fill(1, -1);
    for (let index = marked.length - 1; index >= 0; index--)
      for (const parent of marked[index] ? (this.unusualParents.get(index) ?? [index - 1]) : []) marked[parent] = 1;
    return ({ hash }) => marked[this.hashes.indexOf(hash)] === 1;
  }
}

/** The state just after the transaction that holds event `id`, from its ancestors alone. It never changes. */
export function stateAt<S>(project: Project, home: string, fold: Fold<S>, id: string): { state: S; event: Envelope } {
  const reading = readEvents(project, home, fold);
  const found: { event?: Envelope } = {};

  function* throughTransaction(keep: (event: Envelope) => boolean): Generator<Envelope> {
    for (const event of reading) {
      if (event.id === id) found.event = event;
      if (event.id > id && !found.event) return;
      if (keep(event)) yield event;
      if (event.tx.id === found.event?.tx.id && event.tx.index === event.tx.size - 1) return;
    }
  }

  const trail = new Trail();
  const everyEvent = (event: Envelope) => {
    trail.add(event);
    return true;
  };
  const streamOf = (keep: (event: Envelope) => boolean) =>
    foldStreams(throughTransaction(keep), fold).find(({ root }) => root === found.event?.root);

  // With a single head, all that came before is an ancestor. Only a branch that was open then costs a second pass.
  let stream = streamOf(everyEvent);
  if (stream && stream.heads.length > 1) stream = streamOf(trail.lineage());
  if (stream && found.event) return { state: stream.state, event: found.event };
  findEvent(project, [home], id);
  throw notRebuilt(`The state at ${id} cannot be rebuilt: events that it needs are missing from ${ledgerDir(home)}.`);
}

/** The state from every transaction that began by `ms`, by id time. A merge can add to it, hence the heads. */
export function stateAtTime<S>(project: Project, home: string, fold: Fold<S>, root: string, ms: number) {
  const tooLate = encodeTime(Math.min(Math.max(Math.floor(ms) + 1, 0), TIME_MAX));
  const events = readEvents(project, home, fold, (event) => event.root === root && event.tx.id < tooLate);
  const [stream] = foldStreams(events, fold);
  if (stream) return { state: stream.state, heads: stream.heads };
  const reason = `${ledgerDir(home)} has no event at or before ${new Date(ms).toISOString()}.`;
  throw new Refused(refusal("refused", "before-first-event", reason, `Give a later time. ${SEE_LOG}`));
}
