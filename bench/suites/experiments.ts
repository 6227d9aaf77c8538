import { measureEffort } from '../../src/editor/heat/measure.ts';
import { Comparison } from '../../src/simulator/experiments/comparison.ts';
import { replay, type Recipe } from '../../src/simulator/experiments/replay.ts';
import { sorting } from '../../src/testing/runs.ts';
import { toBlueprint } from '../../src/testing/sketch.ts';
import { expectResult, race, type Work } from '../measure.ts';
import { formatTime, printTable } from '../print.ts';

const PASSES = 200_000;
const ROUNDS = 5;

function recipe(factor: number): Recipe {
  const { blocks, wires } = sorting(PASSES);
  return {
    ids: ['sorting'],
    blueprints: [toBlueprint({ blocks: { ...blocks, factor: ['number_custom', { value: factor }] }, wires })],
    scenario: { trigger: 'main', inputs: {}, now: 0, seed: 1 },
    steps: Infinity,
  };
}

const comparing =
  (factor: number, differences: number): Work =>
  async (times) => {
    for (let i = 0; i < times; i++)
      expectResult((await new Comparison().open(recipe(10), recipe(factor))).differences.length, differences);
  };

export default async function experiments(): Promise<void> {
  const { trace, nodes } = await replay(recipe(10));
  const heating: Work = (times) => {
    for (let i = 0; i < times; i++)
      expectResult(Math.max(...measureEffort(trace, trace.length, nodes.length).counts), PASSES);
  };
  const times = await race(
    new Map([
      ['Replay and compare two equal runs', comparing(10, 0)],
      ['The same, with 400,001 differences', comparing(11, 2 * PASSES + 1)],
      ['Work out the heat', heating],
    ]),
    ROUNDS,
  );
  printTable(
    ['1,000,004 steps', 'Time'],
    [...times].map(([name, time]) => [name, formatTime(time)]),
  );
}
