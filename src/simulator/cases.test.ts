import { expect, test } from 'vitest';
import { blueprintFromJson } from '../blueprint/file.ts';
import type { Json, JsonObject } from '../blueprint/json.ts';
import { START } from '../testing/play.ts';
import { simulate } from './simulate.ts';

/** A worked example of one rule. Only what `expect` lists is compared. */
interface Case {
  title: string;
  blueprints: Json[];
  run: { function?: string; input?: JsonObject; now?: string; activate?: boolean; advance?: number };
  expect: { status?: string; computed?: Record<string, number> };
}

const cases = import.meta.glob<Case>('./cases/*.json', { eager: true, import: 'default' });

test.for(Object.values(cases))('$title', async ({ blueprints, run, expect: expected }) => {
  const sources = blueprints.map((json) => ({ file: 'case', blueprint: blueprintFromJson(json) }));
  const now = run.now ? Date.parse(run.now) : START;
  const report = await simulate(sources, { input: {}, ...run, now, seed: 1, trace: true });
  const blocks = [...(report.steps ?? [])].map(({ block }) => block);
  const stepsOf = (id: string) => [id, blocks.filter((block) => block === id).length];
  const actual: Record<string, unknown> = {
    status: report.status,
    result: report.result,
    error: report.error && { code: report.error.code, block: report.error.block },
    console: report.console.map(({ message }) => message),
    seconds: report.console.map(({ time }) => (Date.parse(time) - now) / 1000),
    computed: Object.fromEntries(Object.keys(expected.computed ?? {}).map(stepsOf)),
    notice: report.notices.length > 0,
  };
  for (const [key, value] of Object.entries({ status: 'completed', ...expected })) {
    expect(actual[key], key).toEqual(value);
  }
});
