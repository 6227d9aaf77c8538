import { expect, it } from 'vitest';
import { play } from '../testing/play.ts';
import { fn } from '../testing/sketch.ts';

const sketch = {
  blocks: {
    broken: ['number_divide', { a: 1, b: 0 }],
    call: ['function_custom_execute', {}, { function: 'slow' }],
    slow: fn('slow', { n: 'number' }, { answer: 'number' }),
    noisy: ['console_log', { message: 'called' }],
    log: 'console_log',
  },
  wires: ['main > call > log', 'slow > noisy', 'broken.result > call.n', 'call.answer > log.message'],
};

it('uses pinned outputs, and neither runs the block nor reads its inputs', async () => {
  const { logged, count } = await play(sketch, { pins: [{ call: { answer: 42 } }] });
  expect([logged, count('broken')]).toEqual([[42], 0]);
  expect((await play(sketch, { pins: [{ broken: { result: 1 } }] })).logged).toEqual(['called', null]);
});

it('refuses a pinned output that no longer fits', async () => {
  const { status, problems } = await play(sketch, { pins: [{ call: { answer: 'many' } }] });
  expect([status, problems[0].message]).toEqual([
    'invalid',
    expect.stringContaining('pinned output answer needs a number'),
  ]);
});
