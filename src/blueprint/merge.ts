import { applyChanges, holdsBefore, type Change } from './changes.ts';
import { pinPath, type Blueprint, type Wire } from './document.ts';
import { revise } from './revise.ts';

// Two ways to apply changes to a blueprint that others have edited since the changes were made.

/** Tells a wire that someone else has drawn. A file may come with two wires into one pin, and those are left alone. */
type IsOthers = (wireId: string) => boolean;

/** Every flow in-pin is named `flow`, and no data pin may be. */
function isData({ to }: Wire): boolean {
  return to.pin !== 'flow';
}

function addedWire({ table, field, after }: Change): Wire | undefined {
  return table === 'wires' && !field ? (after as Wire | undefined) : undefined;
}

function isRemoval({ field, after }: Change): boolean {
  return !field && after === undefined;
}

/** The changes win. A wire that they bring to a data in-pin replaces one that someone else drew there. */
export function applyOver(blueprint: Blueprint, changes: readonly Change[], isOthers: IsOthers): Blueprint {
  const result = applyChanges(blueprint, changes);
  const added = changes.flatMap((change) => addedWire(change) ?? []).filter(({ id }) => result.wires.has(id));
  const claimed = new Set(added.filter(isData).map(({ to }) => pinPath(to)));
  if (claimed.size === 0) return result;
  return revise(result, (writer) => {
    for (const { id, to } of result.wires.values())
      if (claimed.has(pinPath(to)) && isOthers(id)) writer.remove('wires', id);
  });
}

/**
 * The others win. A value that they changed stays, a block that they edited or wired is not removed, and a data in-pin
 * that they wired gets no second wire. The changes must be net.
 */
export function applyYielding(
  blueprint: Blueprint,
  changes: readonly Change[],
  isOthers: IsOthers,
): Blueprint {
  const fitting = changes.filter((change) =>
    holdsBefore(change.table ? blueprint[change.table].get(change.id!) : blueprint, change),
  );
  if (fitting.every(({ field }) => field)) return applyChanges(blueprint, fitting);

  const leaving = new Set(
    fitting.filter((change) => change.table === 'wires' && isRemoval(change)).map(({ id }) => id),
  );
  const [wiredBlocks, takenPins] = [new Set<string>(), new Set<string>()];
  for (const wire of blueprint.wires.values()) {
    if (leaving.has(wire.id)) continue;
    wiredBlocks.add(wire.from.block).add(wire.to.block);
    if (isData(wire) && isOthers(wire.id)) takenPins.add(pinPath(wire.to));
  }
  const harmsOthers = (change: Change): boolean => {
    const wire = addedWire(change);
    if (wire) return takenPins.has(pinPath(wire.to));
    return change.table === 'blocks' && isRemoval(change) && wiredBlocks.has(change.id!);
  };
  return applyChanges(
    blueprint,
    fitting.filter((change) => !harmsOthers(change)),
  );
}
