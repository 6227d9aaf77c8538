// Ties the trace to the canvas: choosing a step shows its block, and choosing a block shows its steps.
import { NO_STEP } from '../../engine/trace.ts';
import { revealBlock } from '../canvas/reveal.ts';
import { onlyBlock, useSelection } from '../canvas/selection.ts';
import { dismissDebugger } from '../debugger/open.tsx';
import { useCurrent } from '../workspace/current.ts';
import { publish, useSimulation } from './state.ts';

let isRevealing = false;
let isFetchingPath = false;

export function chooseStep(step: number): void {
  const { recording, narrowedTo } = useSimulation.getState();
  if (!recording) return;
  if (step === NO_STEP) return publish({ chosen: step, chosenPath: undefined });
  const node = recording.nodeOf(step);
  recording.tree.uncover(step);
  publish({ chosen: step, narrowedTo: narrowedTo === node.block ? narrowedTo : undefined });
  revealNode(node.index);
  void fetchChosenPath();
}

/** Shows a node's block on the canvas, unless it has been deleted since. */
export function revealNode(index: number): void {
  const { nodes, program } = useSimulation.getState().recording!;
  const { block, blueprint } = nodes.get(index)!;
  const id = program.ids[blueprint]!;
  if (!useCurrent.getState().blueprints.get(id)?.blocks.has(block)) return;
  isRevealing = true;
  revealBlock(block, id);
  isRevealing = false;
}

/** One at a time, so that a held arrow key does not queue up work for steps that it has already left. */
async function fetchChosenPath(): Promise<void> {
  const { recording, chosen } = useSimulation.getState();
  if (isFetchingPath || !recording || chosen === NO_STEP) return;
  isFetchingPath = true;
  const chosenPath = await recording
    .ask((session) => session.pathAround(chosen))
    .finally(() => (isFetchingPath = false));
  const now = useSimulation.getState();
  // Even one that has been left is shown, so that the canvas moves with a dragged slider.
  if (now.recording === recording && now.chosen !== NO_STEP) publish({ chosenPath });
  if (now.recording !== recording || now.chosen !== chosen) await fetchChosenPath();
}

useSelection.subscribe((selection, before) => {
  const block = onlyBlock(selection);
  if (isRevealing || block === onlyBlock(before)) return;
  const { recording, narrowedTo } = useSimulation.getState();
  if (!recording) return;
  // A block that the user picks is one to look at in the inspector.
  if (block !== undefined) dismissDebugger();
  const isInRun = recording.program.ids.includes(useCurrent.getState().id);
  const wanted = isInRun ? block : undefined;
  if (wanted !== narrowedTo) publish({ narrowedTo: wanted });
});
