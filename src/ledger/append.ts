import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Envelope, Unsealed } from "../events/envelope.ts";
import { LOSS_ACCEPTED } from "../events/loss.ts";
import { derivedDir, ledgerDir } from "../method/layout.ts";
import { Refused, refusal } from "../policy/refusal.ts";
import { readText } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { syncFoldersOf, writeSynced } from "./durable.ts";
import { orRefuse } from "./failure.ts";
import { follows, isWellFormed } from "./line.ts";
import { loadLedger } from "./load.ts";
import { keepLockAlive, uniqueName } from "./lock.ts";
import { indexStamp, leaveOpen, takeOpenSegment } from "./open-segment.ts";
import { filesOf } from "./recall.ts";
import { lineOf, seal } from "./seal.ts";
import { unifiedText } from "./segment-text.ts";
import { segmentOf, unknownStamp } from "./segments.ts";
import { saveSnapshot } from "./snapshot.ts";
import { byRoot, extendStream } from "./streams.ts";
import type { Fold, Ledger, Vocabulary } from "./types.ts";

const EVENTS_PER_WRITE = 4096;

const segmentFile = (home: string, first: Envelope) => `${ledgerDir(home)}/${first.id}.jsonl`;

function unwritable(cause: string): Refused {
  const remedy = "This is a fault in aidlc: please report it with the command that you ran.";
  return new Refused(refusal("refused", "ledger-invariant", `Nothing was recorded, because ${cause}.`, remedy));
}

/** A segment is never rewritten, so nothing goes into one that a reader would call damage. */
function assertSound(events: Envelope[], afterId: string, vocabulary?: Vocabulary): void {
  events.forEach((event, index) => {
    if (!isWellFormed(event)) throw unwritable(`event ${event.id} (${event.type}) is malformed`);
    if (event.id <= afterId || !follows(events[index - 1], event)) {
      throw unwritable(`event ${event.id} (${event.type}) does not follow the one before it`);
    }
    const fault = vocabulary?.check(event);
    if (fault) throw unwritable(`a ${event.type} event is not valid: ${fault.cause}`);
  });
  const last = events.at(-1);
  if (last && last.tx.index !== last.tx.size - 1) throw unwritable("the last transaction is incomplete");
}

/**
 * Records one transaction on the stream `root`, or as a new stream. Once it returns, the events are on disk.
 * `ledger` is what the caller decided on: if another writer has got in since, the result is a fork.
 */
export function append<S>(
  project: Project,
  ledger: Ledger<S>,
  root: string | undefined,
  unsealed: Unsealed[],
  fold: Fold<S>,
): { ledger: Ledger<S>; events: Envelope[] } {
  const { home } = ledger;
  const stream = ledger.streams.find((one) => one.root === root);
  if (root !== undefined && !stream) throw unwritable(`${ledgerDir(home)} has no stream ${root}`);
  const events = seal(unsealed, stream);
  const [first, last] = [events[0], events.at(-1)];
  if (!first || !last) return { ledger, events };
  assertSound(events, stream?.lastId ?? "", fold);
  const streams = [...ledger.streams.filter((one) => one !== stream), extendStream(stream, events, fold)].sort(byRoot);

  keepLockAlive();
  const index = indexStamp(project);
  const open = takeOpenSegment(project, ledger, first.parents, index);
  const file = open?.file ?? segmentFile(home, first);
  const path = join(project.root, file);
  // Only a ledger's first segment can be in folders that are new themselves.
  const outermost = ledger.seen.length > 0 ? dirname(path) : project.root;
  const commit = open ? undefined : () => syncFoldersOf(path, outermost);
  const text = events.map(lineOf).join("");
  const stat = orRefuse(`write ${file}`, () => writeSynced(path, open?.sizeBytes, [text], commit));

  // The events are safe. No failure from here on may be reported as a failed write.
  keepLockAlive();
  const sizeBytes = (open?.sizeBytes ?? 0) + Buffer.byteLength(text);
  const written = stat ? segmentOf(file, stat) : { file, sizeBytes, changedMs: Date.now(), stamp: unknownStamp() };
  leaveOpen(project, home, written, last.hash, index);
  // The other stamps are those that were read, not today's: the snapshot must not vouch for a change it has not seen.
  const seen = [...ledger.seen.filter((one) => one !== open), written];
  const next = { ...ledger, streams, ...filesOf(home, seen, ledger.unseen) };
  if (events.some(({ type }) => type === LOSS_ACCEPTED)) return { ledger: reloaded(project, next, fold), events };
  saveSnapshot(project, next, fold);
  return { ledger: next, events };
}

/** Only a full reading can tell what an accepted loss covers. If the files cannot be read, the next load says so. */
function reloaded<S>(project: Project, ledger: Ledger<S>, fold: Fold<S>): Ledger<S> {
  try {
    return loadLedger(project, ledger.home, fold);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { ...ledger, ...filesOf(ledger.home, []) };
  }
}

function* textsOf(events: Envelope[]): Generator<string> {
  for (let start = 0; start < events.length; start += EVENTS_PER_WRITE) {
    keepLockAlive();
    yield events
      .slice(start, start + EVENTS_PER_WRITE)
      .map(lineOf)
      .join("");
  }
}

/**
 * Writes a chain of sealed transactions as one closed segment, whole or absent, and returns its path in the project.
 * Writing the same segment again changes nothing.
 */
export function writeSegment(project: Project, home: string, sealed: Envelope[]): string {
  const first = sealed[0];
  if (!first) throw unwritable("a segment needs at least one event");
  assertSound(sealed, "");
  const file = segmentFile(home, first);
  const path = join(project.root, file);
  return orRefuse(`write ${file}`, () => {
    const existing = readText(path);
    // An empty file is what an attempt that was taken back leaves.
    if (!existing) {
      const draft = join(project.root, derivedDir(home), `segment.${uniqueName()}.tmp`);
      writeSynced(draft, undefined, textsOf(sealed), () => {
        mkdirSync(dirname(path), { recursive: true });
        renameSync(draft, path);
        syncFoldersOf(path, project.root);
      });
    } else if (unifiedText(existing) !== unifiedText([...textsOf(sealed)].join(""))) {
      const reason = `${file} already exists with other events, and a segment is never rewritten.`;
      throw new Refused(refusal("integrity", "segment-exists", reason, "Move that file away, then try again."));
    }
    return file;
  });
}
