import type { Blueprint } from './document.ts';
import { withoutBlanks } from './file.ts';
import { own, withField } from './json.ts';
import { revise, TABLES, type Parts, type Table } from './revise.ts';

/**
 * One difference between two blueprints. Undo, saving, history and sync are all made of these.
 * It is about a field of the blueprint (`field` alone), a whole part (`table` and `id`), a field of a part,
 * or one `key` of a block's settings or values. A side that is undefined was not there.
 */
export interface Change {
  readonly table?: Table;
  readonly id?: string;
  readonly field?: string;
  readonly key?: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

type Fields = Readonly<Record<string, unknown>>;
const OWN_FIELDS = ['name', 'namespace', 'extra'] as const;

// The order of keys counts here: it is the order of a function's pins, and it shows in the file.
function isSame(a: unknown, b: unknown): boolean {
  return (
    a === b || (typeof a === 'object' && typeof b === 'object' && JSON.stringify(a) === JSON.stringify(b))
  );
}

function keysOfBoth(a: Fields | undefined, b: Fields | undefined): Set<string> {
  return new Set([...Object.keys(a ?? {}), ...Object.keys(b ?? {})]);
}

export function diff(before: Blueprint, after: Blueprint): Change[] {
  const changes: Change[] = [];
  for (const field of OWN_FIELDS) {
    if (!isSame(before[field], after[field]))
      changes.push({ field, before: before[field], after: after[field] });
  }
  for (const table of TABLES) {
    if (before[table] === after[table]) continue;
    for (const [id, part] of before[table]) diffPart(table, id, part, after[table].get(id), changes);
    for (const [id, part] of after[table])
      if (!before[table].has(id)) changes.push({ table, id, after: part });
  }
  return changes;
}

function diffPart(table: Table, id: string, before: unknown, after: unknown, changes: Change[]): Change[] {
  if (before === after) return changes;
  if (before === undefined || after === undefined) {
    changes.push({ table, id, before, after });
    return changes;
  }
  for (const field of keysOfBoth(before as Fields, after as Fields)) {
    const [was, is] = [(before as Fields)[field], (after as Fields)[field]];
    if (was === is) continue;
    if (field !== 'settings' && field !== 'values') {
      if (!isSame(was, is)) changes.push({ table, id, field, before: was, after: is });
      continue;
    }
    for (const key of keysOfBoth(was as Fields, is as Fields)) {
      const change = {
        table,
        id,
        field,
        key,
        before: own(was as Fields, key),
        after: own(is as Fields, key),
      };
      if (!isSame(change.before, change.after)) changes.push(change);
    }
  }
  return changes;
}

export function invert(changes: readonly Change[]): Change[] {
  return changes.map((change) => ({ ...change, before: change.after, after: change.before })).reverse();
}

/**
 * Applies changes, also to a blueprint other than the one they were made on: a change to a part that is gone is skipped.
 * With `yielding`, so is a change to something that no longer has its `before`, which keeps what others did since.
 */
export function applyChanges(
  blueprint: Blueprint,
  changes: readonly Change[],
  { yielding = false } = {},
): Blueprint {
  let top = blueprint;
  const touched = {
    blocks: new Map<string, unknown>(),
    wires: new Map<string, unknown>(),
    notes: new Map<string, unknown>(),
  };
  for (const change of changes) {
    const { table, id = '', field } = change;
    if (!table) {
      top = changeField(top, change, yielding);
      continue;
    }
    const part = touched[table].has(id) ? touched[table].get(id) : blueprint[table].get(id);
    if (field) touched[table].set(id, part && withoutBlanks(changeField(part as object, change, yielding)));
    else if (!yielding || diffPart(table, id, part, change.before, []).length === 0)
      touched[table].set(id, change.after);
  }
  return revise(top, (writer) => {
    for (const table of TABLES) {
      for (const [id, part] of touched[table]) {
        if (part === undefined) writer.remove(table, id);
        else writer.put(table, part as Parts[Table]);
      }
    }
  });
}

function changeField<T extends object>(
  holder: T,
  { field = '', key, before, after }: Change,
  yielding: boolean,
): T {
  const value = (holder as Fields)[field];
  if (yielding && !isSame(key === undefined ? value : own(value as Fields, key), before)) return holder;
  return withField(
    holder as Fields,
    field,
    key === undefined ? after : withField(value as Fields, key, after),
  ) as T;
}
