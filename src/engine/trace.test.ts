import { describe, expect, test } from 'vitest';
import { library } from '../blocks/index.ts';
import { Simulation } from '../simulator/simulation.ts';
import { play, START } from '../testing/play.ts';
import { call, chain, fn, log, repeat, returns, times, toBlueprint, type Sketch } from '../testing/sketch.ts';
import { prepare } from './prepare.ts';
import { Omitted, Retention } from './retention.ts';
import { Run } from './run.ts';
import { Trace, TRACE_LIMITS, UNFINISHED } from './trace.ts';

const doubling: Sketch = {
  blocks: {
    each: ['loop_each', { items: [4] }],
    ask: call('double'),
    keep: 'loop_collect',
    double: fn('double', { n: 'number' }, { twice: 'number' }),
    sum: 'number_add',
    end: returns('double'),
  },
  wires: [
    'main > each',
    'each.body > ask > keep',
    'each.item > ask.n',
    'ask.twice > keep.value',
    'double > end',
    'double.n > sum.a',
    'double.n > sum.b',
    'sum.result > end.twice',
  ],
};

function planned(sketch: Sketch) {
  const plan = prepare([toBlueprint(sketch)], library).plan!;
  const host = new Simulation(plan, { now: START, seed: 1, onLog() {} });
  return { plan, start: (trace?: Trace) => new Run(plan, plan.functions.get('main')!, [], host, trace) };
}

const stepsOf = (trace: Trace) =>
  times(trace.length, (step) => ({ ...trace.read(step), parent: trace.parents[step] }));

describe('the trace', () => {
  test('nests calls and passes, with inputs before a block and its calls after', async () => {
    const { steps } = await play(doubling);
    expect(steps.map(({ depth, block, inputs, outputs }) => [depth, block, inputs, outputs])).toEqual([
      [0, 'main', {}, {}],
      [1, 'each', { items: [4] }, { results: [8] }],
      [2, 'each', {}, { item: 4, index: 0 }],
      [3, 'ask', { n: 4 }, { twice: 8 }],
      [4, 'double', {}, { n: 4 }],
      [5, 'sum', { a: 4, b: 4 }, { result: 8 }],
      [5, 'end', { twice: 8 }, {}],
      [3, 'keep', { value: 8 }, {}],
    ]);
  });

  test('marks the steps that have begun and not finished', () => {
    const { plan, start } = planned(doubling);
    const trace = new Trace(plan.nodes);
    const run = start(trace);
    run.advance(3);
    expect([...trace.unfinished]).toEqual([0, 1]);
    expect(trace.durations[1]).toBe(UNFINISHED);
    run.advance(Infinity);
    expect([...trace.unfinished]).toEqual([]);
  });

  test('is as new after it is cleared', () => {
    const { plan, start } = planned(doubling);
    const trace = new Trace(plan.nodes, { steps: 6, valueBytes: 1 });
    start(trace).advance(Infinity);
    const first = stepsOf(trace);
    trace.clear();
    start(trace).advance(Infinity);
    expect([stepsOf(trace), trace.dropped]).toEqual([first, 2]);
  });

  test('past its limit says which steps it left out, and still keeps the one that fails', async () => {
    const run = await play(
      {
        blocks: { loop: repeat(2000), bad: ['wait', { seconds: 1e300 }] },
        wires: ['main > loop', 'loop.done > bad'],
      },
      { limits: { trace: { ...TRACE_LIMITS, steps: 1500 } } },
    );
    expect(run.steps.slice(1499)).toMatchObject([
      { outputs: { index: 1497 } },
      { block: 'bad', outputs: { error: 'RUAL_SYSTEM_ERROR' } },
    ]);
    expect(run.notices).toEqual([expect.stringContaining('Steps 1,501 to 2,002 are left out')]);
  });

  test('past its budget leaves large values out, loop items too, while the run has them whole', async () => {
    const items = ['a', 'b'].map((letter) => letter.repeat(1000));
    const run = await play(
      {
        blocks: { each: ['loop_each', { items }], out: log() },
        wires: ['main > each', 'each.body > out', 'each.item > out.message'],
      },
      { limits: { trace: { ...TRACE_LIMITS, valueBytes: 500 } } },
    );
    expect(run.logged).toEqual(items);
    expect(run.steps.slice(2).map(({ inputs, outputs }) => outputs.item ?? inputs.message)).toEqual([
      items[0],
      items[0],
      '(large text left out)',
      '(large text left out)',
    ]);
    expect(run.notices).toHaveLength(1);
  });
});

describe('retention', () => {
  test('pays once for a value that many steps share', () => {
    const retention = new Retention(20_000);
    const shared = times(1000, (i) => i);
    for (let i = 0; i < 100; i++) expect(retention.keep({ shared })).toEqual({ shared });
    expect(retention.overflowed).toBe(false);
  });

  test('when full, keeps what is small or already held', () => {
    const retention = new Retention(100);
    const [held, late] = [times(1000, (i) => i), times(1000, (i) => i)];
    const kept = [held, late, late, held, { a: 1 }].map((value) => retention.keep(value));
    expect(kept.map((value) => value instanceof Omitted)).toEqual([false, true, true, false, false]);
  });
});

describe('pausing', () => {
  test('one step at a time gives the same steps as running at once', () => {
    const { plan, start } = planned(doubling);
    const [atOnce, stepped] = [Infinity, 1].map((budget) => {
      const trace = new Trace(plan.nodes);
      for (const run = start(trace); run.canAdvance;) run.advance(budget);
      return stepsOf(trace);
    });
    expect(stepped).toHaveLength(8);
    expect(stepped).toEqual(atOnce);
  });

  test('runs that take turns on one plan share no values', () => {
    const { start } = planned(chain(5));
    const runs = [start(), start()];
    while (runs[0]!.canAdvance) for (const run of runs) run.advance(1);
    expect(runs.map(({ result }) => result)).toEqual([{ total: 5 }, { total: 5 }]);
  });
});
