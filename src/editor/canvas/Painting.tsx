import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { breakpoints } from '../debugger/breakpoints.ts';
import { useHeat } from '../heat/heat.ts';
import { usePins } from '../pinning/pins.ts';
import { useProblems } from '../problems/problems.ts';
import { useTheme } from '../ui/theme.ts';
import { useCamera } from './camera.ts';
import { useScene } from './current-scene.ts';
import { useGesture } from './gesture.ts';
import { useMarks } from './marks.ts';
import { paint } from './paint.ts';
import { useSelection } from './selection.ts';

/** The 2D canvas under React Flow's nodes. */
export function Painting(): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    let requested = 0;
    const paintNow = (): void => {
      cancelAnimationFrame(requested);
      requested = 0;
      if (canvas.current) paint(canvas.current);
    };
    const paintSoon = (): void => void (requested ||= requestAnimationFrame(paintNow));
    const unsubscribes = [useScene, useSelection, useGesture, useMarks, useProblems, useTheme].map((store) =>
      store.subscribe(paintSoon),
    );
    unsubscribes.push(
      useHeat.subscribe(paintSoon),
      usePins.subscribe(paintSoon),
      breakpoints.subscribe(paintSoon),
    );
    // The camera can move inside a frame callback, and the wires must not lag a frame behind the blocks.
    unsubscribes.push(useCamera.subscribe(paintNow));
    void document.fonts.ready.then(paintSoon);
    paintNow();
    return () => unsubscribes.forEach((unsubscribe) => unsubscribe());
  }, []);
  return <canvas ref={canvas} className="painting" aria-hidden />;
}
