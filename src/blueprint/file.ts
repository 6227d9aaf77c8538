import * as z from 'zod';
import { ID_PATTERN, inSavedOrder, pinPath, wireId } from './document.ts';
import type { Block, Blueprint, Note, PinRef, Wire } from './document.ts';
import { isObject, type Json, type JsonObject } from './json.ts';
import { formatCount, MAX_BLOCKS, MAX_FILE_BYTES, MAX_WIRES } from './limits.ts';
import { InputError, parseJson, placeOfPath } from './parse-json.ts';

export const FORMAT = 1;
export const FILE_SUFFIX = '.blueprint.json';

const text = z.string('must be text in double quotes');
const id = text.regex(ID_PATTERN, 'may have only letters, digits, _ and -');
const end = text.regex(/^[\w-]+\.[\w-]+$/, 'must be written "block.pin"');
const coordinate = z.number('must be a number').min(-1e9, 'is too far out').max(1e9, 'is too far out');
const pair = z.tuple([coordinate, coordinate], 'must be two numbers, such as [0, 0]');
const fields = z.custom<JsonObject>(isObject, 'must be an object');
const part = <T extends z.ZodRawShape>(shape: T) => z.object(shape, 'must be an object');
const list = <T extends z.ZodType>(item: T) => z.array(item, 'must be a list');

const fileSchema = z.object(
  {
    format: z.literal(FORMAT, `must be ${FORMAT}`),
    name: text,
    namespace: text.optional(),
    blocks: list(
      part({
        id,
        type: text,
        title: text.optional(),
        at: pair.optional(),
        settings: fields.optional(),
        values: fields.optional(),
      }),
    ),
    wires: list(part({ from: end, to: end })).optional(),
    notes: list(
      part({
        id,
        kind: z.enum(['comment', 'group'], 'must be "comment" or "group"'),
        text,
        at: pair,
        size: pair,
      }),
    ).optional(),
  },
  'must be one JSON object, with "format", "name", "blocks" and "wires"',
);

type Path = readonly (string | number)[];
type Refuse = (reason: string, path: Path, block?: string) => never;

/** Call before reading a file, so that an oversized one is refused without being loaded. */
export function checkFileSize(bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new InputError(`The file is ${Math.ceil(bytes / 1e6)} MB. The limit is ${MAX_FILE_BYTES / 1e6} MB.`);
}

/** A file's text. Other encodings are refused, because a guess would garble the text without a word. */
export function decodeFile(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError('The file is not UTF-8 text. Save it again as UTF-8.');
  }
}

export function readBlueprint(source: string): Blueprint {
  return blueprintFromJson(parseJson(source, { handWritten: true }), source);
}

/** With the `source` that the JSON was parsed from, an error also gives the line. */
export function blueprintFromJson(json: Json, source?: string): Blueprint {
  const refuse: Refuse = (reason, path, block) => {
    throw new InputError(reason, source === undefined ? undefined : placeOfPath(source, path), block);
  };
  checkShape(json, refuse);
  // The schema only judges. Its copy would lose the unknown fields.
  const { format: _format, name, namespace, blocks, wires = [], notes = [], ...extra } = json;

  const blockParts = blocks.map(({ id, type, title, at, settings, values, ...extra }, order): Block => {
    return withoutBlanks({ id, order, type, title, at, settings, values, extra });
  });
  const blockTable = byId(blockParts, ({ id, order }) =>
    refuse(`two blocks have the id "${id}". Give one of them another.`, ['blocks', order, 'id'], id),
  );
  const wireParts = wires.map(({ from, to, ...extra }, order): Wire => {
    const ends = { from: readEnd(from), to: readEnd(to) };
    for (const side of ['from', 'to'] as const) {
      const { block } = ends[side];
      if (!blockTable.has(block))
        refuse(`there is no block "${block}" for this wire.`, ['wires', order, side], block);
    }
    return withoutBlanks({ id: wireId(ends.from, ends.to), order, ...ends, extra });
  });
  const noteParts = notes.map(({ id, kind, text, at, size, ...extra }, order): Note => {
    return withoutBlanks({ id, order, kind, text, at, size, extra });
  });
  return {
    name,
    ...withoutBlanks({ namespace: namespace || undefined, extra }),
    blocks: blockTable,
    wires: byId(wireParts, ({ from, to, order }) =>
      refuse(`the wire from ${pinPath(from)} to ${pinPath(to)} is listed twice.`, ['wires', order], to.block),
    ),
    notes: byId(noteParts, ({ id, order }) =>
      refuse(`two notes have the id "${id}".`, ['notes', order, 'id']),
    ),
  };
}

