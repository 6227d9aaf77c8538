import { expect, test } from './fixtures.ts';

const main = { id: 'main', type: 'trigger_custom_function', at: [0, 0], settings: { name: 'main' } };
const log = (id: string, at: number[], message = id) => ({
  id,
  type: 'console_log',
  at,
  values: { message },
});

test('draws a branching function from nothing, plays it, and finds it intact after a reload', async ({
  editor,
  page,
}) => {
  await editor.button('New blueprint').click();
  await expect(editor.canvas).toContainText('An empty blueprint');

  const start = await editor.addBlock('function', 40, 80);
  await editor.button('Add input').click();
  await page.keyboard.type('age\n');
  await editor.inspector.getByLabel('Type of input 1').selectOption('number');

  await editor.drag(editor.pin(`${start}.flow`, 'out'), await editor.at(450, 120));
  const branch = await editor.choose('branch');
  await editor.drag(editor.pin(`${start}.age`, 'out'), await editor.at(240, 280));
  const young = await editor.choose('less than');
  await editor.block(young).getByRole('textbox', { name: 'B' }).click();
  await page.keyboard.type('18');
  await editor.drag(editor.pin(`${branch}.condition`, 'in'), editor.pin(`${young}.result`, 'out'));

  for (const [pin, y, message] of [
    ['true', 60, 'too young'],
    ['false', 220, 'welcome'],
  ] as const) {
    const logger = await editor.addBlock('log', 700, y);
    await editor.wire(`${branch}.${pin}`, `${logger}.flow`);
    await editor.block(logger).getByRole('textbox', { name: 'Message' }).click();
    await page.keyboard.type(message);
  }
  await expect(editor.problems).toContainText('None');

  const play = async () => {
    await editor.button('Simulate').click();
    await expect(editor.trace.getByRole('treeitem')).toHaveText([
      /Function main.*30/,
      /Less than.*false/,
      /Branch.*false/,
      /Log.*welcome/,
    ]);
    await expect(editor.console).toContainText('welcome');
    await expect(editor.console).not.toContainText('too young');
  };
  await editor.button('Play main').click();
  await page.getByRole('dialog').getByLabel('age', { exact: true }).fill('30');
  await play();

  const drawn = await editor.exportedText();
  await editor.saved();
  await page.reload();
  expect(await editor.exportedText()).toBe(drawn);
  await editor.button('Play main').click();
  await play();
});

test('a first visit opens an example that plays at once, beside a gallery', async ({ editor, page }) => {
  await editor.button('Play main').click();
  await editor.button('Simulate').click();
  await expect(editor.console).toContainText('It ships free');

  await page.getByRole('region', { name: 'Examples' }).getByRole('button', { name: 'Factorial' }).click();
  await expect(page).toHaveTitle('Factorial · Cyanotype');
  await editor.button('Play main').click();
  await editor.button('Simulate').click();
  await expect(editor.console).toContainText('result: 120');
});

test('pins that fit light up, and a refused wire says why', async ({ editor, page }) => {
  await editor.load({
    blocks: [
      main,
      log('first', [240, 0]),
      log('second', [520, 0]),
      { id: 'text', type: 'value_default', at: [0, 200] },
      { id: 'sum', type: 'number_add', at: [320, 200] },
    ],
    wires: ['main.flow > first.flow', 'first.flow > second.flow'],
  });
  await editor.hold(editor.pin('text.result', 'out'), editor.pin('sum.a', 'in'));
  await expect(editor.pin('first.message', 'in')).toHaveAttribute('data-fits', 'true');
  await expect(editor.pin('sum.a', 'in')).toHaveAttribute('data-fits', 'false');
  await expect(editor.canvas).toContainText('does not fit a pin that needs a number');
  await page.mouse.up();
  await expect(page.locator('[data-sonner-toast]', { hasText: 'needs a number' })).toBeVisible();

  await editor.wire('second.flow', 'first.flow');
  await expect(page.locator('[data-sonner-toast]', { hasText: 'would make a cycle' })).toBeVisible();
  await editor.hold(editor.pin('text.result', 'out'), editor.pin('first.message', 'in'));
  await page.keyboard.press('Escape');
  await page.mouse.up();
  expect(await editor.wires()).toHaveLength(2);

  // A drop anywhere on a block takes the pin that fits, and a second wire replaces the first.
  await editor.drag(editor.pin('text.result', 'out'), editor.header('first'));
  await expect(editor.block('first').getByRole('textbox')).toBeHidden();
  await editor.drag(editor.pin('first.message', 'in'), editor.pin('sum.result', 'out'));
  expect((await editor.wires()).slice(2)).toEqual(['sum.result > first.message']);
  await editor.pin('first.message', 'in').click({ modifiers: ['Alt'] });
  await expect(editor.block('first').getByRole('textbox')).toHaveValue('first');
});

