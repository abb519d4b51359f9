/** Runs a chunk, once, and gives its exports. `needs` lists it with all that it imports, so they are fetched together. */
type Load = (at: number, needs?: number[]) => unknown;

/** What a bundle exports: its chunks, by number. The entry is 0. */
export type Chunks = Record<
  number,
  (load: Load, loadLater: (...args: Parameters<Load>) => Promise<unknown>) => unknown
>;

/** Gives a bundle's loader. `fetch` is asked for each chunk once, and may give more than it was asked for. */
export function link(fetch: (wanted: number[]) => Chunks): Load {
  const chunks: Chunks = {};
  const loaded: unknown[] = [];
  const load: Load = (at, needs) => {
    if (!chunks[at]) Object.assign(chunks, fetch(needs?.filter((one) => !chunks[one]) ?? [at]));
    loaded[at] ??= (chunks[at] as Chunks[number])(load, loadLater) ?? {};
    return loaded[at];
  };
  const loadLater = async (at: number, needs?: number[]) => load(at, needs);
  return load;
}
