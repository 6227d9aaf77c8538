import { NO_STEP } from '../../engine/trace.ts';

/** The shape of a trace. Steps of the same block have the same key, in either run. */
export interface Outline {
  readonly keys: Int32Array;
  readonly parents: Int32Array;
}

/** Two runs side by side, in the order of the trace's tree. A row has `NO_STEP` for the run that lacks it. */
export interface Alignment {
  readonly before: Int32Array;
  readonly after: Int32Array;
  readonly depths: Int32Array;
}

/** Pairs steps within their call or pass, so one added block does not put the rest of a run out of step. */
export function align(before: Outline, after: Outline): Alignment {
  const room = before.keys.length + after.keys.length;
  const rows = { before: new Int32Array(room), after: new Int32Array(room), depths: new Int32Array(room) };
  const [childrenBefore, childrenAfter] = [childLists(before), childLists(after)];
  /** Rows still to come, three numbers each, the next one last. Calls nest too deeply for recursion. */
  const pending: number[] = [];
  const queue = (left: readonly number[], right: readonly number[], depth: number): void => {
    const pairs = pairSiblings(left, right, before.keys, after.keys);
    for (let i = pairs.length - 2; i >= 0; i -= 2) pending.push(depth, pairs[i + 1]!, pairs[i]!);
  };
  let count = 0;
  queue(childrenBefore(NO_STEP), childrenAfter(NO_STEP), 0);
  while (pending.length > 0) {
    const left = (rows.before[count] = pending.pop()!);
    const right = (rows.after[count] = pending.pop()!);
    const depth = (rows.depths[count++] = pending.pop()!);
    const leftChildren = left === NO_STEP ? NONE : childrenBefore(left);
    const rightChildren = right === NO_STEP ? NONE : childrenAfter(right);
    if (leftChildren.length + rightChildren.length > 0) queue(leftChildren, rightChildren, depth + 1);
  }
  return {
    before: rows.before.subarray(0, count),
    after: rows.after.subarray(0, count),
    depths: rows.depths.subarray(0, count),
  };
}

const NONE: readonly number[] = [];

/** Gives the children of a step, and of `NO_STEP` the roots. */
function childLists({ parents }: Outline): (parent: number) => readonly number[] {
  const first = new Int32Array(parents.length + 1).fill(NO_STEP);
  const next = new Int32Array(parents.length);
  for (let step = parents.length - 1; step >= 0; step--) {
    next[step] = first[parents[step]! + 1]!;
    first[parents[step]! + 1] = step;
  }
  return (parent) => {
    if (first[parent + 1] === NO_STEP) return NONE;
    const children: number[] = [];
    for (let step = first[parent + 1]!; step !== NO_STEP; step = next[step]!) children.push(step);
    return children;
  };
}

/** Two numbers a row. A block's nth step on one side goes with its nth on the other, where that keeps the order. */
function pairSiblings(
  left: readonly number[],
  right: readonly number[],
  leftKeys: Int32Array,
  rightKeys: Int32Array,
): number[] {
  const pairs: number[] = [];
  const shorter = Math.min(left.length, right.length);
  let shared = 0;
  for (; shared < shorter && leftKeys[left[shared]!] === rightKeys[right[shared]!]; shared++)
    pairs.push(left[shared]!, right[shared]!);
  if (shared === left.length && shared === right.length) return pairs;

  const placesByKey = new Map<number, number[]>();
  for (let place = right.length - 1; place >= shared; place--) {
    const key = rightKeys[right[place]!]!;
    if (placesByKey.get(key)?.push(place) === undefined) placesByKey.set(key, [place]);
  }
  const partners = left.map((step, i) => (i < shared ? undefined : placesByKey.get(leftKeys[step]!)?.pop()));
  let [l, r] = [shared, shared];
  const skipTo = (leftEnd: number, rightEnd: number): void => {
    while (l < leftEnd) pairs.push(left[l++]!, NO_STEP);
    while (r < rightEnd) pairs.push(NO_STEP, right[r++]!);
  };
  for (const place of longestRising(partners)) {
    skipTo(place, partners[place]!);
    pairs.push(left[l++]!, right[r++]!);
  }
  skipTo(left.length, right.length);
  return pairs;
}

/** The places of a longest rising subsequence, by patience sorting. */
function longestRising(numbers: readonly (number | undefined)[]): number[] {
  const tops: number[] = [];
  const previous: (number | undefined)[] = numbers.map(() => undefined);
  numbers.forEach((number, place) => {
    if (number === undefined) return;
    let [low, high] = [0, tops.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (numbers[tops[middle]!]! < number) low = middle + 1;
      else high = middle;
    }
    previous[place] = low > 0 ? tops[low - 1] : undefined;
    tops[low] = place;
  });
  const places: number[] = [];
  for (let place = tops.at(-1); place !== undefined; place = previous[place]) places.push(place);
  return places.reverse();
}
