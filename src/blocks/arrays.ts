import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { compute } from '../engine/shape.ts';

export const arrayBlocks = [
  defineBlock({
    type: 'array_values_default',
    title: 'Array',
    group: 'arrays',
    help: 'An array that you type, as JSON.',
    keywords: 'list constant values',
    shape: compute([pin('value', 'array', { default: [] })], 'array', (value) => value),
  }),
  defineBlock({
    type: 'array_length',
    title: 'Length',
    group: 'arrays',
    help: 'How many items an array has.',
    keywords: 'count size',
    shape: compute([pin('array', 'array')], 'number', (array) => array.length),
  }),
];
