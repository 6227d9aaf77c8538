import { createRequire } from 'node:module';
import { expectResult, type Work } from '../measure.ts';
import { CELLS, LATTICE_CORNER, LOOP_TOTAL, PASSES, type Engine } from './workloads.ts';

interface LiteNode {
  properties: Record<string, unknown>;
  connect(output: number, target: LiteNode, input: number): void;
  getOutputData(output: number): unknown;
}
interface LiteGraph {
  add(node: LiteNode, skipOrdering: boolean): void;
  updateExecutionOrder(): void;
  runStep(steps: number): void;
  serialize(): object;
  configure(json: object): void;
  getNodeById(id: number): LiteNode | undefined;
}
const lite = createRequire(import.meta.url)('litegraph.js') as {
  LGraph: new () => LiteGraph;
  LiteGraph: { MAX_NUMBER_OF_NODES: number; createNode(type: string): LiteNode };
};
lite.LiteGraph.MAX_NUMBER_OF_NODES = Infinity;

function add(graph: LiteGraph, type: string, properties: object, ...sources: LiteNode[]): LiteNode {
  const node = lite.LiteGraph.createNode(type);
  Object.assign(node.properties, properties);
  graph.add(node, true);
  sources.forEach((source, input) => source.connect(0, node, input));
  return node;
}

function buildChain(length: number): [LiteGraph, LiteNode] {
  const graph = new lite.LGraph();
  let last = add(graph, 'math/operation', { A: 0, B: 1 });
  for (let i = 1; i < length; i++) last = add(graph, 'math/operation', { B: 1 }, last);
  return [graph, last];
}

function stepping(graph: LiteGraph, last: LiteNode, expected: number): Work {
  graph.updateExecutionOrder();
  return (times) => {
    for (let i = 0; i < times; i++) {
      graph.runStep(1);
      expectResult(last.getOutputData(0), expected);
    }
  };
}

// It has no flow: every node runs once in each step of the graph, so a loop is many steps.
export const litegraph: Engine = {
  chain: (length) => stepping(...buildChain(length), length),
  loop() {
    const graph = new lite.LGraph();
    const index = add(graph, 'math/accumulate', {}, add(graph, 'basic/const', { value: 1 }));
    const product = add(graph, 'math/operation', { OP: '*', B: 7 }, index);
    const digit = add(graph, 'math/operation', { OP: '%', B: 10 }, product);
    const low = add(graph, 'math/condition', { OP: '<', B: 5 }, digit);
    const total = add(graph, 'math/accumulate', { increment: 0 }, add(graph, 'math/branch', {}, index, low));
    graph.updateExecutionOrder();
    return (times) => {
      for (let i = 0; i < times; i++) {
        index.properties.value = -1;
        total.properties.value = 0;
        graph.runStep(PASSES);
        expectResult(total.properties.value, LOOP_TOTAL);
      }
    };
  },
  lattice() {
    const graph = new lite.LGraph();
    const cells: LiteNode[] = [];
    for (const sources of CELLS) {
      cells.push(add(graph, 'math/operation', { A: 1, B: 1 }, ...sources.map((cell) => cells[cell]!)));
    }
    return stepping(graph, cells.at(-1)!, LATTICE_CORNER);
  },
  prepare(length) {
    const json = buildChain(length)[0].serialize();
    return (times) => {
      for (let i = 0; i < times; i++) {
        const graph = new lite.LGraph();
        // It replaces the `links` of what it is given.
        graph.configure({ ...json });
        expectResult(graph.getNodeById(length)?.properties.B, 1);
      }
    };
  },
};
