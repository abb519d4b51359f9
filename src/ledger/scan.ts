import type { Envelope } from "../events/envelope.ts";
import { sha256 } from "../workspace/digests.ts";
import type { Project } from "../workspace/project.ts";
import { follows, hashesOf, invalid, isFault, isTorn, parseLine } from "./line.ts";
import { readLines } from "./segment-text.ts";
import type { Damage, Dormant, Fault, Place, Segment, Vocabulary } from "./types.ts";

const PEEK_BYTES = 1024;

export interface Entry extends Place {
  event: Envelope;
  /** An earlier line of its segment is damaged. */
  afterDamage: boolean;
}

/** What reading sets aside, gathered across the segments of one ledger. */
export interface Leftovers {
  damage: Damage[];
  dormant: Dormant[];
  unfinished: Place[];
  /** Hashes that the damaged lines may have had. */
  lostHashes: Set<string>;
  /** For each line too damaged to tell its hash, the id that came before it in its segment. */
  lostAfterIds: string[];
}

export const noLeftovers = (): Leftovers => ({
  damage: [],
  dormant: [],
  unfinished: [],
  lostHashes: new Set(),
  lostAfterIds: [],
});

export function dormantOf({ event, file, line }: Entry, stranded: boolean): Dormant {
  return { file, line, id: event.id, type: event.type, hash: event.hash, parents: event.parents, stranded };
}

function noteDamage(leftovers: Leftovers, place: Place, text: string, fault: Fault, lastId: string): void {
  leftovers.damage.push({ ...place, kind: fault.kind, cause: fault.cause, digest: sha256(text) });
  const hashes = hashesOf(text);
  if (hashes) leftovers.lostHashes.add(hashes.stated).add(hashes.actual);
  else leftovers.lostAfterIds.push(lastId);
}

/** No event of the segment has a lower id than this. Only its start is read. */
export function floorOf(project: Project, segment: Segment, vocabulary: Vocabulary): string {
  const [first] = readLines(project, segment, PEEK_BYTES);
  const event = parseLine(first?.texts[0] ?? "");
  return isFault(event) || !follows(undefined, event) || vocabulary.check(event) ? "" : event.id;
}

/** The events of one segment's whole, sound transactions, in ascending id order. All else goes to `leftovers`. */
export function* scanSegment(
  project: Project,
  segment: Segment,
  vocabulary: Vocabulary,
  leftovers: Leftovers,
): Generator<Entry, undefined> {
  const { file } = segment;
  let open: Entry[] = [];
  let previous: Envelope | undefined;
  let lastId = "";
  let line = 0;
  let afterDamage = false;
  let tornLine: number | undefined;

  const faultOf = (event: Envelope): Fault | undefined => {
    // Straight after a damaged line there is nothing to link to, and only the order can be checked.
    const fits = afterDamage && !previous ? event.id > lastId : follows(previous, event);
    return fits ? vocabulary.check(event) : invalid("a line before it was removed, added or moved");
  };

  for (const { texts, ended } of readLines(project, segment)) {
    for (const text of texts) {
      line++;
      if (text[0] !== "{" && text.trim() === "") continue;
      if (!ended && isTorn(text)) {
        tornLine = line;
        break;
      }
      const event = parseLine(text);
      const fault = isFault(event) ? event : faultOf(event);
      if (fault) {
        noteDamage(leftovers, { file, line }, text, fault, lastId);
        for (const entry of open) leftovers.dormant.push(dormantOf(entry, true));
        open = [];
        previous = undefined;
        afterDamage = true;
      } else if (!isFault(event)) {
        const entry = { event, file, line, afterDamage };
        previous = event;
        lastId = event.id;
        if (event.tx.index !== open.length) leftovers.dormant.push(dormantOf(entry, true));
        else if (event.tx.size === 1) yield entry;
        else if (open.push(entry) === event.tx.size) yield* open.splice(0);
      }
    }
  }
  const unfinishedLine = open[0]?.line ?? tornLine;
  if (unfinishedLine !== undefined) leftovers.unfinished.push({ file, line: unfinishedLine });
}