test('the order of flow wires can be changed', async ({ editor, page }) => {
  await editor.load({
    blocks: [main, log('a', [400, 0]), log('b', [400, 160])],
    wires: ['main.flow > a.flow', 'main.flow > b.flow'],
  });
  await editor.header('main').click();
  const order = editor.inspector.getByRole('group', { name: 'Order of Flow' });
  await order.getByRole('button', { name: 'later' }).first().click();
  expect(await editor.wires()).toEqual(['main.flow > b.flow', 'main.flow > a.flow']);

  const onWire = await editor.between('main.flow', 'a.flow');
  await page.mouse.click(onWire.x, onWire.y, { button: 'right' });
  await page.getByRole('menuitem', { name: 'Run this wire earlier' }).click();
  expect(await editor.wires()).toEqual(['main.flow > a.flow', 'main.flow > b.flow']);
});

test('the palette shows group, help and pins, and a dropped wire filters it', async ({ editor, page }) => {
  await editor.load({ blocks: [{ id: 'now', type: 'date_currentdate', at: [0, 0] }] });
  await editor.canvas.press('a');
  const palette = page.getByRole('dialog', { name: 'Add New Block' });
  await page.keyboard.type('loop');
  await expect(palette.getByRole('option', { selected: true })).toHaveText('For eachloops');
  await page.keyboard.press('ArrowDown');
  await expect(palette).toContainText('Runs the body a number of times.');
  await expect(palette).toContainText('Countnumber');
  await page.keyboard.press('Escape');

  await editor.drag(editor.pin('now.result', 'out'), await editor.at(700, 400));
  await expect(palette.getByRole('option').first()).toContainText('Plus seconds');
  await expect(palette.getByRole('option', { name: 'Multiply' })).toBeHidden();
  const plus = await editor.choose('plsec');
  expect(await editor.wires()).toEqual([`now.result > ${plus}.date`]);
});

test('a right-drag from a pin makes its usual block, already wired', async ({ editor }) => {
  const inputs = {
    value: 'value',
    number: 'number',
    condition: 'condition',
    date: 'date',
    array: 'array',
    object: 'object',
  };
  await editor.load({
    blocks: [
      { ...main, settings: { name: 'main', inputs } },
      {
        id: 'call',
        type: 'function_custom_execute',
        at: [0, 240],
        settings: { function: 'main' },
        values: { number: 7 },
      },
    ],
  });
  for (const [i, pin] of Object.keys(inputs).entries()) {
    await editor.drag(editor.pin(`call.${pin}`, 'in'), await editor.at(260, 60 + 85 * i), 'right');
    if (pin !== 'value') continue;
    await expect(editor.canvas.locator('.block.selected input')).toBeFocused();
    await editor.page.keyboard.type('typed at once');
  }
  await editor.drag(editor.pin('main.flow', 'out'), await editor.at(720, 100), 'right');
  const { blocks } = await editor.exported();
  const added = blocks.slice(2);
  expect(added.map(({ type }) => type)).toEqual([
    'value_default',
    'number_custom',
    'condition_is_true',
    'date_currentdate',
    'array_values_default',
    'object_default',
    'function_custom_execute',
  ]);
  expect([added[0].values, added[1].values]).toEqual([{ value: 'typed at once' }, { value: 7 }]);
  expect(await editor.wires()).toEqual([
    ...Object.keys(inputs).map((pin, i) => `${added[i].id}.result > call.${pin}`),
    `main.flow > ${added[6].id}.flow`,
  ]);
});

test("changing a block's pins keeps the wires that still fit", async ({ editor, page }) => {
  await editor.load({
    blocks: [
      { id: 'steps', type: 'sequence', at: [0, 0], settings: { count: 3 } },
      { id: 'pick', type: 'switch', at: [0, 200], settings: { cases: { one: 1 } } },
      log('a', [320, 0]),
      log('b', [320, 200]),
    ],
    wires: ['steps.then_1 > a.flow', 'steps.then_3 > b.flow', 'pick.one > b.flow'],
  });
  await editor.header('steps').click();
  await editor.button('One fewer').click();
  await editor.header('pick').click();
  await editor.inspector.getByLabel('Name of case 1').fill('default');
  await expect(editor.inspector.getByRole('alert')).toContainText("collides with the block's own");
  await editor.inspector.getByLabel('Name of case 1').fill('first');
  await editor.inspector.getByLabel('Value of case 1').fill('"1"');
  await page.keyboard.press('Enter');
  expect(await editor.wires()).toEqual(['steps.then_1 > a.flow', 'pick.first > b.flow']);
  expect((await editor.exported()).blocks[1].settings).toEqual({ cases: { first: '1' } });
});

