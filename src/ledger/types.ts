import type { Envelope } from "../events/envelope.ts";

export interface Fault {
  kind: "newer" | "invalid";
  /** Completes "Line 3 of the file is damaged: …". */
  cause: string;
}

/** All that the ledger knows of the domain. */
export interface Fold<S> {
  /** A snapshot made under another version is void. */
  version: string;
  /** The vocabulary check. A finding is damage. */
  check(event: Envelope): Fault | undefined;
  /** Folds one stream's events, in id order, in one call or several. `S` is plain JSON, and `state` is not changed. */
  replay(state: S | undefined, events: Iterable<Envelope>): S;
}

export type Vocabulary = Pick<Fold<unknown>, "check">;

/** The live events that descend from one root event. */
export interface Stream<S> {
  root: string;
  state: S;
  /** Hashes of the events that have no child, sorted. */
  heads: string[];
  lastId: string;
  count: number;
}

export interface Place {
  /** Relative to the project. */
  file: string;
  /** Counted from 1. */
  line: number;
}

export interface Damage extends Place, Fault {
  /** Of the line as it is now, so that accepting one change does not accept the next. */
  digest: string;
}

/** A sound event that cannot be folded, because an ancestor or a part of its transaction is not there. */
export interface Dormant extends Place, Pick<Envelope, "id" | "type" | "hash" | "parents"> {
  /** It waits on a damaged line, not on a file that git has yet to bring. */
  stranded: boolean;
}

/** Everything in a ledger's files that is not a live event. */
export interface Findings {
  damage: Damage[];
  dormant: Dormant[];
  /** Where each write that was never acknowledged starts. */
  unfinished: Place[];
  /** What a person has given up. None of it is in the lists above. */
  accepted: { damage: Damage[]; dormant: Dormant[] };
}

export interface Segment {
  /** Relative to the project. */
  file: string;
  sizeBytes: number;
  /** The time of its last change, which cannot be set back. */
  changedMs: number;
  stamp: string;
}

/** The files from which a ledger was read. `segmentsOf` lists them all. */
export interface Files {
  home: string;
  /** The segments that were looked at. */
  seen: Segment[];
  /** Stands for the older segments of a long ledger, at which a hook does not look. */
  unseen?: string;
  /** Changes whenever any segment does. */
  stamp: string;
}

export interface Ledger<S> extends Files {
  /** By root id. */
  streams: Stream<S>[];
  /** Not yet accepted. */
  damage: Damage[];
  dormant: number;
  unfinished: number;
  /** Hashes of the last stranded event of each branch, not yet accepted. */
  stranded: string[];
}
