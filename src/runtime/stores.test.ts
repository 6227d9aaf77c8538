import fc from 'fast-check';
import initSqlJs from 'sql.js';
import { describe, expect, it } from 'vitest';
import type { JsonObject } from '../blueprint/json.ts';
import { QUERY_MODES, QUERY_OPERATORS, type Query } from '../blueprint/queries.ts';
import { MemoryStores } from '../simulator/memory-stores.ts';
import { loadStorages } from '../simulator/storages.ts';
import { matcherOf } from './match.ts';
import { SQLITE_FUNCTIONS, toSqlite } from './query-sql.ts';

const SQL = await initSqlJs();

/** Each gives the positions of the documents that match. */
const SEARCHES: Record<string, (documents: JsonObject[], query: Query) => Promise<number[]>> = {
  async memory(documents, query) {
    const store = new MemoryStores().documents;
    loadStorages(store, { s: documents.map((fields, i) => ({ ...fields, _meta: { guid: String(i) } })) }, 0);
    return (await store.search('s', query, Infinity, 0)).documents.map(({ _meta }) => Number(_meta.guid));
  },
  async SQLite(documents, query) {
    const database = new SQL.Database();
    for (const [name, implementation] of Object.entries(SQLITE_FUNCTIONS))
      database.create_function(name, implementation);
    database.run('CREATE TABLE documents (place INTEGER, body TEXT)');
    documents.forEach((fields, i) =>
      database.run('INSERT INTO documents VALUES (?, ?)', [i, JSON.stringify(fields)]),
    );
    const { text, parameters } = toSqlite(query, 'body');
    const [rows] = database.exec(`SELECT place FROM documents WHERE ${text} ORDER BY place`, parameters);
    database.close();
    return rows?.values.flat() ?? [];
  },
};

const KEYS = ['a', 'b', '0', '1', '01', 'it\'s "odd"', '$[0]\\', 'é', '__proto__', 'constructor'];
const TEXTS = ['', 'a', 'B', 'ab', '5', 'null', 'true', '{}', 'é', '\uFFFD', '😀', "'; --"];
const DATES = [
  '2027-01-01',
  '2027-01-01T00:00:00.000Z',
  '2027-01-01T01:00:00+02:00',
  '2027-01-01T00:30',
  '2027-02-30',
];
const key = fc.oneof({ weight: 3, arbitrary: fc.constantFrom('a', '0') }, fc.constantFrom(...KEYS));
const { fields, query } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(
      null,
      true,
      false,
      0,
      1,
      5,
      -2.5,
      0.1,
      1e21,
      2 ** 53 - 1,
      123456789012345680000,
      ...TEXTS,
      ...DATES,
    ),
    fc.array(tie('value'), { maxLength: 2 }),
    tie('fields'),
  ),
  fields: fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
  query: fc.oneof(
    { maxDepth: 2 },
    fc.record({
      field: fc.array(key, { minLength: 1, maxLength: 2 }).map((keys) => keys.join('.')),
      operator: fc.constantFrom(...QUERY_OPERATORS),
      value: tie('value'),
    }),
    fc.record({ mode: fc.constantFrom(...QUERY_MODES), queries: fc.array(tie('query'), { maxLength: 3 }) }),
  ),
}));

describe.each(Object.entries(SEARCHES))('searching in %s', (_name, search) => {
  it.each([
    ['a missing field is null', [{}, { a: null }, { a: 0 }, { a: '' }], 'equals', null, [0, 1]],
    [
      'a missing field is not equal to a value',
      [{}, { a: 1 }, { a: true }, { a: '1' }],
      'not_equals',
      1,
      [0, 2, 3],
    ],
    [
      'only numbers are ordered against a number',
      [{}, { a: null }, { a: '1' }, { a: false }, { a: 1 }],
      'less_than',
      5,
      [4],
    ],
    [
      'text is ordered by code point',
      [{ a: 'B' }, { a: 'a' }, { a: '😀' }, { a: 7 }],
      'less_than',
      '\uFFFD',
      [0, 1],
    ],
    [
      'dates are compared as instants',
      DATES.map((a) => ({ a })),
      'less_or_equal',
      '2027-01-01T00:00:00Z',
      [0, 1, 2],
    ],
    [
      'the order of fields does not count',
      [{ a: { x: 1, y: 2 } }, { a: { x: 1 } }],
      'equals',
      { y: 2, x: 1 },
      [0],
    ],
  ])('%s', async (_title, documents, operator, wanted, expected) => {
    expect(await search(documents, { field: 'a', operator, value: wanted })).toEqual(expected);
  });

  it('agrees with the definition on any query', async () => {
    const property = fc.asyncProperty(
      fc.array(fields, { minLength: 8, maxLength: 25 }),
      query,
      async (documents, asked) => {
        const matches = matcherOf(asked);
        expect(await search(documents, asked)).toEqual(
          documents.flatMap((each, i) => (matches(each) ? [i] : [])),
        );
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 600 });
  });
});
