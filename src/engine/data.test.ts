import { describe, expect, test } from 'vitest';
import type { Json } from '../blueprint/json.ts';
import { canJoin, DATA_TYPES } from '../blueprint/pin-types.ts';
import { play } from '../testing/play.ts';
import { fn, log, returns, variable } from '../testing/sketch.ts';

describe('data blocks', () => {
  test('are computed on demand, in the order of the in-pins, and once', async () => {
    const { order } = await play({
      blocks: {
        b: ['number_custom', { value: 2 }],
        a: ['number_custom', { value: 1 }],
        unread: 'number_random',
        sum: 'number_add',
        first: log(),
        second: log(),
      },
      wires: [
        'main > first > second',
        'b.result > sum.b',
        'a.result > sum.a',
        'sum.result > first.message',
        'sum.result > second.message',
      ],
    });
    expect(order).toBe('main a b sum first second');
  });

  test.for([
    ['condition_and', false, 0],
    ['condition_and', true, 1],
    ['condition_or', true, 0],
    ['condition_or', false, 1],
  ] as const)('%s with A %s reads B %d times', async ([type, a, count]) => {
    const run = await play({
      blocks: { both: [type, { a }], b: 'condition_is_true', out: log() },
      wires: ['main > out', 'b.result > both.b', 'both.result > out.message'],
    });
    expect(run.count('b')).toBe(count);
  });

  test('a failure is a value, and the flow goes on', async () => {
    const { status, steps } = await play({
      blocks: {
        bad: ['json_parse', { text: '{"a":' }],
        good: ['json_parse', { text: '[1]' }],
        a: log(),
        b: log(),
      },
      wires: ['main > a > b', 'bad.success > a.message', 'good.success > b.message'],
    });
    expect(status).toBe('completed');
    expect(steps[1]!.outputs).toEqual({
      result: null,
      success: false,
      error: 'Line 1, column 6: expected a value.',
    });
    expect(steps[3]!.outputs).toEqual({ result: [1], success: true, error: '' });
  });
});

describe('pin types', () => {
  test('different types join only through any, or as text', () => {
    const specific = DATA_TYPES.filter((type) => type !== 'any');
    const joins = specific.flatMap((from) =>
      specific.filter((to) => to !== from && canJoin(from, to)).map((to) => `${from} ${to}`),
    );
    expect(joins).toEqual(['number value', 'condition value', 'date value']);
    expect(
      DATA_TYPES.every((type) => canJoin(type, 'any') && canJoin('any', type) && !canJoin('flow', type)),
    ).toBe(true);
  });

  const passing = (from: string, value: Json, to: string) =>
    play(
      {
        blocks: { main: fn('main', { given: from }, { taken: to }), end: returns('main') },
        wires: ['main > end', 'main.given > end.taken'],
      },
      { input: { given: value } },
    );
  const file = { name: 'a.txt', type: 'text/plain', base64: 'YQ==' };

  test.for<[string, Json, string, Json]>([
    ['number', 1.5, 'value', '1.5'],
    ['condition', false, 'value', 'false'],
    ['date', '2027-01-01T01:00+01:00', 'value', '2027-01-01T00:00:00.000Z'],
    ['any', 5, 'value', '5'],
    ['any', '2027-03-04T05:06', 'date', '2027-03-04T05:06:00.000Z'],
    ['any', file, 'file', file],
    ['any', null, 'number', null],
  ])('%s %j arrives at %s as %j', async ([from, value, to, taken]) => {
    const { result, steps } = await passing(from, value, to);
    expect([result, steps[1]!.inputs]).toEqual([{ taken }, { taken }]);
  });

  test.for<[Json, string]>([
    ['5', 'number'],
    [1, 'condition'],
    [{}, 'value'],
    [[], 'object'],
    [{}, 'array'],
    [0, 'date'],
    ['2027-02-30', 'date'],
    [{ ...file, base64: '?' }, 'file'],
    [{}, 'query'],
    [[{ op: 'set' }], 'mutations'],
  ])('%j from any is refused by %s', async ([value, to]) => {
    expect((await passing('any', value, to)).error).toMatchObject({
      code: 'RUAL_SYSTEM_ERROR',
      block: 'end',
    });
  });

  test.for<[Json, string]>([
    [5, 'value'],
    ['true', 'condition'],
    ['soon', 'date'],
  ])('the input %j is no %s', async ([value, type]) => {
    expect((await passing(type, value, 'any')).status).toBe('invalid');
  });

  test.for([
    ['condition_is_true', 'condition', { condition: true }],
    ['mutations_set', 'mutations', { field: 'a' }],
  ] as const)('an empty wire into %s does not fall back on a default', async ([type, pin, values]) => {
    const { error } = await play({
      blocks: { get: variable('get'), subject: [type, values], out: log() },
      wires: ['main > get > out', `get.value > subject.${pin}`, 'subject.result > out.message'],
    });
    expect(error?.message).toContain('but got nothing (empty)');
  });

  test('pins and blocks may be named __proto__ or constructor', async () => {
    const pins = JSON.parse('{"__proto__": "number", "constructor": "any"}');
    const { result } = await play(
      {
        blocks: { main: fn('main', pins, pins), ['__proto__']: returns('main') },
        wires: [
          'main > __proto__',
          'main.__proto__ > __proto__.__proto__',
          'main.constructor > __proto__.constructor',
        ],
      },
      { input: JSON.parse('{"__proto__": 1}') },
    );
    expect(JSON.stringify(result)).toBe('{"__proto__":1,"constructor":null}');
  });
});
