import type { Input, Node, Report } from './node.ts';

interface Visit {
  readonly node: Node;
  /** Its place in a depth-first walk, which is the order that blocks run in. */
  readonly position: number;
  readonly trigger: Node;
  /** The nearest routing block above it, and the output of that block that leads here. */
  readonly arm: Arm | undefined;
  /** Several paths lead here, so the first visit does not tell the whole story. */
  readonly joined: boolean;
}
interface Arm {
  readonly route: Node;
  readonly output: number;
}

/** Warns of a pin that is read before its block can have run. It keeps quiet where paths join and it cannot be sure. */
export function checkOrder(flowOrder: readonly Node[], dataOrder: readonly Node[], report: Report): void {
  const visits = walk(flowOrder);
  const positionOf = (node: Node): number => visits.get(node)?.position ?? Infinity;

  // Of the flow blocks behind a data block, the one that runs last is the one to worry about.
  const latest = new Map<Node, Node>();
  const flowSource = ({ source }: Input): Node | undefined =>
    source?.kind === 'data' ? latest.get(source) : (source ?? undefined);
  for (const node of dataOrder) {
    for (const input of node.inputs) {
      const source = flowSource(input);
      const known = source && latest.get(node);
      if (source && (!known || positionOf(source) > positionOf(known))) latest.set(node, source);
    }
  }

  for (const reader of visits.values()) {
    for (const input of reader.node.inputs) {
      const source = flowSource(input);
      if (!source || canRunBefore(visits.get(source), reader)) continue;
      const message = `${input.pin.label} is read before ${source.label} can have run, so it is empty.`;
      report('warning', reader.node.block, message, input.pin.id);
    }
  }
}

function canRunBefore(source: Visit | undefined, reader: Visit): boolean {
  if (!source) return false;
  if (reader.joined) return true;
  if (source.joined) return source.trigger !== reader.trigger || source.position < reader.position;
  const onOtherArm =
    source.arm && source.arm.route === reader.arm?.route && source.arm.output !== reader.arm.output;
  return source.trigger === reader.trigger && source.position < reader.position && !onOtherArm;
}

function walk(flowOrder: readonly Node[]): Map<Node, Visit> {
  const entered = new Set<Node>();
  const joined = new Set<Node>();
  for (const node of flowOrder) {
    for (const { target } of node.links)
      (entered.has(target) || joined.has(node) ? joined : entered).add(target);
  }
  const visits = new Map<Node, Visit>();
  for (const trigger of flowOrder) {
    if (trigger.kind !== 'trigger') continue;
    const pending: [Node, Arm | undefined][] = [[trigger, undefined]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [node, arm] = next;
      if (visits.has(node)) continue;
      visits.set(node, { node, position: visits.size, trigger, arm, joined: joined.has(node) });
      for (const { target, output } of node.links.toReversed()) {
        pending.push([target, node.kind === 'route' ? { route: node, output } : arm]);
      }
    }
  }
  return visits;
}
