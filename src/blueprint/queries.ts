import { isArray, isObject, type Json } from './json.ts';
import { MAX_JSON_DEPTH } from './limits.ts';

export const QUERY_OPERATORS = [
  'equals',
  'not_equals',
  'less_than',
  'less_or_equal',
  'greater_than',
  'greater_or_equal',
] as const;
export const QUERY_MODES = ['all', 'any', 'none'] as const;

export type FieldQuery = { field: string; operator: (typeof QUERY_OPERATORS)[number]; value: Json };
export type GroupQuery = { mode: (typeof QUERY_MODES)[number]; queries: readonly Query[] };
/** A filter on documents. Field names are dotted paths. */
export type Query = FieldQuery | GroupQuery;

export type Mutation =
  { op: 'set'; field: string; value: Json } | { op: 'increment'; field: string; by: number };

export function isQuery(value: Json, depth = 0): value is Query {
  if (!isObject(value) || depth > MAX_JSON_DEPTH) return false;
  if (isArray(value.queries)) {
    return (
      QUERY_MODES.some((mode) => mode === value.mode) && value.queries.every((q) => isQuery(q, depth + 1))
    );
  }
  return namesField(value.field) && QUERY_OPERATORS.some((op) => op === value.operator) && 'value' in value;
}

export function isMutation(value: Json): value is Mutation {
  if (!isObject(value) || !namesField(value.field)) return false;
  return value.op === 'set' ? 'value' in value : value.op === 'increment' && typeof value.by === 'number';
}

function namesField(field: Json | undefined): boolean {
  return typeof field === 'string' && field !== '';
}
