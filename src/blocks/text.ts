import { formatCount, MAX_TEXT_LENGTH } from '../blueprint/limits.ts';
import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { compute, type Context } from '../engine/shape.ts';
import { uuid } from '../engine/uuid.ts';

function newUuid(this: Context): string {
  return uuid(this.host);
}

export const textBlocks = [
  defineBlock({
    type: 'value_default',
    title: 'Text',
    group: 'text',
    help: 'A piece of text that you type.',
    keywords: 'value string constant',
    shape: compute([pin('value', 'value')], 'value', (value) => value),
  }),
  defineBlock({
    type: 'value_concat',
    title: 'Join text',
    group: 'text',
    help: 'Puts B after A.',
    keywords: 'concat append string',
    shape: compute([pin('a', 'value'), pin('b', 'value')], 'value', (a, b) => {
      if (a.length + b.length > MAX_TEXT_LENGTH) {
        throw new Error(`Text may be ${formatCount(MAX_TEXT_LENGTH)} characters long.`);
      }
      return a + b;
    }),
  }),
  defineBlock({
    type: 'value_uuid',
    title: 'UUID',
    group: 'text',
    help: 'A new random id, once for each call or loop pass.',
    keywords: 'guid unique',
    shape: compute([], 'value', newUuid, { fresh: true }),
  }),
];
