import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { checksum } from "../../src/workspace/digests.ts";

const anyText = fc.oneof(
  fc.string({ unit: "binary", maxLength: 300, size: "max" }),
  fc.string({ unit: fc.constantFrom("a", "é", "\uD83D", "\uDE00", "\0") }),
);

test("a process's first digests, made in JavaScript, equal its later ones", async () => {
  const property = fc.asyncProperty(fc.array(anyText, { minLength: 30 }), async (texts) => {
    vi.resetModules();
    const { sha256 } = await import("../../src/workspace/digests.ts");
    const contents = texts.map((text, at) => (at % 3 === 2 ? Buffer.from(text) : text));
    expect(contents.map(sha256)).toEqual(contents.map((each) => createHash("sha256").update(each).digest("hex")));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a checksum goes on from that of the text before, and differs when any character does", () => {
  const text = Array.from({ length: 2000 }, (_, at) => `segment ${at} é\n`).join("");
  const property = fc.property(fc.nat(text.length - 1), (at) => {
    expect(checksum(text.slice(at), checksum(text.slice(0, at)))).toBe(checksum(text));
    expect(checksum(`${text.slice(0, at)}#${text.slice(at + 1)}`)).not.toBe(checksum(text));
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
  expect(new Set(["", "\0", "\0\0"].map((each) => checksum(each))).size).toBe(3);
});
