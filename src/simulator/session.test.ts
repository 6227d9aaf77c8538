import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import type { JsonObject } from '../blueprint/json.ts';
import { NO_STEP, UNFINISHED } from '../engine/trace.ts';
import { dividing, echo, endless, racing, sorting } from '../testing/runs.ts';
import { fn, times, toBlueprint, type Sketch } from '../testing/sketch.ts';
import type { Batch, Path } from './messages.ts';
import { Session, type SessionLimits } from './session.ts';

function open(sketch: Sketch, inputs: JsonObject = {}, limits?: SessionLimits) {
  const session = new Session(() => setImmediate(), limits);
  const first = session.start({
    blueprints: [toBlueprint(sketch)],
    trigger: 'main',
    inputs,
    now: 0,
    seed: 1,
  });
  return { session, first };
}

async function drain(session: Session, first: Batch) {
  const batches = [first];
  while (!batches.at(-1)!.outcome) {
    await setImmediate();
    batches.push(session.take());
  }
  const nodes = new Map(batches.flatMap(({ newNodes }) => newNodes).map((node) => [node.index, node]));
  const nameOf = (index: number) => (nodes.get(index)!.kind === 'pass' ? 'pass' : nodes.get(index)!.block);
  const steps = batches.flatMap((batch) => [...batch.steps.nodes].map(nameOf));
  /** The first output of each block that shows one. */
  const cards = ({ shown }: Path) =>
    Object.fromEntries(
      [...shown].flatMap((step, node) =>
        step === NO_STEP ? [] : [[nameOf(node), session.details([step])[0]!.outputs[0]?.text]],
      ),
    );
  const path = batches.findLast((batch) => batch.path)!.path!;
  return { session, batches, last: batches.at(-1)!, nameOf, steps, cards, path };
}

async function play(...request: Parameters<typeof open>) {
  const { session, first } = open(...request);
  return drain(session, await first);
}

const limited = (steps: number, lines = 100): SessionLimits => ({
  trace: { steps, valueBytes: 1e6 },
  console: { lines, valueBytes: 1e6 },
});

describe('streaming', () => {
  test('gives steps, lines and the result', async () => {
    const { steps, last, session } = await play(echo('value'), { given: 'Ada' });
    expect(steps).toEqual(['main', 'log', 'end']);
    expect(last.outcome).toMatchObject({ status: 'completed', result: { text: '{same: "Ada"}' } });
    expect(session.details([1])[0]!.inputs).toMatchObject([{ pin: 'message', text: '"Ada"' }]);
  });

  test('sends steps before an endless run ends, each once, and Stop ends it', async () => {
    const { session, first } = open(endless);
    const early = await first;
    expect(early.outcome).toBeUndefined();
    expect(early.steps.durations[0]).toBe(UNFINISHED);
    await setImmediate();
    session.stop();
    const { steps, last } = await drain(session, early);
    expect(last.outcome!.status).toBe('stopped');
    expect(steps).toHaveLength(last.stepCount);
  });

  test('Stop works before the run has begun', async () => {
    const { session, first } = open(endless);
    session.stop();
    expect((await drain(session, await first)).last.outcome!.status).toBe('stopped');
  });

  test('sends the duration of a step that finishes in a later batch', async () => {
    const { batches } = await play(sorting(200_000));
    expect(batches[0]!.steps.durations[0]).toBe(UNFINISHED);
    expect(batches.find(({ finished }) => finished.has(0))!.finished.get(0)).toBeGreaterThan(0);
  });

  test('a run that cancels itself is not a stopped one', async () => {
    const { last } = await play({ blocks: { cancel: 'flow_cancel' }, wires: ['main > cancel'] });
    expect(last.outcome!.status).toBe('cancelled');
  });

  test('refuses a blueprint with errors, and inputs of the wrong type', async () => {
    await expect(open({ blocks: { odd: 'no_such' }, wires: [] }).first).rejects.toThrow('no block type');
    await expect(open(echo('number'), { given: '5' }).first).rejects.toThrow('needs a number');
  });

  test('says which steps and lines it had no room for, and keeps the failing step', async () => {
    const { last, steps, session, cards } = await play(dividing, {}, limited(3, 1));
    expect(last.traceNotices[0]).toMatch(/Steps 4 to \d+ are left out/);
    expect(last.consoleNotices[0]).toMatch(/first 1 lines\. 1 more/);
    const { step } = last.outcome!.failure!;
    expect(steps[step]).toBe('log');
    expect(Object.keys(cards(session.pathAround(step)))).toEqual(['log']);
  });
});

