import type { Kind } from './describe.ts';
import { hasKind, type Entry } from './timeline.ts';
import type { Points } from './use-timeline.ts';

/** An empty field lets everything through. */
export interface Filter {
  readonly query: string;
  readonly author: string;
  readonly kind: Kind | 'named' | '';
  readonly block: string | undefined;
  readonly hidesMoves: boolean;
}

export const NO_FILTER: Filter = { query: '', author: '', kind: '', block: undefined, hidesMoves: false };

/** The names of entries. A gesture that went on after it was named keeps the name. */
export function pointsByEntry(
  entries: readonly Entry[],
  points: Points,
): Map<Entry, { revision: number; name: string }> {
  const named = new Map<Entry, { revision: number; name: string }>();
  for (const [revision, name] of points) {
    const entry = entries.findLast(({ base }) => base < revision);
    if (entry) named.set(entry, { revision, name });
  }
  return named;
}
export type Named = ReturnType<typeof pointsByEntry>;

/** Newest first. */
export function filterEntries(entries: readonly Entry[], named: Named, filter: Filter): Entry[] {
  const { author, kind, block, hidesMoves } = filter;
  const words = filter.query.toLowerCase().split(/\s+/).filter(Boolean);
  const passes = (entry: Entry): boolean => {
    const name = named.get(entry)?.name.toLowerCase();
    if ((author && entry.author !== author) || (block !== undefined && !entry.blocks.has(block)))
      return false;
    if (kind === 'named' ? !name : kind && !hasKind(entry, block, (each) => each === kind)) return false;
    if (hidesMoves && !name && !hasKind(entry, block, (each) => each !== 'moves')) return false;
    return words.every((word) => entry.searched.includes(word) || name?.includes(word));
  };
  return entries.filter(passes).reverse();
}
