import { create } from 'zustand';

export type Mark = 'ran' | 'current' | 'failed' | 'added' | 'removed' | 'changed';

/** How parts of the open blueprint are lit, by id. */
export interface Marks {
  readonly blocks: ReadonlyMap<string, Mark>;
  readonly wires: ReadonlyMap<string, Mark>;
  readonly notes?: ReadonlyMap<string, Mark>;
}

export const NO_MARKS: Marks = { blocks: new Map(), wires: new Map() };

/** A run and a comparison each set their own. */
export const useMarks = create<{ run: Marks; comparison: Marks }>(() => ({
  run: NO_MARKS,
  comparison: NO_MARKS,
}));

export function markOf(
  marks: ReturnType<typeof useMarks.getState>,
  table: keyof Marks,
  id: string,
): Mark | undefined {
  const ofRun = marks.run[table]?.get(id);
  // That a part merely ran says less than how it differs.
  return ofRun && ofRun !== 'ran' ? ofRun : (marks.comparison[table]?.get(id) ?? ofRun);
}
