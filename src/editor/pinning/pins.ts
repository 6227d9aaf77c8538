import { toast } from 'sonner';
import { create } from 'zustand';
import type { PinnedOutputs } from '../../blueprint/companions.ts';
import { own, withField, type JsonObject } from '../../blueprint/json.ts';
import { counted } from '../../blueprint/words.ts';
import { canBePinned } from '../../engine/pinned.ts';
import type { NodeInfo } from '../../simulator/messages.ts';
import { programOf } from '../../simulator/program.ts';
import type { Recording } from '../simulation/recording.ts';
import { pinnedOutputs } from '../workspace/attachments.ts';
import { useCurrent, workspace } from '../workspace/current.ts';
import { resolverFor } from '../workspace/program.ts';

/** Without those of blocks that are gone or have lost their outputs. They stay stored, so that Undo brings them back. */
export function inForce(blueprintId: string, pins: PinnedOutputs): PinnedOutputs {
  const { blueprints } = useCurrent.getState();
  const applies = ([id]: [string, JsonObject]): boolean => {
    const block = blueprints.get(blueprintId)?.blocks.get(id);
    const shape = block && resolverFor(blueprints, blueprintId)(block)?.shape;
    return shape !== undefined && canBePinned(shape);
  };
  return Object.fromEntries(Object.entries(pins).filter(applies));
}

/** None until they have loaded. */
export function pinsOf(blueprintId: string): PinnedOutputs {
  return inForce(blueprintId, pinnedOutputs.peek(blueprintId));
}

export interface PinnedBlock {
  readonly blueprintId: string;
  readonly block: string;
}

/** All that a run of a blueprint would use, in the blueprints that it calls too. */
function pinnedBlocksFor(id: string): PinnedBlock[] {
  const { blueprints } = useCurrent.getState();
  const pinnedIn = (blueprintId: string): PinnedBlock[] =>
    Object.keys(pinsOf(blueprintId)).map((block) => ({ blueprintId, block }));
  // Finding the called blueprints reads every block, and this is asked after every edit.
  const isPinnedElsewhere = [...blueprints.keys()].some(
    (other) => other !== id && pinnedIn(other).length > 0,
  );
  return (isPinnedElsewhere ? programOf(blueprints, id).ids : [id]).flatMap(pinnedIn);
}

/** `here` are the open blueprint's. */
export const usePins = create<{ here: PinnedOutputs; all: readonly PinnedBlock[] }>(() => ({
  here: {},
  all: [],
}));

function refresh(): void {
  const { id } = useCurrent.getState();
  const all = pinnedBlocksFor(id);
  if (all.length + usePins.getState().all.length > 0) usePins.setState({ here: pinsOf(id), all });
}
useCurrent.subscribe(refresh);
pinnedOutputs.subscribe(refresh);

/** Unpins the block when there are no outputs. It also forgets the pins of deleted blocks. */
export function setPinned(
  blueprintId: string,
  block: string,
  outputs: JsonObject | undefined,
): Promise<void> {
  // A preview of an old version lacks blocks that are not deleted.
  const exists = (id: string) => id === block || workspace.blueprints.get(blueprintId)?.blocks.has(id);
  return pinnedOutputs.update(blueprintId, (pins) =>
    Object.fromEntries(Object.entries(withField(pins, block, outputs)).filter(([id]) => exists(id))),
  );
}

/** Pins are outside the edit log, so the way back is in the message. */
export async function unpin(blocks: readonly PinnedBlock[]): Promise<void> {
  const before = blocks.map((it) => ({ ...it, outputs: own(pinnedOutputs.peek(it.blueprintId), it.block) }));
  await Promise.all(blocks.map(({ blueprintId, block }) => setPinned(blueprintId, block, undefined)));
  const pinAgain = (): void => before.forEach((it) => void setPinned(it.blueprintId, it.block, it.outputs));
  toast(`Unpinned ${counted(blocks.length, 'block')}`, { action: { label: 'Pin again', onClick: pinAgain } });
}

export function wasPinned(recording: Recording, { blueprint, block }: NodeInfo): boolean {
  return own(recording.scenario().pins?.[blueprint], block) !== undefined;
}

export function pinCountOf(recording: Recording): number {
  return (recording.scenario().pins ?? []).flatMap((pins) => Object.keys(pins ?? {})).length;
}
