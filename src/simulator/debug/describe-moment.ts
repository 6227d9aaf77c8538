import type { Call } from '../../engine/call.ts';
import type { Node } from '../../engine/node.ts';
import type { Pin } from '../../engine/pins.ts';
import type { Kept } from '../../engine/retention.ts';
import { NO_STEP, type Trace } from '../../engine/trace.ts';
import { titleOf } from '../describe.ts';
import { previewOf } from '../value-pages.ts';
import type { LiveScope } from './live-scope.ts';
import type { BlockPins, FrameView, MomentView, NamedValue } from './messages.ts';
import { Moment, type StepValue } from './moment.ts';

const BLOCKS_SHOWN = 30;
const ARGUMENTS_SHOWN = 4;
const ARGUMENT_LENGTH = 24;

function argumentsOf({ shape }: Node, valueOf: (pin: string) => Kept | undefined): string {
  const shown = shape.outputs.slice(0, ARGUMENTS_SHOWN);
  const texts = shown.map(({ id }) => previewOf(valueOf(id) ?? null, ARGUMENT_LENGTH).text);
  if (shape.outputs.length > shown.length) texts.push('…');
  return texts.length > 0 ? `(${texts.join(', ')})` : '';
}

const hasDataPins = ({ shape }: Node): boolean => shape.inputs.length + shape.outputs.length > 0;

export function describeMoment(nodes: readonly Node[], trace: Trace, step: number): MomentView {
  const moment = new Moment(nodes, trace, step);
  const nodeAt = (at: number): Node => nodes[trace.nodes[at]!]!;
  const named = (name: string, type: Pin['type'], ref: StepValue | undefined): NamedValue => {
    const isThere = ref && trace.read(ref.step)[ref.of].has(ref.pin);
    return { name, type, value: previewOf(moment.read(ref)), source: isThere ? ref : undefined };
  };
  const pinsOf = (node: Node): BlockPins => ({
    node: node.index,
    title: titleOf(node),
    inputs: node.shape.inputs.map(({ id, label, type }) =>
      named(label, type, { of: 'inputs', step: moment.stepOf(node), pin: id }),
    ),
    outputs: node.shape.outputs.map(({ id, label, type }) => named(label, type, moment.find(node, id))),
  });

  const stack = moment.stack.map((frame): FrameView => {
    const isPass = nodeAt(frame.step).kind === 'pass';
    const title = isPass
      ? `${titleOf(nodeAt(trace.parents[frame.step]!))}, index ${String(trace.read(frame.step).outputs.get('index'))}`
      : titleOf(nodeAt(frame.step));
    const inputs = isPass
      ? ''
      : argumentsOf(nodeAt(frame.step), (pin) => trace.read(frame.step).outputs.get(pin));
    return {
      title,
      inputs,
      at: frame.at === frame.step ? '' : titleOf(nodeAt(frame.at)),
      step: frame.at,
      isPass,
    };
  });
  const rank = (node: Node): number => (node.block === moment.node.block ? Infinity : moment.stepOf(node));
  const blocks = moment.blocks
    .filter((node) => rank(node) === Infinity || (hasDataPins(node) && moment.stepOf(node) !== NO_STEP))
    .toSorted((a, b) => rank(b) - rank(a));
  return {
    stack,
    variables: [...moment.variables].map(([name, ref]) => named(name, 'any', ref)),
    blocks: blocks.slice(0, BLOCKS_SHOWN).map(pinsOf),
    blocksLeftOut: Math.max(0, blocks.length - BLOCKS_SHOWN),
  };
}

/** The same from the paused run itself, for when the trace is full. */
export function describeLive(scope: LiveScope): MomentView {
  const { part, arrival } = scope;
  const named = (name: string, type: Pin['type'], value: Kept | undefined): NamedValue => {
    return { name, type, value: previewOf(value ?? null) };
  };
  const pinsOf = (node: Node): BlockPins => ({
    node: node.index,
    title: titleOf(node),
    inputs: node.shape.inputs.map(({ id, label, type }) => named(label, type, scope.input(node, id))),
    outputs: node.shape.outputs.map(({ id, label, type }) => named(label, type, scope.output(node, id))),
  });

  const stack: FrameView[] = [];
  for (let call: Call | undefined = arrival.call; call; call = call.origin?.caller) {
    const at = call === arrival.call ? arrival.node : call.node;
    const inCall = call === arrival.call ? scope : scope.inCaller(call);
    const inputs = argumentsOf(call.trigger, (pin) => inCall.output(inCall.arrival.call.trigger, pin));
    stack.push({
      title: titleOf(call.trigger),
      inputs,
      at: at ? titleOf(at) : '',
      step: NO_STEP,
      isPass: false,
    });
  }
  const ownBlock = part.blocks.get(arrival.node.block.id)!;
  const others = [...part.blocks.values()].filter(
    (node) => node !== ownBlock && node.shape.outputs.some(({ id }) => scope.output(node, id) !== null),
  );
  return {
    stack,
    variables: [...part.variables.keys()].toSorted().map((name) => named(name, 'any', scope.variable(name))),
    blocks: [ownBlock, ...others].slice(0, BLOCKS_SHOWN).map(pinsOf),
    blocksLeftOut: Math.max(0, others.length + 1 - BLOCKS_SHOWN),
  };
}
