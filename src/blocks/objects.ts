import { InputError, parseJson } from '../blueprint/parse-json.ts';
import { getPath, setPath } from '../blueprint/paths.ts';
import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { compute, data } from '../engine/shape.ts';
import { OUTCOME } from './failing.ts';

export const objectBlocks = [
  defineBlock({
    type: 'object_default',
    title: 'Object',
    group: 'objects',
    help: 'An object that you type, as JSON.',
    keywords: 'constant record',
    shape: compute([pin('value', 'object', { default: {} })], 'object', (value) => value),
  }),
  defineBlock({
    type: 'object_get',
    title: 'Get field',
    group: 'objects',
    help: 'Reads a dotted path such as lines.0.price. Empty when it is missing.',
    keywords: 'property path',
    shape: compute(
      [pin('object', 'object'), pin('path', 'value')],
      'any',
      (object, path) => getPath(object, path) ?? null,
    ),
  }),
  defineBlock({
    type: 'object_set',
    title: 'Set field',
    group: 'objects',
    help: 'A copy of the object with a value at a dotted path.',
    keywords: 'property path',
    shape: compute(
      [pin('object', 'object', { default: {} }), pin('path', 'value'), pin('value', 'any')],
      'object',
      setPath,
    ),
  }),
  defineBlock({
    type: 'json_parse',
    title: 'Parse JSON',
    group: 'objects',
    help: 'Turns JSON text into a value. Very large integers keep their digits, as text.',
    keywords: 'decode',
    shape: data({
      inputs: [pin('text', 'value')],
      outputs: [pin('result', 'any'), ...OUTCOME],
      run(text) {
        try {
          return [parseJson(text), true, ''] as const;
        } catch (error) {
          if (error instanceof InputError) return [null, false, error.message] as const;
          throw error;
        }
      },
    }),
  }),
];
