import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { usePendingWire } from '../palette/open-palette.tsx';
import { pinColour } from '../ui/theme.ts';
import { useCamera } from './camera.ts';
import { curvePath } from './geometry.ts';
import { useGesture, type GestureState } from './gesture.ts';
import { portPoint } from './scene.ts';

/** What a drag draws above the blocks: the selection box, or the wire being drawn and its hint. */
export function Overlay(): ReactNode {
  const gesture = useGesture();
  const pending = usePendingWire();
  const shown = pending.draft ? pending : gesture;
  return shown.draft || gesture.box ? (
    <Drawing draft={shown.draft} aim={shown.aim} box={gesture.box} />
  ) : null;
}

function Drawing({ box, draft, aim }: GestureState): ReactNode {
  const { x, y, zoom, width } = useCamera();
  const fixed = draft && portPoint(draft.port);
  const curve =
    fixed &&
    aim &&
    (draft.port.pin.side === 'out' ? { start: fixed, end: aim.point } : { start: aim.point, end: fixed });
  return (
    <>
      <svg className="overlay" aria-hidden>
        <g transform={`translate(${x} ${y}) scale(${zoom})`}>
          {box && <rect className="selection-box" {...box} />}
          {curve && (
            <path
              d={curvePath(curve)}
              fill="none"
              strokeWidth={draft.port.pin.type === 'flow' ? 2.75 : 1.8}
              strokeDasharray={aim.port ? undefined : '6 4'}
              style={{ stroke: aim.isRefused ? 'var(--danger)' : pinColour(draft.port.pin.type) }}
            />
          )}
        </g>
      </svg>
      {aim?.hint && (
        <div
          className={clsx('popover tooltip drag-hint', aim.isRefused && 'fault')}
          style={{
            left: Math.min(aim.point.x * zoom + x + 14, width - 250),
            top: aim.point.y * zoom + y + 16,
          }}
        >
          {aim.hint}
        </div>
      )}
    </>
  );
}
