// Whether a run's storages start from the sample data or from what the last run left.
import { create } from 'zustand';
import type { Launch, Recording } from '../simulation/recording.ts';
import { useSimulation, type SimulationState } from '../simulation/state.ts';

export const SAMPLE_DATA = 'the sample data';
export const LAST_RUN = 'what the last run left';

/** The blueprint whose runs carry on from each other, if the user chose that for one. */
export const useCarryingOn = create<{ blueprintId?: string }>(() => ({}));

/** The simulation on show, if it is a blueprint's own and its storages are still there. */
export function lastRunOf(blueprintId: string, { recording, loss }: SimulationState): Recording | undefined {
  return recording?.launch.blueprintId === blueprintId && !loss ? recording : undefined;
}

/** The launch with the storages that the user chose. */
export async function withStartingData(launch: Launch): Promise<Launch> {
  const last = lastRunOf(launch.blueprintId, useSimulation.getState());
  const carriesOn = useCarryingOn.getState().blueprintId === launch.blueprintId;
  const storages = carriesOn ? await last?.askWorld((world) => world.storages()) : undefined;
  if (storages) return { ...launch, storages, storagesFrom: LAST_RUN };
  return launch.storagesFrom === LAST_RUN
    ? { ...launch, storages: undefined, storagesFrom: undefined }
    : launch;
}

/** What a simulation's storages started from. Nothing when that is sample data without any document. */
export function originOf(recording: Recording): string | undefined {
  const { storages, storagesFrom } = recording.launch;
  if (storagesFrom) return storagesFrom;
  if (Object.keys(recording.scenario().storages ?? {}).length === 0) return undefined;
  return storages ? 'its own documents' : SAMPLE_DATA;
}

// After Reset there is no last run, and the choice should not come back unseen with the next.
useSimulation.subscribe(({ recording }, before) => {
  if (!recording && before.recording) useCarryingOn.setState({}, true);
});
