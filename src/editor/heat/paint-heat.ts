import { HEADER_HEIGHT } from '../canvas/face.ts';
import { ink } from '../canvas/inks.ts';
import type { Frame } from '../canvas/paint.ts';
import type { BlockView } from '../canvas/scene.ts';
import { groupBy } from '../ui/group-by.ts';
import { heatColour, heatFigure, useHeat } from './heat.ts';

const FIGURES_ZOOM = 0.25;

/** From afar, heat takes the place of a block's pins, and from further still, of the whole block. */
export function paintHeat({ context, zoom }: Frame, views: readonly BlockView[]): void {
  const { blocks, measure } = useHeat.getState();
  if (blocks.size === 0) return;
  const top = zoom < FIGURES_ZOOM ? 0 : HEADER_HEIGHT;
  const colourOf = ({ id }: BlockView): string => {
    const heat = blocks.get(id);
    return heat ? heatColour(heat.level) : 'var(--raised)';
  };
  for (const [colour, group] of groupBy(views, colourOf)) {
    context.fillStyle = ink(colour);
    for (const { x, y, width, height } of group) context.fillRect(x, y + top, width, height - top);
  }
  if (zoom < FIGURES_ZOOM) return;
  context.font = '600 28px "Inter Variable", sans-serif';
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  context.fillStyle = ink('var(--text)');
  for (const { id, x, y, width, height } of views) {
    const heat = blocks.get(id);
    if (heat) context.fillText(heatFigure(heat, measure), x + width / 2, y + (height + top) / 2, width - 12);
  }
}
