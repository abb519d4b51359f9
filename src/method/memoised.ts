/** Asks `look` about each key once. */
export function memoised<T>(look: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => (known.has(key) ? known : known.set(key, look(key))).get(key) as T;
}
