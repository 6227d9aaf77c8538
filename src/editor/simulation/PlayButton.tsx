import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Face } from '../canvas/face.ts';
import { useCurrent } from '../workspace/current.ts';
import { anticipatePlay, play } from './play.tsx';
import { triggerName } from './triggers.ts';
import './simulation.css';

export function PlayButton({ block, face }: { block: string; face: Face }): ReactNode {
  const name = triggerName(face);
  return (
    <button
      type="button"
      className="play-button nodrag"
      aria-label={`Play ${name}`}
      title={`Play ${name}`}
      // A block that hears of focus selects itself, and focus comes back here whenever the dialog closes.
      onFocus={(event) => event.stopPropagation()}
      onPointerEnter={anticipatePlay}
      onClick={(event) => {
        event.stopPropagation();
        void play(useCurrent.getState().id, block);
      }}
    >
      <Play />
    </button>
  );
}
