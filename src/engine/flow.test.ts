import { describe, expect, test } from 'vitest';
import { play } from '../testing/play.ts';
import { call, fn, log, repeat, returns, variable, type Sketch } from '../testing/sketch.ts';

describe('flow', () => {
  test('runs depth first, the wires of an output in saved order, and a block once for each path', async () => {
    const { logged } = await play({
      blocks: { a: log('a'), b: log('b'), both: log('both') },
      wires: ['main > b > both', 'main > a > both'],
    });
    expect(logged).toEqual(['b', 'both', 'a', 'both']);
  });

  test('runs outputs in the order of their pin ids, with digits as numbers', async () => {
    const { logged } = await play({
      blocks: { order: ['sequence', {}, { count: 10.9 }], ten: log(10), two: log(2) },
      wires: ['main > order', 'order.then_10 > ten', 'order.then_2 > two'],
    });
    expect(logged).toEqual([2, 10]);
  });

  test('elseif reads its conditions up to the first true one', async () => {
    const run = await play({
      blocks: {
        pick: ['elseif', { condition_1: false, condition_2: true }, { count: 3 }],
        late: 'condition_is_true',
        two: log(2),
      },
      wires: ['main > pick', 'pick.then_2 > two', 'late.result > pick.condition_3'],
    });
    expect(run.order).toBe('main pick two');
  });

  test('elseif with a negative count takes else', async () => {
    const blocks = { pick: ['elseif', {}, { count: -1 }], other: log('else') } as const;
    expect((await play({ blocks, wires: ['main > pick', 'pick.else > other'] })).logged).toEqual(['else']);
  });

  test.for([
    [{ b: [1], a: 2 }, 'case_2'],
    [null, 'constructor'],
    ['5', 'default'],
  ] as const)('switch sends %j to %s', async ([value, taken]) => {
    const cases = { case_10: { a: 2, b: [1] }, case_2: { a: 2, b: [1] }, five: 5, constructor: null };
    const { steps } = await play({
      blocks: { pick: ['switch', { value }, { cases }] },
      wires: ['main > pick'],
    });
    expect(steps[1]!.taken).toBe(taken);
  });
});

describe('loops', () => {
  test.for([
    [2.9, [0, 1]],
    [-3, []],
  ] as const)('a count of %d gives the passes %j', async ([count, indexes]) => {
    const { logged } = await play({
      blocks: { loop: repeat(count), keep: 'loop_collect', out: log() },
      wires: [
        'main > loop',
        'loop.body > keep',
        'loop.done > out',
        'loop.index > keep.value',
        'loop.results > out.message',
      ],
    });
    expect(logged).toEqual([indexes]);
  });

  test('a pass starts with the body empty and results empty, while variables carry over', async () => {
    const { logged } = await play({
      blocks: {
        loop: repeat(2),
        early: log(),
        results: log(),
        add: variable('add'),
        late: log(),
        keep: 'loop_collect',
      },
      wires: [
        'main > loop',
        'loop.body > early > add > late > keep > results',
        'add.value > early.message',
        'add.value > late.message',
        'loop.results > results.message',
      ],
    });
    expect(logged).toEqual([null, 1, null, null, 2, null]);
  });

  test('a break drops the waiting paths of the innermost loop only, and keeps what was collected', async () => {
    const { logged } = await play({
      blocks: {
        outer: repeat(2),
        inner: repeat(5),
        keep: ['loop_collect', { value: 'x' }],
        stop: 'loop_break',
        skipped: log('skipped'),
        out: log(),
        sibling: log('sibling'),
      },
      wires: [
        'main > outer',
        'outer.body > inner',
        'outer.body > sibling',
        'inner.body > keep > stop',
        'inner.body > skipped',
        'inner.done > out',
        'inner.results > out.message',
      ],
    });
    expect(logged).toEqual([['x'], 'sibling', ['x'], 'sibling']);
  });

  test.for([
    ['inner', 'inner', 6],
    ['inner', 'outer', 2],
    ['inner', 'call', 1],
  ] as const)(
    'a fresh block read in the %s and the %s loop is computed %d times',
    async ([first, second, count]) => {
      const starts = { inner: 'inner.body', outer: 'inner.done', call: 'outer.done' };
      const run = await play({
        blocks: {
          outer: repeat(2),
          inner: repeat(3),
          dice: 'number_random',
          via: 'number_custom',
          a: log(),
          b: log(),
          unreached: log(),
        },
        wires: [
          'main > outer',
          'outer.body > inner',
          `${starts[first]} > a`,
          `${starts[second]} > b`,
          'dice.result > via.value',
          'via.result > a.message',
          'dice.result > b.message',
          'dice.result > unreached.message',
        ],
      });
      expect([run.count('dice'), new Set(run.logged).size]).toEqual([count, count]);
    },
  );
});

describe('ending', () => {
  test('a return ends its call from inside a loop, and an output never returned is empty', async () => {
    const run = await play({
      blocks: {
        main: fn('main', {}, { a: 'number', b: 'value' }),
        loop: repeat(3),
        end: returns('main', { a: 1 }),
        skipped: log(),
      },
      wires: ['main > loop', 'main > skipped', 'loop.body > end', 'loop.done > skipped'],
    });
    expect(run).toMatchObject({ status: 'completed', result: { a: 1, b: null }, logged: [] });
  });

  const endingWith = (last: Sketch['blocks'][string]): Sketch => ({
    blocks: {
      side: fn('side'),
      nap: ['wait', { seconds: 9 }],
      late: log(),
      inner: fn('inner'),
      last,
      start: call('side', {}, 'function_run_parallel'),
      ask: call('inner'),
      after: log(),
    },
    wires: ['main > start > ask > after', 'side > nap > late', 'inner > last'],
  });

  test.for([
    ['flow_cancel', 'cancelled', null],
    [['flow_fail', { message: 'No.' }], 'failed', { code: 'FLOW_FAILED', block: 'last', message: 'No.' }],
    [['wait', { seconds: 1e300 }], 'failed', { code: 'RUAL_SYSTEM_ERROR', block: 'last' }],
  ] as const)('%j ends callers and concurrent calls too', async ([last, status, error]) => {
    expect(await play(endingWith(last))).toMatchObject({ status, error, logged: [] });
  });

  test('a data block that cannot be computed fails the flow block that needs it', async () => {
    const { error, steps } = await play({
      blocks: { half: ['number_divide', { a: 1, b: 0 }], via: 'number_custom', out: log() },
      wires: ['main > out', 'half.result > via.value', 'via.result > out.message'],
    });
    expect(error).toMatchObject({
      block: 'out',
      message: '"Divide" (half) could not be computed: Division by zero.',
    });
    expect(steps.at(-1)).toMatchObject({ block: 'out', outputs: { error: 'RUAL_SYSTEM_ERROR' } });
  });
});
