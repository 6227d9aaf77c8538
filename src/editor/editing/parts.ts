import type { Block, Blueprint, Note } from '../../blueprint/document.ts';
import { withoutBlanks } from '../../blueprint/file.ts';
import { withField, type Json } from '../../blueprint/json.ts';
import { revise, TABLES, type Table } from '../../blueprint/revise.ts';
import { encloses, type XY } from '../canvas/geometry.ts';
import type { Scene } from '../canvas/scene.ts';

export type Movable = Readonly<Record<'blocks' | 'notes', ReadonlySet<string>>>;

// Another tab may have deleted a part in the meantime, so each of these leaves a missing one alone.

export function updateBlock(blueprint: Blueprint, id: string, fields: Partial<Block>): Blueprint {
  const block = blueprint.blocks.get(id);
  return block
    ? revise(blueprint, (writer) => writer.put('blocks', withoutBlanks({ ...block, ...fields })))
    : blueprint;
}

export function updateNote(blueprint: Blueprint, id: string, fields: Partial<Note>): Blueprint {
  const note = blueprint.notes.get(id);
  return note ? revise(blueprint, (writer) => writer.put('notes', { ...note, ...fields })) : blueprint;
}

export function setValue(blueprint: Blueprint, id: string, pin: string, value: Json | undefined): Blueprint {
  return updateBlock(blueprint, id, { values: withField(blueprint.blocks.get(id)?.values, pin, value) });
}

export function removeParts(blueprint: Blueprint, ids: Partial<Record<Table, Iterable<string>>>): Blueprint {
  return revise(blueprint, (writer) => {
    for (const table of TABLES) for (const id of ids[table] ?? []) writer.remove(table, id);
  });
}

export function moveParts(blueprint: Blueprint, ids: Movable, by: XY): Blueprint {
  return revise(blueprint, (writer) => {
    for (const table of ['blocks', 'notes'] as const) {
      for (const id of ids[table]) {
        const part = blueprint[table].get(id);
        const [x, y] = part?.at ?? [0, 0];
        if (part) writer.put(table, { ...part, at: [x + by.x, y + by.y] });
      }
    }
  });
}

export function placeBlocks(blueprint: Blueprint, places: ReadonlyMap<string, XY>): Blueprint {
  return revise(blueprint, (writer) => {
    for (const [id, { x, y }] of places) {
      const block = blueprint.blocks.get(id);
      if (block) writer.put('blocks', { ...block, at: [Math.round(x) || 0, Math.round(y) || 0] });
    }
  });
}

/** The parts, and everything that lies inside the groups among them. */
export function withCarried(scene: Scene, { blocks, notes }: Movable): Movable {
  const groups = [...notes]
    .flatMap((id) => scene.notes.get(id) ?? [])
    .filter(({ note }) => note.kind === 'group');
  if (groups.length === 0) return { blocks, notes };
  const carried = (table: keyof Movable): string[] =>
    [...scene[table].values()]
      .filter((view) => groups.some((group) => encloses(group, view)))
      .map(({ id }) => id);
  return {
    blocks: new Set([...blocks, ...carried('blocks')]),
    notes: new Set([...notes, ...carried('notes')]),
  };
}
