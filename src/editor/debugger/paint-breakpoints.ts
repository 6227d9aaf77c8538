import { ink } from '../canvas/inks.ts';
import type { Frame } from '../canvas/paint.ts';
import type { BlockView } from '../canvas/scene.ts';
import { useCurrent } from '../workspace/current.ts';
import { breakpoints } from './breakpoints.ts';

/** On the screen, so that a breakpoint can be found from any distance. */
const RADIUS = 4.5;

export function paintBreakpoints({ context, zoom }: Frame, views: readonly BlockView[]): void {
  const all = new Map(Object.entries(breakpoints.peek(useCurrent.getState().id)));
  if (all.size === 0) return;
  const radius = RADIUS / zoom;
  context.lineWidth = 1.5 / zoom;
  for (const { id, x, y } of views) {
    const breakpoint = all.get(id);
    if (!breakpoint) continue;
    const colour = breakpoint.condition ? 'var(--breakpoint-if)' : 'var(--breakpoint)';
    context.fillStyle = ink(breakpoint.isOff ? 'var(--canvas)' : colour);
    context.strokeStyle = ink(breakpoint.isOff ? colour : 'var(--canvas)');
    context.beginPath();
    // Mostly outside the corner, to keep off the title.
    context.arc(x - radius / 2, y - radius / 2, radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
}
