import { expect, test } from 'vitest';
import { problemsOf } from '../testing/play.ts';
import { call, fn, log, repeat, returns, variable, type Sketch } from '../testing/sketch.ts';

type Row = [title: string, blocks: Sketch['blocks'], wires: string[], ...problems: string[]];

const branch = ['branch', { condition: true }] as const;

const ERRORS: Row[] = [
  [
    'an unknown type, and nothing that only follows from it',
    { odd: 'warp', after: 'branch', stop: 'loop_break', feed: 'number_random' },
    ['main > odd > after', 'after.true > stop', 'odd.out > after.condition', 'feed.result > odd.in'],
    'error odd: There is no block type "warp".',
  ],
  ['an unknown out-pin', { a: log() }, ['main.go > a'], 'error main: It has no out-pin "go".'],
  ['an unknown in-pin', { a: log() }, ['main > a.go'], 'error a: It has no in-pin "go".'],
  [
    'a value for an unknown pin',
    { a: ['console_log', { text: 1 }] },
    ['main > a'],
    'error a: It has no in-pin "text".',
  ],
  [
    'an unknown function, and not its pins',
    { a: call('gone', { n: 1 }), b: 'wait' },
    ['main > a > b', 'a.out > b.seconds'],
    'error a: There is no function "gone".',
  ],
  [
    'an unknown function in a list',
    { a: ['parallel_functions', {}, { functions: ['gone'] }] },
    ['main > a'],
    'error a: There is no function "gone".',
  ],
  ['a duplicate function', { again: fn('main') }, [], 'error again: The function "main" is already declared'],
  [
    'pins that cannot be joined',
    { text: 'value_uuid', a: 'wait' },
    ['main > a', 'text.result > a.seconds'],
    'error a: The wire from "UUID" (text) into "seconds" is refused.',
  ],
  [
    'a flow wire into a data pin',
    { a: 'wait' },
    ['main > a', 'main > a.seconds'],
    'A flow pin joins only another flow pin.',
  ],
  [
    'two wires into a data pin',
    { x: 'value_uuid', y: 'value_uuid', a: log() },
    ['main > a', 'x.result > a.message', 'y.result > a.message'],
    'error a: Message has two wires.',
  ],
  [
    'a value of the wrong type',
    { a: ['wait', { seconds: '5' }] },
    ['main > a'],
    'error a: Seconds needs a number, but got the text "5".',
  ],
  [
    'a number typed into a text pin',
    { a: ['flow_fail', { message: 5 }] },
    ['main > a'],
    'error a: Message needs text',
  ],
  [
    'an empty value',
    { a: variable('add', { by: null }) },
    ['main > a'],
    'error a: By needs a number, but got nothing',
  ],
  [
    'a setting of the wrong type',
    { a: ['sequence', {}, { count: '2' }] },
    ['main > a'],
    'error a: Paths must be a number',
  ],
  [
    'pins that are no object',
    { main: ['trigger_custom_function', {}, { name: 'main', inputs: null }] },
    [],
    'error main: Inputs must be an object.',
  ],
  [
    'an unknown pin type',
    { main: fn('main', { n: 'integer' }) },
    [],
    'error main: Inputs has "n", which has the type "integer".',
  ],
  ['a missing setting', { a: 'variable_get' }, ['main > a'], 'error a: The setting "name" is missing.'],
  [
    'a required pin of a reached block',
    { a: 'wait' },
    ['main > a'],
    'error a: Seconds needs a wire or a value.',
  ],
  [
    'a required pin of a read block',
    { n: 'number_custom', a: log() },
    ['main > a', 'n.result > a.message'],
    'error n: Value needs a wire or a value.',
  ],
  [
    'a flow cycle',
    { a: log(), b: log() },
    ['main > a > b > a'],
    'error a: Flow wires form a cycle: a → b → a.',
  ],
  [
    'a data cycle',
    { a: 'number_custom' },
    ['a.result > a.value'],
    'error a: Data blocks form a cycle: a → a.',
  ],
  [
    'a body reached from outside',
    { loop: repeat(1), a: log() },
    ['main > loop', 'loop.body > a', 'loop.done > a'],
    'error a: It is in the body of "Repeat" (loop), and is also reached from outside it.',
  ],
  [
    'an inner body reached from the outer',
    { outer: repeat(1), inner: repeat(1), a: log() },
    ['main > outer', 'outer.body > a', 'outer.body > inner', 'inner.body > a'],
    'error a: It is in the body of "Repeat" (inner)',
  ],
  [
    'an index read outside, through a data block',
    { loop: repeat(1), via: 'number_custom', a: log() },
    ['main > loop', 'loop.done > a', 'loop.index > via.value', 'via.result > a.message'],
    'error a: It reads Index of "Repeat" (loop) outside',
  ],
  [
    'a pin of a body read outside',
    { loop: repeat(1), get: variable('add'), a: log() },
    ['main > loop', 'loop.body > get', 'loop.done > a', 'get.value > a.message'],
    'error a: It reads Value of "Add to variable" (get) outside',
  ],
  [
    'break and collect outside a body',
    { keep: 'loop_collect', stop: 'loop_break' },
    ['main > keep > stop'],
    'error keep: It works only in a loop.',
    'error stop: It works only in a loop.',
  ],
  [
    'a return reached from another trigger',
    { f: fn('f'), end: returns('main') },
    ['main > end', 'f > end'],
    'error end: It returns from "main", but is reached from "Function" (f).',
  ],
  [
    'an input named flow',
    { main: fn('main', { flow: 'any' }) },
    [],
    'error main: Inputs has "flow", which collides',
  ],
  [
    'a case named default',
    { a: ['switch', {}, { cases: { default: 1 } }] },
    ['main > a'],
    'error a: Cases has "default", which collides',
  ],
];