function checkShape(json: unknown, refuse: Refuse): asserts json is z.infer<typeof fileSchema> {
  if (isObject(json)) {
    if (typeof json.format === 'number' && json.format > FORMAT) {
      refuse(
        `this file has format ${json.format}, and this release reads format ${FORMAT}. Update Cyanotype.`,
        ['format'],
      );
    }
    for (const [key, limit] of [
      ['blocks', MAX_BLOCKS],
      ['wires', MAX_WIRES],
    ] as const) {
      const parts = json[key];
      if (Array.isArray(parts) && parts.length > limit) {
        throw new InputError(
          `It has ${formatCount(parts.length)} ${key}. The limit is ${formatCount(limit)}.`,
        );
      }
    }
  }
  const issue = fileSchema.safeParse(json, { reportInput: true }).error?.issues[0];
  if (!issue) return;
  const subject = issue.path.length === 0 ? 'a blueprint' : `"${z.core.toDotPath(issue.path)}"`;
  const fault = issue.input === undefined ? `is missing. It ${issue.message}` : issue.message;
  refuse(`${subject} ${fault}.`, issue.path as Path);
}

function byId<T extends { id: string }>(parts: readonly T[], onRepeat: (part: T) => never): Map<string, T> {
  const table = new Map<string, T>();
  for (const part of parts) table.set(table.has(part.id) ? onRepeat(part) : part.id, part);
  return table;
}

function readEnd(text: string): PinRef {
  const dot = text.indexOf('.');
  return { block: text.slice(0, dot), pin: text.slice(dot + 1) };
}

/** Leaves out absent fields and empty objects, so that equal blueprints have equal parts. */
export function withoutBlanks<T extends object>(part: T): T {
  const kept: Partial<T> = {};
  for (const key in part) {
    const value = part[key];
    if (value !== undefined && !(isObject(value) && Object.keys(value).length === 0)) kept[key] = value;
  }
  return kept as T;
}

/** One block or wire to a line, and the same bytes for the same blueprint. */
export function writeBlueprint({ name, namespace, blocks, wires, notes, extra }: Blueprint): string {
  const blockRows = inSavedOrder(blocks).map(({ id, type, title, at, settings, values, extra }) => {
    return { id, type, title, at, settings: sortedFields(settings), values: sortedFields(values), ...extra };
  });
  const wireRows = inSavedOrder(wires).map(({ from, to, extra }) => {
    return { from: pinPath(from), to: pinPath(to), ...extra };
  });
  const noteRows = inSavedOrder(notes).map(({ id, kind, text, at, size, extra }) => {
    return { id, kind, text, at, size, ...extra };
  });
  const lines = Object.entries({ format: FORMAT, name, namespace, ...extra })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  lines.push(writeList('blocks', blockRows), writeList('wires', wireRows));
  if (noteRows.length > 0) lines.push(writeList('notes', noteRows));
  return `{\n${lines.join(',\n')}\n}\n`;
}

function writeList(key: string, rows: readonly object[]): string {
  if (rows.length === 0) return `  "${key}": []`;
  return `  "${key}": [\n${rows.map((row) => `    ${JSON.stringify(row)}`).join(',\n')}\n  ]`;
}

function sortedFields(object: JsonObject | undefined): JsonObject | undefined {
  return object && Object.fromEntries(Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1)));
}
