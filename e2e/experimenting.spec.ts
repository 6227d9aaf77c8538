import { sorting } from '../src/testing/runs.ts';
import { call, fn, log, returns, variable, type Sketch } from '../src/testing/sketch.ts';
import { Experimenting } from './experimenting.ts';
import { expect, test } from './fixtures.ts';

test.use({ viewport: { width: 1280, height: 720 } });

/** Adds up the tax on three orders, and logs the total. */
const taxes: Sketch = {
  blocks: {
    loop: ['loop_each', { items: [{ price: 10 }, { price: 20 }, { price: 40 }] }],
    price: ['object_get', { path: 'price' }],
    tax: ['number_divide', { b: 5 }],
    add: variable('add', {}, 'total'),
    read: variable('get', {}, 'total'),
    log: log(),
  },
  wires: [
    'main > loop',
    'loop.body > add',
    'loop.done > read > log',
    'loop.item > price.object',
    'price.result > tax.a',
    'tax.result > add.by',
    'read.value > log.message',
  ],
};

test('pins outputs from a run or by hand, marks them everywhere, and unpins them', async ({ page }) => {
  const editor = await Experimenting.with(page, taxes);
  const tag = editor.block('tax').getByRole('button', { name: 'Pinned' });
  await editor.play();
  await editor.menu('tax', 'Pin outputs');
  await expect(tag).toBeVisible();
  await expect(page.getByText('edited since', { exact: true })).toBeVisible();
  await editor.button('Re-run').click();
  await expect(editor.logged).toHaveText(['24']);
  await expect(editor.console).toContainText('and 1 pinned block');
  await expect(editor.steps.filter({ has: page.getByRole('img', { name: 'Pinned' }) })).toContainText([
    'Divide',
  ]);
  await expect(editor.inspector.getByRole('group', { name: 'Pinned outputs' })).toContainText('8');
  await editor.expectAccessibleInBothThemes();
  expect(await editor.exportedText()).not.toMatch(/pin/i);

  await tag.click();
  await editor.dialog.getByRole('textbox', { name: 'result' }).fill('100');
  await editor.expectAccessibleInBothThemes();
  await page.keyboard.press('Enter');

  // A pinned block needs no inputs, and the pins outlast the page.
  await editor.header('tax').click();
  await editor.inspector.getByRole('button', { name: 'Clear B' }).click();
  await editor.saved();
  await page.reload();
  await editor.button('Play main').click();
  await expect(editor.dialog).toContainText('Pinned outputs stand in for Divide');
  await editor.expectAccessibleInBothThemes();
  await editor.simulate();
  await expect(editor.logged).toHaveText(['300']);

  await editor.menu('tax', 'Delete');
  await expect(editor.button('1 pinned block')).toBeHidden();
  await editor.button('Undo').click();
  await expect(editor.block('tax')).not.toHaveClass(/error/);
  await editor.menu('tax', 'Unpin outputs');
  await expect(editor.block('tax')).toHaveClass(/error/);
  await editor.button('Pin again').press('Enter');
  await expect(tag).toBeVisible();

  // It did not run, so there is nothing to take its outputs from.
  await editor.menu('price', 'Pin outputs');
  await editor.dialog.getByRole('button', { name: 'Pin', exact: true }).click();
  await editor.zoomOutUntilPainted();
  const purple = 'ffc4357a';
  await expect.poll(() => editor.paintedColours()).toContain(purple);
  await editor.button('2 pinned blocks').click();
  await page.getByRole('menuitem', { name: 'Unpin all' }).click();
  await expect.poll(() => editor.paintedColours()).not.toContain(purple);
});

test('runs a block alone on its last inputs, even one that failed', async ({ page }) => {
  const editor = await Experimenting.with(page, taxes);
  await editor.menu('tax', 'Run this block alone');
  await expect(page.getByText('Run the blueprint once')).toBeVisible();
  await editor.type('tax', 'B', '0');
  await editor.play('Failed');
  await editor.menu('tax', 'Run this block alone');
  await expect(editor.dialog).toContainText('could not be computed');
  await page.keyboard.press('Escape');

  await editor.type('tax', 'B', '4');
  await editor.inspector.getByRole('button', { name: 'Run alone' }).click();
  await expect(editor.dialog.getByRole('group', { name: 'Inputs' })).toHaveText(/A10B4/);
  await expect(editor.dialog.getByRole('group', { name: 'Outputs' })).toContainText('2.5');
  await editor.expectAccessibleInBothThemes();
  await editor.button('Pin these outputs').click();
  await expect(editor.status).toHaveText('Failed');
  await editor.button('Re-run').click();
  await expect(editor.logged).toHaveText(['7.5']);
});

