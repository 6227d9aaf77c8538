import { Editor } from './editor.ts';
import { expect, test } from './fixtures.ts';

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

const fn = (id: string, at: number[], settings = {}) => ({
  id,
  type: 'trigger_custom_function',
  at,
  settings: { name: id, ...settings },
});
const log = (id: string, at: number[]) => ({ id, type: 'console_log', at, values: { message: id } });
const chain = {
  blocks: [fn('main', [0, 0]), log('a', [256, 0]), log('b', [560, 0]), log('loose', [256, 224])],
  wires: ['main.flow > a.flow', 'a.flow > b.flow'],
};
const selected = (editor: Editor) =>
  editor.canvas
    .locator('.block.selected')
    .evaluateAll((blocks) => blocks.map((block) => block.dataset.block));
const places = async (editor: Editor) =>
  Object.fromEntries((await editor.exported()).blocks.map(({ id, at }) => [id, at]));

async function selectWithControl(editor: Editor, first: string, ...rest: string[]) {
  await editor.header(first).click();
  for (const id of rest) await editor.header(id).click({ modifiers: ['Control'] });
}

test('selects with a box and with Ctrl', async ({ editor, page }) => {
  await editor.load(chain);
  const a = await editor.pointOf(editor.header('a'));
  await page.keyboard.down('Shift');
  await editor.drag({ x: a.x - 40, y: a.y - 60 }, editor.header('b'));
  await page.keyboard.up('Shift');
  expect(await selected(editor)).toEqual(['a', 'b']);
  await editor.header('a').click({ modifiers: ['Control'] });
  await editor.header('loose').click({ modifiers: ['Control'] });
  expect(await selected(editor)).toEqual(['b', 'loose']);
  await page.mouse.click(a.x, a.y - 80);
  expect(await selected(editor)).toEqual([]);
});

test('copies, cuts and duplicates through the clipboard, into another tab too', async ({
  editor,
  page,
  context,
}) => {
  await editor.load(chain);
  const original = await editor.exportedText();
  await selectWithControl(editor, 'a', 'b');
  await page.keyboard.press('Control+c');

  const other = await Editor.open(await context.newPage());
  await other.button('New blueprint').click();
  await other.canvas.click();
  await other.page.keyboard.press('Control+v');
  await other.page.keyboard.press('Control+d');
  const { blocks } = await other.exported();
  expect(blocks.map(({ values }) => values.message)).toEqual(['a', 'b', 'a', 'b']);
  expect(new Set([...blocks.map(({ id }) => id), 'a', 'b']).size).toBe(6);
  expect(await other.wires()).toEqual([
    `${blocks[0].id}.flow > ${blocks[1].id}.flow`,
    `${blocks[2].id}.flow > ${blocks[3].id}.flow`,
  ]);
  expect(await editor.exportedText()).toBe(original);

  await page.bringToFront();
  await editor.header('loose').click();
  await page.keyboard.press('Control+x');
  await expect(editor.block('loose')).toBeHidden();
  await editor.canvas.click({ button: 'right', position: { x: 100, y: 60 } });
  await page.getByRole('menuitem', { name: 'Paste' }).click();
  await expect(editor.canvas.locator('.block.selected').getByRole('textbox')).toHaveValue('loose');
});

test('a group carries its blocks, and comments and titles are kept', async ({ editor, page }) => {
  await editor.load(chain);
  await selectWithControl(editor, 'a', 'b');
  await page.keyboard.press('g');
  await page.keyboard.type('Logging\n');
  const title = await editor.pointOf(editor.canvas.getByText('Logging'));
  await editor.drag(title, { x: title.x, y: title.y - 64 });
  expect(await places(editor)).toEqual({ main: [0, 0], a: [256, -64], b: [560, -64], loose: [256, 224] });

  await editor.canvas.click({ button: 'right', position: { x: 60, y: 420 } });
  await page.getByRole('menuitem', { name: 'Add comment' }).click();
  await expect(page.getByLabel('Comment text')).toBeFocused();
  await page.keyboard.type('Ask about\nthis');
  await page.keyboard.press('Escape');
  const corner = await editor.pointOf(editor.canvas.locator('.note-corner'));
  await editor.drag(corner, { x: corner.x - 64, y: corner.y + 32 });

  await editor.header('loose').click();
  await page.keyboard.press('F2');
  await page.keyboard.type('Spare\n');
  await expect(editor.header('loose')).toHaveText('Spare');
  expect((await editor.exported()).notes).toMatchObject([
    { kind: 'group', text: 'Logging' },
    { kind: 'comment', text: 'Ask about\nthis', size: [176, 128] },
  ]);
});

