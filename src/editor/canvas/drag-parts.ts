import { makeRoom } from '../editing/arrange.ts';
import { moveParts, updateNote, withCarried } from '../editing/parts.ts';
import { insertionInto, insertOnWire } from '../editing/wiring.ts';
import { edit } from '../workspace/current.ts';
import { usePreferences } from '../workspace/preferences.ts';
import { toWorld } from './camera.ts';
import { useScene } from './current-scene.ts';
import { shifted } from './detail.ts';
import { followDrag, useGesture } from './gesture.ts';
import { between, centreOf, snap, type XY } from './geometry.ts';
import { partsInBox, wireNear } from './hit.ts';
import type { BlockView, NoteView } from './scene.ts';
import { onlyBlock, select, useSelection } from './selection.ts';

const SMALLEST_NOTE = { width: 96, height: 48 };

function settle(value: number, event: PointerEvent): number {
  return usePreferences.getState().snapToGrid && !event.altKey ? snap(value) : Math.round(value);
}

/** Moves the selection. The part that was grabbed snaps to the grid, and the others keep their distance from it. */
export function dragSelection(press: PointerEvent, grabbed: XY, onClick: () => void): void {
  const start = toWorld(press);
  const selection = useSelection.getState();
  const moving = withCarried(useScene.getState(), selection);
  const lone = useScene.getState().blocks.get(onlyBlock(selection) ?? '');
  followDrag(press, {
    onClick,
    onMove({ x, y }, event) {
      const by = {
        x: settle(grabbed.x + x - start.x, event) - grabbed.x,
        y: settle(grabbed.y + y - start.y, event) - grabbed.y,
      };
      useGesture.setState({ move: { ...moving, by }, hotWire: lone && wireUnder(lone, by) });
    },
    onDrop() {
      const { move, hotWire } = useGesture.getState();
      const wire = useScene.getState().wires.get(hotWire ?? '');
      if (!wire || !lone) return edit((blueprint) => moveParts(blueprint, moving, move!.by));
      const dropped = shifted(lone, 'blocks', move);
      edit(() => insertOnWire(makeRoom(useScene.getState(), dropped, wire), lone, wire), {
        label: `Put ${lone.face.title} into a wire`,
      });
    },
  });
}

function wireUnder(view: BlockView, by: XY): string | undefined {
  const scene = useScene.getState();
  const centre = centreOf({ ...view, x: view.x + by.x, y: view.y + by.y });
  const reach = Math.min(view.width, view.height) / 2;
  return wireNear(scene, centre, reach, (wire) => insertionInto(view, wire) !== undefined)?.id;
}

export function dragNoteCorner(press: PointerEvent, view: NoteView): void {
  followDrag(press, {
    onMove({ x, y }, event) {
      const width = Math.max(SMALLEST_NOTE.width, settle(x, event) - view.x);
      const height = Math.max(SMALLEST_NOTE.height, settle(y, event) - view.y);
      useGesture.setState({ resize: { note: view.id, width, height } });
    },
    onDrop() {
      const { width, height } = useGesture.getState().resize!;
      edit((blueprint) => updateNote(blueprint, view.id, { size: [width, height] }));
    },
  });
}

/** Adds what the box takes to the selection. */
export function dragBox(press: PointerEvent): void {
  const start = toWorld(press);
  const before = useSelection.getState();
  followDrag(press, {
    onMove(point) {
      const box = between(start, point);
      const { blocks, notes } = partsInBox(useScene.getState(), box);
      useGesture.setState({ box });
      select({
        blocks: [...before.blocks, ...blocks],
        notes: [...before.notes, ...notes],
        wires: before.wires,
      });
    },
    onDrop() {},
  });
}
