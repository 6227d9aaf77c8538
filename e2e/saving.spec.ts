import type { Page } from '@playwright/test';
import { expect, test } from './fixtures.ts';
import { Logging, REMINDER } from './logging.ts';

/** Makes every write fail as it does on a full disk, until the returned function is called. */
async function fillStorage(page: Page): Promise<() => Promise<void>> {
  const add = await page.evaluateHandle(() => {
    const original = IDBObjectStore.prototype.add;
    IDBObjectStore.prototype.add = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
    return original;
  });
  return () => add.evaluate((original) => void (IDBObjectStore.prototype.add = original));
}

test('killing the tab loses nothing that was shown as saved', async ({ page, context }) => {
  const tab = await Logging.with(page);
  const address = page.url();
  const session = await context.newCDPSession(page);
  await tab.type(tab.seconds, '12345');
  await tab.saved();
  const crashed = page.waitForEvent('crash');
  session.send('Page.crash').catch(() => undefined);
  await crashed;
  const again = new Logging(await context.newPage());
  await again.page.goto(address);
  await expect(again.seconds).toHaveValue('12345');
});

test('it asks for persistent storage', async ({ page }) => {
  await page.addInitScript(() => {
    navigator.storage.persist = async () => Boolean((document.body.dataset.asked = 'yes'));
  });
  await Logging.with(page);
  await expect(page.locator('body')).toHaveAttribute('data-asked', 'yes');
});

test('full storage is said, the work can be downloaded, and saving recovers by itself', async ({ page }) => {
  const tab = await Logging.with(page);
  const makeRoom = await fillStorage(page);
  await tab.type(tab.seconds, '60');
  await expect(page.getByRole('status', { name: 'Save status' })).toHaveText('Saving failed');
  await expect(page.getByRole('alert')).toContainText("The browser's storage is full");
  await tab.expectAccessible();
  expect(await tab.downloaded(() => tab.button('Download unsaved work').click())).toContain('"seconds":60');
  expect(await tab.downloaded(() => tab.option('Export workspace'))).toContain('"before":30,"after":60');

  await makeRoom();
  await tab.saved();
  await page.reload();
  await expect(tab.seconds).toHaveValue('60');
});

test('without storage the editor works, and saves once there is some', async ({ page }) => {
  await page.addInitScript(() => {
    if (sessionStorage.allowed) return;
    const open = indexedDB.open.bind(indexedDB);
    indexedDB.open = (...given) => {
      if (sessionStorage.allowed) return open(...given);
      throw new DOMException('Access is denied.', 'SecurityError');
    };
  });
  await page.goto('./');
  const tab = new Logging(page);
  await tab.load(REMINDER);
  await expect(page.getByRole('alert')).toContainText('storage is unavailable. Access is denied.');
  await tab.type(tab.seconds, '60');
  await tab.button('Try again').click();
  await page.evaluate(() => (sessionStorage.allowed = 'yes'));
  await tab.saved();
  await page.reload();
  await expect(tab.seconds).toHaveValue('60');
});

test("open tabs save their blueprints again when the site's data is cleared", async ({ page, context }) => {
  const tab = await Logging.with(page);
  const other = await tab.anotherTab();
  await tab.type(tab.seconds, '60');
  await expect(other.seconds).toHaveValue('60');
  const session = await context.newCDPSession(page);
  await session.send('Storage.clearDataForOrigin', {
    origin: new URL(page.url()).origin,
    storageTypes: 'indexeddb',
  });
  await tab.type(tab.text, 'Still here');
  await expect(other.text).toHaveValue('Still here');
  await tab.saved();
  await page.reload();
  await expect(tab.list).toHaveText(['Reminder', 'Free shipping']);
  await expect(tab.seconds).toHaveValue('60');
});

test("two tabs see each other's edits, and undo takes back only one's own", async ({ page }) => {
  const tab = await Logging.with(page);
  const other = await tab.anotherTab();
  await tab.type(tab.seconds, '60');
  await expect(other.seconds).toHaveValue('60');
  await other.type(other.text, 'Bye');
  await expect(tab.text).toHaveValue('Bye');
  // Typed over with the same text, which leaves nothing to undo.
  await tab.type(tab.text, 'Bye');
  await tab.button('Undo').click();
  await expect(other.seconds).toHaveValue('30');
  await expect(other.text).toHaveValue('Bye');
  await expect(tab.button('Undo')).toBeDisabled();
});

test('undo keeps a block that the other tab has wired', async ({ page }) => {
  const tab = await Logging.with(page);
  const other = await tab.anotherTab();
  const added = await tab.addBlock('console_log', 620, 420);
  await other.wire('text.result', `${added}.message`);
  await expect.poll(() => tab.wires()).toContain(`text.result > ${added}.message`);
  await tab.button('Undo').click();
  await expect(page.getByText('That step was skipped')).toBeVisible();
  expect(await tab.wires()).toContain(`text.result > ${added}.message`);
});

test('a stale tab overwrites nothing, and a data in-pin that both wire keeps one wire', async ({ page }) => {
  const tab = await Logging.with(page);
  const stale = await tab.anotherTab({ stale: true });
  await tab.type(tab.seconds, '60');
  await tab.wire('now.result', 'log.message');
  await tab.saved();
  await expect(stale.seconds).toHaveValue('30');
  await stale.wire('text.result', 'log.message');
  await expect(stale.seconds).toHaveValue('60');
  await stale.saved();
  expect(await stale.wires()).toEqual([
    'main.flow > log.flow',
    'now.result > plus.date',
    'text.result > log.message',
  ]);
  await expect.poll(() => tab.exportedText()).toBe(await stale.exportedText());
});

test('editing a blueprint that was binned or deleted unseen brings it back', async ({ page }) => {
  const tab = await Logging.with(page);
  const stale = await tab.anotherTab({ stale: true });
  await tab.moveToBin('Reminder');
  await stale.type(stale.seconds, '60');
  await expect(tab.list).toHaveText(['Reminder', 'Free shipping']);
  await stale.saved();

  await tab.moveToBin('Reminder');
  await tab.deleteForGood('Reminder');
  await stale.type(stale.seconds, '90');
  await expect(stale.page.getByText('It is saved again, without its history')).toBeVisible();
  await tab.list.filter({ hasText: 'Reminder' }).click();
  await expect(tab.seconds).toHaveValue('90');
});

test('an edit that would pass a limit of the file is refused', async ({ page }) => {
  const tab = await Logging.with(page, { blocks: [{ id: 'edge', type: 'number_custom', at: [0, 1e9] }] });
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.press('ControlOrMeta+D');
  await expect(page.getByText('That is beyond the edge of the canvas.')).toBeVisible();
  expect((await tab.exported()).blocks).toHaveLength(1);
  await expect(tab.inspector).toContainText('1 block and 0 wires');
});
