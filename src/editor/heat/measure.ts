import { NO_STEP } from '../../engine/trace.ts';
import type { StepColumns } from '../../simulator/messages.ts';

/** By node. */
export interface Effort {
  readonly counts: Int32Array;
  /** Without the time of the steps inside its own, so that a function is not as hot as all that it calls. */
  readonly milliseconds: Float64Array;
}

/**
 * Most steps are too short to time, and have a duration of 0. The time of the call or loop around them
 * that nothing else accounts for is shared equally among them and it.
 */
export function measureEffort(
  { nodes, parents, durations }: StepColumns,
  length: number,
  nodeCount: number,
): Effort {
  const timedInside = new Float32Array(length);
  const untimedInside = new Int32Array(length);
  // Backwards, so that children come before their parent.
  for (let step = length - 1; step >= 0; step--) {
    const parent = parents[step]!;
    if (parent === NO_STEP) continue;
    timedInside[parent]! += Math.max(durations[step]!, timedInside[step]!);
    if (durations[step] === 0) untimedInside[parent]! += untimedInside[step]! + 1;
  }
  const counts = new Int32Array(nodeCount);
  const milliseconds = new Float64Array(nodeCount);
  const shares = new Float32Array(length);
  for (let step = 0; step < length; step++) {
    // An unfinished step has no time of its own yet, and concurrent children can add up to more than their parent.
    if (durations[step] !== 0)
      shares[step] = Math.max(0, durations[step]! - timedInside[step]!) / (untimedInside[step]! + 1);
    else if (parents[step] !== NO_STEP) shares[step] = shares[parents[step]!]!;
    counts[nodes[step]!]!++;
    milliseconds[nodes[step]!]! += shares[step]!;
  }
  return { counts, milliseconds };
}
