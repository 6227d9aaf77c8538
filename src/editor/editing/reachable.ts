/** The starting points, and everything that `next` leads to from them, each once. */
export function reachable<T>(start: Iterable<T>, next: (from: T) => Iterable<T>): Set<T> {
  const found = new Set(start);
  for (const each of found) for (const other of next(each)) found.add(other);
  return found;
}