test('compares a run with the one before it, or with any kept one', async ({ page }) => {
  const editor = await Experimenting.with(page, taxes);
  const { comparison } = editor;
  const chosen = comparison.getByRole('listbox').getByRole('option', { selected: true });
  await editor.play();
  await page.getByRole('tab', { name: 'Compare' }).click();
  await expect(comparison).toContainText('One run so far');
  await editor.type('tax', 'B', '2');
  await editor.button('Re-run').click();
  await expect(comparison.getByRole('status')).toHaveText('8 differences in 16 steps');
  await expect(chosen).toContainText('DivideFirst');
  await expect(comparison.getByRole('list', { name: 'Changes' })).toHaveText('result: 2 → 5b: 5 → 2');
  await editor.expectAccessibleInBothThemes();

  await editor.button('Next difference').click();
  await expect(editor.block('add')).toHaveClass(/selected/);
  await editor.button('Only differences').click();
  await chosen.click();
  await page.keyboard.press('End');
  await expect(chosen).toHaveText(/Log.*14.*35/);

  await editor.type('tax', 'B', '5');
  await editor.button('Re-run').click();
  await expect(comparison.getByRole('list', { name: 'Changes' })).toContainText('result: 5 → 2');
  await comparison.getByRole('combobox', { name: 'Earlier run' }).selectOption({ index: 3 });
  await expect(comparison.getByRole('status')).toHaveText('No differences in 16 steps');
});

test('heat and comparison take a million steps', async ({ page }) => {
  const editor = await Experimenting.with(page, sorting(200_000));
  const legend = page.getByRole('group', { name: 'Heat' });
  await editor.button('Heat overlay').click();
  await expect(legend).toContainText('Run to see');
  await editor.play();
  await expect(editor.block('branch').locator('.heat-mark')).toHaveText(/^×200K · ~[\d.]+ m?s$/);
  await expect(editor.block('low').locator('.heat-mark')).toHaveText(/^×2 · /);
  await editor.expectAccessibleInBothThemes();
  await legend.getByRole('button', { name: 'Time' }).click();
  await legend.getByTitle('Show the hottest block').click();
  await expect(editor.canvas.locator('.block.selected')).toHaveCount(1);

  await editor.type('done', 'Message', 'done');
  await editor.button('Re-run').click();
  await expect(editor.logged.last()).toHaveText('done');
  await page.getByRole('tab', { name: 'Compare' }).click();
  await expect(editor.comparison.getByRole('status')).toHaveText('1 difference in 1,000,004 steps');
  await expect(editor.comparison.getByRole('option', { name: 'First' })).toBeInViewport();

  await editor.zoomOutUntilPainted();
  const heated = await editor.paintedColours();
  await editor.button('Hide the heat').click();
  await expect.poll(() => editor.paintedColours()).not.toEqual(heated);
});

test('the console reads values at the chosen step and calls functions', async ({ page }) => {
  const editor = await Experimenting.with(page, {
    blocks: {
      ...taxes.blocks,
      double: fn('double', { n: 'number' }, { twice: 'number' }),
      times: ['number_multiply', { b: 2 }],
      end: returns('double'),
      again: call('double', { n: 1 }),
    },
    wires: [...taxes.wires, 'log > again', 'double > end', 'double.n > times.a', 'times.result > end.twice'],
  });
  const input = editor.console.getByRole('combobox', { name: 'Console input' });
  const answers = editor.console.locator('[data-sign=answer] .console-message');
  const results = editor.console.locator('.console-row', { hasText: 'Result' });
  const suggestions = page.getByRole('listbox', { name: 'Suggestions' }).getByRole('option');
  const enter = async (text: string): Promise<void> => {
    await input.fill(text);
    await input.press('Enter');
  };
  await enter('total');
  await expect(editor.console.getByRole('alert')).toContainText('There is no run to read from');
  await enter('double(4)');
  await expect(results).toContainText(['{twice: 8}']);

  await editor.play();
  await input.pressSequentially('t');
  await expect(suggestions.first()).toContainText('total14');
  await editor.expectAccessibleInBothThemes();
  await input.press('Tab');
  await input.press('Enter');
  await expect(answers).toHaveText(['14']);

  await editor.steps.filter({ hasText: 'Add to' }).first().click();
  await input.press('ArrowUp');
  await expect(input).toHaveValue('total');
  await input.press('Enter');
  await expect(answers.last()).toHaveText('2');
  await input.pressSequentially('loop.item.');
  await expect(suggestions).toHaveText([/loop.item.price10/]);
  await input.press('ArrowDown');
  await input.press('Enter');
  await expect(input).toHaveValue('loop.item.price');

  await enter('double(n: loop.item.price + total)');
  await expect(results).toContainText(['{twice: 24}']);
  await enter('double("x")');
  await expect(editor.console.getByRole('alert')).toContainText('needs a number');
  await expect(input).toHaveValue('double("x")');
  await editor.expectAccessibleInBothThemes();
  await enter('double(50)');
  await expect(results.last()).toContainText('{twice: 100}');
  await results.first().getByRole('button', { name: 'Result' }).click();
  await expect(results.first().locator('.value-tree')).toHaveText('twice:24');
});

