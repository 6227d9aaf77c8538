import { once, type EventEmitter } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { times } from '../../src/testing/sketch.ts';
import { expectResult, type Work } from '../measure.ts';
import { CELLS, LATTICE_CORNER, LOOP_TOTAL, PASSES, WIDTH, type Engine } from './workloads.ts';

interface RedNode {
  receive(message: object): void;
  onFinish?: (total: number) => void;
}
const red = createRequire(import.meta.url)('node-red') as {
  init(settings: object): void;
  start(): Promise<void>;
  stop(): Promise<void>;
  events: EventEmitter;
  nodes: { getNode(id: string): RedNode | null };
  runtime: { flows: { setFlows(options: object): Promise<unknown> } };
};

const node = (id: string, type: string, ...wires: string[][]) => ({ id, type, z: 'tab', wires, x: 0, y: 0 });

/** Starts the runtime with no editor, no port and nothing on disk to wait for. Gives a function that stops it. */
export async function startNodeRed(): Promise<() => Promise<void>> {
  const userDir = mkdtempSync(join(tmpdir(), 'cyanotype-bench-'));
  writeFileSync(join(userDir, 'package.json'), '{}');
  red.init({
    userDir,
    nodesDir: join(import.meta.dirname, '../interpreter/node-red-nodes'),
    readOnly: true,
    httpAdminRoot: false,
    httpNodeRoot: false,
    credentialSecret: false,
    telemetry: { enabled: false },
    logging: { console: { level: 'error' } },
  });
  await Promise.all([once(red.events, 'flows:started'), red.start()]);
  return async () => {
    await red.stop();
    rmSync(userDir, { recursive: true });
  };
}

async function deploy(nodes: readonly object[]): Promise<void> {
  const flows = [{ id: 'tab', type: 'tab' }, ...nodes, node('end', 'finish')];
  await Promise.all([once(red.events, 'flows:started'), red.runtime.flows.setFlows({ flows: { flows } })]);
}

async function sending(
  nodes: readonly object[],
  starts: string[],
  message: object,
  expected: number,
): Promise<Work> {
  await deploy(nodes);
  const entries = starts.map((id) => red.nodes.getNode(id)!);
  const end = red.nodes.getNode('end')!;
  return async (times) => {
    for (let i = 0; i < times; i++) {
      const total = new Promise((resolve) => (end.onFinish = resolve));
      for (const entry of entries) entry.receive({ ...message });
      expectResult(await total, expected);
    }
  };
}

function chainNodes(length: number): object[] {
  return times(length, (i) => node(`add${i}`, 'increment', [i + 1 < length ? `add${i + 1}` : 'end']));
}

export const nodeRed: Engine = {
  chain: (length) => sending(chainNodes(length), ['add0'], { total: 0 }, length),
  loop() {
    const nodes = [
      node('next', 'next', ['multiply'], ['end']),
      node('multiply', 'multiply', ['modulo']),
      node('modulo', 'modulo', ['compare']),
      node('compare', 'compare', ['branch']),
      node('branch', 'branch', ['accumulate'], ['next']),
      node('accumulate', 'accumulate', ['next']),
    ];
    return sending(nodes, ['next'], { index: -1, passes: PASSES, total: 0 }, LOOP_TOTAL);
  },
  lattice() {
    const nodes = CELLS.map((sources, cell) => {
      const readers = CELLS.flatMap((reads, reader) => (reads.includes(cell) ? [`cell${reader}`] : []));
      return node(
        `cell${cell}`,
        sources.length > 0 ? 'join-two' : 'increment',
        cell === CELLS.length - 1 ? ['end'] : readers,
      );
    });
    return sending(
      nodes,
      times(WIDTH, (cell) => `cell${cell}`),
      { total: 1 },
      LATTICE_CORNER,
    );
  },
  prepare(length) {
    const nodes = chainNodes(length);
    return async (times) => {
      for (let i = 0; i < times; i++) {
        await deploy(nodes);
        expectResult(Boolean(red.nodes.getNode(`add${length - 1}`)), true);
      }
    };
  },
};
