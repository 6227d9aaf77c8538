import { net, type Change } from '../../blueprint/changes.ts';
import type { Effect } from '../../blueprint/replica.ts';

/** The edits of one gesture, by blueprint id. Renaming a function reaches into several. */
export interface Gesture {
  readonly id: string;
  readonly effects: Map<string, Effect[]>;
}

export function netChanges(effects: readonly Effect[]): Change[] {
  return net(effects.flatMap(({ changes }) => changes));
}

/** This tab's own gestures in one blueprint. */
export class UndoStacks {
  readonly undo: Gesture[] = [];
  readonly redo: Gesture[] = [];

  add(gesture: Gesture): void {
    this.redo.length = 0;
    const last = this.undo.at(-1);
    if (last?.id !== gesture.id) return void this.undo.push(gesture);
    for (const [id, effects] of gesture.effects)
      last.effects.set(id, [...(last.effects.get(id) ?? []), ...effects]);
    // A word that was typed and erased again leaves nothing to undo.
    if ([...last.effects.values()].every(cancelsOut)) this.undo.pop();
  }
}

/** The last edit's first part nearly always settles it, which spares netting every nudge of 5,000 blocks. */
function cancelsOut(effects: readonly Effect[]): boolean {
  const sample = effects.at(-1)!.changes[0]?.id;
  const ofSample = effects.map(({ changes }) => ({ changes: changes.filter(({ id }) => id === sample) }));
  return netChanges(ofSample).length === 0 && netChanges(effects).length === 0;
}
