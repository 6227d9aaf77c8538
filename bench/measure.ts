/** Does a piece of work `times` times, and throws if it ever gives the wrong result. */
export type Work = (times: number) => void | Promise<void>;

const ROUND_MS = 20;
const WARM_UP_ROUNDS = 3;

/**
 * The median milliseconds that each contestant takes to do its work once. They take turns, round
 * after round, so that whatever else the machine is doing slows them all alike.
 */
export async function race(
  contestants: ReadonlyMap<string, Work>,
  rounds = 31,
): Promise<Map<string, number>> {
  const lanes = [...contestants].map(([name, work]) => ({ name, work, times: 1, samples: [] as number[] }));
  for (let round = 0; round < WARM_UP_ROUNDS; round++) {
    for (const lane of lanes) while ((await time(lane.work, lane.times)) < ROUND_MS / 2) lane.times *= 2;
  }
  for (let round = 0; round < rounds; round++) {
    // The order turns too, so that nobody always collects the same neighbour's garbage.
    for (const { work, times, samples } of round % 2 === 0 ? lanes : lanes.toReversed()) {
      samples.push((await time(work, times)) / times);
    }
  }
  return new Map(lanes.map(({ name, samples }) => [name, median(samples)]));
}

async function time(work: Work, times: number): Promise<number> {
  const start = performance.now();
  await work(times);
  return performance.now() - start;
}

export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1]!;
}

export function expectResult(actual: unknown, expected: unknown): void {
  if (actual !== expected) throw new Error(`The result is ${String(actual)}, not ${String(expected)}.`);
}