describe('failures', () => {
  test('name the flow block, its step and the data block behind it', async () => {
    const { last, nameOf, steps } = await play(dividing);
    const { node, cause, step } = last.outcome!.failure!;
    expect([nameOf(node), nameOf(cause), step]).toEqual(['log', 'divide', steps.length - 1]);
  });

  test('of a Fail run block have its step, unless that was not kept', async () => {
    const sketch: Sketch = { blocks: { fail: ['flow_fail', { message: 'No' }] }, wires: ['main > fail'] };
    expect((await play(sketch)).last.outcome!.failure).toMatchObject({ message: 'No', step: 1 });
    expect((await play(sketch, {}, limited(1))).last.outcome!.failure!.step).toBe(NO_STEP);
  });
});

describe('the path', () => {
  test('has only the wire that led to a block that two wires reach', async () => {
    const { path } = await play({
      blocks: { branch: ['branch', { condition: false }], log: 'console_log' },
      wires: ['main > branch', 'branch.true > log', 'branch.false > log'],
    });
    expect(path.wires).toEqual([['main.flow>branch.flow', 'branch.false>log.flow']]);
  });

  test('leaves out a waiting wire that a return cut off, though its block ran', async () => {
    const { path } = await play({
      blocks: {
        both: ['sequence', {}, { count: 2 }],
        log: 'console_log',
        end: ['function_return', {}, { function: 'main' }],
      },
      wires: ['main > both', 'both.then_1 > log > end', 'both.then_2 > log'],
    });
    expect(path.wires[0]).toContain('both.then_1>log.flow');
    expect(path.wires[0]).not.toContain('both.then_2>log.flow');
  });

  test('leaves out the side of a select that was not read, though another block computed it', async () => {
    const { path } = await play({
      blocks: {
        yes: ['number_custom', { value: 1 }],
        no: ['number_custom', { value: 2 }],
        pick: ['select', { condition: true }],
        first: 'console_log',
        second: 'console_log',
      },
      wires: [
        'main > first > second',
        'no.result > first.message',
        'yes.result > pick.then',
        'no.result > pick.else',
        'pick.result > second.message',
      ],
    });
    expect(path.wires[0]).toContain('yes.result>pick.then');
    expect(path.wires[0]).not.toContain('no.result>pick.else');
  });

  test('around a step is that of its pass, with values from before the loop', async () => {
    const { session, steps, cards, path } = await play(sorting(4));
    expect(cards(path)).toMatchObject({ scaled: '30', high: '2' });
    const around = session.pathAround(steps.lastIndexOf('low'));
    expect(cards(around)).toMatchObject({ pass: '1', scaled: '10', factor: '10' });
    expect(cards(around)).not.toHaveProperty('high');
    expect(around.wires[0]).toEqual(
      expect.arrayContaining(['branch.true>low.flow', 'factor.result>scaled.b']),
    );
    expect(around.wires[0]).not.toContain('branch.false>high.flow');
  });

  test('around a step is that of its call, among calls that interleave', async () => {
    const { session, steps, cards } = await play(racing);
    expect(cards(session.pathAround(steps.indexOf('log'))).nap).toBe('1');
    expect(cards(session.pathAround(steps.lastIndexOf('log'))).nap).toBe('2');
  });

  test('around a step of a function that calls itself is that of the one call', async () => {
    const { session, steps, cards } = await play(
      {
        blocks: {
          main: fn('main', { n: 'number' }),
          more: ['condition_less_than', { b: 3 }],
          next: ['number_add', { b: 1 }],
          branch: 'branch',
          again: ['function_custom_execute', {}, { function: 'main' }],
        },
        wires: [
          'main > branch',
          'branch.true > again',
          'main.n > more.a',
          'more.result > branch.condition',
          'main.n > next.a',
          'next.result > again.n',
        ],
      },
      { n: 0 },
    );
    expect(cards(session.pathAround(steps.indexOf('again')))).toMatchObject({ main: '0', next: '1' });
    const innermost = cards(session.pathAround(steps.lastIndexOf('branch')));
    expect(innermost.main).toBe('3');
    expect(innermost).not.toHaveProperty('next');
  });
});

