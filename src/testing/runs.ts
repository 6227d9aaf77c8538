// Blueprints whose runs have a shape that the simulator's and the editor's tests both need.
import { fn, type Sketch } from './sketch.ts';

/** Five steps a pass: the pass, `scaled`, `small`, the branch, and `low` (the first two passes) or `high`. */
export function sorting(count: number): Sketch {
  return {
    blocks: {
      loop: ['loop_count', { count }],
      factor: ['number_custom', { value: 10 }],
      scaled: 'number_multiply',
      small: ['condition_less_than', { b: 20 }],
      branch: 'branch',
      low: 'console_log',
      high: ['variable_add', {}, { name: 'high' }],
      done: ['console_log', { message: 'sorted' }],
    },
    wires: [
      'main > loop',
      'loop.body > branch',
      'branch.true > low',
      'branch.false > high',
      'loop.done > done',
      'loop.index > scaled.a',
      'factor.result > scaled.b',
      'scaled.result > small.a',
      'small.result > branch.condition',
      'scaled.result > low.message',
    ],
  };
}

/** Divides 6 by 2, by 1 and then by 0. */
export const dividing: Sketch = {
  blocks: {
    loop: ['loop_each', { items: [2, 1, 0] }],
    divide: ['number_divide', { a: 6 }],
    log: 'console_log',
  },
  wires: ['main > loop', 'loop.body > log', 'loop.item > divide.b', 'divide.result > log.message'],
};

/** Two calls that wait and then log, the second sooner than the first. */
export const racing: Sketch = {
  blocks: {
    each: ['function_foreach', { items: [2, 1], concurrency: 2 }, { function: 'nap' }],
    nap: fn('nap', { item: 'number' }),
    wait: 'wait',
    log: 'console_log',
  },
  wires: ['main > each', 'nap > wait > log', 'nap.item > wait.seconds', 'nap.item > log.message'],
};

/** Each pass waits, so it goes on for minutes before it reaches the limit on steps. */
export const endless: Sketch = {
  blocks: { loop: ['loop_count', { count: 1e15 }], wait: ['wait', { seconds: 1 }] },
  wires: ['main > loop', 'loop.body > wait'],
};

/** Logs its one input, and returns it. */
export function echo(type: string): Sketch {
  return {
    blocks: {
      main: fn('main', { given: type }, { same: type }),
      log: 'console_log',
      end: ['function_return', {}, { function: 'main' }],
    },
    wires: ['main > log > end', 'main.given > log.message', 'main.given > end.same'],
  };
}
