// Turns the simulation into what the canvas draws on the open blueprint.
import { create } from 'zustand';
import { NO_STEP } from '../../engine/trace.ts';
import { NO_MARKS, useMarks, type Mark } from '../canvas/marks.ts';
import { useCurrent } from '../workspace/current.ts';
import { useSimulation } from './state.ts';

export interface BlockRun {
  /** In the whole run. */
  count: number;
  /** The step whose values its pins show. A loop's item and index come from a pass. */
  step: number;
  pass: number;
  failure?: string;
}

export const useBlockRuns = create<ReadonlyMap<string, Readonly<BlockRun>>>(() => new Map());

function draw(): void {
  const { recording, chosen, chosenPath, outcome } = useSimulation.getState();
  const blueprint = recording?.program.ids.indexOf(useCurrent.getState().id) ?? -1;
  if (!recording?.path || blueprint < 0) {
    useBlockRuns.setState(new Map(), true);
    return useMarks.setState({ run: NO_MARKS });
  }
  const { shown, wires } = chosenPath ?? recording.path;
  const failure = outcome?.failure;
  const current = chosen === NO_STEP ? undefined : recording.nodeOf(chosen);
  const runs = new Map<string, BlockRun>();
  const blocks = new Map<string, Mark>();
  for (const { index, block, kind, blueprint: owner } of recording.nodes.values()) {
    if (owner !== blueprint) continue;
    const run = runs.get(block) ?? { count: 0, step: NO_STEP, pass: NO_STEP };
    runs.set(block, run);
    if (kind === 'pass') {
      run.pass = shown[index]!;
      continue;
    }
    run.step = shown[index]!;
    run.count = recording.path.counts[index]!;
    if (index === failure?.node) run.failure = failure.message;
    // An earlier result would pass for that of the computation that failed.
    else if (index === failure?.cause && !chosenPath) run.step = NO_STEP;
    if (index === failure?.node || index === failure?.cause) blocks.set(block, 'failed');
    else if (current?.block === block && current.blueprint === blueprint) blocks.set(block, 'current');
    else if (run.step !== NO_STEP) blocks.set(block, 'ran');
  }
  useBlockRuns.setState(runs, true);
  useMarks.setState({ run: { blocks, wires: new Map(wires[blueprint]?.map((id) => [id, 'ran'])) } });
}

let drawnFrom: readonly unknown[] = [];

function drawIfChanged(): void {
  const { recording, chosen, chosenPath, outcome } = useSimulation.getState();
  const sources = [recording?.path, chosen, chosenPath, outcome, useCurrent.getState().id];
  if (sources.every((source, i) => source === drawnFrom[i])) return;
  drawnFrom = sources;
  draw();
}

useSimulation.subscribe(drawIfChanged);
useCurrent.subscribe(drawIfChanged);