test('aligns, distributes and lays out', async ({ editor, page }) => {
  await editor.load({
    blocks: [fn('main', [0, 320]), log('a', [300, 0]), log('b', [200, 100]), log('c', [500, 400])],
    wires: ['main.flow > a.flow', 'a.flow > b.flow', 'b.flow > c.flow'],
  });
  await selectWithControl(editor, 'a', 'b', 'c');
  await editor.button('Align left').click();
  await editor.button('Distribute vertically').click();
  expect(await places(editor)).toEqual({ main: [0, 320], a: [200, 0], b: [200, 200], c: [200, 400] });

  await page.keyboard.press('l');
  expect(await places(editor)).toMatchObject({ main: [0, 320], a: [208, 0], b: [528, 0], c: [848, 0] });
  await page.keyboard.press('Escape');
  await page.keyboard.press('l');
  expect(Object.values(await places(editor)).map(([, y]) => y)).toEqual([0, 0, 0, 0]);
});

test("drops a block into a wire, and moves a wire's end", async ({ editor }) => {
  await editor.load({
    blocks: [fn('main', [0, 0]), log('a', [640, 0]), log('new', [256, 200]), log('b', [640, 200])],
    wires: ['main.flow > a.flow'],
  });
  const middle = await editor.between('main.flow', 'a.flow');
  await editor.drag(editor.header('new'), { x: middle.x - 80, y: middle.y - 28 });
  expect(await editor.wires()).toEqual(['main.flow > new.flow', 'new.flow > a.flow']);

  const end = await editor.pointOf(editor.pin('a.flow', 'in'));
  await editor.drag({ x: end.x - 24, y: end.y }, editor.pin('b.flow', 'in'));
  expect(await editor.wires()).toEqual(['main.flow > new.flow', 'new.flow > b.flow']);
});

test('collapses a selection into a function, goes to it, and lists its callers', async ({ editor, page }) => {
  await editor.load({
    ...chain,
    blocks: [fn('main', [0, 0], { inputs: { who: 'value' } }), ...chain.blocks.slice(1, 3)],
    wires: [...chain.wires, 'main.who > a.message'],
  });
  await editor.header('a').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Collapse into a function' }).click();
  await expect(page.getByLabel('Name', { exact: true })).toBeFocused();
  await page.keyboard.type('greet\n');
  await expect(editor.canvas.getByRole('group', { name: 'Call function greet' })).toBeFocused();
  const call = await editor.selectedBlock();

  await editor.header(call).dblclick();
  await expect(editor.inspector.getByLabel('Name of input 1')).toHaveValue('who');
  await editor.inspector.getByRole('group', { name: 'Callers' }).getByRole('button').click();
  expect(await editor.selectedBlock()).toBe(call);

  await editor.button('Play main').click();
  await page.getByRole('dialog').getByLabel('who', { exact: true }).fill('Ada');
  await editor.button('Simulate').click();
  await expect(editor.trace.getByRole('treeitem')).toHaveText([
    /main/,
    /Call function greet/,
    /Function greet/,
    /Log.*Ada/,
    /Log.*b/,
  ]);
});

test('renaming a function, its input and its namespace reaches other blueprints, and is undone there too', async ({
  editor,
  page,
}) => {
  await editor.load({
    name: 'Caller',
    blocks: [
      {
        id: 'call',
        type: 'function_custom_execute',
        at: [0, 0],
        settings: { function: 'tax.rate' },
        values: { net: 5 },
      },
    ],
  });
  await editor.load({
    name: 'Tax',
    namespace: 'tax',
    blocks: [fn('rate', [0, 0], { inputs: { net: 'number' } })],
  });
  const callAsSaved = async () => {
    await page.getByRole('link', { name: 'Caller' }).click();
    await expect(editor.block('call')).toBeVisible();
    const [{ settings, values }] = (await editor.exported()).blocks;
    await page.goBack();
    await expect(editor.block('rate')).toBeVisible();
    return { ...settings, ...values };
  };
  await editor.inspector.getByLabel('Namespace').fill('duty');
  await editor.header('rate').click();
  await editor.inspector.getByRole('textbox', { name: 'Name', exact: true }).fill('vat');
  await editor.inspector.getByLabel('Name of input 1').fill('amount');
  await page.keyboard.press('Enter');
  expect(await callAsSaved()).toEqual({ function: 'duty.vat', amount: 5 });
  for (let i = 0; i < 3; i++) await editor.button('Undo').click();
  expect(await callAsSaved()).toEqual({ function: 'tax.rate', net: 5 });
});

