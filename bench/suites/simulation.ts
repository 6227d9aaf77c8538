import type { Browser, Page } from '@playwright/test';
import { sorting } from '../../src/testing/runs.ts';
import { type Sketch } from '../../src/testing/sketch.ts';
import { visitWith, withBrowser, withSite } from '../browser.ts';
import { median } from '../measure.ts';
import { formatTime, printTable } from '../print.ts';

const ROUNDS = 7;
// A page may only measure its memory, and its workers', when it is isolated.
const ISOLATED = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

interface Timing {
  firstStep: number;
  whole: number;
  longestTask: number;
}

/** A first visit, with the dialog of the blueprint's main function open. */
async function visit(browser: Browser, address: string, sketch: Sketch): Promise<Page> {
  const page = await visitWith(browser, address, sketch);
  await page.locator('[data-block=scaled]').waitFor();
  await page.getByRole('button', { name: 'Play main' }).click();
  // A new window keeps Chromium busy for a while, as long as a person takes to fill in the dialog.
  await page.waitForTimeout(2000);
  return page;
}

/** From a key press to the frame with the first step, and to the one that says the run has completed. */
async function timeRun(page: Page, keys: string, steps: string): Promise<Timing> {
  const watch = await page.evaluateHandle(() => {
    const painted = (isThere: () => boolean) =>
      new Promise<number>((resolve) => {
        const look = () =>
          isThere() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
        requestAnimationFrame(look);
      });
    const timing = new Promise<Timing>((resolve) => {
      const measure = async ({ key, timeStamp }: KeyboardEvent): Promise<void> => {
        if (key !== 'Enter') return;
        removeEventListener('keydown', measure, true);
        const tasks = [0];
        new PerformanceObserver((list) =>
          tasks.push(...list.getEntries().map(({ duration }) => duration)),
        ).observe({
          type: 'longtask',
        });
        const before = document.querySelector('[role=treeitem]');
        const first = await painted(
          () => ![before, null].includes(document.querySelector('[role=treeitem]')),
        );
        const last = await painted(() => document.querySelector('[data-status=completed]') !== null);
        setTimeout(
          () =>
            resolve({
              firstStep: first - timeStamp,
              whole: last - timeStamp,
              longestTask: Math.max(...tasks),
            }),
          300,
        );
      };
      addEventListener('keydown', measure, true);
    });
    return { timing };
  });
  await page.keyboard.press(keys);
  const timing = await watch.evaluate((watched) => watched.timing);
  await page.getByRole('region', { name: 'Trace' }).getByText(`${steps} steps`).waitFor();
  return timing;
}

function memoryOf(page: Page): Promise<number> {
  return page.evaluate(async () => {
    const measuring = performance as unknown as {
      measureUserAgentSpecificMemory(): Promise<{ bytes: number }>;
    };
    return (await measuring.measureUserAgentSpecificMemory()).bytes;
  });
}

async function measure(browser: Browser, address: string): Promise<string[][]> {
  const rows: string[][] = [];
  for (const passes of [4, 200_000]) {
    const steps = (passes * 5 + 4).toLocaleString('en-US');
    const samples = { Simulate: [] as Timing[], 'Re-run': [] as Timing[] };
    let memory = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const page = await visit(browser, address, sorting(passes));
      samples.Simulate.push(await timeRun(page, 'Enter', steps));
      samples['Re-run'].push(await timeRun(page, 'ControlOrMeta+Enter', steps));
      memory = Math.max(memory, await memoryOf(page));
      await page.close();
    }
    for (const [action, timings] of Object.entries(samples)) {
      const slow = timings.map(({ longestTask }) => longestTask).filter(Boolean);
      rows.push([
        `${action}, ${steps} steps`,
        formatTime(median(timings.map(({ firstStep }) => firstStep))),
        formatTime(median(timings.map(({ whole }) => whole))),
        `${slow.length} of ${ROUNDS}${slow.length > 0 ? `, at most ${formatTime(Math.max(...slow))}` : ''}`,
        `${Math.round(memory / 1e6)} MB`,
      ]);
    }
  }
  return rows;
}

/** The built editor in Chromium, from pressing Simulate or Re-run. */
export default async function simulation(): Promise<void> {
  const rows = await withSite(
    (address) =>
      withBrowser(
        (browser) => measure(browser, address),
        ['--enable-blink-features=ForceEagerMeasureMemory'],
      ),
    { preview: { headers: ISOLATED } },
  );
  printTable(
    ['Run', 'First step on screen', 'Completed', 'Runs with a task over 50 ms', 'Page and worker'],
    rows,
  );
}
