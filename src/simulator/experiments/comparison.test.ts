import { expect, test } from 'vitest';
import { dividing, endless, sorting } from '../../testing/runs.ts';
import { call, fn, log, returns, times, toBlueprint, type Sketch } from '../../testing/sketch.ts';
import type { Scenario } from '../scenario.ts';
import { Comparison, NO_ROW, type ComparedRow } from './comparison.ts';
import type { Recipe } from './replay.ts';

function recipe(sketch: Sketch, scenario: Partial<Scenario> = {}, steps = Infinity): Recipe {
  return {
    ids: ['sketch'],
    blueprints: [toBlueprint(sketch)],
    scenario: { trigger: 'main', inputs: {}, now: 0, seed: 1, ...scenario },
    steps,
  };
}

const SIGNS = { same: '', changed: '~', removed: '-', added: '+' };
const spell = ({ verdict, before, after }: ComparedRow): string => {
  const { kind, block } = (after ?? before)!.node;
  return SIGNS[verdict] + (kind === 'pass' ? 'pass' : block);
};

async function compare(before: Recipe, after: Recipe) {
  const comparison = new Comparison();
  const summary = await comparison.open(before, after);
  const rows = comparison.rows(times(summary.rowCount, (row) => row));
  const changes = rows[summary.first]?.changes.map((it) => `${it.path}: ${it.expected} > ${it.actual}`);
  return { ...summary, rows, changes, spelled: rows.map(spell).join(' ') };
}

const edited = (sketch: Sketch, blocks: Sketch['blocks'], ...wires: string[]): Sketch => ({
  blocks: { ...sketch.blocks, ...blocks },
  wires: [...sketch.wires, ...wires],
});

test('the same run has no difference, and another seed has', async () => {
  const dice: Sketch = {
    blocks: { roll: 'number_random', log: log() },
    wires: ['main > log', 'roll.result > log.message'],
  };
  expect(await compare(recipe(dice), recipe(dice))).toMatchObject({
    first: NO_ROW,
    spelled: 'main roll log',
  });
  expect((await compare(recipe(dice), recipe(dice, { seed: 2 }))).spelled).toBe('main ~roll ~log');
});

test('an added block or pass leaves the rest in step', async () => {
  const longer = edited(sorting(3), { extra: log('x') }, 'low > extra');
  expect((await compare(recipe(sorting(2)), recipe(longer))).spelled).toBe(
    'main ~loop pass factor scaled small branch low +extra pass scaled small branch low +extra ' +
      '+pass +scaled +small +branch +high done',
  );
});

test('blocks that swap places keep the longest shared order', async () => {
  const blocks = { a: log(), b: log(), c: log() };
  const inOrder = (wires: string) => recipe({ blocks, wires: [wires] });
  const { spelled } = await compare(inOrder('main > a > b > c'), inOrder('main > c > a > b'));
  expect(spelled).toBe('main +c a b -c');
});

test('the first difference is the cause inside a call, narrowed to the part that differs', async () => {
  const returning = (price: number, note: string) =>
    recipe({
      blocks: {
        call: call('order'),
        order: fn('order', {}, { order: 'object' }),
        end: returns('order', { order: { id: 1, items: [{ price: 1 }, { price, note }] } }),
      },
      wires: ['main > call', 'order > end'],
    });
  const found = await compare(returning(2, ''), returning(3, ''));
  expect(found).toMatchObject({ spelled: 'main ~call order ~end', first: 3 });
  expect(found.changes).toEqual(['order.items[1].price: 2 > 3']);
  const { changes } = await compare(returning(2, `${'x'.repeat(500)}a`), returning(2, `${'x'.repeat(500)}b`));
  expect(changes).toEqual([expect.stringMatching(/note: "…x+a" > "…x+b"$/)]);
});

test('a failure is a difference, and so is a pinned output', async () => {
  const { rows } = await compare(recipe(dividing), recipe(dividing, { pins: [{ divide: { result: 3 } }] }));
  expect(rows.at(-1)!.changes[0]).toMatchObject({ path: 'failure', actual: undefined });
  expect(rows.map(spell).slice(-6)).toEqual(['pass', '~divide', '~log', 'pass', '+divide', '~log']);
});

test('a run that was stopped is replayed only as far as it got', async () => {
  const { spelled, isPartial } = await compare(recipe(endless, {}, 4), recipe(endless, {}, 6));
  expect([spelled, isPartial]).toEqual(['main loop pass wait +pass +wait', true]);
});
