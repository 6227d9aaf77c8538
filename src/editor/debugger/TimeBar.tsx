import { ChevronLast } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { formatCount } from '../../blueprint/limits.ts';
import { NO_STEP } from '../../engine/trace.ts';
import { stepNumber, useSimulation } from '../simulation/state.ts';
import { IconButton } from '../ui/Button.tsx';
import { CommandButton } from '../ui/CommandButton.tsx';
import { debugCommands } from './commands.ts';
import { anticipateDebugger } from './open.tsx';
import { positionOf, returnToPresent, travelTo } from './travel.ts';
import './marks.css';

/** The slider that moves through a run. */
export function TimeBar(): ReactNode {
  const state = useSimulation();
  const { recording, chosen, pause } = state;
  const position = positionOf(state);
  if (!recording || position < 0) return null;
  const last = recording.tree.length - 1;
  const total = formatCount(last + 1);
  return (
    <div className="row time-bar" role="group" aria-label="Time travel" onPointerEnter={anticipateDebugger}>
      <CommandButton command={debugCommands.earlier} />
      <CommandButton command={debugCommands.later} />
      <input
        type="range"
        className="grow"
        aria-label="Moment of the run"
        aria-valuetext={`Step ${stepNumber(position)}, ${recording.nodeOf(position).title}`}
        min={0}
        max={last}
        value={position}
        style={{ '--passed': last === 0 ? 1 : position / last } as CSSProperties}
        onChange={({ target }) => travelTo(target.valueAsNumber)}
        onKeyDown={({ key }) => key === 'Escape' && returnToPresent()}
      />
      {/* Its width is fixed, so that the slider does not move under the pointer. */}
      <span className="time-position muted" style={{ width: `${2 * total.length + 2}ch` }}>
        {formatCount(position + 1)} / {total}
      </span>
      <IconButton
        icon={ChevronLast}
        label={pause ? 'Back to the pause' : 'Back to the end'}
        disabled={chosen === (pause?.step ?? NO_STEP)}
        onClick={returnToPresent}
      />
    </div>
  );
}
