import { parseInstant } from '../blueprint/dates.ts';
import { deepEqual, type Json, type JsonObject } from '../blueprint/json.ts';
import { getPath } from '../blueprint/paths.ts';
import type { FieldQuery, Query } from '../blueprint/queries.ts';

/**
 * What a query means. Every store has to agree with this.
 *
 * - A missing field is the same as null.
 * - Numbers are ordered among numbers and text among text, by code point. Nothing else is ordered.
 * - When the query's value is a date, the field is compared with it as an instant, and has to be a date too.
 */
export function matcherOf(query: Query): (candidate: JsonObject) => boolean {
  if (!('queries' in query)) {
    const test = testOf(query);
    return (candidate) => test(getPath(candidate, query.field) ?? null);
  }
  const parts = query.queries.map(matcherOf);
  if (query.mode === 'all') return (candidate) => parts.every((matches) => matches(candidate));
  return (candidate) => parts.some((matches) => matches(candidate)) === (query.mode === 'any');
}

export function instantOf(value: Json): number | undefined {
  return typeof value === 'string' ? parseInstant(value) : undefined;
}

function testOf({ operator, value }: FieldQuery): (found: Json) => boolean {
  const instant = instantOf(value);
  // Under 0 when the field is less. NaN, which no comparison holds for, when they have no order.
  const order = (found: Json): number => {
    if (instant !== undefined) return (instantOf(found) ?? NaN) - instant;
    if (typeof found === 'number' && typeof value === 'number') return found - value;
    return typeof found === 'string' && typeof value === 'string' ? byCodePoint(found, value) : NaN;
  };
  const equals = (found: Json): boolean =>
    instant === undefined ? deepEqual(found, value) : order(found) === 0;
  return {
    equals,
    not_equals: (found: Json) => !equals(found),
    less_than: (found: Json) => order(found) < 0,
    less_or_equal: (found: Json) => order(found) <= 0,
    greater_than: (found: Json) => order(found) > 0,
    greater_or_equal: (found: Json) => order(found) >= 0,
  }[operator];
}

/** The order of UTF-8 bytes, which databases use. JavaScript's own differs for characters beyond U+FFFF. */
function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
