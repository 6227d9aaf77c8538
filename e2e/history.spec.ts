import { expect, test } from './fixtures.ts';
import { Logging, REMINDER } from './logging.ts';

const IMPORTED = 'Imported from test.blueprint.json, with 5 blocks';
const SIXTY = 'Changed Seconds on Plus seconds from 30 to 60';
const NINETY = 'Changed Seconds on Plus seconds from 60 to 90';
const DELETED = 'Deleted Plus seconds and 2 wires';

test('each gesture is one entry in plain words, as it happens', async ({ page }) => {
  const tab = await Logging.with(page);
  await tab.option('Audit log');
  await expect(tab.inspector).toBeHidden();
  await tab.type(tab.seconds, '60');
  await tab.type(tab.text, 'Hello');
  await tab.nudge('now');
  await tab.remove('plus');
  await tab.button('Undo').click();
  await tab.wire('text.result', 'log.message');
  await tab.expectEntries(
    /^Connected .+ to .+ › Message, and 1 more change$/,
    'Undo · Added Plus seconds and 2 wires',
    DELETED,
    /^Moved \D+$/,
    SIXTY,
    IMPORTED,
  );
  await tab.button('Close audit log').click();
  await expect(tab.inspector).toBeVisible();
});

test('entries are grouped by day, and can be searched and filtered', async ({ page }) => {
  await page.clock.setFixedTime('2027-03-01T12:00:00');
  const tab = await Logging.with(page);
  await page.clock.setFixedTime('2027-03-04T12:00:00');
  await tab.type(tab.seconds, '60');
  await page.clock.setFixedTime('2027-03-05T12:00:00');
  await tab.setName('Ada');
  await tab.nudge('plus');
  await tab.remove('plus');
  await tab.option('Audit log');
  await expect(tab.pane.locator('.history-day:not(.pinned)')).toHaveText([
    'Today',
    'Yesterday',
    'Monday, March 1, 2027',
  ]);

  await tab.pane.getByRole('switch', { name: 'Hide moves' }).click();
  await tab.expectEntries(DELETED, SIXTY, IMPORTED);
  await tab.pane.getByLabel('Person').selectOption('Ada');
  await tab.expectEntries(DELETED);
  await tab.pane.getByLabel('Kind').selectOption('Values');
  await tab.button('Clear the search and filters').click();
  await tab.pane.getByLabel('Search the log').fill('60 SECONDS');
  await tab.expectEntries(SIXTY);
  await tab.pane.getByLabel('Search the log').clear();
  await expect(tab.pane.locator('optgroup[label=Deleted] option')).toHaveText(['Plus seconds']);
  await tab.pane.getByLabel('Block', { exact: true }).selectOption('Plus seconds');
  await tab.expectEntries(DELETED, 'Moved Plus seconds', SIXTY, /Added Plus seconds and 2 wires$/);
});

test("a block's revisions are what touched it, wires included", async ({ page }) => {
  const tab = await Logging.with(page);
  await tab.type(tab.seconds, '60');
  await tab.type(tab.text, 'Bye');
  await tab.remove('now');
  await tab.header('plus').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Revisions' }).click();
  await expect(tab.pane).toHaveAccessibleName('Revisions');
  await tab.expectEntries(/^Disconnected .+ from Plus seconds › Date$/, SIXTY, /Added Plus seconds/);

  await tab.entry('Added').click();
  await tab.button('Restore block Plus seconds').click();
  await expect(tab.seconds).toHaveValue('30');
  await expect(tab.text).toHaveValue('Bye');
  expect(await tab.wires()).toEqual(['main.flow > log.flow', 'plus.result > log.message']);
});

test('the keyboard opens the log and steps through read-only revisions', async ({ page }) => {
  const tab = await Logging.with(page);
  await tab.type(tab.seconds, '60');
  await tab.remove('plus');
  await page.keyboard.press('ControlOrMeta+K');
  await page.keyboard.type('Audit log');
  await page.keyboard.press('Enter');
  await expect(tab.pane.getByRole('listbox')).toBeFocused();

  await page.keyboard.press('ArrowDown');
  await expect(tab.block('plus')).toHaveAttribute('data-mark', 'removed');
  await page.keyboard.press('ArrowDown');
  await expect(tab.block('plus')).toHaveAttribute('data-mark', 'changed');
  await expect(tab.details.locator('del')).toHaveText('30');
  await expect(tab.details.locator('ins')).toHaveText('60');
  await expect(tab.seconds).toBeDisabled();
  await expect(tab.button('Undo')).toBeDisabled();
  await page.keyboard.press('End');
  await expect(tab.block('plus')).toHaveAttribute('data-mark', 'added');
  await expect(tab.seconds).toHaveValue('30');

  await page.keyboard.press('Escape');
  await expect(tab.banner).toBeHidden();
  await expect(tab.block('plus')).toBeHidden();
  await page.keyboard.press('Escape');
  await expect(tab.pane).toBeHidden();
});

