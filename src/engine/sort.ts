import type { Node } from './node.ts';

export interface Sorted {
  /** Each node before those that it leads to. Nodes on or after a cycle are left out. */
  readonly order: Node[];
  /** One cycle, in the direction of its wires, or none. */
  readonly cycle: Node[];
}

/** Sorts `nodes` topologically. `eachNext` must stay among them. */
export function sortNodes(
  nodes: readonly Node[],
  nodeCount: number,
  eachNext: (node: Node, visit: (next: Node) => void) => void,
): Sorted {
  const waitingFor = new Int32Array(nodeCount);
  const count = (next: Node): void => void waitingFor[next.index]!++;
  for (const node of nodes) eachNext(node, count);
  const order = nodes.filter((node) => waitingFor[node.index] === 0);
  const release = (next: Node): void => {
    if (--waitingFor[next.index]! === 0) order.push(next);
  };
  for (const node of order) eachNext(node, release);
  if (order.length === nodes.length) return { order, cycle: [] };

  // Every node left has a predecessor that is left too, so walking backwards must come round.
  const left = nodes.filter((node) => waitingFor[node.index]! > 0);
  const before = new Map<Node, Node>();
  for (const node of left) eachNext(node, (next) => before.set(next, node));
  const walked = new Set<Node>();
  let node = left[0]!;
  for (; !walked.has(node); node = before.get(node)!) walked.add(node);
  const path = [...walked];
  return { order, cycle: [node, ...path.slice(path.indexOf(node) + 1).reverse()] };
}

export function describeCycle(cycle: readonly Node[]): string {
  const ids = cycle.slice(0, 6).map(({ block }) => block.id);
  return [...ids, ...(cycle.length > ids.length ? ['…'] : []), ids[0]].join(' → ');
}
