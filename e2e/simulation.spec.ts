import type { Page, Worker } from '@playwright/test';
import { dividing, echo, endless, racing, sorting } from '../src/testing/runs.ts';
import { fn } from '../src/testing/sketch.ts';
import { expect, test } from './fixtures.ts';
import { Simulating } from './simulating.ts';

const simulatorOf = (page: Page): Worker => page.workers()[0]!;

test.describe('the canvas', () => {
  test('lights the path taken and shows values, which open in full; Reset clears them', async ({ page }) => {
    const app = await Simulating.with(page, sorting(2));
    await app.play();
    await expect(app.block('low')).toHaveAttribute('data-mark', 'ran');
    await expect(app.block('high')).not.toHaveAttribute('data-mark');
    await expect(app.block('low')).toContainText('×2');
    await expect(app.cards('loop')).toHaveText(['1', '[]']);
    await app.cards('scaled').click();
    await expect(app.dialog.getByRole('group', { name: 'Value' })).toHaveText('10');
    await page.keyboard.press('Escape');
    await app.button('Reset').click();
    await expect(page.locator('.pin-card, .block[data-mark]')).toHaveCount(0);
    await expect(app.trace).toContainText('No run yet');
    await expect(app.console).toContainText('Nothing logged yet');
  });

  test('Ctrl+Enter asks for values first, and then repeats them on the edited blueprint', async ({
    page,
  }) => {
    const app = await Simulating.with(page, echo('number'));
    await page.keyboard.press('ControlOrMeta+Enter');
    await app.dialog.getByRole('textbox', { name: 'given' }).fill('7');
    await app.simulate();
    await expect(app.steps).toHaveCount(3);

    const header = app.block('end').locator('.block-header');
    const before = (await header.boundingBox())!;
    await header.hover();
    await page.mouse.down();
    await page.mouse.move(before.x + 60, before.y + 70, { steps: 5 });
    await page.mouse.up();
    expect((await header.boundingBox())!.y).toBeGreaterThan(before.y);
    await expect(app.trace).not.toContainText('edited since');
    await page.keyboard.press('Delete');
    await expect(app.trace).toContainText('edited since this run');

    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(app.steps).toHaveText([/Function main.*7/, /Log.*7/]);
    await expect(app.trace).not.toContainText('edited since');
  });

  test('a failed run points at the block, the cause and the step', async ({ page }) => {
    const app = await Simulating.with(page, dividing);
    await app.play('Failed');
    await expect(app.block('log').getByRole('note')).toContainText(/Divide.*could not be computed/);
    await expect(app.block('log')).toHaveClass(/selected/);
    await expect(app.block('divide')).toHaveAttribute('data-mark', 'failed');
    await expect(app.cards('loop')).toHaveText(['0', '2']);
    await expect(app.cards('divide')).toHaveCount(0);
    await expect(app.chosen).toContainText('could not be computed');
    await expect(app.details).toContainText('RUAL_SYSTEM_ERROR');
    await expect(app.console).toContainText('Failed with RUAL_SYSTEM_ERROR');
  });

  test('a run started with the keys from a block still ends on the block that failed', async ({ page }) => {
    const app = await Simulating.with(page, dividing);
    await app.block('loop').focus();
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(app.button('Simulate')).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(app.button('Re-run')).toBeFocused();
    await expect(app.block('log')).toHaveClass(/selected/);
    await expect(app.chosen).toContainText('could not be computed');
  });

  test('follows a run into another blueprint', async ({ page }) => {
    const app = await Simulating.with(page, {
      namespace: 'far',
      blocks: { away: fn('away', { n: 'number' }), log: 'console_log' },
      wires: ['away > log', 'away.n > log.message'],
    });
    await app.import(
      {
        blocks: { call: ['function_custom_execute', { n: 5 }, { function: 'far.away' }] },
        wires: ['main > call'],
      },
      'Caller',
    );
    await app.play();
    await app.steps.last().click();
    await expect(app.block('log')).toHaveAttribute('data-mark', 'current');
    await expect(app.cards('away')).toHaveText('5');
    await expect(app.block('main')).not.toHaveAttribute('data-mark');
  });
});

