import { ROW_HEIGHT, HEADER_HEIGHT } from './face.ts';
import { distanceToCurve, encloses, grow, holds, overlaps, type Rect, type XY } from './geometry.ts';
import { portPoint, type BlockView, type NoteView, type Port, type Scene, type WireView } from './scene.ts';

/** How far a pin can be grabbed from its centre, sideways. */
const PIN_REACH = 12;

export type Hit =
  | { readonly table: 'blocks'; readonly id: string; readonly view: BlockView; readonly port?: Port }
  | { readonly table: 'wires'; readonly id: string; readonly view: WireView }
  | { readonly table: 'notes'; readonly id: string; readonly view: NoteView };

/** What is on top at a point. `raised` are the blocks drawn above the rest. */
export function hitAt(scene: Scene, point: XY, zoom: number, raised: ReadonlySet<string>): Hit | undefined {
  const block = blockAt(scene, point, raised);
  if (block) return { table: 'blocks', id: block.id, view: block, port: portAt(block, point) };
  const note = [...scene.notes.values()].findLast((view) =>
    holds(view.note.kind === 'group' ? { ...view, height: HEADER_HEIGHT + 4 } : view, point),
  );
  if (note) return { table: 'notes', id: note.id, view: note };
  const wire = wireNear(scene, point, 7 / zoom);
  return wire && { table: 'wires', id: wire.id, view: wire };
}

export function blockAt(scene: Scene, point: XY, raised: ReadonlySet<string>): BlockView | undefined {
  let top: BlockView | undefined;
  for (const view of scene.blocks.values()) {
    if (point.y < view.y || point.y > view.y + view.height) continue;
    const isHit = holds(view, point) || portAt(view, point);
    if (isHit && (!top || raised.has(view.id) || !raised.has(top.id))) top = view;
  }
  return top;
}

export function portAt(view: BlockView, point: XY, reach = PIN_REACH): Port | undefined {
  const pin = view.face[point.x < view.x + view.width / 2 ? 'in' : 'out'].find(
    ({ y }) => Math.abs(view.y + y - point.y) <= ROW_HEIGHT / 2,
  );
  return pin && Math.abs(portPoint({ view, pin }).x - point.x) <= reach ? { view, pin } : undefined;
}

export function wireNear(
  scene: Scene,
  point: XY,
  within: number,
  accepts?: (wire: WireView) => boolean,
): WireView | undefined {
  const around = grow({ ...point, width: 0, height: 0 }, within);
  let nearest: WireView | undefined;
  let least = within;
  for (const wire of scene.wires.values()) {
    const away = overlaps(wire.bounds, around) ? distanceToCurve(wire, point) : Infinity;
    if (away > least || accepts?.(wire) === false) continue;
    nearest = wire;
    least = away;
  }
  return nearest;
}

/** What a selection box takes: the blocks that it touches, and the notes that it encloses. */
export function partsInBox(scene: Scene, box: Rect): { blocks: string[]; notes: string[] } {
  return {
    blocks: [...scene.blocks.values()].filter((view) => overlaps(box, view)).map(({ id }) => id),
    notes: [...scene.notes.values()].filter((view) => encloses(box, view)).map(({ id }) => id),
  };
}
