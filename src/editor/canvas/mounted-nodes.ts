import type { Node } from '@xyflow/react';
import { useMemo } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { useCamera, visibleRect, type Camera } from './camera.ts';
import { useScene } from './current-scene.ts';
import { areBlocksMounted, blocksIn, shifted } from './detail.ts';
import { overlaps, type Rect } from './geometry.ts';
import { useGesture } from './gesture.ts';
import type { BlockView, NoteView } from './scene.ts';

/** The mounted area moves in steps this large, so that most frames of a pan mount nothing. */
const STEP = 128;

export type BlockFlowNode = Node<{ view: BlockView }, 'block'>;
export type NoteFlowNode = Node<{ view: NoteView }, 'note'>;
type FlowNode = BlockFlowNode | NoteFlowNode;

/** The block that holds the keyboard focus, or is wanted to. It stays mounted, or the focus would be lost. */
export const useFocusedBlock = create<{ id?: string; wanted?: 'block' | 'field' }>(() => ({}));

function mountedArea(camera: Camera): Rect {
  const { x, y, width, height } = visibleRect(camera);
  const before = (value: number): number => (Math.floor(value / STEP) - 1) * STEP;
  const span = (size: number): number => (Math.ceil(size / STEP) + 2) * STEP;
  return { x: before(x), y: before(y), width: span(width), height: span(height) };
}

const nodes = new WeakMap<BlockView | NoteView, FlowNode>();

/** `place` differs from `view` during a drag, when only React Flow's wrapper needs to render again. */
function nodeFor(view: BlockView | NoteView, place: Rect): FlowNode {
  const known = place === view ? nodes.get(view) : undefined;
  if (known) return known;
  const { x, y, width, height } = place;
  const common = { position: { x, y }, width, height, measured: { width, height }, handles: [] };
  const data = nodes.get(view)?.data ?? { view };
  const kind =
    'note' in view ? { id: `note ${view.id}`, type: 'note', zIndex: -1 } : { id: view.id, type: 'block' };
  const node = { ...common, ...kind, data } as FlowNode;
  if (place === view) nodes.set(view, node);
  return node;
}

/** React Flow is given only what is in view. Everything else works from the scene. */
export function useMountedNodes(): FlowNode[] {
  const scene = useScene();
  const area = useCamera(useShallow(mountedArea));
  const showsBlocks = useCamera((camera) => areBlocksMounted(scene, camera));
  const move = useGesture((gesture) => gesture.move);
  const resize = useGesture((gesture) => gesture.resize);
  const focused = scene.blocks.get(useFocusedBlock(({ id }) => id) ?? '');

  return useMemo(() => {
    const mounted: FlowNode[] = [];
    for (const view of scene.notes.values()) {
      const place = resize?.note === view.id ? { ...view, ...resize } : shifted(view, 'notes', move);
      if (overlaps(area, place)) mounted.push(nodeFor(view, place));
    }
    const places = showsBlocks ? blocksIn(area, scene, move) : [];
    if (focused && !places.some(({ id }) => id === focused.id)) places.push(shifted(focused, 'blocks', move));
    for (const place of places) mounted.push(nodeFor(scene.blocks.get(place.id)!, place));
    return mounted;
  }, [scene, area, showsBlocks, move, resize, focused]);
}
