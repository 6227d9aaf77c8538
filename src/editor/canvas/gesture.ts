import { create } from 'zustand';
import type { Movable } from '../editing/parts.ts';
import type { WireDraft } from '../editing/wiring.ts';
import { moveCamera, stage, toWorld, useCamera } from './camera.ts';
import { distance, type Rect, type XY } from './geometry.ts';
import type { Port } from './scene.ts';

const DRAG_THRESHOLD = 4;
const EDGE = 16;

/** What the pointer is doing. None of it is in the document until the button is let go. */
export interface GestureState {
  readonly move?: Movable & { readonly by: XY };
  readonly resize?: { readonly note: string; readonly width: number; readonly height: number };
  readonly box?: Rect;
  readonly draft?: WireDraft;
  /** The loose end of the draft, and what letting go there would do. */
  readonly aim?: {
    readonly point: XY;
    readonly port?: Port;
    readonly hint?: string;
    readonly isRefused?: boolean;
  };
  /** The wire under the pointer, or the one that a dragged block would be put into. */
  readonly hotWire?: string;
}

export const useGesture = create<GestureState>(() => ({}));

function endGesture(): void {
  useGesture.setState({}, true);
}

interface DragHandlers {
  onMove(world: XY, event: PointerEvent): void;
  onDrop(world: XY): void;
  /** The button was let go where it was pressed. */
  onClick?(): void;
}

/** Follows the pointer until it is let go. The view scrolls at its edges, and Escape calls the drag off. */
export function followDrag(press: PointerEvent, { onMove, onDrop, onClick }: DragHandlers): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let latest: PointerEvent | undefined;
  const stop = (): void => {
    listening.abort();
    endGesture();
  };
  const scrollAtEdges = (): void => {
    if (listening.signal.aborted || !latest) return;
    const { left, top, right, bottom } = stage.element!.getBoundingClientRect();
    const dx = edgeSpeed(left + EDGE - latest.x) - edgeSpeed(latest.x - right + EDGE);
    const dy = edgeSpeed(top + EDGE - latest.y) - edgeSpeed(latest.y - bottom + EDGE);
    if (dx || dy) {
      const { x, y, zoom } = useCamera.getState();
      moveCamera({ x: x + dx, y: y + dy, zoom });
      onMove(toWorld(latest), latest);
    }
    requestAnimationFrame(scrollAtEdges);
  };
  const move = (event: PointerEvent): void => {
    if (!latest && distance(press, event) < DRAG_THRESHOLD) return;
    if (!latest) requestAnimationFrame(scrollAtEdges);
    latest = event;
    onMove(toWorld(event), event);
  };
  const release = (event: PointerEvent): void => {
    listening.abort();
    if (latest) onDrop(toWorld(event));
    else onClick?.();
    endGesture();
  };
  const escape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    stop();
  };
  addEventListener('pointermove', move, options);
  addEventListener('pointerup', release, options);
  addEventListener('pointercancel', stop, options);
  addEventListener('keydown', escape, options);
}

function edgeSpeed(depth: number): number {
  return Math.round(Math.max(0, Math.min(16, depth / 3)));
}
