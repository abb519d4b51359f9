import fc from "fast-check";
import { expect, test } from "vitest";
import { HashList } from "../../src/events/hash-list.ts";
import { Ancestry, hasSeen } from "../../src/projections/audit/ancestry.ts";
import { sha256 } from "../../src/workspace/digests.ts";

/** All in one bucket, so that telling them apart takes the whole hash. */
const hashOf = (index) => index.toString(16).padStart(64, "0");

test("a list of hashes finds each one as it grows, and no other text", () => {
  const [list, hashes] = [new HashList(), Array.from({ length: 300 }, (_, at) => sha256(`${at}`))];
  for (const hash of hashes) list.add(hash);
  expect(hashes.map((hash) => list.indexOf(hash))).toEqual([...hashes.keys()]);
  const [first] = hashes;
  const others = ["", first.toUpperCase(), first.slice(0, -1), `${first}0`, `${first.slice(0, 8)}${"0".repeat(56)}`];
  expect(others.map((text) => list.indexOf(text))).toEqual(others.map(() => -1));
});

test("ancestry by chains equals ancestry by walking the graph", () => {
  const graphs = fc.array(fc.array(fc.nat(), { minLength: 1, maxLength: 3 }), { maxLength: 40 });
  fc.assert(
    fc.property(graphs, (picks) => {
      const parents = [
        [],
        ...picks.map((some, index) => [...new Set(some.map((pick) => index - (pick % Math.min(index + 1, 6))))]),
      ];
      const ancestry = new Ancestry();
      const places = parents.map((some, index) => ancestry.add({ hash: hashOf(index), parents: some.map(hashOf) }));
      const walked = [];
      for (const [index, some] of parents.entries())
        walked.push(new Set([index, ...some.flatMap((parent) => [...walked[parent]])]));
      expect(places.map((later) => places.map((earlier) => hasSeen(later, earlier)))).toEqual(
        walked.map((ancestors) => places.map((_, index) => ancestors.has(index))),
      );
    }),
    { seed: 6 },
  );
});
