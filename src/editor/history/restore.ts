import { pinPath, type Blueprint, type Wire } from '../../blueprint/document.ts';
import { revise } from '../../blueprint/revise.ts';
import { FLOW } from '../../engine/shape.ts';
import { followThrough, renamedPins } from '../editing/settings.ts';
import type { Blueprints } from '../workspace/workspace.ts';

// As with any rename, callers follow a function or pin whose old name comes back.

export function restoreBlueprint(blueprints: Blueprints, id: string, old: Blueprint): Blueprints {
  const renames = renamedPins(blueprints.get(id)!, old);
  const followed = followThrough(
    blueprints,
    new Map(blueprints).set(id, old),
    (owner) => owner === id,
    renames,
  );
  return new Map(followed).set(id, old);
}

/** Puts one block back as it was, with the wires that it had then wherever their other end still exists. */
export function restoreBlock(blueprints: Blueprints, id: string, old: Blueprint, block: string): Blueprints {
  const current = blueprints.get(id)!;
  const touches = ({ from, to }: Wire): boolean => from.block === block || to.block === block;
  const exists = (end: string): boolean => end === block || current.blocks.has(end);
  const wires = [...old.wires.values()].filter(
    (wire) => touches(wire) && exists(wire.from.block) && exists(wire.to.block),
  );
  const claimed = new Set(wires.filter(({ to }) => to.pin !== FLOW).map(({ to }) => pinPath(to)));
  const restored = revise(current, (writer) => {
    for (const wire of current.wires.values())
      if (touches(wire) || claimed.has(pinPath(wire.to))) writer.remove('wires', wire.id);
    writer.put('blocks', old.blocks.get(block)!);
    for (const wire of wires) writer.put('wires', wire);
  });
  return followThrough(
    blueprints,
    new Map(blueprints).set(id, restored),
    (owner, each) => owner === id && each.id === block,
    renamedPins(current, restored),
  );
}
