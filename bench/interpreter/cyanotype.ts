import { library } from '../../src/blocks/index.ts';
import { blueprintFromJson } from '../../src/blueprint/file.ts';
import { prepare } from '../../src/engine/prepare.ts';
import { Run } from '../../src/engine/run.ts';
import { Trace } from '../../src/engine/trace.ts';
import { Simulation } from '../../src/simulator/simulation.ts';
import { chain, fn, toBlueprint, toJson, type Sketch } from '../../src/testing/sketch.ts';
import { expectResult, type Work } from '../measure.ts';
import { CELLS, LAST_LAYER, LATTICE_CORNER, LOOP_TOTAL, PASSES, type Engine } from './workloads.ts';

const loop: Sketch = {
  blocks: {
    main: fn('main', {}, { total: 'number' }),
    loop: ['loop_count', { count: PASSES }],
    product: ['number_multiply', { b: 7 }],
    digit: ['number_modulo', { b: 10 }],
    low: ['condition_less_than', { b: 5 }],
    branch: 'branch',
    add: ['variable_add', {}, { name: 'total' }],
    get: ['variable_get', {}, { name: 'total' }],
    end: ['function_return', {}, { function: 'main' }],
  },
  wires: [
    'main > loop',
    'loop.body > branch',
    'branch.true > add',
    'loop.done > get > end',
    'loop.index > product.a',
    'product.result > digit.a',
    'digit.result > low.a',
    'low.result > branch.condition',
    'loop.index > add.by',
    'get.value > end.total',
  ],
};

const lattice: Sketch = {
  blocks: {
    main: fn('main', {}, Object.fromEntries(LAST_LAYER.map((cell) => [`out${cell}`, 'number']))),
    ...Object.fromEntries(CELLS.map((_, cell) => [`cell${cell}`, ['number_add', { a: 1, b: 1 }]])),
    end: ['function_return', {}, { function: 'main' }],
  },
  wires: [
    'main > end',
    ...CELLS.flatMap((sources, cell) =>
      sources.map((from, i) => `cell${from}.result > cell${cell}.${'ab'[i]}`),
    ),
    ...LAST_LAYER.map((cell) => `cell${cell}.result > end.out${cell}`),
  ],
};

type Tracing = 'off' | 'reused' | 'new';

function running(sketch: Sketch, expected: number, tracing: Tracing): Work {
  const plan = prepare([toBlueprint(sketch)], library).plan!;
  const entry = plan.functions.get('main')!;
  const host = new Simulation(plan, { now: 0, seed: 1, onLog() {} });
  let trace = tracing === 'off' ? null : new Trace(plan.nodes);
  return (times) => {
    for (let i = 0; i < times; i++) {
      if (tracing === 'new') trace = new Trace(plan.nodes);
      else trace?.clear();
      const run = new Run(plan, entry, [], host, trace);
      while (run.canAdvance) run.advance(500);
      expectResult(run.outputs[0], expected);
    }
    if (trace) expectResult(trace.dropped, 0);
  };
}

function engine(tracing: Tracing): Engine {
  return {
    chain: (length) => running(chain(length), length, tracing),
    loop: () => running(loop, LOOP_TOTAL, tracing),
    lattice: () => running(lattice, LATTICE_CORNER, tracing),
  };
}

export const cyanotypeTraced = engine('reused');
export const cyanotypeNewTrace = engine('new');
export const cyanotype: Engine = {
  ...engine('off'),
  prepare(length) {
    const json = toJson(chain(length));
    return (times) => {
      for (let i = 0; i < times; i++) {
        expectResult(prepare([blueprintFromJson(json)], library).plan?.nodes.length, length + 2);
      }
    };
  },
};
