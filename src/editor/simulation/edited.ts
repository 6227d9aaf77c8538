import { useMemo } from 'react';
import { diff, type Change } from '../../blueprint/changes.ts';
import type { Blueprint } from '../../blueprint/document.ts';
import { useCurrent } from '../workspace/current.ts';
import type { Program } from '../workspace/program.ts';
import type { Blueprints } from '../workspace/workspace.ts';
import { useSimulation } from './state.ts';

function affectsRuns({ table, field }: Change): boolean {
  return table ? table !== 'notes' && field !== 'at' && field !== 'title' : field === 'namespace';
}

export function runsDifferently(was: Blueprint, now: Blueprint | undefined): boolean {
  return !now || diff(was, now).some(affectsRuns);
}

export function isEditedSince(program: Program, blueprints: Blueprints): boolean {
  return program.ids.some((id, index) => {
    const now = blueprints.get(id);
    return !now || diff(program.blueprints[index]!, now).some(affectsRuns);
  });
}

/** Whether the run on show is of blueprints that would now run differently. */
export function useIsEditedSinceRun(): boolean {
  const program = useSimulation(({ recording }) => recording?.program);
  const blueprints = useCurrent((current) => program && current.blueprints);
  return useMemo(
    () => Boolean(program && blueprints && isEditedSince(program, blueprints)),
    [program, blueprints],
  );
}
