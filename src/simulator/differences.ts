import { deepEqual, isArray, isObject, own, type Json } from '../blueprint/json.ts';
import { previewValue } from '../blueprint/preview.ts';

export const MOST_DIFFERENCES = 20;
const DEEPEST_PATH = 30;
const ROOM = 120;

/** Each side is a preview, or undefined where there is nothing. */
export interface Difference {
  readonly path: string;
  readonly expected: string | undefined;
  readonly actual: string | undefined;
}

/** The first places where two values differ. */
export function differencesOf(wholeExpected: Json, wholeActual: Json): Difference[] {
  const found: Difference[] = [];
  const compare = (
    expected: Json | undefined,
    actual: Json | undefined,
    path: string,
    depth: number,
  ): void => {
    if (found.length === MOST_DIFFERENCES || deepEqual(expected, actual)) return;
    if (depth < DEEPEST_PATH && isArray(expected) && isArray(actual)) {
      for (let i = 0; i < Math.max(expected.length, actual.length); i++)
        compare(expected[i], actual[i], `${path}[${i}]`, depth + 1);
    } else if (depth < DEEPEST_PATH && isObject(expected) && isObject(actual)) {
      for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
        compare(own(expected, key), own(actual, key), path ? `${path}.${key}` : key, depth + 1);
      }
    } else {
      const from = sharedStart(expected, actual);
      found.push({ path, expected: show(expected, from), actual: show(actual, from) });
    }
  };
  compare(wholeExpected, wholeActual, '', 0);
  return found;
}

/** How much of two long texts can be skipped, so that their previews show where they part. */
function sharedStart(a: Json | undefined, b: Json | undefined): number {
  if (typeof a !== 'string' || typeof b !== 'string') return 0;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  return same < ROOM / 2 ? 0 : same - ROOM / 4;
}

function show(value: Json | undefined, from: number): string | undefined {
  if (value === undefined) return undefined;
  return previewValue(
    typeof value === 'string' && from > 0 ? `…${value.slice(from, from + ROOM)}` : value,
    ROOM,
  );
}

export function describeDifference({ path, expected = 'nothing', actual = 'nothing' }: Difference): string {
  return `${path}: expected ${expected}, got ${actual}`;
}
