import type { Json, JsonArray } from '../blueprint/json.ts';
import type { Call } from './call.ts';
import { NO_SLOT, type Node } from './node.ts';
import { Omitted, Retention, type Kept } from './retention.ts';

export const NO_STEP = -1;
export const SYSTEM_ERROR = 'RUAL_SYSTEM_ERROR';
/** The duration of a step that has begun and not finished. */
export const UNFINISHED = -1;

export interface TraceLimits {
  /** Steps after this many are counted and not kept, except for the one that fails. */
  readonly steps: number;
  readonly valueBytes: number;
}
export const TRACE_LIMITS: TraceLimits = { steps: 1_500_000, valueBytes: 100_000_000 };

/** One step, put together from the columns. */
export interface Step {
  readonly node: Node;
  /** By pin id. A pin that was not read is left out. */
  readonly inputs: ReadonlyMap<string, Kept>;
  readonly outputs: ReadonlyMap<string, Kept>;
  /** The flow output that a routing block took. */
  readonly taken?: string;
  /** Why it could not execute. */
  readonly failure?: string;
}

/**
 * The steps of one or more runs, in columns, so that recording allocates nothing for a step.
 * Steps nest: a call's trigger under the block that called it, a pass under its loop, and other
 * steps under their trigger or pass. A parent always comes before its children.
 */
export class Trace {
  length = 0;
  dropped = 0;
  /** For each step, the `index` of its node in the plan. */
  nodes = new Int32Array(1024);
  parents = new Int32Array(1024);
  /** Real milliseconds, children included. Passes and trivial blocks are not timed, and have 0. */
  durations = new Float32Array(1024);
  readonly retention: Retention;
  /** Where a step's values start: its result, then each wired input. */
  private offsets = new Int32Array(1024);
  private readonly values: (Kept | undefined)[] = [];
  private readonly begunAt = new Map<number, number>();
  private readonly failures = new Map<number, string>();
  private timerStart = 0;

  constructor(
    private readonly planNodes: readonly Node[],
    readonly limits: TraceLimits = TRACE_LIMITS,
  ) {
    this.retention = new Retention(limits.valueBytes);
  }

  /** The steps that have begun and not finished. Their durations and outputs are still to come. */
  get unfinished(): Iterable<number> {
    return this.begunAt.keys();
  }

  get hasRoom(): boolean {
    return this.length < this.limits.steps;
  }

  startTimer(): void {
    if (this.hasRoom) this.timerStart = performance.now();
  }

  /** A step that is already over. Call it before the block's outputs are set, as it may have read its own. */
  record(node: Node, call: Call, result: Json | undefined): number {
    if (!this.hasRoom) return this.drop();
    const step = this.append(node, call.parentStep);
    if (!node.trivial) this.durations[step] = performance.now() - this.timerStart;
    this.appendValues(node, call, result);
    return step;
  }

  /** A step that lasts until `finish`: a call, a loop, or a block that waits. */
  begin(node: Node, call: Call, result?: Json): number {
    const step = this.record(node, call, result);
    if (step === NO_STEP) return step;
    this.durations[step] = UNFINISHED;
    this.begunAt.set(step, performance.now());
    return step;
  }

  finish(step: number, node: Node, result: Json | undefined): void {
    if (step === NO_STEP) return;
    this.durations[step] = performance.now() - this.begunAt.get(step)!;
    this.begunAt.delete(step);
    if (result !== undefined) this.values[this.offsets[step]!] = this.keep(node, result);
  }

  recordPass(pass: Node, loopStep: number, index: number, item: Json | undefined): number {
    if (!this.hasRoom) return this.drop();
    const step = this.append(pass, loopStep);
    this.values.push(index, item);
    return step;
  }

  /** `step` is the block's own if it had begun, and otherwise `NO_STEP`. */
  recordFailure(node: Node, call: Call, step: number, message: string): void {
    if (step === NO_STEP) {
      step = this.append(node, call.parentStep);
      this.appendValues(node, call, undefined);
    } else this.finish(step, node, undefined);
    this.failures.set(step, message);
  }

  read(step: number): Step {
    const node = this.planNodes[this.nodes[step]!]!;
    let offset = this.offsets[step]!;
    const result = this.values[offset++];
    const inputs = new Map<string, Kept>();
    const outputs = new Map<string, Kept>();
    const failure = this.failures.get(step);
    for (const { pin, slot, constant, source, lazy } of node.inputs) {
      const value = slot === NO_SLOT ? constant : this.values[offset++];
      if (value !== undefined) inputs.set(pin.id, value);
      else if (source!.kind !== 'data' && !lazy) inputs.set(pin.id, null);
    }
    if (failure !== undefined) return { node, inputs, outputs: outputs.set('error', SYSTEM_ERROR), failure };
    if (result === undefined) return { node, inputs, outputs };
    if (node.kind === 'route')
      return { node, inputs, outputs, taken: node.shape.flowOutputs[result as number] };

    const pins = node.shape.outputs;
    if (node.kind === 'pass') {
      const item = this.values[offset];
      if (item !== undefined) outputs.set('item', item);
      outputs.set('index', result);
    } else if (node.kind === 'loop') outputs.set('results', result);
    else if (pins.length === 1) outputs.set(pins[0]!.id, result);
    else
      pins.forEach(({ id }, i) =>
        outputs.set(id, result instanceof Omitted ? result : ((result as JsonArray)[i] ?? null)),
      );
    return { node, inputs, outputs };
  }

  private drop(): number {
    this.dropped++;
    return NO_STEP;
  }

  private append(node: Node, parent: number): number {
    const step = this.length++;
    if (step === this.nodes.length) this.grow();
    this.nodes[step] = node.index;
    this.parents[step] = parent;
    this.offsets[step] = this.values.length;
    return step;
  }

  private appendValues(node: Node, { slots }: Call, result: Json | undefined): void {
    const { values } = this;
    const { inputs } = node;
    values.push(this.keep(node, result));
    for (let i = 0; i < inputs.length; i++) {
      const { slot } = inputs[i]!;
      if (slot !== NO_SLOT) values.push(this.keep(node, slots[slot]));
    }
  }

  private keep(node: Node, value: Json | undefined): Kept | undefined {
    return node.trivial || value === undefined ? value : this.retention.keep(value);
  }

  private grow(): void {
    const doubled = <T extends Int32Array | Float32Array>(
      column: T,
      Column: new (length: number) => T,
    ): T => {
      const larger = new Column(column.length * 2);
      larger.set(column);
      return larger;
    };
    this.nodes = doubled(this.nodes, Int32Array);
    this.parents = doubled(this.parents, Int32Array);
    this.offsets = doubled(this.offsets, Int32Array);
    this.durations = doubled(this.durations, Float32Array);
  }
}
