import type { Change } from '../../blueprint/changes.ts';

/** What one gesture changed, by blueprint id. Renaming a function reaches into several. */
export interface Gesture {
  readonly id: string;
  readonly changes: Map<string, readonly Change[]>;
}

/** This tab's own gestures in one blueprint. */
export class UndoStacks {
  readonly undo: Gesture[] = [];
  readonly redo: Gesture[] = [];

  add(gesture: Gesture): void {
    this.redo.length = 0;
    const last = this.undo.at(-1);
    if (last?.id !== gesture.id) return void this.undo.push(gesture);
    for (const [id, changes] of gesture.changes)
      last.changes.set(id, [...(last.changes.get(id) ?? []), ...changes]);
  }
}
