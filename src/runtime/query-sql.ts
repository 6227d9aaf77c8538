import { deepEqual, type Json } from '../blueprint/json.ts';
import type { FieldQuery, Query } from '../blueprint/queries.ts';
import { instantOf } from './match.ts';

export interface Sql {
  /** A condition with a `?N` for each parameter. Users' text is only ever in the parameters. */
  readonly text: string;
  readonly parameters: readonly (string | number)[];
}

/** What SQLite lacks. A connection registers these by name. Each takes JSON text, or null for a missing field. */
export const SQLITE_FUNCTIONS = {
  json_instant: (json: string | null): number | null =>
    json === null ? null : (instantOf(JSON.parse(json) as Json) ?? null),
  json_same: (a: string | null, b: string): number =>
    Number(deepEqual(JSON.parse(a ?? 'null') as Json, JSON.parse(b) as Json)),
};

const SIGNS = {
  less_than: '<',
  less_or_equal: '<=',
  greater_than: '>',
  greater_or_equal: '>=',
  equals: '=',
  not_equals: '=',
};

/** A query as a SQLite condition on a column of JSON text. It means what `matcherOf` does, and is never NULL. */
export function toSqlite(query: Query, column: string): Sql {
  const parameters: (string | number)[] = [];
  const bind = (value: string | number): string => `?${parameters.push(value)}`;

  // Digits name an array's item or an object's field, whichever is there, so paths are followed one step at a time.
  const follow = (json: string, key: string): string => {
    const asField = bind(`$.${JSON.stringify(key)}`);
    if (!/^(0|[1-9]\d{0,8})$/.test(key)) return `(${json} -> ${asField})`;
    return `(SELECT coalesce(step -> ${asField}, step -> ${bind(`$[${key}]`)}) FROM (SELECT ${json} AS step))`;
  };

  const compare = ({ field, operator, value }: FieldQuery): string => {
    const isOrdered = typeof value === 'string' || typeof value === 'number';
    if (!isOrdered && SIGNS[operator] !== '=') return 'FALSE';
    const found = field.split('.').reduce(follow, column);
    const [sign, instant] = [SIGNS[operator], instantOf(value)];
    if (instant !== undefined) return `json_instant(${found}) ${sign} ${bind(instant)}`;
    if (typeof value === 'string')
      return `json_type(${found}) = 'text' AND ${found} ->> '$' ${sign} ${bind(value)}`;
    // Both sides go through the same parser and the same cast, so they round alike.
    const asReal = (json: string): string => `CAST(${json} ->> '$' AS REAL)`;
    if (typeof value === 'number')
      return `json_type(${found}) IN ('integer', 'real') AND ${asReal(found)} ${sign} ${asReal(bind(String(value)))}`;
    return `json_same(${found}, ${bind(JSON.stringify(value))})`;
  };

  const translate = (part: Query): string => {
    if (!('queries' in part))
      return `((${compare(part)}) IS ${part.operator === 'not_equals' ? 'NOT ' : ''}TRUE)`;
    const parts = part.queries.map(translate);
    if (part.mode === 'all') return `(${parts.join(' AND ') || 'TRUE'})`;
    return `(${part.mode === 'none' ? 'NOT ' : ''}(${parts.join(' OR ') || 'FALSE'}))`;
  };
  return { text: translate(query), parameters };
}
