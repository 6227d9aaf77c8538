import { bySavedOrder, type Blueprint, type Wire } from '../blueprint/document.ts';
import { own } from '../blueprint/json.ts';
import { canJoin, PIN_TYPES, refusal, type PinType } from '../blueprint/pin-types.ts';
import { Input, Node, type Report } from './node.ts';
import { takesEmpty } from './pins.ts';
import type { Resolver } from './resolve.ts';
import { FLOW, hasFlowInput } from './shape.ts';

/** Turns blocks and wires into nodes, and reports what is wrong with any single one of them. */
export function buildGraph(
  blueprint: Blueprint,
  index: number,
  firstNode: number,
  resolve: Resolver,
  report: Report,
): Node[] {
  const nodes = new Map<string, Node>();
  for (const block of blueprint.blocks.values()) {
    const resolved = resolve(block);
    if (!resolved) {
      report('error', block, `There is no block type "${block.type}".`);
      continue;
    }
    for (const fault of resolved.faults) report('error', block, fault);
    const node = new Node(firstNode + nodes.size, index, block, resolved);
    readValues(node, report);
    nodes.set(block.id, node);
  }
  for (const wire of blueprint.wires.values()) {
    const from = nodes.get(wire.from.block);
    const to = nodes.get(wire.to.block);
    if (from && to) join(wire, from, to, report);
  }
  for (const { links } of nodes.values()) {
    if (links.length > 1) links.sort((a, b) => a.output - b.output || bySavedOrder(a.wire, b.wire));
  }
  return [...nodes.values()];
}

export function joinRefusal(from: PinType, to: PinType): string {
  if (from === 'flow' || to === 'flow') return 'A flow pin joins only another flow pin.';
  return `The ${PIN_TYPES[from].label} output does not fit a pin that needs ${PIN_TYPES[to].needs}.`;
}

function readValues(node: Node, report: Report): void {
  const { block, shape } = node;
  node.inputs = shape.inputs.map((pin) => {
    const input = new Input(pin);
    const given = own(block.values, pin.id);
    if (given === undefined) input.constant = pin.default ?? null;
    else if (given !== null || !takesEmpty(pin)) {
      const spelled = PIN_TYPES[pin.type].spell(given);
      if (spelled === undefined) report('error', block, refusal(pin.label, pin.type, given), pin.id);
      else input.constant = spelled;
    }
    return input;
  });
  for (const id in block.values) {
    if (!shape.inputs.some((pin) => pin.id === id)) reportUnknownPin(node, 'in-pin', id, report);
  }
}

function join(wire: Wire, from: Node, to: Node, report: Report): void {
  const flowOutput = from.shape.flowOutputs.indexOf(wire.from.pin);
  const output = flowOutput < 0 ? from.shape.outputs.findIndex(({ id }) => id === wire.from.pin) : -1;
  const intoFlow = wire.to.pin === FLOW && hasFlowInput(to.shape);
  const input = intoFlow ? undefined : to.inputs.find(({ pin }) => pin.id === wire.to.pin);
  if (flowOutput < 0 && output < 0) return reportUnknownPin(from, 'out-pin', wire.from.pin, report);
  if (!intoFlow && !input) return reportUnknownPin(to, 'in-pin', wire.to.pin, report);

  const fromType = flowOutput < 0 ? from.shape.outputs[output]!.type : 'flow';
  const toType = input ? input.pin.type : 'flow';
  if (!canJoin(fromType, toType)) {
    const message = `The wire from ${from.label} into "${wire.to.pin}" is refused. ${joinRefusal(fromType, toType)}`;
    report('error', to.block, message, wire.to.pin);
  }
  if (!input) {
    if (flowOutput >= 0) from.links.push({ wire, output: flowOutput, target: to });
  } else if (input.source) {
    report('error', to.block, `${input.pin.label} has two wires. A data pin takes one.`, input.pin.id);
  } else if (output >= 0) {
    input.source = from;
    input.output = output;
    const neverEmpty = from.kind === 'data' && from.shape.outputs.length === 1;
    input.checked = toType !== 'any' && (fromType !== toType || !neverEmpty);
    from.readers.push(to);
  }
}

function reportUnknownPin(node: Node, side: string, id: string, report: Report): void {
  // With faulty settings the pins are stand-ins, and the fault is the one thing to say.
  if (node.resolved.faults.length === 0) report('error', node.block, `It has no ${side} "${id}".`, id);
}