describe('search', () => {
  test('finds titles, ids, values and errors, in either case', async () => {
    const { session, steps } = await play(dividing);
    const found = async (text: string) => [...(await session.searchSteps(text))!].map((step) => steps[step]);
    expect(await found('FOR EACH')).toEqual(['loop']);
    expect(await found('3')).toEqual(['divide', 'log']);
    expect(await found('could not be computed')).toEqual(['log']);
    expect(await found('.*')).toEqual([]);
  });

  test('looks past the preview, and at field names', async () => {
    const { session } = await play(echo('object'), {
      given: { pad: 'x'.repeat(5000), deep: [{ needle: 1 }] },
    });
    expect(await session.searchSteps('needle')).toHaveLength(3);
    expect(session.searchLines('needle')).toEqual([0]);
    expect(session.searchLines('thread')).toEqual([]);
  });

  test('gives way to a later search', async () => {
    const { session } = await play(sorting(1000));
    const [earlier, later] = await Promise.all([session.searchSteps('pass'), session.searchSteps('sorted')]);
    expect(earlier).toBeUndefined();
    expect(later).toHaveLength(1);
  });
});

describe('large values', () => {
  test('a 20 MB text is previewed and paged, and flows on whole', async () => {
    const text = `${'x'.repeat(20_000_000)}end`;
    const { session, batches } = await play(echo('value'), { given: text });
    expect(JSON.stringify([batches, session.details([0, 1, 2])]).length).toBeLessThan(5000);
    const ref = { of: 'inputs', step: 2, pin: 'same' } as const;
    expect(session.page(ref, [], Infinity)).toMatchObject({ page: 2000, pages: 2001, text: 'end' });
    expect((await session.whole(ref)!.text()) === text).toBe(true);
  });

  test('an object with 200,000 keys is paged, and its parts open', async () => {
    const given = Object.fromEntries(times(200_000, (i) => [`key${i}`, [i]]));
    const { session } = await play(echo('object'), { given });
    const { entries, whole } = session.page({ of: 'line', line: 0 }, [], 1999);
    expect([whole.size, entries!.length, entries!.at(-1)!.key]).toEqual([200_000, 100, 'key199999']);
    expect(session.page({ of: 'result' }, [0, 199_999], 0).entries![0]!.value.text).toBe('199999');
  });

  test('a page of text never splits a character', async () => {
    const { session } = await play(echo('value'), { given: `${'x'.repeat(9999)}😀y` });
    const [first, second] = [0, 1].map((page) => session.page({ of: 'line', line: 0 }, [], page).text!);
    expect([first!.slice(-3), second]).toEqual(['x😀', 'y']);
  });
});

test('a loop that meets the step limit fails on the loop, long after the trace is full', async () => {
  const spinning = { blocks: { loop: ['loop_count', { count: 1e9 }] as const }, wires: ['main > loop'] };
  const { last, nameOf } = await play(spinning, {}, limited(10));
  const { node, message } = last.outcome!.failure!;
  expect([nameOf(node), message]).toEqual(['loop', expect.stringContaining('100,000,000 flow steps')]);
});
