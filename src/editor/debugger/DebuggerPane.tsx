import { CircleAlert, CirclePause, History, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { NO_STEP } from '../../engine/trace.ts';
import type { Pause } from '../../simulator/debug/messages.ts';
import { useOtherBlueprintOfRun } from '../simulation/edited.ts';
import { Notices } from '../simulation/Notices.tsx';
import { stepNumber, useSimulation } from '../simulation/state.ts';
import { IconButton } from '../ui/Button.tsx';
import { CommandButton } from '../ui/CommandButton.tsx';
import { BreakpointList } from './BreakpointList.tsx';
import { debugCommands } from './commands.ts';
import { MomentSections } from './MomentSections.tsx';
import { closeDebugger, useDebugger } from './open.tsx';
import { Trail } from './Trail.tsx';
import './debugger.css';

const REASONS: Record<Pause['reason'], string> = {
  breakpoint: 'Paused at a breakpoint',
  step: 'Paused',
  'faulty condition': 'Paused: the condition has a fault',
  'system error': 'Paused on a system error',
  'no success': 'Paused: success is false',
};

export function DebuggerPane(): ReactNode {
  const recording = useSimulation((state) => state.recording);
  const pause = useSimulation((state) => state.pause);
  const chosen = useSimulation((state) => state.chosen);
  const loss = useSimulation((state) => state.loss);
  useSimulation((state) => state.status);
  const trail = useDebugger((state) => state.trail);
  const elsewhere = useOtherBlueprintOfRun();
  const step = chosen === NO_STEP ? (pause?.step ?? NO_STEP) : chosen;
  const { resume, stepOver, stepInto, stepOut } = debugCommands;
  return (
    <section className="pane debugger" aria-label="Debugger" data-keeps-keys>
      <div className="pane-header">
        <h2 className="grow">Debugger</h2>
        {[pause ? resume : debugCommands.pause, stepOver, stepInto, stepOut].map((command, place) => (
          <CommandButton key={place} command={command} />
        ))}
        <IconButton icon={X} label="Back to the inspector" onClick={closeDebugger} />
      </div>
      <Notices notices={[elsewhere !== undefined && `This run is of another blueprint, "${elsewhere}".`]} />
      {recording && trail ? (
        <Trail key={JSON.stringify(trail.value)} recording={recording} {...trail} />
      ) : (
        <div className="pane-body">
          {recording && !loss && (pause || step !== NO_STEP) ? (
            <>
              {pause?.step === step ? (
                <PauseBanner pause={pause} title={recording.nodes.get(pause.node)!.title} />
              ) : (
                <div className="debug-banner">
                  <History />
                  <div className="grow">
                    <strong>As it was at step {stepNumber(step)}</strong>
                    <p className="clip">{recording.nodeOf(step).title}</p>
                  </div>
                </div>
              )}
              <MomentSections key={recording.id} recording={recording} step={step} pause={pause} />
            </>
          ) : (
            <p className="muted debug-hint">
              {loss ??
                'Pause a run, or move the slider under its trace, to see the call stack, variables and pins here.'}
            </p>
          )}
          <BreakpointList />
        </div>
      )}
    </section>
  );
}

function PauseBanner({ pause, title }: { pause: Pause; title: string }): ReactNode {
  const { reason, message, isBefore, moment } = pause;
  const isFault = reason !== 'breakpoint' && reason !== 'step';
  return (
    <div className="debug-banner" role="status" data-tone={isFault ? 'fault' : 'pause'}>
      {isFault ? <CircleAlert /> : <CirclePause />}
      <div className="grow">
        <strong>{REASONS[reason]}</strong>
        <p className="clip">
          {isBefore ? 'Before' : 'At'} {title}
        </p>
        {message && <p>{message}</p>}
        {moment && <p>The trace is full, so the cards on the canvas are older than these values.</p>}
      </div>
    </div>
  );
}
