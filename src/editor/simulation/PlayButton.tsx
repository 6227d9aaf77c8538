import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCurrent } from '../workspace/current.ts';
import { functionsOf } from '../workspace/program.ts';
import { anticipatePlay, bareName, play } from './play.tsx';
import './simulation.css';

export function PlayButton({ block }: { block: string }): ReactNode {
  const name = useCurrent(({ blueprint }) => {
    const declared = functionsOf(blueprint).find((found) => found.block === block);
    return declared && bareName(declared);
  });
  if (name === undefined) return null;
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
