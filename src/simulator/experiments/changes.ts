// What differs between two steps of one block.
import { deepEqual, type Json } from '../../blueprint/json.ts';
import { Omitted, type Kept } from '../../engine/retention.ts';
import type { Step } from '../../engine/trace.ts';
import { differencesOf, type Difference } from '../differences.ts';

type Value = Kept | undefined;
type Values = Step['inputs'];
export type Sameness = (a: Value, b: Value) => boolean;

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

export function haveSameValues(a: Values, b: Values, isSame: Sameness): boolean {
  if (a.size !== b.size) return false;
  for (const [pin, value] of a) if (!isSame(value, b.get(pin))) return false;
  return true;
}

/** What the step did comes before what it was given. The earlier run's side is the `expected` one. */
export function changesBetween(before: Step, after: Step): Difference[] {
  const ending = ({ failure, taken }: Step): Values =>
    new Map(Object.entries({ failure, path: taken }).flatMap(([name, text]) => (text ? [[name, text]] : [])));
  const between = (a: Values, b: Values): Difference[] => differencesOf(comparable(a, b), comparable(b, a));
  return [
    ...between(ending(before), ending(after)),
    ...between(before.outputs, after.outputs),
    ...between(before.inputs, after.inputs),
  ];
}

function comparable(values: Values, others: Values): Json {
  const kept = [...values].filter(
    ([pin, value]) => !(value instanceof Omitted || others.get(pin) instanceof Omitted),
  );
  return Object.fromEntries(kept) as Json;
}
