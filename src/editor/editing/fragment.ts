import { library } from '../../blocks/index.ts';
import { inSavedOrder, wireId, type Blueprint } from '../../blueprint/document.ts';
import { withField } from '../../blueprint/json.ts';
import { revise } from '../../blueprint/revise.ts';
import { lookUpFunction, qualifiedName } from '../../engine/resolve.ts';
import { functionsOf } from '../../simulator/program.ts';
import type { XY } from '../canvas/geometry.ts';
import { newPartId } from '../workspace/ids.ts';
import { functionsFor } from '../workspace/program.ts';
import type { Blueprints } from '../workspace/workspace.ts';
import { freeName } from './add-block.ts';
import type { Movable } from './parts.ts';
import { mapReferences, shortName } from './references.ts';

/** Some parts of a blueprint as a blueprint of their own. Function names are written in full, so that they mean the same anywhere. */
export function extractFragment(blueprints: Blueprints, id: string, ids: Movable): Blueprint {
  const { name, namespace, blocks, wires, notes } = blueprints.get(id)!;
  const functions = functionsFor(blueprints, id);
  const inFull = (reference: string): string =>
    lookUpFunction(functions, namespace, reference)?.name ?? reference;
  return {
    name,
    namespace,
    blocks: new Map(
      [...blocks]
        .filter(([key]) => ids.blocks.has(key))
        .map(([key, block]) => [key, mapReferences(block, inFull)]),
    ),
    wires: new Map(
      [...wires].filter(([, { from, to }]) => ids.blocks.has(from.block) && ids.blocks.has(to.block)),
    ),
    notes: new Map([...notes].filter(([key]) => ids.notes.has(key))),
  };
}

export interface Inserted extends Movable {
  readonly blueprint: Blueprint;
}

/** Adds a fragment under fresh ids. A function whose name is taken gets a new one, and the fragment's own calls follow it. */
export function insertFragment(blueprints: Blueprints, id: string, fragment: Blueprint, by: XY): Inserted {
  const target = blueprints.get(id)!;
  const taken = new Set(functionsOf(target).map(({ name }) => name));
  const newNames = new Map<string, string>();
  const namesByBlock = new Map<string, string>();
  for (const { name, block } of functionsOf(fragment)) {
    const free = freeName(shortName(name, fragment.namespace), (candidate) =>
      taken.has(qualifiedName(target.namespace, candidate)),
    );
    taken.add(qualifiedName(target.namespace, free));
    newNames.set(name, free);
    namesByBlock.set(block, free);
  }
  const respell = (name: string): string =>
    lookUpFunction(newNames, fragment.namespace, name) ?? shortName(name, target.namespace);

  const newIds = new Map<string, string>();
  const [blocks, notes] = [new Set<string>(), new Set<string>()];
  const blueprint = revise(target, (writer) => {
    for (const block of inSavedOrder(fragment.blocks)) {
      const fresh = newPartId(library.get(block.type)?.title ?? 'block', {
        has: (key) => target.blocks.has(key) || blocks.has(key),
      });
      newIds.set(block.id, fresh);
      blocks.add(fresh);
      const [x, y] = block.at ?? [0, 0];
      const name = namesByBlock.get(block.id);
      const renamed =
        name === undefined ? block : { ...block, settings: withField(block.settings, 'name', name) };
      writer.append('blocks', { ...mapReferences(renamed, respell), id: fresh, at: [x + by.x, y + by.y] });
    }
    for (const wire of inSavedOrder(fragment.wires)) {
      const from = { ...wire.from, block: newIds.get(wire.from.block)! };
      const to = { ...wire.to, block: newIds.get(wire.to.block)! };
      writer.append('wires', { ...wire, id: wireId(from, to), from, to });
    }
    for (const note of inSavedOrder(fragment.notes)) {
      const fresh = newPartId(note.kind, { has: (key) => target.notes.has(key) || notes.has(key) });
      notes.add(fresh);
      writer.append('notes', { ...note, id: fresh, at: [note.at[0] + by.x, note.at[1] + by.y] });
    }
  });
  return { blueprint, blocks, notes };
}
