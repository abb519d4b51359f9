import { join } from "node:path";
import type { Facts } from "../commands/facts.ts";
import { derivedDir } from "../method/layout.ts";
import { BUILD_ID } from "../runtime/build-id.ts";
import { checksum } from "../workspace/digests.ts";
import { keepIfWritable } from "../workspace/keep.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";

/** The inputs are kept whole and compared exactly, because an approval can rest on the answer. */
export function rememberedIn({ root }: Project, record: string): Facts["remembered"] {
  return <T>(name: string, inputs: unknown, work: () => T): T => {
    const path = join(root, derivedDir(record), "remembered", `${checksum(name)}.json`);
    const known = readSealed<{ asked: unknown; answer: T }>(path);
    const asked = [BUILD_ID, inputs];
    if (known && JSON.stringify(known.asked) === JSON.stringify(asked)) return known.answer;
    const answer = work();
    keepIfWritable(path, sealedText(path, { asked, answer }));
    return answer;
  };
}
