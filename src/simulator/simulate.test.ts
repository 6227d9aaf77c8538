import { expect, test } from 'vitest';
import { library } from '../blocks/index.ts';
import { prepare } from '../engine/prepare.ts';
import { play, START } from '../testing/play.ts';
import { fn, log, repeat, toBlueprint, type Sketch } from '../testing/sketch.ts';
import { Simulation } from './simulation.ts';

const dice: Sketch = {
  blocks: { loop: repeat(3), roll: 'number_random', out: log() },
  wires: ['main > loop', 'loop.body > out', 'roll.result > out.message'],
};

test('the same seed gives the same steps, and another gives others', async () => {
  const [first, again, other] = await Promise.all([7, 7, 8].map((seed) => play(dice, { seed })));
  expect(again!.steps).toEqual(first!.steps);
  expect(other!.logged).not.toEqual(first!.logged);
});

test('the clock jumps over a wait of a year', async () => {
  const { logged } = await play({
    blocks: { nap: ['wait', { seconds: 365 * 86_400 }], now: 'date_currentdate', out: log() },
    wires: ['main > nap > out', 'now.result > out.message'],
  });
  expect(logged).toEqual(['2028-01-01T00:00:00.000Z']);
});

test('stop ends an endless run between two slices', async () => {
  const plan = prepare(
    [toBlueprint({ blocks: { loop: repeat(1e300) }, wires: ['main > loop'] })],
    library,
  ).plan!;
  const simulation: Simulation = new Simulation(plan, {
    now: START,
    seed: 1,
    onLog() {},
    pace: async () => simulation.stop(),
  });
  expect((await simulation.call(plan.functions.get('main')!, [])).status).toBe('cancelled');
});

test('a bare name will do when only one namespace has it', async () => {
  const inNamespace = (namespace: string): Sketch => ({ namespace, blocks: {}, wires: [] });
  expect((await play(inNamespace('a'))).status).toBe('completed');
  expect((await play([inNamespace('a'), inNamespace('b')])).problems[0]!.message).toBe(
    'Several functions are named "main". Choose one of: a.main, b.main.',
  );
});

test.for([
  [{ function: 'other' }, 'There is no function "other". Choose one of: main.'],
  [{ input: { m: 1 } }, 'The function "main" has no input "m". It takes n.'],
  [{ input: [] }, 'The input needs an object, but got an array.'],
] as const)('%j is invalid', async ([options, message]) => {
  const report = await play({ blocks: { main: fn('main', { n: 'number' }) }, wires: [] }, options);
  expect(report).toMatchObject({ status: 'invalid', problems: [{ severity: 'error', message }] });
});

test('the console keeps to its limits, and says so', async () => {
  const items = ['a', 'b', 'c', 'd'].map((letter) => letter.repeat(1000));
  const { logged, notices } = await play(
    {
      blocks: { each: ['loop_each', { items }], out: log() },
      wires: ['main > each', 'each.body > out', 'each.item > out.message'],
    },
    { limits: { console: { lines: 2, valueBytes: 500 } } },
  );
  expect(logged).toEqual([items[0], '(large text left out)']);
  expect(notices).toEqual([
    expect.stringContaining('first 2 lines. 2 more are left out'),
    expect.stringContaining('MB of messages'),
  ]);
});
