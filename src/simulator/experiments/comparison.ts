import { transfer } from 'comlink';
import type { Node } from '../../engine/node.ts';
import { NO_STEP } from '../../engine/trace.ts';
import { describeNode, describeStep } from '../describe.ts';
import type { Difference } from '../differences.ts';
import type { NodeInfo, StepDetails } from '../messages.ts';
import { align, type Alignment, type Outline } from './align.ts';
import { changesBetween, createSameness, haveSameValues } from './changes.ts';
import { replay, type Recipe, type Replayed } from './replay.ts';

const VERDICTS = ['same', 'changed', 'removed', 'added'] as const;
export type Verdict = (typeof VERDICTS)[number];
const [SAME, CHANGED, REMOVED, ADDED] = [0, 1, 2, 3];
export const NO_ROW = -1;

export interface ComparisonSummary {
  readonly rowCount: number;
  /** The rows that are not the same, in order. */
  readonly differences: Int32Array;
  /** The row at which the runs parted, or `NO_ROW`. */
  readonly first: number;
  /** Steps or values of a run were beyond the limits of a trace, and are not compared. */
  readonly isPartial: boolean;
}

export interface ComparedSide {
  readonly node: NodeInfo;
  readonly details: StepDetails;
}

export interface ComparedRow {
  readonly row: number;
  readonly depth: number;
  readonly verdict: Verdict;
  readonly before?: ComparedSide;
  readonly after?: ComparedSide;
  readonly changes: readonly Difference[];
}

/** Two runs, played again and set side by side. The page asks for the rows that it shows. */
export class Comparison {
  private runs: readonly Replayed[] = [];
  private alignment!: Alignment;
  private verdicts = new Uint8Array(0);
  private readonly isSame = createSameness();

  async open(before: Recipe, after: Recipe): Promise<ComparisonSummary> {
    this.runs = [await replay(before), await replay(after)];
    const keys = new Map<string, number>();
    this.alignment = align(outlineOf(this.runs[0]!, before, keys), outlineOf(this.runs[1]!, after, keys));
    const rowCount = this.alignment.depths.length;
    this.verdicts = new Uint8Array(rowCount);
    const found = new Int32Array(rowCount);
    let [count, first, earliest] = [0, NO_ROW, Infinity];
    for (let row = 0; row < rowCount; row++) {
      const time = this.judge(row);
      if (this.verdicts[row] === SAME) continue;
      found[count++] = row;
      if (first === NO_ROW || time < earliest) [first, earliest] = [row, time];
    }
    const differences = found.slice(0, count);
    const isPartial = this.runs.some(({ isPartial }) => isPartial);
    return transfer({ rowCount, differences, first, isPartial }, [differences.buffer]);
  }

  rows(wanted: readonly number[]): ComparedRow[] {
    return wanted.map((row) => {
      const steps = [this.alignment.before[row]!, this.alignment.after[row]!];
      const [before, after] = this.runs.map(({ trace, nodes }, side) => {
        const step = steps[side]!;
        if (step === NO_STEP) return undefined;
        return { node: describeNode(nodes[trace.nodes[step]!]!), details: describeStep(trace, step) };
      });
      const verdict = VERDICTS[this.verdicts[row]!]!;
      const read = (side: number) => this.runs[side]!.trace.read(steps[side]!);
      const changes = verdict === 'changed' ? changesBetween(read(0), read(1)) : [];
      return { row, depth: this.alignment.depths[row]!, verdict, before, after, changes };
    });
  }

  /** Sets a row's verdict, and tells at which step its difference showed. Up to the first, both runs count alike. */
  private judge(row: number): number {
    const left = this.alignment.before[row]!;
    const right = this.alignment.after[row]!;
    if (left === NO_STEP || right === NO_STEP) {
      this.verdicts[row] = left === NO_STEP ? ADDED : REMOVED;
      return Math.max(left, right);
    }
    const a = this.runs[0]!.trace.read(left);
    const b = this.runs[1]!.trace.read(right);
    const startsAlike = haveSameValues(a.inputs, b.inputs, this.isSame);
    const endsAlike =
      a.taken === b.taken && a.failure === b.failure && haveSameValues(a.outputs, b.outputs, this.isSame);
    if (startsAlike && endsAlike) return Infinity;
    this.verdicts[row] = CHANGED;
    // A call or a loop gets its outputs last, from the steps inside it, and the cause is among those.
    const isConsequence = startsAlike && (a.node.kind === 'calls' || a.node.kind === 'loop');
    return isConsequence ? Infinity : Math.min(left, right);
  }
}

/** `keys` is shared by both runs, whose plans number the same block differently. */
function outlineOf({ nodes, trace }: Replayed, { ids }: Recipe, keys: Map<string, number>): Outline {
  const keyOf = ({ blueprint, block, kind }: Node): number => {
    const name = `${ids[blueprint]} ${block.id} ${kind === 'pass'}`;
    if (!keys.has(name)) keys.set(name, keys.size);
    return keys.get(name)!;
  };
  const byNode = nodes.map(keyOf);
  return {
    keys: trace.nodes.slice(0, trace.length).map((node) => byNode[node]!),
    parents: trace.parents.subarray(0, trace.length),
  };
}
