import { test as base, expect } from '@playwright/test';
import { Editor } from './editor.ts';

export const test = base.extend<{ editor: Editor; failOnConsoleErrors: void }>({
  failOnConsoleErrors: [
    async ({ context }, provide) => {
      const errors: string[] = [];
      context.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      context.on('weberror', (error) => errors.push(error.error().stack ?? error.error().message));
      await provide();
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],

  /** The editor on a first visit. */
  editor: async ({ page }, provide) => {
    await provide(await Editor.open(page));
  },
});

export { expect };
