import { setImmediate } from 'node:timers/promises';
import { Session } from '../../src/simulator/session.ts';
import { simulate } from '../../src/simulator/simulate.ts';
import { call, fn, log, repeat, returns, toBlueprint, type Sketch } from '../../src/testing/sketch.ts';
import { expectResult, race, type Work } from '../measure.ts';
import { formatRatio, formatTime, printTable } from '../print.ts';

const WEEK = 604_800;
const FIRINGS = WEEK / 60 + 1;
const WEEK_GOAL_MS = 1000;
const SIZES = [10_000, 100_000];
const MOST_GROWTH = 15;
const ROUNDS = 9;

const minutely: Sketch = {
  blocks: {
    event: 'schedule_repeating_event',
    now: 'date_currentdate',
    later: ['date_plus_seconds', { seconds: 60 }],
    say: log('tick'),
  },
  wires: [
    'now.result > event.start_at',
    'now.result > later.date',
    'later.result > event.next_run',
    'event > say',
  ],
};

/** Each item is due at a random time within a week, so the queue has to order them all. */
const queueing = (count: number): Sketch => ({
  blocks: {
    loop: repeat(count),
    random: 'number_random',
    delay: ['number_multiply', { b: WEEK }],
    now: 'date_currentdate',
    due: 'date_plus_seconds',
    queue: call('job', {}, 'function_custom_execute_from_queue'),
    job: fn('job'),
    say: log('done'),
  },
  wires: [
    'main > loop',
    'loop.body > queue',
    'random.result > delay.a',
    'delay.result > due.seconds',
    'now.result > due.date',
    'due.result > queue.run_at',
    'job > say',
  ],
});

/** Creates, updates and gets each document, then searches them all once. */
const storing = (count: number): Sketch => ({
  blocks: {
    main: fn('main', {}, { total: 'number' }),
    loop: repeat(count),
    fields: ['mutations_set', { field: 'n' }],
    create: ['function_create_document', { storage: 'things' }],
    more: ['mutations_increment', { field: 'n' }],
    update: ['function_update_document', { storage: 'things' }],
    get: ['function_get_document', { storage: 'things' }],
    query: ['query_field', { field: 'n', value: 0 }, { operator: 'greater_than' }],
    search: ['function_search_documents', { storage: 'things', limit: 10 }],
    end: returns('main'),
  },
  wires: [
    'main > loop',
    'loop.body > create > update > get',
    'loop.done > search > end',
    'loop.index > fields.value',
    'fields.result > create.mutations',
    'more.result > update.mutations',
    'create.guid > update.guid',
    'create.guid > get.guid',
    'query.result > search.query',
    'search.total > end.total',
  ],
});

/** As the command line does, for a week. The result is the function's total, or else how many lines were logged. */
function simulating(sketch: Sketch, expected: number): Work {
  const sources = [{ file: 'bench', blueprint: toBlueprint(sketch) }];
  return async (times) => {
    for (let i = 0; i < times; i++) {
      const report = await simulate(sources, { input: {}, now: 0, seed: 1, activate: true, advance: WEEK });
      expectResult(report.result?.total ?? report.console.length, expected);
    }
  };
}

/** As the editor's worker does: with a trace, a timeline, pauses and batches. */
function inSession(sketch: Sketch, runs: number): Work {
  const request = {
    blueprints: [toBlueprint(sketch)],
    inputs: {},
    now: 0,
    seed: 1,
    activate: true,
    advance: WEEK,
  };
  return async (times) => {
    for (let i = 0; i < times; i++) {
      const session = new Session(() => setImmediate());
      let batch = await session.start(request);
      while (!batch.outcome) batch = await setImmediate().then(() => session.take());
      expectResult(session.world.counts().runs, runs);
    }
  };
}

export default async function background(): Promise<void> {
  const weeks = await race(
    new Map([
      ['No trace', simulating(minutely, FIRINGS)],
      ['Trace and timeline', inSession(minutely, FIRINGS)],
    ]),
    ROUNDS,
  );
  printTable(
    ['A week of a once-a-minute event', 'Time', 'Goal: under 1 s'],
    [...weeks].map(([name, time]) => [name, formatTime(time), time < WEEK_GOAL_MS ? 'met' : 'MISSED']),
  );

  const rows: string[][] = [];
  for (const [name, sketchOf] of Object.entries({ 'Queue items': queueing, Documents: storing })) {
    const sizes = new Map(SIZES.map((size) => [String(size), simulating(sketchOf(size), size)]));
    const [small, large] = [...(await race(sizes, ROUNDS)).values()] as [number, number];
    rows.push([
      name,
      formatTime(small),
      formatTime(large),
      formatRatio(large / small, large / small <= MOST_GROWTH),
    ]);
  }
  printTable(['Workload', '10,000', '100,000', `Goal: at most ${MOST_GROWTH}×`], rows);
}
