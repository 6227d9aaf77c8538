import { NO_STEP } from '../../engine/trace.ts';
import type { Pause } from '../../simulator/debug/messages.ts';
import { chooseStep, revealNode } from '../simulation/choose.ts';
import { useSimulation, type SimulationState } from '../simulation/state.ts';
import { dismissDebugger, openDebugger, useDebugger } from './open.tsx';

/** The step that the editor shows: the chosen one, or else the last. */
export function positionOf({ recording, chosen }: SimulationState): number {
  return chosen === NO_STEP ? (recording?.tree.length ?? 0) - 1 : chosen;
}

export function travelTo(step: number): void {
  const last = (useSimulation.getState().recording?.tree.length ?? 0) - 1;
  if (last < 0) return;
  chooseStep(Math.max(0, Math.min(step, last)));
  void openDebugger();
}

export function travelBy(steps: number): void {
  travelTo(positionOf(useSimulation.getState()) + steps);
}

/** To where the run is paused, or else to the whole of it. */
export function returnToPresent(): void {
  const { pause } = useSimulation.getState();
  chooseStep(pause?.step ?? NO_STEP);
  if (pause?.step === NO_STEP) revealNode(pause.node);
  dismissDebugger();
}

/** Call when a pause has begun or ended. */
export function followPause(pause: Pause | undefined): void {
  if (!pause) return chooseStep(NO_STEP);
  useDebugger.setState({ trail: undefined });
  returnToPresent();
  void openDebugger();
}
