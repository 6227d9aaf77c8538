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
export function isSame(a: unknown, b: unknown): boolean {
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

/** The same outcome in the fewest changes. What was changed and then changed back is left out. */
export function net(changes: readonly Change[]): Change[] {
  const byPart = new Map<string, Change[]>();
  for (const change of changes) {
    const subject = `${change.table} ${change.id}`;
    if (!byPart.get(subject)?.push(change)) byPart.set(subject, [change]);
  }
  return [...byPart.values()].flatMap((series) => {
    if (series.every(({ field }) => field)) return netFields(series);
    const [before, after] = [invert(series), series].map((way) => way.reduce(changePart, undefined));
    return diffPart(series[0]!.table!, series[0]!.id!, before, after, []);
  });
}

function netFields(series: readonly Change[]): Change[] {
  const byField = new Map<string, Change>();
  for (const change of series) {
    const subject = `${change.field} ${change.key}`;
    byField.set(subject, { ...change, before: (byField.get(subject) ?? change).before });
  }
  return [...byField.values()].filter(({ before, after }) => !isSame(before, after));
}

/** Whether a part, or the blueprint for a change of its own field, is as the change found it. */
export function holdsBefore(holder: unknown, { table, id = '', field, key, before }: Change): boolean {
  if (!field) return diffPart(table!, id, holder, before, []).length === 0;
  if (holder === undefined) return false;
  const value = (holder as Fields)[field];
  return isSame(key === undefined ? value : own(value as Fields, key), before);
}

/** A part after a change. One that is gone stays gone when a field of it changes. */
export function changePart(part: unknown, change: Change): unknown {
  if (!change.field) return change.after;
  return part && withoutBlanks(changeField(part as object, change));
}

export function changeField<T extends object>(holder: T, { field = '', key, after }: Change): T {
  const value = key === undefined ? after : withField((holder as Fields)[field] as Fields, key, after);
  return withField(holder as Fields, field, value) as T;
}

/** Applies changes, also to a blueprint other than the one they were made on. */
export function applyChanges(blueprint: Blueprint, changes: readonly Change[]): Blueprint {
  let top = blueprint;
  const touched: Record<Table, Map<string, unknown>> = {
    blocks: new Map(),
    wires: new Map(),
    notes: new Map(),
  };
  for (const change of changes) {
    const { table, id = '' } = change;
    if (!table) {
      top = changeField(top, change);
      continue;
    }
    const part = touched[table].has(id) ? touched[table].get(id) : blueprint[table].get(id);
    touched[table].set(id, changePart(part, change));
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
