// Blueprints for the debugger's tests, in the worker and in the browser.
import { call, fn, returns, variable, type Sketch } from './sketch.ts';

/** Doubles 3, 5 and 8 in a function, adds each to `total`, collects them, and logs and returns what it has. */
export const doubling: Sketch = {
  blocks: {
    main: fn('main', {}, { all: 'array' }),
    loop: ['loop_each', { items: [3, 5, 8] }],
    call: call('double'),
    add: variable('add', {}, 'total'),
    log: 'console_log',
    collect: 'loop_collect',
    get: variable('get', {}, 'total'),
    report: 'console_log',
    end: returns('main'),
    double: fn('double', { n: 'number' }, { twice: 'number' }),
    times: ['number_multiply', { b: 2 }],
    back: returns('double'),
  },
  wires: [
    'main > loop',
    'loop.body > call > add > log > collect',
    'loop.done > get > report > end',
    'loop.item > call.n',
    'call.twice > add.by',
    'call.twice > log.message',
    'call.twice > collect.value',
    'get.value > report.message',
    'loop.results > end.all',
    'double > back',
    'double.n > times.a',
    'times.result > back.twice',
  ],
};

/** Asks for a document that is not there, and then divides by zero. */
export const stumbling: Sketch = {
  blocks: {
    find: ['function_get_document', { storage: 'orders', guid: 'none' }],
    divide: ['number_divide', { a: 1, b: 0 }],
    log: 'console_log',
  },
  wires: ['main > find > log', 'divide.result > log.message'],
};
