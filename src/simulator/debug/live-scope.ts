import type { Json, JsonArray } from '../../blueprint/json.ts';
import { arrive } from '../../blueprint/pin-types.ts';
import type { Call } from '../../engine/call.ts';
import { NO_SLOT, type Node } from '../../engine/node.ts';
import type { Kept } from '../../engine/retention.ts';
import { NO_STEP, type Trace } from '../../engine/trace.ts';
import type { Scope } from './expression.ts';
import { lastInCall } from './moment.ts';

/** A block that a run has just got to, or got through. */
export interface Arrival {
  /** Before a block that takes effect or takes time, after it, or at one that is over at once. */
  readonly phase: 'before' | 'after' | 'at' | 'failed';
  readonly node: Node;
  readonly call: Call;
  readonly step: number;
  /** As the block's function returned it. */
  readonly result?: Json;
}

/** The blocks and variables that one call can hold values for. */
export interface Part {
  readonly blocks: Map<string, Node>;
  /** Their slots. */
  readonly variables: Map<string, number>;
}

export function partsOf(nodes: readonly Node[]): Map<number, Part> {
  const parts = new Map<number, Part>();
  for (const node of nodes) {
    if (!node.live) continue;
    const part = parts.get(node.part) ?? { blocks: new Map(), variables: new Map() };
    parts.set(node.part, part);
    part.blocks.set(node.block.id, node);
    if (node.shape.variable !== undefined) part.variables.set(node.shape.variable, node.variableSlot);
  }
  return parts;
}

export function outputOf({ node, result }: Arrival, pin: string): Json | undefined {
  const place = node.shape.outputs.findIndex(({ id }) => id === pin);
  if (place < 0) return undefined;
  return (node.outputCount === 1 ? result : (result as JsonArray | undefined)?.[place]) ?? null;
}

/** Names as the run itself holds them. Unlike a `Moment`, it costs nothing to make and needs no room in the trace. */
export class LiveScope implements Scope {
  /** One of the block's own out-pins has been asked for. */
  hasReadOutput = false;

  constructor(
    private readonly nodes: readonly Node[],
    private readonly trace: Trace,
    readonly part: Part,
    readonly arrival: Arrival,
  ) {}

  /** The same moment, for reading the inputs of a call further up the stack. */
  inCaller(call: Call): LiveScope {
    const arrival: Arrival = { phase: 'before', node: call.node ?? call.trigger, call, step: NO_STEP };
    return new LiveScope(this.nodes, this.trace, this.part, arrival);
  }

  named(name: string): Kept | undefined {
    const ownPin = this.pin(this.arrival.node.block.id, name);
    if (ownPin !== undefined) return ownPin;
    const variable = this.variable(name);
    return variable === undefined ? this.output(this.arrival.call.trigger, name) : variable;
  }

  pin(block: string, pin: string): Kept | undefined {
    const node = this.part.blocks.get(block);
    if (!node) return undefined;
    const output = this.output(node, pin);
    return output === undefined ? this.input(node, pin) : output;
  }

  variable(name: string): Json | undefined {
    const slot = this.part.variables.get(name);
    return slot === undefined ? undefined : (this.arrival.call.slots[slot] ?? null);
  }

  input({ inputs }: Node, id: string): Json | undefined {
    const input = inputs.find(({ pin }) => pin.id === id);
    if (!input) return undefined;
    const value = input.slot === NO_SLOT ? input.constant : (this.arrival.call.slots[input.slot] ?? null);
    return arrive(input.pin.type, value) ?? value;
  }

  output(node: Node, pin: string): Kept | undefined {
    const { nodes, trace, arrival } = this;
    const place = node.shape.outputs.findIndex(({ id }) => id === pin);
    if (place < 0) return undefined;
    if (node.block === arrival.node.block) {
      this.hasReadOutput = true;
      return outputOf(arrival, pin);
    }
    if (node.slot !== NO_SLOT) return arrival.call.slots[node.slot + place] ?? null;
    // A run does not hold what no wire reads, so only the trace has it.
    const { trigger, triggerStep } = arrival.call;
    if (node === trigger && triggerStep !== NO_STEP) return trace.read(triggerStep).outputs.get(pin) ?? null;
    const maker = node.pass && pin !== 'results' ? node.pass : node;
    const step = trace.hasRoom
      ? lastInCall(nodes, trace, arrival.call.triggerStep, trace.length, (found) => found === maker)
      : NO_STEP;
    return step === NO_STEP ? null : (trace.read(step).outputs.get(pin) ?? null);
  }
}
