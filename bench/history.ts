import { decodeTime, encodeTime } from "ulid";
import { FOLD } from "../src/engine/fold.ts";
import { activeIntent } from "../src/engine/select.ts";
import { FORMAT_VERSION } from "../src/events/envelope.ts";
import { idsAfter } from "../src/ledger/ids.ts";
import { readEvents } from "../src/ledger/read.ts";
import { lineOf, seal } from "../src/ledger/seal.ts";
import { ledgerDir } from "../src/method/layout.ts";
import { currentSlot, refOf } from "../src/projections/slots.ts";
import { sha256 } from "../src/workspace/digests.ts";
import { writeAtomic } from "../src/workspace/files.ts";

/** A checkout starts a segment whenever git's index changes. */
export const EVENTS_PER_SEGMENT = 100;

/** Twenty events of everyday work, in transactions. Sensors make up 60%, as they do in upstream's public records. */
function round(slot, at: number) {
  const path = `src/cart/module-${at % 40}.ts`;
  const digest = sha256(`${at}`);
  const run = (type: string, sensor: string, findings = 0) => [
    type,
    "engine",
    { ...slot, sensor, path, digest, blocking: false, findings, durationMs: 412 },
  ];
  const sensed = [run("SENSOR_PASSED", "linter"), run("SENSOR_PASSED", "type-check")];
  const agent = { ...slot, agent: "aidlc-developer-agent" };
  const turn = [["HUMAN_TURN", "person", { via: "typed", reading: "other" }]];
  return [
    [["SESSION_STARTED", "engine", { source: "startup" }]],
    turn,
    [["SUBAGENT_DISPATCHED", "conductor", { ...agent, authority: "none" }]],
    [["SUBAGENT_STARTED", "subagent", agent]],
    [run("SENSOR_FAILED", "linter", 2), run("SENSOR_PASSED", "type-check")],
    ...Array.from({ length: 5 }, () => sensed),
    [["INTEGRITY_BLOCKED", "conductor", { ...slot, rule: "ledger", tool: "Bash", program: "sed", target: path }]],
    [["SUBAGENT_COMPLETED", "subagent", agent]],
    turn,
    [["SESSION_ENDED", "engine", { reason: "other" }]],
  ];
}

/** Syncing ten thousand segments would take longer than all that is timed. */
const writeUnsynced = (root: string, home: string, name: string, lines: string[]) =>
  writeAtomic(`${root}/${ledgerDir(home)}/${name}.jsonl`, lines.join(""));

/** Fills the project with copies of the active intent, which is far quicker than working each of them. */
export function multiply({ root, env }, copies: number): void {
  const project = { root, env };
  const { record } = activeIntent(project, {});
  const events = [...readEvents(project, record, FOLD)];
  const nextId = idsAfter(undefined, Date.now());
  for (let copy = 0; copy < copies; copy++) {
    const sealed = seal(events.map((event) => ({ ...event, id: nextId() })));
    writeUnsynced(root, `${record}-${copy}`, sealed[0].id, sealed.map(lineOf));
  }
}

/** What `seal` and `lineOf` make of an event, ten times quicker. Whatever is timed checks every hash. */
function stored({ actor, at, data, id, parents, root, tx, type }) {
  const before = JSON.stringify({ actor, at, data }).slice(0, -1);
  const after = JSON.stringify({ id, parents, root, tx, type, v: FORMAT_VERSION }).slice(1);
  const hash = sha256(`${before},${after}`);
  return { hash, line: `${before},"hash":"${hash}",${after}\n` };
}

/** Adds everyday events to the active intent until it has `total`. Gives the last id. */
export function lengthen({ root, env }, total: number): string {
  const { ledger, state, record } = activeIntent({ root, env }, {});
  let { heads, lastId, count } = ledger.streams[0];
  const slot = refOf(currentSlot(state));
  const at = new Date().toISOString();
  let ms = decodeTime(lastId);
  let segment = { name: "", lines: [] };
  while (count < total) {
    for (const transaction of round(slot, count)) {
      if (count >= total) break;
      const ids = transaction.map(() => encodeTime(++ms) + lastId.slice(10));
      segment.name ||= ids[0];
      for (const [index, [type, kind, data]] of transaction.entries()) {
        const actor = { git: "Dev <dev@example.com>", harness: "claude", kind };
        const tx = { id: ids[0], index, size: ids.length };
        const { hash, line } = stored({ actor, at, data, id: ids[index], parents: heads, root: state.id, tx, type });
        segment.lines.push(line);
        [heads, lastId, count] = [[hash], ids[index], count + 1];
      }
    }
    if (segment.lines.length < EVENTS_PER_SEGMENT && count < total) continue;
    writeUnsynced(root, record, segment.name, segment.lines);
    segment = { name: "", lines: [] };
  }
  return lastId;
}
