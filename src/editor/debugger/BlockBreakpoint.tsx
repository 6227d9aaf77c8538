import type { ReactNode } from 'react';
import { own } from '../../blueprint/json.ts';
import type { Breakpoint } from '../../simulator/debug/messages.ts';
import { useBlockRuns } from '../simulation/block-runs.ts';
import { useCurrent } from '../workspace/current.ts';
import { breakpoints, toggleBreakpoints } from './breakpoints.ts';
import { editCondition } from './commands.ts';
import './marks.css';

/** The target on a block's corner that sets a breakpoint, and the sign that the run is paused there. */
export function BlockBreakpoint({ block }: { block: string }): ReactNode {
  const blueprintId = useCurrent(({ id }) => id);
  const breakpoint = own(breakpoints.use(blueprintId), block);
  const isPausedHere = useBlockRuns((runs) => runs.get(block)?.isPausedHere);
  return (
    <>
      <button
        type="button"
        className="breakpoint-target nodrag"
        aria-label="Breakpoint"
        aria-pressed={breakpoint !== undefined}
        title={`${describe(breakpoint)} Right-click for a condition.`}
        // The keyboard has F9.
        tabIndex={-1}
        onClick={(event) => {
          event.stopPropagation();
          void toggleBreakpoints(blueprintId, [block]);
        }}
        onContextMenu={(event) => {
          event.preventDefault();
          void editCondition(blueprintId, block);
        }}
      >
        <BreakpointDot breakpoint={breakpoint} />
      </button>
      {isPausedHere && <span className="paused-tag">Paused</span>}
    </>
  );
}

export function BreakpointDot({ breakpoint }: { breakpoint: Breakpoint | undefined }): ReactNode {
  return (
    <span
      className="breakpoint-dot"
      data-state={!breakpoint ? 'none' : breakpoint.isOff ? 'off' : 'on'}
      data-conditional={breakpoint?.condition ? true : undefined}
    />
  );
}

function describe(breakpoint: Breakpoint | undefined): string {
  if (!breakpoint) return 'Add a breakpoint (F9).';
  if (breakpoint.isOff) return 'This breakpoint is switched off.';
  return breakpoint.condition ? `Pauses when ${breakpoint.condition}.` : 'Pauses here.';
}
