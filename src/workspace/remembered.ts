import { RUNTIME_DIR } from "../method/layout.ts";
import { BUILD_ID } from "../runtime/build-id.ts";
import { checksum } from "./digests.ts";
import { under } from "./files.ts";
import { keepIfWritable } from "./keep.ts";
import type { Project } from "./project.ts";
import { readSealed, sealedText } from "./sealed.ts";

/**
 * What `work` gave when it last had these inputs, which must be all that it depends on. Both are plain JSON.
 * The inputs are kept whole and compared exactly, because an approval can rest on the answer.
 */
export function remembered<T extends object>({ root }: Project, name: string, inputs: unknown, work: () => T): T {
  const [path, key] = [under(root, RUNTIME_DIR, "remembered", checksum(name)), [BUILD_ID, inputs]];
  const known = readSealed<T>(path, key);
  if (known) return known;
  const answer = work();
  keepIfWritable(path, sealedText(path, answer, key));
  return answer;
}
