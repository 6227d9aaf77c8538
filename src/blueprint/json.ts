export type Json = null | boolean | number | string | JsonArray | JsonObject;
export type JsonArray = readonly Json[];
export interface JsonObject {
  readonly [key: string]: Json;
}

export function isArray(value: unknown): value is JsonArray {
  return Array.isArray(value);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a field without falling through to the prototype, so `constructor` is a name like any other. */
export function own<T>(object: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return object !== undefined && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** A copy with one field set, or removed when the value is undefined. */
export function withField<T>(
  object: Readonly<Record<string, T>> | undefined,
  key: string,
  value: T | undefined,
): Record<string, T> {
  if (value !== undefined) return { ...object, [key]: value };
  const { [key]: _removed, ...rest } = object ?? {};
  return rest;
}

/** Equal by content. The order of an object's fields does not count. */
export function deepEqual(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object') return false;
  // A loop can build a value that is too deep for recursion.
  const pending: (Json | undefined)[] = [a, b];
  while (pending.length > 0) {
    const right = pending.pop();
    const left = pending.pop();
    if (left === right) continue;
    if (isArray(left) && isArray(right) && left.length === right.length) {
      left.forEach((item, i) => item === right[i] || pending.push(item, right[i]));
    } else if (isObject(left) && isObject(right)) {
      const keys = Object.keys(left);
      if (keys.length !== Object.keys(right).length) return false;
      for (const key of keys) pending.push(left[key], own(right, key));
    } else return false;
  }
  return true;
}

/** Names a value in a message, in a few words however large it is. */
export function describeValue(value: Json): string {
  if (value === null) return 'nothing (empty)';
  if (isArray(value)) return 'an array';
  if (isObject(value)) return 'an object';
  if (typeof value === 'number') return `the number ${value}`;
  if (typeof value === 'boolean') return String(value);
  return `the text ${JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value)}`;
}
