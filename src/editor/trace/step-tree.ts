import { NO_STEP, TRACE_LIMITS } from '../../engine/trace.ts';
import type { StepColumns } from '../../simulator/messages.ts';

const HAS_CHILDREN = 1;
const COLLAPSED = 2;
const HIDDEN = -1;

/**
 * A trace's steps as the rows of a tree. Concurrent calls interleave in time, so the order of rows is not
 * that of steps. Everything is a typed array, and a layout is two passes over them.
 */
export class StepTree {
  length = 0;
  nodes = new Int32Array(0);
  parents = new Int32Array(0);
  durations = new Float32Array(0);
  private flags = new Uint8Array(0);
  private order = new Int32Array(0);
  private scratch = new Int32Array(0);
  private laidOut: Int32Array | undefined;

  append({ nodes, parents, durations }: StepColumns): void {
    if (nodes.length === 0) return;
    const start = this.length;
    this.length += nodes.length;
    if (this.length > this.nodes.length) this.grow();
    this.nodes.set(nodes, start);
    this.parents.set(parents, start);
    this.durations.set(durations, start);
    const { flags } = this;
    for (let i = 0; i < parents.length; i++) if (parents[i] !== NO_STEP) flags[parents[i]!]! |= HAS_CHILDREN;
    this.laidOut = undefined;
  }

  /** The step on each row. It holds until the tree next changes. */
  get rows(): Int32Array {
    return (this.laidOut ??= this.layOut());
  }

  /** Undefined for a step that has nothing under it. */
  isExpanded(step: number): boolean | undefined {
    const flag = this.flags[step]!;
    return flag & HAS_CHILDREN ? !(flag & COLLAPSED) : undefined;
  }

  setExpanded(step: number, isExpanded: boolean): void {
    if (isExpanded === !(this.flags[step]! & COLLAPSED)) return;
    this.flags[step]! ^= COLLAPSED;
    this.laidOut = undefined;
  }

  /** Collapsing leaves the outermost calls open. */
  setAllExpanded(isExpanded: boolean): void {
    const { flags, parents, length } = this;
    for (let step = 0; step < length; step++)
      flags[step] = (flags[step]! & HAS_CHILDREN) | (isExpanded || parents[step] === NO_STEP ? 0 : COLLAPSED);
    this.laidOut = undefined;
  }

  /** Expands what hides a step. */
  uncover(step: number): void {
    for (let above = this.parents[step]!; above !== NO_STEP; above = this.parents[above]!)
      this.setExpanded(above, true);
  }

  depthOf(step: number): number {
    let depth = 0;
    for (let above = this.parents[step]!; above !== NO_STEP; above = this.parents[above]!) depth++;
    return depth;
  }

  /** The steps of one node, among all or among some. */
  stepsOf(node: number, among?: Int32Array): Int32Array {
    const { nodes } = this;
    const found = new Int32Array(among?.length ?? this.length);
    let count = 0;
    for (let i = 0; i < found.length; i++) {
      const step = among ? among[i]! : i;
      if (nodes[step] === node) found[count++] = step;
    }
    return found.slice(0, count);
  }

  private layOut(): Int32Array {
    const { length, parents, flags, order, scratch } = this;
    // Children come after their parent, so going backwards sums how many rows each step takes.
    scratch.fill(1, 0, length);
    for (let step = length - 1; step >= 0; step--) {
      const parent = parents[step]!;
      if (parent !== NO_STEP && !(flags[parent]! & COLLAPSED)) scratch[parent]! += scratch[step]!;
    }
    // Going forwards, each step's size is replaced by the row that its next child gets.
    let rowCount = 0;
    for (let step = 0; step < length; step++) {
      const parent = parents[step]!;
      const row = parent === NO_STEP ? rowCount : scratch[parent]!;
      if (row !== HIDDEN) {
        order[row] = step;
        if (parent === NO_STEP) rowCount += scratch[step]!;
        else scratch[parent]! += scratch[step]!;
      }
      scratch[step] = row === HIDDEN || flags[step]! & COLLAPSED ? HIDDEN : row + 1;
    }
    return order.subarray(0, rowCount);
  }

  /** In few, large strides, since the outgrown arrays stay in memory until a full collection. */
  private grow(): void {
    const capacity = Math.max(this.length, Math.min(this.length * 8, TRACE_LIMITS.steps + 1));
    const filled = <T extends Int32Array | Float32Array | Uint8Array>(larger: T, column: T): T => {
      larger.set(column);
      return larger;
    };
    this.nodes = filled(new Int32Array(capacity), this.nodes);
    this.parents = filled(new Int32Array(capacity), this.parents);
    this.durations = filled(new Float32Array(capacity), this.durations);
    this.flags = filled(new Uint8Array(capacity), this.flags);
    this.order = new Int32Array(capacity);
    this.scratch = new Int32Array(capacity);
  }
}
