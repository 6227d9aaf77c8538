import type { Locator, Page } from '@playwright/test';
import { toJson, type Sketch } from '../src/testing/sketch.ts';
import { Editor } from './editor.ts';
import { expect } from './fixtures.ts';

/** The simulation's side of the editor, as its tests use it. */
export class Simulating extends Editor {
  readonly dialog: Locator;
  readonly steps: Locator;
  readonly chosen: Locator;
  readonly details: Locator;
  readonly status: Locator;

  constructor(page: Page) {
    super(page);
    this.dialog = page.getByRole('dialog');
    this.steps = this.trace.getByRole('treeitem');
    this.chosen = this.trace.getByRole('treeitem', { selected: true });
    this.details = this.trace.getByRole('group', { name: 'Step details' });
    this.status = page.getByRole('group', { name: 'Simulation' }).getByRole('status');
  }

  /** Opens the editor with a blueprint. */
  static async with(page: Page, sketch: Sketch): Promise<Simulating> {
    const simulating = new Simulating(page);
    await page.goto('./');
    await simulating.import(sketch);
    return simulating;
  }

  async import(sketch: Sketch, name = 'Sketch'): Promise<void> {
    await this.load({ ...toJson(sketch), name });
  }

  cards(block: string): Locator {
    return this.block(block).locator('.pin-card');
  }

  async play(ending = 'Completed'): Promise<void> {
    await this.button('Play main').click();
    await this.simulate(ending);
  }

  async simulate(ending = 'Completed'): Promise<void> {
    await this.button('Simulate').click();
    await expect(this.dialog).toBeHidden();
    await expect(this.status).toHaveText(ending);
  }

  /** Gives a file to the chooser that a button of the dialog opens. */
  async pick(button: string, name: string, content: string): Promise<void> {
    const chooser = this.page.waitForEvent('filechooser');
    await this.dialog.getByRole('button', { name: button }).click();
    await (await chooser).setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
  }
}
