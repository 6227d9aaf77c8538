import { expect, test } from 'vitest';
import { NO_STEP, UNFINISHED } from '../../engine/trace.ts';
import { measureEffort } from './measure.ts';

function measured(...steps: [node: number, parent: number, duration: number][]) {
  const columns = {
    nodes: Int32Array.from(steps, ([node]) => node),
    parents: Int32Array.from(steps, ([, parent]) => parent),
    durations: Float32Array.from(steps, ([, , duration]) => duration),
  };
  const { counts, milliseconds } = measureEffort(columns, steps.length, 4);
  return { counts: [...counts], milliseconds: [...milliseconds] };
}

test('a block has its own time only, and untimed steps share what is left of their loop', () => {
  expect(measured([0, NO_STEP, 11], [1, 0, 10], [2, 1, 0], [3, 2, 3], [2, 1, 0], [3, 4, 4])).toEqual({
    counts: [1, 1, 2, 2],
    milliseconds: [1, 1, 2, 7],
  });
});

test('unfinished steps and overlapping calls give no negative time', () => {
  expect(measured([0, NO_STEP, UNFINISHED], [1, 0, 5], [2, 1, 4], [2, 1, 4]).milliseconds).toEqual([
    0, 0, 8, 0,
  ]);
});
