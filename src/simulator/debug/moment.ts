import type { Node } from '../../engine/node.ts';
import type { Kept } from '../../engine/retention.ts';
import { NO_STEP, UNFINISHED, type Trace } from '../../engine/trace.ts';
import type { Scope } from './expression.ts';

/** One pin of one step. */
export interface StepValue {
  readonly of: 'inputs' | 'outputs';
  readonly step: number;
  readonly pin: string;
}

/** A call, or a loop pass, that is under way. */
export interface Frame {
  /** Its trigger's or pass's step. */
  readonly step: number;
  /** The step that a call has got to. For a pass, its start. */
  readonly at: number;
}

/** The step of the trigger whose call a step is part of. A repeating event's first date is read outside any. */
export function callOf(nodes: readonly Node[], trace: Trace, step: number): number {
  while (step !== NO_STEP && nodes[trace.nodes[step]!]!.kind !== 'trigger') step = trace.parents[step]!;
  return step;
}

/** A failing step is kept when those before it were not, so the last kept values are not the ones that it saw. */
export function followsGap(trace: Trace, step: number): boolean {
  return step >= trace.limits.steps;
}

export function writesVariable({ shape, inputs }: Node): boolean {
  return shape.variable !== undefined && inputs.length > 0;
}

/** Where the step of a block that writes a variable has its new value. */
export function writtenAt({ outputCount }: Node, step: number): StepValue {
  return { of: outputCount > 0 ? 'outputs' : 'inputs', step, pin: 'value' };
}

/** The last step of a call, before some step, whose node is wanted. */
export function lastInCall(
  nodes: readonly Node[],
  trace: Trace,
  call: number,
  before: number,
  isWanted: (node: Node) => boolean,
): number {
  for (let step = before - 1; step >= Math.max(call, 0); step--)
    if (isWanted(nodes[trace.nodes[step]!]!) && callOf(nodes, trace, step) === call) return step;
  return NO_STEP;
}

/**
 * One call as it was at one of its steps, worked out from the trace. The step itself counts as done,
 * unless the run is paused before it. As a `Scope`, bare names are that step's pins and the call's variables and inputs.
 */
export class Moment implements Scope {
  /** By node, its last step in this call so far. */
  private readonly latest: Int32Array;
  /** Its trigger's step. */
  private readonly call: number;

  constructor(
    private readonly nodes: readonly Node[],
    private readonly trace: Trace,
    readonly step: number,
  ) {
    const latest = (this.latest = new Int32Array(nodes.length).fill(NO_STEP));
    const call = (this.call = callOf(nodes, trace, step));
    if (followsGap(trace, step)) return;
    const { nodes: nodeAt, parents } = trace;
    // Most steps have the same parent as their neighbour.
    let [parent, isInCall] = [call, true];
    const hasWritten = trace.durations[step] !== UNFINISHED && trace.read(step).failure === undefined;
    for (let at = hasWritten || !writesVariable(this.node) ? step : step - 1; at > call; at--) {
      const node = nodeAt[at]!;
      if (latest[node] !== NO_STEP) continue;
      if (parents[at] !== parent) isInCall = callOf(nodes, trace, (parent = parents[at]!)) === call;
      if (isInCall && nodes[node]!.kind !== 'trigger') latest[node] = at;
    }
    if (call !== NO_STEP) latest[nodeAt[call]!] = call;
  }

  get node(): Node {
    return this.nodes[this.trace.nodes[this.step]!]!;
  }

  /** The names of the call's inputs, which are the out-pins of its trigger. */
  get inputs(): string[] {
    if (this.call === NO_STEP) return [];
    return this.nodes[this.trace.nodes[this.call]!]!.shape.outputs.map(({ id }) => id);
  }

  /** Innermost first. */
  get stack(): Frame[] {
    const { nodes, trace } = this;
    const frames: Frame[] = [];
    for (let [step, at] = [this.step, this.step]; step !== NO_STEP; step = trace.parents[step]!) {
      const { kind } = nodes[trace.nodes[step]!]!;
      if (kind === 'pass') frames.push({ step, at: step });
      if (kind !== 'trigger') continue;
      frames.push({ step, at });
      at = trace.parents[step]!;
    }
    return frames;
  }

  /** By name, in the order of the alphabet: where each variable that has been set was last written. */
  get variables(): Map<string, StepValue> {
    const written = new Map<string, StepValue>();
    for (const node of this.nodes) {
      const step = this.latest[node.index]!;
      if (step === NO_STEP || !writesVariable(node)) continue;
      const name = node.shape.variable!;
      if (step > (written.get(name)?.step ?? NO_STEP)) written.set(name, writtenAt(node, step));
    }
    return new Map([...written].toSorted(([a], [b]) => a.localeCompare(b)));
  }

  /** The blocks that have run in this call so far. */
  get blocks(): Node[] {
    return this.nodes.filter(
      (node) => node.kind !== 'pass' && (node === this.node || this.latest[node.index] !== NO_STEP),
    );
  }

  /** The step whose values a block's pins hold, or `NO_STEP`. */
  stepOf(node: Node): number {
    const step = node === this.node ? this.step : this.latest[node.index]!;
    return this.isEmptied(node, step) ? NO_STEP : step;
  }

  /**
   * Where a block's pin got the value that it holds, or nothing when it is empty. An out-pin goes before an in-pin
   * of the same id. A data block holds what it last computed.
   */
  find(node: Node, pin: string): StepValue | undefined {
    const step = this.stepOf(node);
    if (step === NO_STEP) return undefined;
    if (!node.shape.outputs.some(({ id }) => id === pin)) return { of: 'inputs', step, pin };
    if (!node.pass) return { of: 'outputs', step, pin };
    if (pin === 'results')
      return step === this.step || this.isInside(step) ? undefined : { of: 'outputs', step, pin };
    const pass = this.latest[node.pass.index]!;
    return pass > step ? { of: 'outputs', step: pass, pin } : undefined;
  }

  read(value: StepValue | undefined): Kept {
    return (value && this.trace.read(value.step)[value.of].get(value.pin)) ?? null;
  }

  named(name: string): Kept | undefined {
    const { blueprint, block } = this.node;
    const ownPin = this.pin(block.id, name);
    if (ownPin !== undefined) return ownPin;
    const users = this.nodes.filter((node) => node.blueprint === blueprint && node.shape.variable === name);
    // Another function's variable does not hide an input of this one.
    if (this.inputs.includes(name) && !users.some(({ part }) => part === this.node.part))
      return this.read({ of: 'outputs', step: this.call, pin: name });
    return users.length > 0 ? this.read(this.variables.get(name)) : undefined;
  }

  pin(block: string, pin: string): Kept | undefined {
    const { blueprint } = this.node;
    const node = this.nodes.find((found) => found.blueprint === blueprint && found.block.id === block);
    return node && hasPin(node, pin) ? this.read(this.find(node, pin)) : undefined;
  }

  /** Each pass starts with the out-pins of the body empty. */
  private isEmptied({ kind, loop }: Node, step: number): boolean {
    for (let around = kind === 'data' ? null : loop; around; around = around.loop)
      if (this.latest[around.pass!.index]! > step) return true;
    return false;
  }

  private isInside(outer: number): boolean {
    let step = this.trace.parents[this.step]!;
    while (step > outer) step = this.trace.parents[step]!;
    return step === outer;
  }
}

function hasPin({ shape }: Node, pin: string): boolean {
  return shape.outputs.some(({ id }) => id === pin) || shape.inputs.some(({ id }) => id === pin);
}