test.describe('the trace', () => {
  test('nests concurrent calls, and is walked and folded with the keys', async ({ page }) => {
    const app = await Simulating.with(page, racing);
    await app.play();
    await expect(app.steps).toHaveText([
      /main/,
      /for each/,
      /nap.*2/,
      /Wait/,
      /Log.*2/,
      /nap.*1/,
      /Wait/,
      /Log.*1/,
    ]);
    await app.steps.nth(4).click();
    await expect(app.chosen).toHaveAttribute('aria-level', '4');
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.press('ArrowLeft');
    await expect(app.chosen).toHaveAttribute('aria-expanded', 'false');
    await expect(app.steps).toHaveCount(6);
    await page.keyboard.press('ArrowDown');
    await expect(app.cards('nap')).toHaveText('1');
    await app.button('Collapse all').click();
    await expect(app.steps).toHaveCount(2);
  });

  test('choosing a block shows its steps, and choosing a step its block, pass and details', async ({
    page,
  }) => {
    const app = await Simulating.with(page, sorting(4));
    await app.play();
    await app.block('scaled').locator('.block-header').click();
    await expect(app.steps).toHaveText([/= 0/, /= 10/, /= 20/, /= 30/]);
    await app.steps.nth(1).click();
    await expect(app.block('scaled')).toHaveAttribute('data-mark', 'current');
    await expect(app.cards('scaled')).toHaveText('10');
    await expect(app.block('small')).not.toHaveAttribute('data-mark');
    await expect(app.block('high')).not.toHaveAttribute('data-mark');
    await expect(app.details.getByRole('button', { name: /^(A 1|B 10|Result 10)$/ })).toHaveCount(3);
    await expect(app.details).toContainText(' ms');
    await app.button('Only Multiply').click();
    await expect(app.chosen).toBeInViewport();
    await app.button('Show the whole run').click();
    await expect(app.cards('small')).toHaveText('false');
  });

  test('a million steps are searched and scrolled, by true distances', async ({ page }) => {
    const app = await Simulating.with(page, sorting(200_000));
    await app.play();
    await expect(app.trace).toContainText('1,000,004 steps');
    await app.steps.first().click();
    await page.keyboard.press('End');
    await expect(app.chosen).toContainText('sorted');
    await expect(app.chosen).toBeInViewport({ ratio: 0.9 });
    await page.mouse.wheel(0, -24 * 50);
    await expect(app.steps.filter({ hasText: 'index: 199989' })).toBeInViewport();
    expect(await app.steps.count()).toBeLessThan(40);
    await app.trace.getByRole('searchbox').fill('1234560');
    await expect(app.steps).toHaveText([/Multiply/, /Less than/i]);
    await app.trace.getByRole('searchbox').fill('no such thing');
    await expect(app.trace).toContainText('No step matches');

    // Its memory goes with its worker.
    const ended = simulatorOf(page).waitForEvent('close');
    await app.trace.getByRole('searchbox').fill('sorted');
    await app.button('Re-run').click();
    await ended;
    await expect(app.steps).toHaveText([/sorted/]);
  });

  test('says which steps it left out, and its scroll bar reaches the last that it kept', async ({ page }) => {
    const app = await Simulating.with(page, sorting(400_000));
    await app.play();
    await expect(app.trace).toContainText('Steps 1,500,001 to 2,000,004 are left out');
    await app.trace.getByRole('tree').evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await app.steps.last().click();
    await expect(app.details).toContainText('Step 1,500,000');
  });
});

