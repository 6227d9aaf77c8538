import { library } from '../../blocks/index.ts';
import { addUsualBlock, usualBlockFor } from '../editing/add-block.ts';
import { bestPin, completeDraft, refusalOf, startDraft, type WireDraft } from '../editing/wiring.ts';
import { openPalette } from '../palette/open-palette.tsx';
import { edit } from '../workspace/current.ts';
import { notifyRefusal, placeBlock } from './actions.ts';
import { toWorld } from './camera.ts';
import { useScene } from './current-scene.ts';
import { pinOf } from './face.ts';
import { followDrag, useGesture, type GestureState } from './gesture.ts';
import { distance, type XY } from './geometry.ts';
import { blockAt, portAt } from './hit.ts';
import { portPoint, type Port, type WireView } from './scene.ts';
import { useSelection } from './selection.ts';

type Aim = NonNullable<GestureState['aim']>;

export function dragFromPort(press: PointerEvent, port: Port, onClick: () => void): void {
  dragDraft(press, startDraft(useScene.getState(), port), onClick);
}

/** Picks up the end of a wire that is nearer to the pointer. */
export function dragWireEnd(press: PointerEvent, { wire, from, to, start, end }: WireView): void {
  const point = toWorld(press);
  const fixed =
    distance(point, end) <= distance(point, start)
      ? { view: from, pin: pinOf(from.face, 'out', wire.from.pin)! }
      : { view: to, pin: pinOf(to.face, 'in', wire.to.pin)! };
  dragDraft(press, startDraft(useScene.getState(), fixed, wire));
}

function dragDraft(press: PointerEvent, draft: WireDraft, onClick?: () => void): void {
  followDrag(press, {
    onClick,
    onMove: (point) => useGesture.setState({ draft, aim: aimAt(draft, point) }),
    onDrop(point) {
      const { port, hint, isRefused } = aimAt(draft, point);
      if (isRefused) notifyRefusal(hint!);
      else if (port) edit((blueprint) => completeDraft(blueprint, draft, port));
      else if (!blockAt(useScene.getState(), point, new Set())) openPalette({ at: point, draft });
    },
  });
}

/** Over a pin, that pin. Elsewhere on a block, the pin of it that fits best. */
function aimAt(draft: WireDraft, point: XY): Aim {
  const view = blockAt(useScene.getState(), point, useSelection.getState().blocks);
  if (!view) return { point };
  const onRow = portAt(view, point, view.width / 2);
  const exact = portAt(view, point) ?? (onRow?.pin.side === draft.port.pin.side ? undefined : onRow);
  if (view.id === draft.port.view.id && (!exact || exact.pin === draft.port.pin)) return { point };
  const pin = exact?.pin ?? bestPin(view.face, draft.port.pin, view.wired);
  const hint = pin ? refusalOf(draft, { view, pin }) : `${view.face.title} has no pin that fits.`;
  if (!pin || hint) return { point, hint, isRefused: true };
  return { point: portPoint({ view, pin }), port: { view, pin } };
}

/** A drag with the right button makes the pin's usual block. */
export function dragUsualBlock(press: PointerEvent, port: Port, onClick: () => void): void {
  const draft = startDraft(useScene.getState(), port);
  const hint = `Add ${library.get(usualBlockFor(port.pin))!.title}`;
  followDrag(press, {
    onClick,
    onMove: (point) => useGesture.setState({ draft, aim: { point, hint } }),
    onDrop: (point) =>
      placeBlock((scene) => addUsualBlock(scene, draft, point), port.pin.side === 'in' ? 'field' : undefined),
  });
}
