import { toast } from 'sonner';
import type { Blueprint } from '../../blueprint/document.ts';
import { revealBlock } from '../canvas/reveal.ts';
import { editWorkspace, workspace } from '../workspace/current.ts';
import { hideComparison } from './comparison.ts';
import { blockName } from './describe.ts';
import { restoreBlock, restoreBlueprint } from './restore.ts';

/** Restores all of an old revision, or one block of it, as a new edit. `when` names the revision. */
export function restore(old: Blueprint, when: string, block?: string): void {
  hideComparison();
  const what = block === undefined ? 'the blueprint' : blockName(old.blocks.get(block)!);
  const before = workspace.blueprints;
  editWorkspace(
    (blueprints, id) =>
      block === undefined ? restoreBlueprint(blueprints, id, old) : restoreBlock(blueprints, id, old, block),
    { label: `Restored ${block === undefined ? '' : 'a block '}from ${when}` },
  );
  if (block !== undefined) revealBlock(block);
  if (workspace.blueprints === before)
    toast('Nothing was changed', { id: 'restore', description: `Restoring ${what} leaves it as it is now.` });
  else
    toast(`Restored ${what}`, {
      id: 'restore',
      description: 'This is a new entry in the log, and Undo takes it back.',
    });
}