test('moves, typing and deleting are undone and redone, one gesture at a time', async ({ editor, page }) => {
  await editor.load({ blocks: [main, log('a', [320, 0])], wires: ['main.flow > a.flow'] });
  const versions = [await editor.exportedText()];
  const from = await editor.pointOf(editor.header('a'));
  await editor.drag(from, { x: from.x + 65, y: from.y + 95 });
  versions.push(await editor.exportedText());
  expect(JSON.parse(versions[1]).blocks[1].at).toEqual([384, 96]);
  await editor.block('a').getByRole('textbox').click();
  await page.keyboard.type(' typed word');
  versions.push(await editor.exportedText());
  await editor.header('a').click();
  await page.keyboard.press('Delete');
  versions.push(await editor.exportedText());
  expect(JSON.parse(versions[3])).toMatchObject({ blocks: [{ id: 'main' }], wires: [] });

  for (const version of versions.slice(0, -1).toReversed()) {
    await page.keyboard.press('Control+z');
    expect(await editor.exportedText()).toBe(version);
  }
  await expect(editor.button('Undo')).toBeDisabled();
  for (const version of versions.slice(1)) {
    await page.keyboard.press('Control+Shift+z');
    expect(await editor.exportedText()).toBe(version);
  }
});

test('problems show on the block, and in a list that jumps to it', async ({ editor, page }) => {
  await editor.load({
    blocks: [main, { id: 'far', type: 'wait', at: [6000, 4000] }],
    wires: ['main.flow > far.flow'],
  });
  await expect(editor.block('far')).toBeHidden();
  await editor.problems.getByRole('button', { name: 'Seconds needs a wire or a value' }).click();
  await expect(editor.block('far').getByRole('img', { name: 'Seconds needs' })).toBeInViewport();

  const seconds = editor.block('far').getByRole('textbox');
  await seconds.pressSequentially('1,5');
  await expect(seconds).toHaveAttribute('aria-invalid', 'true');
  await page.keyboard.press('Enter');
  await expect(page.locator('[data-sonner-toast]', { hasText: '"1,5" is not a number' })).toBeVisible();
  await expect(seconds).toHaveValue('');
  await seconds.fill('1.5');
  await expect(editor.problems).toContainText('None');
});

test('a new switch case stays under the cursor, and matches its name', async ({ editor, page }) => {
  await editor.load({
    blocks: [main, { id: 'pick', type: 'switch', at: [288, 0], settings: { cases: { gold: 'gold' } } }],
    wires: ['main.flow > pick.flow'],
  });
  await editor.header('pick').click();
  await editor.button('Add case').click();
  await page.keyboard.type('404\n');
  await page.keyboard.press('Tab');
  await expect(page.locator(':focus')).toHaveValue('404');
  expect((await editor.exported()).blocks[1].settings.cases).toEqual({ gold: 'gold', 404: 404 });
  await editor.inspector.getByLabel('Value of case 2').fill('gold');
  await page.keyboard.press('Enter');
  await expect(editor.problems).toContainText('never taken');
});

test('the palette knows other words for a block, and slips of the finger', async ({ editor, page }) => {
  for (const [query, title] of [
    ['if', 'Branch'],
    ['plus', 'Add'],
    ['retrun', 'Return'],
    ['log', 'Log'],
  ]) {
    await editor.canvas.press('a');
    await page.getByRole('dialog').getByRole('combobox').fill(query);
    await expect(page.getByRole('option', { selected: true }).locator('.clip')).toHaveText(title);
    await page.keyboard.press('Escape');
  }
});

test('typed JSON replaces what is selected, and survives a click beside its dialog', async ({
  editor,
  page,
}) => {
  await editor.load({ blocks: [{ ...main, settings: { name: 'main', inputs: { order: 'object' } } }] });
  await editor.button('Play main').click();
  await expect(page.locator('.monaco-editor.focused')).toBeVisible();
  await page.keyboard.press('Control+a');
  await page.keyboard.type('{"id": 12, "a": [1, 2]}');
  await page.mouse.click(5, 500);
  await editor.button('Simulate').click();
  await expect(editor.trace).toContainText('{id: 12, a: [1, 2]}');
});
