import { NO_STEP } from '../../engine/trace.ts';
import type { StepColumns } from '../../simulator/messages.ts';

/** By node. */
export interface Effort {
  readonly counts: Int32Array;
  /** Without the time of the steps inside its own, so that a function is not as hot as all that it calls. */
  readonly milliseconds: Float64Array;
}

export function measureEffort(
  { nodes, parents, durations }: StepColumns,
  length: number,
  nodeCount: number,
): Effort {
  const counts = new Int32Array(nodeCount);
  const milliseconds = new Float64Array(nodeCount);
  const inside = new Float32Array(length);
  // Backwards, so that children come before their parent.
  for (let step = length - 1; step >= 0; step--) {
    // A pass is not timed, nor is an unfinished step, and concurrent children overlap. Each is as long as its children.
    const whole = Math.max(durations[step]!, inside[step]!);
    counts[nodes[step]!]!++;
    milliseconds[nodes[step]!]! += whole - inside[step]!;
    if (parents[step] !== NO_STEP) inside[parents[step]!]! += whole;
  }
  return { counts, milliseconds };
}