test('the blueprint list searches, renames and duplicates, and each has its own address', async ({
  editor,
  page,
}) => {
  const list = page.getByRole('navigation', { name: 'Blueprints' });
  const first = page.url();
  await editor.button('Actions for Free shipping').click();
  await page.getByRole('menuitem', { name: 'Duplicate' }).click();
  await editor.button('Actions for Free shipping copy').click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await expect(list.getByLabel('Blueprint name')).toBeFocused();
  await page.keyboard.type('Postage\n');
  await expect(list.getByRole('group', { name: 'shop_copy' }).getByRole('link')).toHaveText('Postage');
  await expect(editor.problems).toContainText('None');
  await list.getByLabel('Search blueprints').fill('POST');
  await expect(list.getByRole('link')).toHaveText(['Postage']);

  await editor.saved();
  const again = await Editor.open(await page.context().newPage(), first);
  await expect(again.page).toHaveTitle('Free shipping · Cyanotype');
});

test('the command palette reaches actions, blocks and functions, and ? lists the shortcuts', async ({
  editor,
  page,
}) => {
  const run = async (query: string) => {
    await page.keyboard.press('Control+k');
    await expect(page.getByRole('combobox', { name: 'Command palette' })).toBeFocused();
    await page.keyboard.type(`${query}\n`);
  };
  await editor.load({ blocks: [fn('main', [0, 0]), { ...log('far', [9000, 0]), title: 'Needle' }] });
  await run('needle');
  await expect(editor.block('far')).toBeInViewport();
  await run('add uuid');
  await expect(editor.canvas.getByRole('group', { name: 'UUID' })).toBeFocused();
  await run('shop.main');
  await expect(page).toHaveTitle(/Free shipping/);
  await run('dark theme');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('UndoCtrl+Z');
});

test('keys typed in a field never act on the canvas', async ({ editor, page }) => {
  await editor.load(chain);
  const before = await editor.exported();
  await editor.block('a').getByRole('textbox').click();
  for (const key of ['Control+a', 'Delete', 'Backspace', 'ArrowLeft', 'ArrowDown'])
    await page.keyboard.press(key);
  await page.keyboard.type('acglfd?+-0');
  for (const key of ['Control+a', 'Control+x', 'Control+v', 'Control+v']) await page.keyboard.press(key);
  before.blocks[1].values.message = 'acglfd?+-0'.repeat(2);
  expect(await editor.exported()).toEqual(before);
});

test('a flow is built and played with the keyboard alone', async ({ editor, page }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Control+k');
  await page.keyboard.type('new blueprint\n');
  await expect(editor.canvas).toContainText('An empty blueprint');
  await press('a');
  const start = await editor.choose('function');
  await press('Tab', 'Tab');
  await expect(editor.pin(`${start}.flow`, 'out')).toBeFocused();
  await press('Enter');
  const logger = await editor.choose('log');

  await press('a');
  const text = await editor.choose('text');
  await press('ArrowDown', 'Tab', 'Tab');
  await page.keyboard.type('no mouse');
  await press('Tab', 'Enter');
  expect(await editor.choose('log message')).toBe(text);

  await press('Control+Enter');
  await expect(editor.button('Simulate')).toBeVisible();
  await press('Control+Enter');
  await expect(editor.console).toContainText('no mouse');
  expect(await editor.wires()).toEqual([
    `${start}.flow > ${logger}.flow`,
    `${text}.result > ${logger}.message`,
  ]);
});

test('5,000 blocks: only those in view are mounted, and everything still works from afar', async ({
  editor,
  page,
}) => {
  const blocks = Array.from({ length: 5000 }, (_, i) =>
    log(`b${i}`, [(i % 100) * 256, Math.floor(i / 100) * 128]),
  );
  await editor.load({ blocks, wires: blocks.slice(1).map(({ id }, i) => `b${i}.flow > ${id}.flow`) });
  await expect(editor.block('b0')).toBeVisible();
  expect(await editor.canvas.locator('.block').count()).toBeLessThan(100);
  await page.getByRole('img', { name: 'Minimap' }).click();
  await expect(editor.block('b2550')).toBeVisible();

  await page.keyboard.press('f');
  await expect(editor.canvas.locator('.block')).toHaveCount(0);
  await page.keyboard.press('Control+a');
  await expect(editor.inspector).toContainText('5,000 blocks');
  await page.keyboard.press('ArrowRight');
  expect(await places(editor)).toMatchObject({ b0: [16, 0], b4999: [99 * 256 + 16, 49 * 128] });
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ editor, page }) => {
    await page.emulateMedia({ colorScheme });
    await editor.header('main').click();
    await editor.expectAccessible();
    for (const key of ['a', 'Control+k', '?', 'Shift+F10']) {
      await editor.canvas.press(key);
      await expect(page.locator('.popover')).toBeVisible();
      await editor.expectAccessible();
      await page.keyboard.press('Escape');
    }
    await page.getByRole('button', { name: 'Ticket router' }).click();
    await editor.header('route').click();
    await editor.expectAccessible();
    await page.keyboard.press('Delete');
    await page.keyboard.press('Control+a');
    await editor.expectAccessible();
    await editor.importText('{');
    await expect(page.getByRole('dialog')).toBeVisible();
    await editor.expectAccessible();
  });
}
