import { behaveGraph } from '../interpreter/behave-graph.ts';
import { cyanotype, cyanotypeNewTrace, cyanotypeTraced } from '../interpreter/cyanotype.ts';
import { litegraph } from '../interpreter/litegraph.ts';
import { nodeRed, startNodeRed } from '../interpreter/node-red.ts';
import type { Engine } from '../interpreter/workloads.ts';
import { race, type Work } from '../measure.ts';
import { formatRatio, formatTime, printTable } from '../print.ts';

const PEERS = { 'behave-graph': behaveGraph, 'litegraph.js': litegraph, 'Node-RED': nodeRed };
const ENGINES = { Cyanotype: cyanotype, Traced: cyanotypeTraced, 'New trace': cyanotypeNewTrace, ...PEERS };
const TRACINGS = ['Traced', 'New trace'];
const MOST_TRACE_COST = 2;

interface Workload {
  readonly name: string;
  readonly setUp: (engine: Engine) => Work | Promise<Work> | undefined;
  /** How many times as fast Cyanotype should be as `rival`, or else as the fastest peer. */
  readonly goal: number;
  readonly rival?: keyof typeof PEERS;
}

const WORKLOADS: Workload[] = [
  { name: 'Chain', setUp: (engine) => engine.chain(1000), goal: 4, rival: 'behave-graph' },
  { name: 'Loop', setUp: (engine) => engine.loop(), goal: 2 },
  { name: 'Lattice', setUp: (engine) => engine.lattice?.(), goal: 3 },
  { name: 'Tiny', setUp: (engine) => engine.chain(10), goal: 2, rival: 'behave-graph' },
  { name: 'Prepare', setUp: (engine) => engine.prepare?.(5000), goal: 1 },
];

export default async function interpreter(): Promise<void> {
  const stopNodeRed = await startNodeRed();
  const timeRows: string[][] = [];
  const goalRows: string[][] = [];
  for (const workload of WORKLOADS) {
    const contestants = new Map<string, Work>();
    for (const [name, engine] of Object.entries(ENGINES)) {
      const work = await workload.setUp(engine);
      if (work) contestants.set(name, work);
    }
    const medians = await race(contestants);
    timeRows.push([workload.name, ...Object.keys(ENGINES).map((name) => formatTime(medians.get(name)))]);
    goalRows.push(judge(workload, medians));
  }
  await stopNodeRed();
  printTable(['Workload', ...Object.keys(ENGINES)], timeRows);
  printTable(
    ['Workload', 'Goal', 'Measured', ...TRACINGS.map((name) => `${name} (at most ${MOST_TRACE_COST}×)`)],
    goalRows,
  );
}

function judge({ name, goal, rival }: Workload, medians: ReadonlyMap<string, number>): string[] {
  const ours = medians.get('Cyanotype')!;
  const rivals = rival ? [rival] : Object.keys(PEERS);
  const speed = Math.min(...rivals.map((peer) => medians.get(peer) ?? Infinity)) / ours;
  const traceCosts = TRACINGS.map((name) => (medians.get(name) ?? NaN) / ours);
  return [
    name,
    `${goal}× ${rival ?? 'the fastest peer'}`,
    formatRatio(speed, speed >= goal),
    ...traceCosts.map((cost) => (Number.isNaN(cost) ? '-' : formatRatio(cost, cost <= MOST_TRACE_COST))),
  ];
}
