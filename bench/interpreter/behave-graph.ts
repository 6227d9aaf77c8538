import { createRequire } from 'node:module';
import { times } from '../../src/testing/sketch.ts';
import { expectResult } from '../measure.ts';
import { LOOP_TOTAL, PASSES, type Engine } from './workloads.ts';

interface Graph {
  nodes: Record<string, { count: number }>;
  variables: Record<string, { get(): number; set(value: number): void }>;
}
interface BehaveGraph {
  Registry: new () => object;
  ManualLifecycleEventEmitter: new () => { startEvent: { emit(): void } };
  Engine: new (graph: Graph) => { executeAllSync(): void };
  registerCoreProfile(registry: object, logger: undefined, lifecycle: object): void;
  readGraphFromJSON(json: object, registry: object): Graph;
}
const behave = createRequire(import.meta.url)(
  '@behave-graph/core/dist/behave-graph-core.cjs.prod.js',
) as BehaveGraph;

const to = (nodeId: string) => ({ nodeId, socket: 'flow' });
const from = (nodeId: string, socket = 'result') => ({ link: { nodeId, socket } });

/** Its counter is the cheapest node that adds 1: a variable would take three nodes for each step. */
function chainJson(length: number): object {
  const counters = times(length, (i) => {
    return { id: `add${i}`, type: 'flow/counter', flows: i + 1 < length ? { flow: to(`add${i + 1}`) } : {} };
  });
  return { nodes: [{ id: 'start', type: 'lifecycle/onStart', flows: { flow: to('add0') } }, ...counters] };
}

const total = { variableId: 'total' };
const loopJson = {
  variables: [{ id: 'total', name: 'total', valueTypeName: 'float', initialValue: 0 }],
  nodes: [
    { id: 'start', type: 'lifecycle/onStart', flows: { flow: to('loop') } },
    {
      id: 'loop',
      type: 'flow/forLoop',
      parameters: { startIndex: { value: 0 }, endIndex: { value: PASSES } },
      flows: { loopBody: to('branch') },
    },
    { id: 'index', type: 'math/toFloat/integer', parameters: { a: from('loop', 'index') } },
    { id: 'product', type: 'math/multiply/float', parameters: { a: from('index'), b: { value: 7 } } },
    { id: 'digit', type: 'math/modulus/float', parameters: { a: from('product'), b: { value: 10 } } },
    { id: 'low', type: 'math/lessThan/float', parameters: { a: from('digit'), b: { value: 5 } } },
    { id: 'branch', type: 'flow/branch', parameters: { condition: from('low') }, flows: { true: to('set') } },
    { id: 'get', type: 'variable/get', configuration: total },
    { id: 'sum', type: 'math/add/float', parameters: { a: from('get', 'value'), b: from('index') } },
    { id: 'set', type: 'variable/set', configuration: total, parameters: { value: from('sum') } },
  ],
};

function createLoader(): (json: object) => { graph: Graph; run(): void } {
  const registry = new behave.Registry();
  const lifecycle = new behave.ManualLifecycleEventEmitter();
  behave.registerCoreProfile(registry, undefined, lifecycle);
  return (json) => {
    const graph = behave.readGraphFromJSON(json, registry);
    const engine = new behave.Engine(graph);
    const run = (): void => {
      lifecycle.startEvent.emit();
      engine.executeAllSync();
    };
    return { graph, run };
  };
}

// It has no lattice: it computes a node again for each reader, which here would be 2^100 times.
export const behaveGraph: Engine = {
  chain(length) {
    const { graph, run } = createLoader()(chainJson(length));
    const last = graph.nodes[`add${length - 1}`]!;
    return (times) => {
      for (let i = 0; i < times; i++) {
        last.count = 0;
        run();
        expectResult(last.count, 1);
      }
    };
  },
  loop() {
    const { graph, run } = createLoader()(loopJson);
    return (times) => {
      for (let i = 0; i < times; i++) {
        graph.variables.total!.set(0);
        run();
        expectResult(graph.variables.total!.get(), LOOP_TOTAL);
      }
    };
  },
  prepare(length) {
    const json = chainJson(length);
    return (times) => {
      // A new loader each round, because one keeps every graph that listens to its start event.
      const load = createLoader();
      for (let i = 0; i < times; i++) expectResult(load(json).graph.nodes[`add${length - 1}`]?.count, 0);
    };
  },
};
