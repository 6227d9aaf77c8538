import type { Locator, Page } from '@playwright/test';
import { readFile } from 'node:fs/promises';
import { Editor } from './editor.ts';
import { expect } from './fixtures.ts';

export const REMINDER = {
  name: 'Reminder',
  blocks: [
    { id: 'main', type: 'trigger_custom_function', at: [0, 0], settings: { name: 'main' } },
    { id: 'log', type: 'console_log', at: [496, 0] },
    { id: 'now', type: 'date_currentdate', at: [0, 128] },
    { id: 'plus', type: 'date_plus_seconds', at: [208, 128], values: { seconds: 30 } },
    { id: 'text', type: 'value_default', at: [208, 272], values: { value: 'Hello' } },
  ],
  wires: ['main.flow > log.flow', 'now.result > plus.date', 'plus.result > log.message'],
};

/** The history's and the storage's side of the editor, as their tests use it. */
export class Logging extends Editor {
  readonly pane: Locator;
  readonly entries: Locator;
  readonly details: Locator;
  readonly banner: Locator;
  readonly seconds: Locator;
  readonly text: Locator;
  readonly title: Locator;
  readonly list: Locator;

  constructor(page: Page) {
    super(page);
    this.pane = page.getByRole('region', { name: /^(Audit log|Revisions)$/ });
    this.entries = this.pane.getByRole('listbox').getByRole('option');
    this.details = this.pane.getByRole('group', { name: 'Details' });
    this.banner = page.getByRole('group', { name: 'Read-only version' });
    this.seconds = this.block('plus').getByLabel('Seconds', { exact: true });
    this.text = this.block('text').getByRole('textbox');
    this.title = page.getByRole('heading', { level: 1 });
    this.list = page.getByRole('navigation', { name: 'Blueprints' }).getByRole('link');
  }

  static async with(page: Page, blueprint: Parameters<Editor['load']>[0] = REMINDER): Promise<Logging> {
    await page.goto('./');
    const tab = new Logging(page);
    await tab.load(blueprint);
    await tab.saved();
    return tab;
  }

  /** A stale one hears nothing from the other tabs, as when the browser has frozen it. */
  async anotherTab({ stale = false } = {}): Promise<Logging> {
    const page = await this.page.context().newPage();
    if (stale) await page.addInitScript(() => (BroadcastChannel.prototype.addEventListener = () => {}));
    await Editor.open(page, this.page.url());
    return new Logging(page);
  }

  // Chromium draws a tab that is behind another once a second, so these come to the front as a person's would.

  override async option(name: string): Promise<void> {
    await this.page.bringToFront();
    await super.option(name);
  }

  async type(field: Locator, text: string): Promise<void> {
    await this.page.bringToFront();
    await field.click();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.type(text);
    await this.page.keyboard.press('Enter');
  }

  async remove(block: string): Promise<void> {
    await this.header(block).click();
    await this.page.keyboard.press('Delete');
    await expect(this.block(block)).toBeHidden();
  }

  async nudge(block: string): Promise<void> {
    const from = await this.pointOf(this.header(block));
    await this.drag(from, { x: from.x + 32, y: from.y + 32 });
  }

  async setName(name: string): Promise<void> {
    await this.option('Your name');
    await this.page.getByRole('dialog').getByRole('textbox').fill(name);
    await this.page.keyboard.press('Enter');
    await expect(this.page.getByRole('dialog')).toBeHidden();
  }

  entry(text: string): Locator {
    return this.entries.filter({ hasText: text });
  }

  async expectEntries(...texts: (string | RegExp)[]): Promise<void> {
    await expect(this.entries.locator('p')).toHaveText(texts);
  }

  async moveToBin(name: string): Promise<void> {
    await this.page.bringToFront();
    await this.button(`Actions for ${name}`).click();
    await this.page.getByRole('menuitem', { name: 'Move to the bin' }).click();
    await expect(this.list.filter({ hasText: name })).toBeHidden();
  }

  async deleteForGood(name: string): Promise<void> {
    await this.option('Bin');
    await this.button(`Delete for good: ${name}`).click();
    await this.page.getByRole('alertdialog').getByRole('button', { name: 'Delete for good' }).click();
    await expect(this.page.getByText('The bin is empty')).toBeVisible();
    await this.button('Done').click();
  }

  async downloaded(start: () => Promise<void>): Promise<string> {
    const download = this.page.waitForEvent('download');
    await start();
    return readFile(await (await download).path(), 'utf8');
  }
}
