import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { compute, type Context } from '../engine/shape.ts';

const operands = [pin('a', 'number'), pin('b', 'number')] as const;

function divisor(b: number): number {
  if (b === 0) throw new Error('Division by zero.');
  return b;
}

function random(this: Context): number {
  return this.host.random();
}

export const numberBlocks = [
  defineBlock({
    type: 'number_custom',
    title: 'Number',
    group: 'numbers',
    help: 'A number that you type.',
    keywords: 'custom constant',
    shape: compute([pin('value', 'number')], 'number', (value) => value),
  }),
  defineBlock({
    type: 'number_add',
    title: 'Add',
    group: 'numbers',
    help: 'A plus B.',
    keywords: '+ plus sum',
    shape: compute(operands, 'number', (a, b) => a + b),
  }),
  defineBlock({
    type: 'number_subtract',
    title: 'Subtract',
    group: 'numbers',
    help: 'A minus B.',
    keywords: '- minus',
    shape: compute(operands, 'number', (a, b) => a - b),
  }),
  defineBlock({
    type: 'number_multiply',
    title: 'Multiply',
    group: 'numbers',
    help: 'A times B.',
    keywords: '* times product',
    shape: compute(operands, 'number', (a, b) => a * b),
  }),
  defineBlock({
    type: 'number_divide',
    title: 'Divide',
    group: 'numbers',
    help: 'A divided by B. Dividing by zero ends the run.',
    keywords: '/',
    shape: compute(operands, 'number', (a, b) => a / divisor(b)),
  }),
  defineBlock({
    type: 'number_modulo',
    title: 'Remainder',
    group: 'numbers',
    help: 'What is left of A after dividing by B. It has the sign of A.',
    keywords: '% modulo',
    shape: compute(operands, 'number', (a, b) => a % divisor(b)),
  }),
  defineBlock({
    type: 'number_random',
    title: 'Random number',
    group: 'numbers',
    help: 'From 0 up to but not including 1, once for each call or loop pass.',
    shape: compute([], 'number', random, { fresh: true }),
  }),
];
