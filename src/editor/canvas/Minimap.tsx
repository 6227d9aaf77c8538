import { useDeferredValue, useEffect, useMemo, useRef, type PointerEvent, type ReactNode } from 'react';
import { groupBy } from '../ui/group-by.ts';
import { useTheme } from '../ui/theme.ts';
import { centredOn, moveCamera, useCamera, visibleRect } from './camera.ts';
import { useScene } from './current-scene.ts';
import { headerColour } from './face.ts';
import { centreOf, encloses } from './geometry.ts';
import { ink } from './inks.ts';
import { sceneBounds } from './scene.ts';

const [WIDTH, HEIGHT, MARGIN] = [160, 100, 8];

/** The whole blueprint in small. It shows only while some of the blueprint is out of view. */
export function Minimap(): ReactNode {
  const scene = useDeferredValue(useScene());
  const theme = useTheme();
  const camera = useCamera();
  const canvas = useRef<HTMLCanvasElement>(null);
  const bounds = useMemo(() => sceneBounds(scene), [scene]);
  const visible = visibleRect(camera);
  const isNeeded = bounds !== undefined && !encloses(visible, bounds);
  const scale = bounds
    ? Math.min((WIDTH - 2 * MARGIN) / bounds.width, (HEIGHT - 2 * MARGIN) / bounds.height, 0.12)
    : 1;
  const centre = bounds ? centreOf(bounds) : { x: 0, y: 0 };
  const [left, top] = [WIDTH / 2 - centre.x * scale, HEIGHT / 2 - centre.y * scale];

  useEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context) return;
    context.reset();
    context.setTransform(2 * scale, 0, 0, 2 * scale, 2 * left, 2 * top);
    for (const [group, views] of groupBy(scene.blocks.values(), ({ face }) => face.group ?? null)) {
      context.fillStyle = ink(headerColour(group ?? undefined));
      for (const { x, y, width, height } of views) context.fillRect(x, y, width, height);
    }
  }, [scene, theme, scale, left, top, isNeeded]);

  if (!isNeeded) return null;
  const lookAt = (event: PointerEvent): void => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const box = event.currentTarget.getBoundingClientRect();
    moveCamera(
      centredOn(
        { x: (event.clientX - box.left - left) / scale, y: (event.clientY - box.top - top) / scale },
        camera.zoom,
      ),
    );
  };
  return (
    <div
      className="canvas-map nodrag"
      role="img"
      aria-label="Minimap"
      style={{ width: WIDTH, height: HEIGHT }}
      onPointerDown={lookAt}
      onPointerMove={lookAt}
    >
      <canvas ref={canvas} width={2 * WIDTH} height={2 * HEIGHT} />
      <span
        style={{
          translate: `${left + visible.x * scale}px ${top + visible.y * scale}px`,
          width: visible.width * scale,
          height: visible.height * scale,
        }}
      />
    </div>
  );
}
