import { QUERY_MODES, QUERY_OPERATORS } from '../blueprint/queries.ts';
import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { setting } from '../engine/settings.ts';
import { compute } from '../engine/shape.ts';
import { numbered } from './numbered.ts';

const earlierMutations = pin('mutations', 'mutations', { optional: true });
const fieldPin = pin('field', 'value');

function named(field: string): string {
  if (field === '') throw new Error('Field needs a name.');
  return field;
}

export const storageBlocks = [
  defineBlock({
    type: 'mutations_set',
    title: 'Mutation: set',
    group: 'storage',
    help: 'Adds "set this field" to a list of changes to a document.',
    shape: compute(
      [earlierMutations, fieldPin, pin('value', 'any')],
      'mutations',
      (earlier, field, value) => [...(earlier ?? []), { op: 'set' as const, field: named(field), value }],
    ),
  }),
  defineBlock({
    type: 'mutations_increment',
    title: 'Mutation: increment',
    group: 'storage',
    help: 'Adds "increase this field" to a list of changes. A missing field counts as 0.',
    shape: compute(
      [earlierMutations, fieldPin, pin('by', 'number', { default: 1 })],
      'mutations',
      (earlier, field, by) => [...(earlier ?? []), { op: 'increment' as const, field: named(field), by }],
    ),
  }),
  defineBlock({
    type: 'query_field',
    title: 'Query: field',
    group: 'storage',
    help: 'A filter that compares one field of a document with a value.',
    keywords: 'where filter',
    settings: { operator: setting.choice('Operator', QUERY_OPERATORS) },
    shape: ({ operator }) =>
      compute([fieldPin, pin('value', 'any')], 'query', (field, value) => ({
        field: named(field),
        operator,
        value,
      })),
  }),
  defineBlock({
    type: 'query_bool_filter',
    title: 'Query: combine',
    group: 'storage',
    help: 'A filter that needs all, any or none of several queries to match.',
    keywords: 'bool filter',
    settings: { mode: setting.choice('Match', QUERY_MODES), count: setting.count('Queries') },
    shape: ({ mode, count }) =>
      compute(
        numbered('query', count).map((id) => pin(id, 'query')),
        'query',
        (...queries) => ({ mode, queries }),
      ),
  }),
];
