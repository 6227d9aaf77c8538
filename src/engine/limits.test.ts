import { expect, test } from 'vitest';
import { play, problemsOf } from '../testing/play.ts';
import {
  call,
  chain,
  fn,
  log,
  many,
  repeat,
  returns,
  times,
  variable,
  type Sketch,
} from '../testing/sketch.ts';
import { DEFAULT_LIMITS } from './host.ts';

test('a chain of flow blocks may fill a blueprint', async () => {
  expect((await play(chain(99_998), { trace: false })).result).toEqual({ total: 99_998 });
});

/** Calls nest `calls` deep, and the innermost logs through `depth` data blocks that are read lazily. */
function nested(calls: number, depth: number): Sketch {
  return {
    blocks: {
      start: call('down', { n: calls - 1 }),
      down: fn('down', { n: 'number' }),
      more: ['condition_less_than', { a: 0 }],
      branch: 'branch',
      less: ['number_subtract', { b: 1 }],
      again: call('down'),
      out: log(),
      ...many('pick', depth, ['select', { condition: true, then: 'bottom' }]),
    },
    wires: [
      'main > start',
      'down > branch',
      'branch.true > again',
      'branch.false > out',
      'down.n > more.b',
      'more.result > branch.condition',
      'down.n > less.a',
      'less.result > again.n',
      ...times(depth - 1, (i) => `pick${i}.result > pick${i + 1}.then`),
      `pick${depth - 1}.result > out.message`,
    ],
  };
}

test('1,000 chained data blocks run inside 1,000 nested calls', async () => {
  expect((await play(nested(1000, 1000))).logged).toEqual(['bottom']);
});

test('one more call fails the run', async () => {
  expect((await play(nested(1001, 1))).error).toMatchObject({
    block: 'again',
    message: expect.stringContaining('1,000 nested calls'),
  });
});

test('one more data block is refused by checking', () => {
  expect(problemsOf(nested(1, 1001))).toEqual([
    expect.stringContaining('error pick1000: Data blocks may be chained 1000 deep'),
  ]);
});

test.for([
  call('main', { items: [1, 2], concurrency: 2 }, 'array_map'),
  call('main', {}, 'function_run_parallel'),
  ['parallel_functions', {}, { functions: ['main', 'main'] }] as const,
])('recursion through %s meets the limit', async (again) => {
  const { error } = await play({ blocks: { again }, wires: ['main > again'] });
  expect(error).toMatchObject({
    code: 'RUAL_SYSTEM_ERROR',
    block: 'again',
    message: expect.stringContaining('nested calls'),
  });
});

test('the step limit is a setting, and counts the trigger', async () => {
  const withSteps = (flowSteps: number) =>
    play(chain(8), { limits: { run: { ...DEFAULT_LIMITS, flowSteps } } });
  expect((await withSteps(10)).status).toBe('completed');
  expect((await withSteps(9)).error).toMatchObject({
    block: 'end',
    message: 'The run passed the limit of 9 flow steps.',
  });
});

test('an endless loop with no body meets the default step limit', async () => {
  const { error } = await play({ blocks: { loop: repeat(1e300) }, wires: ['main > loop'] }, { trace: false });
  expect(error).toMatchObject({
    block: 'loop',
    message: 'The run passed the limit of 100,000,000 flow steps.',
  });
});

test('a function may have 1,000 inputs and outputs', async () => {
  const ids = times(1000, (i) => `p${i}`);
  const pins = Object.fromEntries(ids.map((id) => [id, 'number']));
  const input = Object.fromEntries(ids.map((id, i) => [id, i]));
  const wires = ['main > end', ...ids.map((id) => `main.${id} > end.${id}`)];
  expect(
    (await play({ blocks: { main: fn('main', pins, pins), end: returns('main') }, wires }, { input })).result,
  ).toEqual(input);
});

test('values that a loop nests 50,000 deep can be traced and compared', async () => {
  const nesting = (name: string): Sketch['blocks'] => ({
    [`get${name}`]: variable('get', {}, name),
    [`wrap${name}`]: ['object_set', { path: 'in' }],
    [`set${name}`]: variable('set', {}, name),
    [`last${name}`]: variable('get', {}, name),
  });
  const { logged } = await play({
    blocks: { loop: repeat(50_000), ...nesting('a'), ...nesting('b'), same: 'condition_equals', out: log() },
    wires: [
      'main > loop',
      'loop.body > geta > seta > getb > setb',
      'loop.done > lasta > lastb > out',
      'same.result > out.message',
      ...['a', 'b'].flatMap((x) => [
        `get${x}.value > wrap${x}.value`,
        `wrap${x}.result > set${x}.value`,
        `last${x}.value > same.${x}`,
      ]),
    ],
  });
  expect(logged).toEqual([true]);
});
