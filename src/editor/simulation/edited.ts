import { useMemo } from 'react';
import { diff, type Change } from '../../blueprint/changes.ts';
import type { Blueprint } from '../../blueprint/document.ts';
import { useCurrent } from '../workspace/current.ts';
import { useSimulation } from './state.ts';

function affectsRuns({ table, field }: Change): boolean {
  return table ? table !== 'notes' && field !== 'at' && field !== 'title' : field === 'namespace';
}

export function runsDifferently(was: Blueprint, now: Blueprint | undefined): boolean {
  return !now || diff(was, now).some(affectsRuns);
}

/** Whether the run on show is of blueprints that would now run differently. */
export function useIsEditedSinceRun(): boolean {
  const program = useSimulation(({ recording }) => recording?.program);
  const blueprints = useCurrent((current) => program && current.blueprints);
  return useMemo(() => {
    if (!program || !blueprints) return false;
    return program.ids.some((id, index) => runsDifferently(program.blueprints[index]!, blueprints.get(id)));
  }, [program, blueprints]);
}
