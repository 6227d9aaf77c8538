import { create } from 'zustand';
import { TABLES, type Table } from '../../blueprint/revise.ts';
import { useCurrent } from '../workspace/current.ts';

export type Selection = Readonly<Record<Table, ReadonlySet<string>>>;

function selectionOf(ids: Partial<Record<Table, Iterable<string>>>): Selection {
  return { blocks: new Set(ids.blocks), wires: new Set(ids.wires), notes: new Set(ids.notes) };
}

export const useSelection = create<Selection>(() => selectionOf({}));

export function select(ids: Partial<Record<Table, Iterable<string>>>): void {
  useSelection.setState(selectionOf(ids));
}

export function toggleSelected(table: Table, id: string): void {
  const ids = new Set(useSelection.getState()[table]);
  if (!ids.delete(id)) ids.add(id);
  useSelection.setState({ [table]: ids });
}

export function selectionSize({ blocks, wires, notes }: Selection): number {
  return blocks.size + wires.size + notes.size;
}

/** The id of the selected block, when it is all that is selected. */
export function onlyBlock(selection: Selection): string | undefined {
  return selectionSize(selection) === 1 ? selection.blocks.values().next().value : undefined;
}

// What is gone, by an undo or in another tab, is no longer selected.
useCurrent.subscribe(({ id, blueprint, preview }, before) => {
  if (id !== before.id) return select({});
  const shown = preview?.drawn ?? blueprint;
  for (const table of TABLES) {
    const selected = useSelection.getState()[table];
    const left = [...selected].filter((part) => shown[table].has(part));
    if (left.length < selected.size) useSelection.setState({ [table]: new Set(left) });
  }
});
