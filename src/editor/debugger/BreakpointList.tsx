import { PencilLine, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useScene } from '../canvas/current-scene.ts';
import { nameOf } from '../canvas/face.ts';
import { revealBlock } from '../canvas/reveal.ts';
import { IconButton } from '../ui/Button.tsx';
import { Switch } from '../ui/Switch.tsx';
import { useCurrent } from '../workspace/current.ts';
import { usePreferences } from '../workspace/preferences.ts';
import { BreakpointDot } from './BlockBreakpoint.tsx';
import { breakpoints, setBreakpoint } from './breakpoints.ts';
import { editCondition } from './commands.ts';
import { Fold } from './Fold.tsx';

const RULES = [
  ['pauseOnSystemError', 'Pause on a system error'],
  ['pauseOnNoSuccess', 'Pause when success is false'],
] as const;

/** Those of the open blueprint. A deleted block's is kept out of sight, so that undo brings it back. */
export function BreakpointList(): ReactNode {
  const id = useCurrent((current) => current.id);
  const views = useScene(({ blocks }) => blocks);
  const preferences = usePreferences();
  const listed = Object.entries(breakpoints.use(id)).filter(([block]) => views.has(block));
  return (
    <Fold title="Breakpoints">
      {RULES.map(([rule, label]) => (
        <label key={rule} className="row debug-row debug-rule">
          <span className="grow clip">{label}</span>
          <Switch
            checked={preferences[rule]}
            onCheckedChange={(isOn) => usePreferences.setState({ [rule]: isOn })}
          />
        </label>
      ))}
      {listed.length === 0 && (
        <p className="muted debug-note">
          To add one, click the corner of a block, or select it and press <kbd>F9</kbd>.
        </p>
      )}
      <ul>
        {listed.map(([block, breakpoint]) => {
          const name = nameOf(views.get(block)!.face);
          const { isOff, ...switchedOn } = breakpoint;
          return (
            <li key={block} className="breakpoint-line">
              <button
                type="button"
                role="checkbox"
                className="breakpoint-switch"
                aria-label={`Pause at ${name}`}
                aria-checked={!isOff}
                title={isOff ? 'Switch on' : 'Switch off'}
                onClick={() =>
                  void setBreakpoint(id, block, isOff ? switchedOn : { ...breakpoint, isOff: true })
                }
              >
                <BreakpointDot breakpoint={breakpoint} />
              </button>
              <button
                type="button"
                className="grow"
                title="Show the block"
                onClick={() => revealBlock(block)}
              >
                <span className="clip">{name}</span>
                {breakpoint.condition && <code className="clip muted">{breakpoint.condition}</code>}
              </button>
              <IconButton
                icon={PencilLine}
                label="Edit the condition"
                onClick={() => void editCondition(id, block)}
              />
              <IconButton
                icon={X}
                label="Remove the breakpoint"
                onClick={() => void setBreakpoint(id, block)}
              />
            </li>
          );
        })}
      </ul>
      {listed.length > 1 && (
        <button
          type="button"
          className="link debug-note"
          onClick={() => void breakpoints.update(id, () => ({}))}
        >
          Remove all
        </button>
      )}
    </Fold>
  );
}
