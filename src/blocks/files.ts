import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { compute } from '../engine/shape.ts';

export const fileBlocks = [
  defineBlock({
    type: 'file_default',
    title: 'File',
    group: 'objects',
    help: 'A file that you choose. It is kept inside the blueprint.',
    keywords: 'constant upload',
    shape: compute([pin('value', 'file')], 'file', (value) => value),
  }),
];