test('live mode re-runs after edits, and leaves the user where they are', async ({ page }) => {
  const editor = await Experimenting.with(page, taxes);
  const started = editor.console.getByText('Started main');
  await editor.play();
  const firstStart = await started.textContent();
  await editor.button('Live mode: re-run after each edit').click();
  const { x, y } = await editor.pointOf(editor.header('log'));
  await editor.drag({ x, y }, { x, y: y + 40 });
  await editor.type('tax', 'B', '2');
  await expect(editor.logged).toHaveText(['35']);
  await expect(started).toHaveText(firstStart!);

  await editor.header('price').click();
  const path = editor.inspector.getByRole('textbox', { name: 'Path' });
  const place = await editor.block('price').boundingBox();
  await path.fill('cost');
  await path.press('Tab');
  await expect(editor.status).toHaveText('Failed');
  await expect(editor.button('Edit Path in full')).toBeFocused();
  expect([await editor.selectedBlock(), await editor.block('price').boundingBox()]).toEqual(['price', place]);

  await editor.inspector.getByRole('button', { name: 'Clear Path' }).click();
  await expect(editor.button('Live mode is waiting: the blueprint has errors')).toBeVisible();
  await expect(editor.dialog).toBeHidden();
  await path.fill('price');
  await path.press('Enter');
  await expect(editor.logged).toHaveText(['35']);

  // The first run and three edits. The move and the error made none.
  await page.getByRole('tab', { name: 'Compare' }).click();
  await expect(editor.comparison.getByRole('combobox', { name: 'Later run' })).toContainText('Latest: run 4');
  await editor.expectAccessibleInBothThemes();
});

test('all of it works with storage events, breakpoints and a block of several outputs', async ({ page }) => {
  const editor = await Experimenting.with(page, {
    blocks: {
      fields: ['mutations_set', { field: 'item', value: 'tea' }],
      save: ['function_create_document', { storage: 'orders' }],
      saved: log(),
      created: ['storage_event', {}, { storage: 'orders', on: 'created' }],
      packed: log('packed'),
    },
    wires: [
      'main > save > saved',
      'fields.result > save.mutations',
      'save.success > saved.message',
      'created > packed',
    ],
  });
  const input = editor.console.getByRole('combobox', { name: 'Console input' });
  await editor.block('saved').hover();
  await editor.block('saved').getByRole('button', { name: 'Breakpoint' }).click();
  await editor.play('Paused');
  await input.fill('save.document.item');
  await input.press('Enter');
  await expect(editor.console.locator('[data-sign=answer] .console-message')).toHaveText('"tea"');
  await input.fill('main()');
  await input.press('Enter');
  await expect(editor.console.getByRole('alert')).toContainText('A run is under way');

  // Live mode lets a pause be, and its own runs pass breakpoints.
  await editor.button('Live mode: re-run after each edit').click();
  await editor.menu('save', 'Pin outputs');
  await expect(editor.button('Live mode is waiting: a run is paused')).toBeVisible();
  await editor.block('save').getByRole('button', { name: 'Pinned' }).click();
  await editor.dialog.getByRole('switch', { name: 'success' }).click();
  await editor.expectAccessibleInBothThemes();
  await editor.button('Pin').click();
  await editor.button('Continue').first().click();
  await expect(editor.logged).toHaveText(['false']);
  await expect(editor.status).toHaveText('Completed');

  await page.getByRole('tab', { name: 'Compare' }).click();
  await expect(editor.comparison.getByRole('option', { name: 'First' })).toContainText('did not run');
  await editor.menu('save', 'Run this block alone');
  await expect(page.getByText('Mutations has no last value')).toBeVisible();
  await editor.button('Heat overlay').click();
  await editor.expectAccessibleInBothThemes();
});
