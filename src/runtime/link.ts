/** Runs a chunk, once. `needs` lists it with all that it imports, so that they are fetched together. */
type Load = (at: number, needs?: number[]) => unknown;

/** The target of an `import()` returns its exports. Chunks that others import put theirs in `shared`. */
type Chunk = (load: Load, loadLater: (...args: Parameters<Load>) => Promise<unknown>, shared: unknown[]) => unknown;

/** What a bundle exports, by number. Chunk 0 loads the entry. */
export type Chunks = Record<number, Chunk>;

/** An array that is filled out of order stays fast only if it starts long enough. */
const SHARED_SLOTS = 2048;

/** Gives a bundle's loader. `fetch` is asked for each chunk once, and may give more than it was asked for. */
export function link(fetch: (wanted: number[]) => Chunks, shared: unknown[] = new Array(SHARED_SLOTS)): Load {
  const chunks: Chunks = {};
  const loaded: unknown[] = [];
  const load: Load = (at, needs) => {
    if (!chunks[at]) Object.assign(chunks, fetch(needs?.filter((one) => !chunks[one]) ?? [at]));
    loaded[at] ??= (chunks[at] as Chunk)(load, loadLater, shared) ?? true;
    return loaded[at];
  };
  const loadLater = async (at: number, needs?: number[]) => load(at, needs);
  return load;
}
