import { useMemo } from 'react';
import { NO_STEP } from '../../engine/trace.ts';
import type { Entry } from '../console/entries.ts';
import { useSimulation } from '../simulation/state.ts';

/** The place of the console's first entry that had not been written at the moment on show. */
export function useFirstLaterEntry(entries: readonly Entry[]): number | undefined {
  const chosen = useSimulation((state) => state.chosen);
  return useMemo(() => {
    if (chosen === NO_STEP) return undefined;
    const place = entries.findIndex(
      ({ sign, step, key }) =>
        !sign && (step === NO_STEP ? key === 'end' || key === 'result' : step > chosen),
    );
    return place < 0 ? undefined : place;
  }, [entries, chosen]);
}
