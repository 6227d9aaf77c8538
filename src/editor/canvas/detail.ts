import { visibleRect, type Camera } from './camera.ts';
import { overlaps, type Rect } from './geometry.ts';
import type { GestureState } from './gesture.ts';
import type { BlockView, Scene } from './scene.ts';

const SMALLEST_MOUNTED_ZOOM = 0.35;
/** Below this, pins are too small to aim at, and a press on one is meant for its block. */
export const PIN_ZOOM = 0.3;

export function shifted<T extends Rect & { id: string }>(
  view: T,
  table: 'blocks' | 'notes',
  move: GestureState['move'],
): T {
  return move?.[table].has(view.id) ? { ...view, x: view.x + move.by.x, y: view.y + move.by.y } : view;
}

/** The blocks in an area, where a drag has them now. */
export function blocksIn(area: Rect, scene: Scene, move: GestureState['move']): BlockView[] {
  const areaBeforeMove = move ? { ...area, x: area.x - move.by.x, y: area.y - move.by.y } : area;
  const found: BlockView[] = [];
  for (const view of scene.blocks.values()) {
    if (overlaps(move?.blocks.has(view.id) ? areaBeforeMove : area, view))
      found.push(shifted(view, 'blocks', move));
  }
  return found;
}

/**
 * Blocks are real elements while they are few and large enough to use. Otherwise they are painted,
 * which keeps the cost of a frame bounded at every zoom.
 */
export function areBlocksMounted(scene: Scene, camera: Camera): boolean {
  if (camera.zoom < SMALLEST_MOUNTED_ZOOM) return false;
  return blocksIn(visibleRect(camera), scene, undefined).length <= (camera.zoom < 0.7 ? 70 : 250);
}