test('a change that is out of sight is brought into view', async ({ page }) => {
  const far = { id: 'far', type: 'number_custom', at: [9000, 9000] };
  const tab = await Logging.with(page, { ...REMINDER, blocks: [...REMINDER.blocks, far] });
  await tab.type(tab.seconds, '60');
  await tab.option('Audit log');
  await tab.drag(await tab.at(700, 400), await tab.at(20, 60));
  await expect(tab.block('plus')).not.toBeInViewport({ ratio: 1 });
  await tab.entry(SIXTY).click();
  await expect(tab.block('plus')).toBeInViewport({ ratio: 1 });
});

test('any two points can be compared', async ({ page }) => {
  const tab = await Logging.with(page);
  await tab.type(tab.seconds, '60');
  await tab.remove('text');
  await tab.type(tab.seconds, '90');
  await tab.option('Audit log');
  await tab.entry(NINETY).click();
  await tab.entry(IMPORTED).click({ modifiers: ['Shift'] });
  await expect(tab.block('text')).toHaveAttribute('data-mark', 'removed');
  await expect(tab.details.locator('del')).toHaveText(['30', '"Hello"']);
  await expect(tab.details.locator('ins')).toHaveText(['90']);

  await tab.button('Stop comparing').click();
  await tab.button('Compare with…').click();
  await tab.entry(SIXTY).click();
  await expect(tab.details).toContainText('Comparing two points');
  await expect(tab.details.locator('ins')).toHaveText(['60']);
});

test('an old revision can be simulated', async ({ page }) => {
  const tab = await Logging.with(page);
  await tab.wire('text.result', 'log.message');
  await tab.type(tab.text, 'Bye');
  await tab.option('Audit log');
  await tab.entry('Connected').click();
  await tab.button('Play main').click();
  await tab.button('Simulate').click();
  await expect(tab.console).toContainText('Hello');
  await tab.button('Back to current').click();
  await expect(tab.text).toHaveValue('Bye');
});

test('restoring a named point is a new entry, and can be undone', async ({ page }) => {
  const tab = await Logging.with(page);
  await tab.type(tab.seconds, '60');
  const then = await tab.exportedText();
  await tab.remove('plus');
  const now = await tab.exportedText();
  await tab.option('Audit log');
  await tab.entry(SIXTY).click();
  await tab.type(tab.details.getByLabel('Name of this point'), 'One minute');
  await expect(tab.entry(SIXTY)).toContainText('One minute');

  await page.reload();
  await tab.option('Audit log');
  await tab.entry('One minute').click();
  await tab.button('Restore this version').click();
  await tab.expectEntries(
    'Restored from “One minute” · Added Plus seconds and 2 wires',
    DELETED,
    SIXTY,
    IMPORTED,
  );
  expect(await tab.exportedText()).toBe(then);
  await tab.button('Undo').click();
  expect(await tab.exportedText()).toBe(now);
  await tab.pane.getByLabel('Kind').selectOption('Named points');
  await tab.expectEntries(SIXTY);
});

test('a deleted block comes back alone, and a data in-pin keeps one wire', async ({ page }) => {
  const tab = await Logging.with(page);
  await tab.remove('plus');
  await tab.remove('now');
  await tab.wire('text.result', 'log.message');
  await tab.option('Audit log');
  await tab.entry(DELETED).click();
  await tab.button('Restore block Plus seconds').click();
  await expect(tab.seconds).toBeEnabled();
  await expect(tab.block('now')).toBeHidden();
  expect(await tab.wires()).toEqual(['main.flow > log.flow', 'plus.result > log.message']);
});

test("another tab's edits and names appear, also during a preview", async ({ page }) => {
  const tab = await Logging.with(page);
  await tab.option('Audit log');
  await tab.entry(IMPORTED).click();
  const other = await tab.anotherTab();
  await other.setName('Grace');
  await other.type(other.seconds, '60');
  await expect(tab.entry(SIXTY)).toContainText('Grace');
  await expect(tab.button('Your name: Grace')).toBeVisible();
  await expect(tab.seconds).toHaveValue('30');
  await tab.list.filter({ hasText: 'Free shipping' }).click();
  await expect(tab.banner).toBeHidden();
  await tab.expectEntries(/^Created from an example/);
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`long values get a diff view, and every view is accessible, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    const tab = await Logging.with(page);
    const sentence = 'Your order has left our workshop and should be with you by';
    await tab.type(tab.text, `${sentence} Monday.`);
    await tab.type(tab.text, `${sentence} Friday.`);
    await tab.remove('plus');
    await tab.option('Audit log');
    await tab.entry(DELETED).click();
    await expect(tab.banner).toBeVisible();
    await tab.expectAccessible();

    await tab.entries.nth(1).click();
    await tab.button('Show differences').click();
    const dialog = page.getByRole('dialog');
    await expect(dialog.locator('.original .view-lines')).toContainText('Monday.');
    await expect(dialog.locator('.modified .view-lines')).toContainText('Friday.');
    await expect(dialog.locator('.char-insert').first()).toBeVisible();
    await tab.expectAccessible();
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
    await expect(tab.banner).toBeVisible();
  });
}
