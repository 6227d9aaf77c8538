import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { call, fn, log, repeat, toBlueprint, type BlockSketch, type Sketch } from '../../testing/sketch.ts';
import type { ValueRef } from '../messages.ts';
import { Session } from '../session.ts';

const sketch: Sketch = {
  blocks: {
    six: ['number_custom', { value: 6 }],
    remember: ['cache_set', { key: 'k' }],
    spin: fn('spin'),
    hello: log('hello'),
    loop: repeat(1e15),
  },
  wires: ['main > remember', 'six.result > remember.value', 'spin > hello > loop'],
};
const SIX: ValueRef = { of: 'outputs', step: 1, pin: 'result' };

async function afterRun() {
  const session = new Session(() => setImmediate());
  const blueprints = [toBlueprint(sketch)];
  const storages = { notes: [{ text: 'kept', _meta: { guid: 'g' } }] };
  let batch = await session.start({ blueprints, trigger: 'main', inputs: {}, now: 0, seed: 1, storages });
  while (!batch.outcome) batch = await setImmediate().then(() => session.take());
  const alone = (subject: BlockSketch, wired: Record<string, ValueRef | undefined> = {}, readPin?: string) =>
    session.runAlone({
      blueprints,
      pins: [],
      block: toBlueprint({ blocks: { subject }, wires: [] }).blocks.get('subject')!,
      wired: new Map(Object.entries(wired)),
      readPin,
      seed: 1,
    });
  return { session, alone };
}

test('takes last values for wired pins, and typed ones for the others', async () => {
  const { alone } = await afterRun();
  const divided = (b: number) => alone(['number_divide', { a: 1, b }], { a: SIX }, 'result');
  expect(await divided(2)).toMatchObject({ outputs: { result: 3 }, logged: [] });
  expect((await divided(0)).failure).toContain('(subject) could not be computed');
  const unread = await alone(['condition_and', { a: false }], { b: undefined }, 'result');
  expect(unread.outputs).toEqual({ result: false });
  expect((await alone(['branch', { condition: false }])).details?.taken).toBe('false');
});

test('sees the storages and the cache, and changes neither them nor the trace', async () => {
  const { session, alone } = await afterRun();
  const note = { storage: 'notes', guid: 'g' };
  for (let turn = 0; turn < 2; turn++) {
    expect((await alone(['cache_get', { key: 'k' }])).outputs).toEqual({ value: 6, found: true });
    await alone(['cache_remove', { key: 'k' }]);
    expect((await alone(['function_remove_document', note])).outputs).toMatchObject({ success: true });
  }
  expect(session.take()).toMatchObject({ stepCount: 3, lines: [] });
});

test('a function that never ends is stopped, with what it logged', async () => {
  const { failure, logged } = await (await afterRun()).alone(call('spin'));
  expect([failure, logged[0]?.text]).toEqual([expect.stringContaining('1,000,000 flow steps'), 'hello']);
});
