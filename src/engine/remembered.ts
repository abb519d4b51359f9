import type { Facts } from "../commands/facts.ts";
import { derivedDir } from "../method/layout.ts";
import { memoised } from "../method/memoised.ts";
import { BUILD_ID } from "../runtime/build-id.ts";
import { checksum } from "../workspace/digests.ts";
import { under } from "../workspace/files.ts";
import { keepIfWritable } from "../workspace/keep.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";

/** The inputs are kept whole and compared exactly, because an approval can rest on the answer. */
export function rememberedIn({ root }: Project, record: string): Facts["remembered"] {
  const kept = memoised((path) => readSealed<{ asked: string; answer: unknown }>(path));
  return <T>(name: string, inputs: unknown, work: () => T): T => {
    const path = under(root, derivedDir(record), "remembered", `${checksum(name)}.json`);
    const [known, asked] = [kept(path), JSON.stringify([BUILD_ID, inputs])];
    if (known?.asked === asked) return known.answer as T;
    const answer = work();
    keepIfWritable(path, sealedText(path, { asked, answer }));
    return answer;
  };
}
