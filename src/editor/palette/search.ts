import fuzzysort from 'fuzzysort';

const MOST_SHOWN = 100;

export interface Findable {
  readonly key: string;
  readonly title: string;
  readonly section: string;
  readonly keywords?: string;
}

/** The best matches first. A match in the title counts for more than one in the other words. */
export function search<T extends Findable>(query: string, items: readonly T[]): T[] {
  if (query.trim() === '') return items.slice(0, MOST_SHOWN);
  return fuzzysort
    .go(query, items, {
      keys: ['title', ({ keywords = '', section }) => `${keywords} ${section}`],
      threshold: 0.2,
      limit: MOST_SHOWN,
      scoreFn: (found) => Math.max(found[0]?.score ?? 0, found.score * 0.85),
    })
    .map(({ obj }) => obj);
}
