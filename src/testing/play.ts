import { library } from '../blocks/index.ts';
import type { Json, JsonObject } from '../blueprint/json.ts';
import { check } from '../engine/prepare.ts';
import { simulate, type SimulateOptions } from '../simulator/simulate.ts';
import { toBlueprint, type Sketch } from './sketch.ts';

export const START = Date.parse('2027-01-01T00:00:00Z');

/** Runs `main` with the trace on, and adds to its report the views that tests compare. */
export async function play(sketches: Sketch | Sketch[], options: Partial<SimulateOptions> = {}) {
  const sources = [sketches]
    .flat()
    .map((sketch, i) => ({ file: `file${i}`, blueprint: toBlueprint(sketch) }));
  const report = await simulate(sources, {
    function: 'main',
    input: {},
    now: START,
    seed: 1,
    trace: true,
    ...options,
  });
  const steps = [...(report.steps ?? [])];
  return {
    ...report,
    steps,
    logged: report.console.map(({ message }) => message),
    seconds: report.console.map(({ time }) => (Date.parse(time) - START) / 1000),
    order: steps.map(({ block }) => block).join(' '),
    count: (block: string) => steps.filter((step) => step.block === block).length,
  };
}

/** What one data block gives for these values. Rejects with the message when it cannot be computed. */
export async function computed(type: string, values: JsonObject, settings: JsonObject = {}): Promise<Json> {
  const { logged, error, problems } = await play({
    blocks: { subject: [type, values, settings], log: 'console_log' },
    wires: ['main > log', 'subject.result > log.message'],
  });
  if (logged.length === 0) throw new Error((error ?? problems[0])!.message);
  return logged[0]!;
}

/** Each problem as `severity block: message`. */
export function problemsOf(...sketches: Sketch[]): string[] {
  return check(sketches.map(toBlueprint), library).map(
    ({ severity, block, message }) => `${severity} ${block}: ${message}`,
  );
}
