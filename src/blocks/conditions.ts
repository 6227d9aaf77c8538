import { deepEqual } from '../blueprint/json.ts';
import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { compute } from '../engine/shape.ts';

const shortCircuit = [pin('a', 'condition'), pin('b', 'condition', { lazy: true })] as const;

export const conditionBlocks = [
  defineBlock({
    type: 'condition_is_true',
    title: 'Is true',
    group: 'conditions',
    help: 'A condition that you switch on or off.',
    keywords: 'boolean constant false',
    shape: compute([pin('condition', 'condition', { default: true })], 'condition', (condition) => condition),
  }),
  defineBlock({
    type: 'condition_not',
    title: 'Not',
    group: 'conditions',
    help: 'The opposite of a condition.',
    keywords: '! negate invert',
    shape: compute([pin('condition', 'condition')], 'condition', (condition) => !condition),
  }),
  defineBlock({
    type: 'condition_and',
    title: 'And',
    group: 'conditions',
    help: 'True when both are. B is read only if A is true.',
    keywords: '&& both',
    shape: compute(shortCircuit, 'condition', (a, b) => a && b()),
  }),
  defineBlock({
    type: 'condition_or',
    title: 'Or',
    group: 'conditions',
    help: 'True when either is. B is read only if A is false.',
    keywords: '|| either',
    shape: compute(shortCircuit, 'condition', (a, b) => a || b()),
  }),
  defineBlock({
    type: 'condition_equals',
    title: 'Equals',
    group: 'conditions',
    help: 'True when A and B have the same content. The text "5" is not the number 5.',
    keywords: '== same compare',
    shape: compute([pin('a', 'any'), pin('b', 'any')], 'condition', deepEqual),
  }),
  defineBlock({
    type: 'condition_less_than',
    title: 'Less than',
    group: 'conditions',
    help: 'True when A is less than B.',
    keywords: '< smaller compare',
    shape: compute([pin('a', 'number'), pin('b', 'number')], 'condition', (a, b) => a < b),
  }),
  defineBlock({
    type: 'condition_greater_than',
    title: 'Greater than',
    group: 'conditions',
    help: 'True when A is greater than B.',
    keywords: '> larger more compare',
    shape: compute([pin('a', 'number'), pin('b', 'number')], 'condition', (a, b) => a > b),
  }),
  defineBlock({
    type: 'select',
    title: 'Select',
    group: 'conditions',
    help: 'Gives Then or Else, and reads only that side.',
    keywords: 'ternary choose',
    shape: compute(
      [pin('condition', 'condition'), pin('then', 'any', { lazy: true }), pin('else', 'any', { lazy: true })],
      'any',
      (condition, whenTrue, whenFalse) => (condition ? whenTrue() : whenFalse()),
    ),
  }),
];