test.describe('the worker', () => {
  test('streams an endless run until Stop', async ({ page }) => {
    const app = await Simulating.with(page, endless);
    await app.play('Running');
    await expect(app.steps.first()).toContainText('running');
    await app.button('Stop').click();
    await expect(app.status).toHaveText('Stopped');
    await expect(app.console).toContainText(/Stopped after [\d,]+ steps/);
    await app.steps.nth(3).click();
    await expect(app.details).toContainText('Seconds');
  });

  test('is replaced when it does not answer Stop', async ({ page }) => {
    const app = await Simulating.with(page, endless);
    await app.play('Running');
    await expect(app.steps.first()).toBeVisible();
    const stuck = page.waitForEvent('console', (message) => message.text() === 'stuck');
    await simulatorOf(page).evaluate(() => {
      setTimeout(() => {
        for (console.log('stuck'); ;);
      });
    });
    await stuck;
    await app.button('Stop').click();
    await expect(app.status).toHaveText('Stopped');
    await expect(app.trace).toContainText(
      "did not answer Stop. It was replaced, and this run's values are lost",
    );
    await app.button('Re-run').click();
    await expect(app.steps.nth(3)).toContainText('seconds: 1');
  });

  test('is replaced when it crashes', async ({ page }) => {
    const app = await Simulating.with(page, sorting(2));
    await app.play();
    await simulatorOf(page).evaluate(() => reportError(new Error('Out of order')));
    await expect(app.trace).toContainText(/The simulator crashed.*Out of order/);
    await app.button('Re-run').click();
    await expect(app.trace).not.toContainText('crashed');
    await expect(app.cards('scaled')).toHaveText('10');
  });
});

test.describe('the console', () => {
  const logs = {
    blocks: {
      detail: [
        'console_log',
        { message: { pad: 'x'.repeat(300), user: { name: 'Ada' } } },
        { level: 'debug' },
      ],
      careful: ['console_log', { message: 'Running low' }, { level: 'warning' }],
    },
    wires: ['main > detail > careful'],
  } as const;

  test('has levels, a filter, values that expand and links to blocks', async ({ page }) => {
    const app = await Simulating.with(page, logs);
    const lines = app.console.locator('.console-row');
    await app.play();
    await expect(lines).toHaveText([/Started main/, /pad/, /Running low/, /Finished 3 steps/]);
    await app.console.getByLabel('Level').selectOption('warning');
    await expect(lines).toHaveText([/Running low/]);
    await lines.getByRole('button', { name: 'Log' }).click();
    await expect(app.block('careful')).toHaveClass(/selected/);
    await app.console.getByLabel('Level').selectOption('all');
    await app.console.getByRole('searchbox').fill('ada');
    await expect(lines).toHaveText([/pad/]);
    await lines.getByRole('button', { name: /pad/ }).click();
    await lines.getByRole('button', { name: /^user/ }).click();
    await expect(lines.getByRole('listitem').last()).toHaveText('name:"Ada"');
  });

  test('states its cap, and follows to the end', async ({ page }) => {
    const app = await Simulating.with(page, {
      blocks: { loop: ['loop_count', { count: 10_005 }], log: 'console_log' },
      wires: ['main > loop', 'loop.body > log', 'loop.index > log.message'],
    });
    await app.play();
    await expect(app.console).toContainText('keeps the first 10,000 lines. 5 more are left out');
    await expect(app.console.getByText('Finished')).toBeInViewport();
  });

  test('closes, and comes back from the Options menu', async ({ page }) => {
    const app = await Simulating.with(page, logs);
    await app.play();
    await app.console.getByRole('button', { name: 'Close this pane' }).click();
    await expect(app.console).toBeHidden();
    await app.option('Console');
    await expect(app.console).toContainText('Running low');
  });
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`a failed run and its values are accessible in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    const app = await Simulating.with(page, {
      blocks: {
        loop: ['loop_count', { count: 2 }],
        warn: ['console_log', {}, { level: 'warning' }],
        fail: ['flow_fail', { message: 'Out of paper' }],
      },
      wires: ['main > loop', 'loop.body > warn', 'loop.index > warn.message', 'loop.done > fail'],
    });
    await app.play('Failed');
    await expect(app.details).toContainText('Inputs');
    await app.expectAccessible();
    await app.cards('loop').first().click();
    await expect(app.dialog.locator('pre')).toBeVisible();
    await app.expectAccessible();
  });
}
