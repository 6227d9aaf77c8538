// What differs between two steps of one block.
import { deepEqual, isArray, isObject, own, type Json } from '../../blueprint/json.ts';
import { Omitted, type Kept } from '../../engine/retention.ts';
import type { Step } from '../../engine/trace.ts';
import type { Preview } from '../messages.ts';
import { previewOf } from '../value-pages.ts';

/** A side that lacks the pin, or the field, has no preview. */
export interface Change {
  /** The pin, and the way into its value to the first part that differs: `order.items.2`. */
  readonly path: string;
  readonly before?: Preview;
  readonly after?: Preview;
}

type Value = Kept | undefined;
export type Sameness = (a: Value, b: Value) => boolean;

const DEEPEST_PATH = 12;
/** How much of what two long texts share is shown before the place where they part. */
const TEXT_LEAD = 12;

/** Deep equality that looks at an array or object once, however many steps it passes through. */
export function createSameness(): Sameness {
  const verdicts = new WeakMap<object, { other: Value; isSame: boolean }>();
  return (a, b) => {
    // Nothing is known of a value that was left out, so it counts as no difference.
    if (a === b || a instanceof Omitted || b instanceof Omitted) return true;
    if (typeof a !== 'object' || a === null) return false;
    let verdict = verdicts.get(a);
    if (!verdict || verdict.other !== b) verdicts.set(a, (verdict = { other: b, isSame: deepEqual(a, b) }));
    return verdict.isSame;
  };
}

export function haveSameValues(a: Step['inputs'], b: Step['inputs'], isSame: Sameness): boolean {
  if (a.size !== b.size) return false;
  for (const [pin, value] of a) if (!isSame(value, b.get(pin))) return false;
  return true;
}

export function changesBetween(before: Step, after: Step, isSame: Sameness): Change[] {
  const ofSide = (side: 'inputs' | 'outputs'): [string, Value, Value][] =>
    [...new Set([...before[side].keys(), ...after[side].keys()])].map((pin) => [
      pin,
      before[side].get(pin),
      after[side].get(pin),
    ]);
  const candidates: [string, Value, Value][] = [
    ['failure', before.failure, after.failure],
    ['path', before.taken, after.taken],
    ...ofSide('outputs'),
    ...ofSide('inputs'),
  ];
  return candidates.filter(([, a, b]) => !isSame(a, b)).map(([pin, a, b]) => narrow(pin, a, b, 0));
}

/** Two large values have the same preview, so this goes in to where they differ. */
function narrow(path: string, a: Value, b: Value, depth: number): Change {
  const part = depth < DEEPEST_PATH ? firstDifferentPart(a, b) : undefined;
  if (part) return narrow(`${path}.${part.key.slice(0, 40)}`, part.a, part.b, depth + 1);
  if (typeof a === 'string' && typeof b === 'string') [a, b] = fromWhereTheyPart(a, b);
  const preview = (value: Value): Preview | undefined => (value === undefined ? value : previewOf(value));
  return { path, before: preview(a), after: preview(b) };
}

function firstDifferentPart(a: Value, b: Value): { key: string; a?: Json; b?: Json } | undefined {
  if (a instanceof Omitted || b instanceof Omitted) return undefined;
  if (isArray(a) && isArray(b)) {
    const place = (a.length > b.length ? a : b).findIndex((_, i) => !deepEqual(a[i], b[i]));
    return { key: String(place), a: a[place], b: b[place] };
  }
  if (!isObject(a) || !isObject(b)) return undefined;
  const key = [...Object.keys(a), ...Object.keys(b)].find((name) => !deepEqual(own(a, name), own(b, name)))!;
  return { key, a: own(a, key), b: own(b, key) };
}

function fromWhereTheyPart(a: string, b: string): [string, string] {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  if (shared <= 2 * TEXT_LEAD) return [a, b];
  return [`…${a.slice(shared - TEXT_LEAD)}`, `…${b.slice(shared - TEXT_LEAD)}`];
}
