import { expect, test } from './fixtures.ts';
import { Logging } from './logging.ts';

for (const colorScheme of ['light', 'dark'] as const) {
  test(`the bin restores and deletes for good, and other tabs follow, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    const tab = await Logging.with(page);
    await tab.type(tab.seconds, '60');
    await tab.saved();
    const other = await tab.anotherTab();
    await tab.moveToBin('Reminder');
    await expect(other.title).toHaveText('Free shipping');
    await expect(other.page.getByText('Reminder was moved to the bin in another tab.')).toBeVisible();

    await tab.option('Bin');
    await tab.button('Delete for good: Reminder').click();
    await tab.expectAccessible();
    await tab.button('Cancel').click();
    await tab.expectAccessible();
    await tab.button('Restore Reminder').click();
    await tab.button('Done').click();
    await expect(tab.seconds).toHaveValue('60');
    await expect(other.list).toHaveText(['Reminder', 'Free shipping']);

    await tab.moveToBin('Reminder');
    await other.option('Bin');
    await expect(other.button('Restore Reminder')).toBeVisible();
    await tab.deleteForGood('Reminder');
    await expect(other.page.getByText('The bin is empty')).toBeVisible();
    expect(await tab.downloaded(() => tab.option('Export workspace'))).not.toContain('Reminder');
  });
}

test('a workspace moves to another browser with its history, named points and bin', async ({
  page,
  browser,
}) => {
  const tab = await Logging.with(page);
  await tab.type(tab.seconds, '60');
  await tab.moveToBin('Free shipping');
  await tab.option('Audit log');
  await tab.entry('Imported').click();
  await tab.type(tab.details.getByLabel('Name of this point'), 'First draft');
  await expect(tab.entry('First draft')).toBeVisible();
  const file = await tab.downloaded(() => tab.option('Export workspace'));

  const elsewhere = new Logging(await browser.newPage());
  await elsewhere.page.goto(page.url().split('#')[0]!);
  await elsewhere.importText(`\uFEFF${file.replaceAll('\n', '\r\n')}`, 'renamed.json');
  await expect(elsewhere.page.getByRole('dialog').getByRole('listitem')).toHaveText([
    /Free shipping.*Added, in the bin/,
    /Reminder.*Added/,
  ]);
  await elsewhere.expectAccessible();
  await elsewhere.button('OK').click();
  await expect(elsewhere.seconds).toHaveValue('60');
  await elsewhere.option('Audit log');
  await expect(elsewhere.entries).toHaveText([/from 30 to 60/, /First draft/]);

  // Both go on from there, and the file that comes back by drop overwrites nothing.
  await elsewhere.type(elsewhere.seconds, '70');
  await tab.button('Back to current').click();
  await tab.type(tab.seconds, '80');
  const diverged = await elsewhere.downloaded(() => elsewhere.option('Export workspace'));
  await elsewhere.page.close();
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'back.workspace.jsonl'));
    return transfer;
  }, diverged);
  await tab.canvas.dispatchEvent('drop', { dataTransfer });
  await expect(page.getByRole('dialog')).toContainText('added as a copy');
  await tab.button('OK').click();
  await expect(tab.title).toHaveText('Reminder (imported copy)');
  await expect(tab.seconds).toHaveValue('70');
  await tab.list.filter({ hasText: /^Reminder$/ }).click();
  await expect(tab.seconds).toHaveValue('80');
});

test('a damaged workspace file is refused whole, with the cause and the line', async ({ page }) => {
  const tab = await Logging.with(page);
  const file = await tab.downloaded(() => tab.option('Export workspace'));
  await tab.moveToBin('Reminder');
  await tab.deleteForGood('Reminder');

  const chooser = page.waitForEvent('filechooser');
  await tab.option('Import workspace');
  const buffer = Buffer.from(file.slice(0, file.lastIndexOf('{"end"')));
  await (await chooser).setFiles({ name: 'cut.workspace.jsonl', mimeType: 'text/plain', buffer });
  await expect(page.getByRole('alert')).toContainText(/Line \d+, column 1: .* It was cut short/);
  await tab.button('OK').click();
  await page.reload();
  await expect(tab.list).toHaveText(['Free shipping']);
});

test('sample documents that a workspace file adds to a blueprint are exported with it at once', async ({
  page,
}) => {
  const tab = await Logging.with(page, { blocks: [] });
  expect((await tab.exported()).samples).toBeUndefined();
  const lines = (await tab.downloaded(() => tab.option('Export workspace'))).trimEnd().split('\n');
  const samples = { stock: [{ count: 5 }] };
  const added = JSON.stringify({ attachment: { name: 'sample documents', value: samples } });
  await tab.importText(lines.toSpliced(-1, 0, added).join('\n'), 'more.workspace.jsonl');
  await tab.button('OK').click();
  expect((await tab.exported()).samples).toEqual(samples);
});
