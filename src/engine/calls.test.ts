import { describe, expect, test } from 'vitest';
import { play } from '../testing/play.ts';
import { call, fn, log, returns, variable, type Sketch } from '../testing/sketch.ts';

/** Main runs `caller` and then logs. `nap` logs its item, waits that long, and returns it. */
function withNap(caller: Sketch['blocks'][string], ...wires: string[]): Sketch {
  return {
    blocks: {
      caller,
      after: log('after'),
      nap: fn('nap', { item: 'number' }, { result: 'number' }),
      begun: log(),
      sleep: 'wait',
      end: returns('nap'),
    },
    wires: [
      'main > caller > after',
      'nap > begun > sleep > end',
      'nap.item > begun.message',
      'nap.item > sleep.seconds',
      'nap.item > end.result',
      ...wires,
    ],
  };
}

describe('calls', () => {
  test('each has its own variables and fresh values', async () => {
    const run = await play({
      blocks: {
        set: variable('set', { value: 10 }),
        a: call('f'),
        b: call('f'),
        get: variable('get'),
        out: log(),
        f: fn('f'),
        add: variable('add'),
        sum: log(),
        id: 'value_uuid',
        show: log(),
      },
      wires: [
        'main > set > a > b > get > out',
        'get.value > out.message',
        'f > add > sum > show',
        'add.value > sum.message',
        'id.result > show.message',
      ],
    });
    expect(run.logged).toEqual([1, expect.any(String), 1, expect.any(String), 10]);
    expect(run.logged[1]).not.toBe(run.logged[3]);
  });

  test("a name means the namespace's own function first, and one without a namespace everywhere", async () => {
    const { logged } = await play(
      [
        {
          namespace: 'shop',
          blocks: { a: call('f'), b: call('shop.f'), c: call('g'), f: fn('f'), say: log('shop.f') },
          wires: ['main > a > b > c', 'f > say'],
        },
        {
          blocks: { main: fn('f'), g: fn('g'), sayF: log('f'), sayG: log('g') },
          wires: ['main > sayF', 'g > sayG'],
        },
      ],
      { function: 'shop.main' },
    );
    expect(logged).toEqual(['shop.f', 'shop.f', 'g']);
  });

  test('parallel_functions fills index and data, and keeps the order of its list', async () => {
    const { logged, seconds } = await play({
      blocks: {
        both: ['parallel_functions', { data: { n: 1 } }, { functions: ['slow', 'quick', 'silent'] }],
        out: log(),
        slow: fn('slow', { data: 'object' }, { result: 'any' }),
        sleep: ['wait', { seconds: 2 }],
        slowEnd: returns('slow'),
        quick: fn('quick', { index: 'number' }, { result: 'any' }),
        quickEnd: returns('quick'),
        silent: fn('silent'),
      },
      wires: [
        'main > both > out',
        'both.results > out.message',
        'slow > sleep > slowEnd',
        'slow.data > slowEnd.result',
        'quick > quickEnd',
        'quick.index > quickEnd.result',
      ],
    });
    expect([logged, seconds]).toEqual([[[{ n: 1 }, 1, null]], [2]]);
  });

  test.for([
    [0, [0, 3, 4, 6]],
    [2.9, [0, 0, 1, 3]],
    [100, [0, 0, 0, 3]],
  ] as const)('a concurrency of %d starts calls in order, at %j', async ([concurrency, seconds]) => {
    const run = await play(withNap(call('nap', { items: [3, 1, 2], concurrency }, 'function_foreach')));
    expect(run).toMatchObject({ logged: [3, 1, 2, 'after'], seconds });
  });

  test('function_run_parallel starts its call at once, and a negative wait is none', async () => {
    const run = await play(withNap(call('nap', { item: -5 }, 'function_run_parallel')));
    expect(run).toMatchObject({ order: 'main caller nap begun sleep after end', seconds: [0, 0] });
  });

  test('mapping no items gives no results', async () => {
    const run = await play(
      withNap(call('nap', { items: [] }, 'array_map'), 'caller.results > after.message'),
    );
    expect(run.logged).toEqual([[]]);
  });

  test("an item that the function's input refuses fails the calling block", async () => {
    const run = await play(withNap(call('nap', { items: [1, '2'] }, 'array_map')));
    expect(run.error).toMatchObject({
      block: 'caller',
      message: 'item needs a number, but got the text "2".',
    });
    expect(run.count('caller')).toBe(1);
  });
});
