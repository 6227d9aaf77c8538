import { describeValue, type Json, type JsonObject } from '../blueprint/json.ts';
import { getPath, setPath } from '../blueprint/paths.ts';
import type { Mutation } from '../blueprint/queries.ts';
import { messageOf } from '../engine/evaluate.ts';
import { Failure } from '../engine/services.ts';

/** The fields with all of the mutations applied, or a `Failure`. */
export function mutate(fields: JsonObject, mutations: readonly Mutation[]): JsonObject {
  try {
    return mutations.reduce(
      (result, mutation) => setPath(result, mutation.field, valueOf(result, mutation)),
      fields,
    );
  } catch (error) {
    throw new Failure(messageOf(error), { cause: error });
  }
}

function valueOf(fields: JsonObject, mutation: Mutation): Json {
  const { field } = mutation;
  if (field.split('.', 1)[0] === '_meta')
    throw new Error('"_meta" is kept by the storage, and cannot be changed.');
  if (mutation.op === 'set') return mutation.value;
  const before = getPath(fields, field) ?? 0;
  if (typeof before !== 'number')
    throw new Error(`"${field}" holds ${describeValue(before)}, which cannot be incremented.`);
  if (!Number.isFinite(before + mutation.by))
    throw new Error(`"${field}" would grow too large for a number.`);
  return before + mutation.by;
}