const WARNINGS: Row[] = [
  [
    'an unread success',
    { parse: ['json_parse', { text: '1' }], a: log() },
    ['main > a', 'parse.result > a.message'],
    'warning parse: Nothing reads Success',
  ],
  [
    'a pin read too early',
    { get: variable('add'), a: log() },
    ['main > a > get', 'get.value > a.message'],
    'warning a: Message is read before "Add to variable" (get) can have run',
  ],
  [
    'a pin read on the other arm',
    { branch, get: variable('add'), a: log() },
    ['main > branch', 'branch.true > get', 'branch.false > a', 'get.value > a.message'],
    'warning a: Message is read before',
  ],
  [
    'a pin of another function',
    { f: fn('f', { n: 'any' }), a: log() },
    ['main > a', 'f.n > a.message'],
    'warning a: Message is read before',
  ],
  [
    'results read in their own body',
    { loop: repeat(1), a: log() },
    ['main > loop', 'loop.body > a', 'loop.results > a.message'],
    'warning a: It reads Results inside the body',
  ],
  [
    'a fresh block read inside and outside a loop',
    { loop: repeat(1), id: 'value_uuid', a: log(), b: log() },
    ['main > loop', 'loop.body > a', 'loop.done > b', 'id.result > a.message', 'id.result > b.message'],
    'warning id: It is read both inside and outside a loop',
  ],
  [
    'unreachable blocks, and not their required pins',
    { a: 'wait', n: 'number_add' },
    [],
    'warning a: No trigger reaches it',
    'warning n: Nothing that runs reads it.',
  ],
];

const SOUND: Row[] = [
  [
    'a pin read after two arms join',
    { branch, get: variable('add'), a: log() },
    ['main > branch', 'branch.true > get > a', 'branch.false > a', 'get.value > a.message'],
  ],
  [
    'a pin of an earlier path',
    { get: variable('add'), a: log() },
    ['main > get', 'main > a', 'get.value > a.message'],
  ],
  [
    'an outer index read in an inner body',
    { outer: repeat(1), inner: repeat(1), a: log() },
    ['main > outer', 'outer.body > inner', 'inner.body > a', 'outer.index > a.message'],
  ],
  ['an any pin left open', { a: 'console_log' }, ['main > a']],
];

for (const [verb, rows] of [
  ['refuses', ERRORS],
  ['warns of', WARNINGS],
  ['accepts', SOUND],
] as const) {
  test.for(rows)(`checking ${verb} %s`, ([, blocks, wires, ...problems]) => {
    expect(problemsOf({ blocks, wires })).toEqual(
      problems.map((problem) => expect.stringContaining(problem)),
    );
  });
}

test('function names are unique across the blueprints of a namespace only', () => {
  const inNamespace = (namespace: string): Sketch => ({ namespace, blocks: {}, wires: [] });
  expect(problemsOf(inNamespace('a'), inNamespace('b'))).toEqual([]);
  expect(problemsOf(inNamespace('a'), inNamespace('a'))).toEqual([
    expect.stringContaining('"a.main" is already declared'),
  ]);
});

test('warns of a variable that nothing sets', () => {
  const reading = (name: string) => ({
    blocks: { add: ['variable_add', {}, { name: 'sum' }], get: ['variable_get', {}, { name }] },
    wires: ['main > add > get'],
  });
  expect(problemsOf(reading('sum'))).toEqual([]);
  expect(problemsOf(reading('total'))).toEqual([
    'warning get: Nothing sets the variable "total", so it is empty.',
  ]);
});
