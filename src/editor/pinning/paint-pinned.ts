import { own } from '../../blueprint/json.ts';
import { ink } from '../canvas/inks.ts';
import type { Frame } from '../canvas/paint.ts';
import type { BlockView } from '../canvas/scene.ts';
import { usePins } from './pins.ts';

const RADIUS = 8;
const PIN = new Path2D('M-2.5-5h5v1l-.8.6v2.6L4 1v1H.6v3.5h-1.2V2H-4V1l2.3-1.8v-2.6L-2.5-4z');

/** A pin on the corner of each pinned block that is furthest from its title, as large on the screen at every zoom. */
export function paintPinned({ context, zoom }: Frame, views: readonly BlockView[]): void {
  const { here, all } = usePins.getState();
  if (all.length === 0) return;
  for (const { x, y, width, height } of views.filter(({ id }) => own(here, id))) {
    context.save();
    context.transform(1 / zoom, 0, 0, 1 / zoom, x + width, y + height);
    context.fillStyle = ink('var(--pinned)');
    context.beginPath();
    context.arc(0, 0, RADIUS, 0, 2 * Math.PI);
    context.fill();
    context.fillStyle = ink('var(--canvas)');
    context.fill(PIN);
    context.restore();
  }
}
