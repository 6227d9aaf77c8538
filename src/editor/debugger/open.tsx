// The debugger takes the inspector's place while it is open. Its pane loads when it is first shown.
import type { ComponentType, ReactNode } from 'react';
import { create } from 'zustand';
import type { ValueRef } from '../../simulator/messages.ts';
import { useSimulation } from '../simulation/state.ts';
import { loadPart } from '../values/load-part.ts';

interface DebuggerState {
  readonly Pane?: ComponentType;
  /** One that opened by itself also closes by itself, and one that was asked for stays. */
  readonly opened?: 'by itself' | 'on request';
  /** The value whose trail is on show. */
  readonly trail?: { readonly title: string; readonly value: ValueRef };
}

export const useDebugger = create<DebuggerState>(() => ({}));

export async function openDebugger(how: DebuggerState['opened'] = 'by itself'): Promise<void> {
  if (useDebugger.getState().opened) return;
  useDebugger.setState({ opened: how });
  const loaded = await loadPart(import('./DebuggerPane.tsx'));
  useDebugger.setState(loaded ? { Pane: loaded.DebuggerPane } : { opened: undefined });
}

/** Fetches the pane while the pointer is on its way. If that fails, `openDebugger` says so. */
export function anticipateDebugger(): void {
  import('./DebuggerPane.tsx').then(
    ({ DebuggerPane }) => useDebugger.setState({ Pane: DebuggerPane }),
    () => undefined,
  );
}

export function closeDebugger(): void {
  useDebugger.setState({ opened: undefined, trail: undefined });
}

/** Gives the inspector its place back, unless the run is paused or the debugger was asked for. */
export function dismissDebugger(): void {
  if (useDebugger.getState().opened === 'by itself' && !useSimulation.getState().pause) closeDebugger();
}

export const TRAIL_QUESTION = 'Where did this value come from?';

export function showTrail(title: string, value: ValueRef): void {
  useDebugger.setState({ trail: { title, value } });
  void openDebugger();
}

useSimulation.subscribe((now, before) => {
  if (now.recording !== before.recording) useDebugger.setState({ trail: undefined });
  const hasEnded = before.status === 'running' && now.status !== 'running';
  if (hasEnded || (before.recording && !now.recording)) dismissDebugger();
});

export function DebuggerOr({ children }: { children: ReactNode }): ReactNode {
  const { opened, Pane } = useDebugger();
  return opened && Pane ? <Pane /> : children;
}
