import type { Browser, Page } from '@playwright/test';
import { library } from '../../src/blocks/index.ts';
import { prepare } from '../../src/engine/prepare.ts';
import { Trace } from '../../src/engine/trace.ts';
import { Debugger } from '../../src/simulator/debug/debugger.ts';
import type { Breakpoints } from '../../src/simulator/debug/messages.ts';
import { Simulation } from '../../src/simulator/simulation.ts';
import { sorting } from '../../src/testing/runs.ts';
import {
  call,
  fn,
  log,
  repeat,
  returns,
  toBlueprint,
  variable,
  type Sketch,
} from '../../src/testing/sketch.ts';
import { visitWith, withBrowser, withSite } from '../browser.ts';
import { expectResult, median, race, type Work } from '../measure.ts';
import { formatTime, printTable } from '../print.ts';

const JUMP_GOAL_MS = 100;
const PASSES = 20_000;
/** Along the slider. The far end is the slowest, so it comes up again and again. */
const PLACES = [
  0.5, 1, 0.1, 0.9, 0.3, 1, 0.7, 0.02, 0.98, 0.4, 1, 0.6, 0.2, 0.8, 0.05, 1, 0.45, 0.95, 0.15, 1,
];

/** Six steps a pass, three of them in a call. */
const calling: Sketch = {
  blocks: {
    loop: repeat(166_667),
    call: call('double'),
    add: variable('add'),
    done: log('done'),
    double: fn('double', { n: 'number' }, { twice: 'number' }),
    times: ['number_multiply', { b: 2 }],
    back: returns('double'),
  },
  wires: [
    'main > loop',
    'loop.body > call > add',
    'loop.done > done',
    'loop.index > call.n',
    'call.twice > add.by',
    'double > back',
    'double.n > times.a',
    'times.result > back.twice',
  ],
};

/** With no breakpoints given, the simulation has no debugger at all. */
function simulating(breakpoints?: Breakpoints): Work {
  const plan = prepare([toBlueprint(sorting(PASSES))], library).plan!;
  const trace = new Trace(plan.nodes);
  return async (times) => {
    for (let i = 0; i < times; i++) {
      trace.clear();
      const debug = breakpoints && new Debugger(plan.nodes, trace);
      debug?.setRules({ breakpoints: [breakpoints!] });
      const simulation = new Simulation(plan, { now: 0, seed: 1, trace, debugger: debug, onLog() {} });
      await simulation.call(plan.functions.get('main')!, []);
      expectResult(trace.length, PASSES * 5 + 4);
    }
  };
}

async function play(browser: Browser, address: string, sketch: Sketch): Promise<Page> {
  const page = await visitWith(browser, address, sketch);
  await page.locator('[data-block=loop]').waitFor();
  await page.getByRole('button', { name: 'Fit to view' }).click();
  await page.getByRole('button', { name: 'Play main' }).click();
  await page.getByRole('button', { name: 'Simulate', exact: true }).click();
  await page.locator('[data-status=completed]').waitFor();
  await page.locator('[data-sonner-toast]').waitFor({ state: 'detached' });
  return page;
}

/** From a press on the slider to the painted frame in which the steps, the canvas and the debugger have all moved. */
async function timeJump(page: Page, place: number): Promise<number> {
  const watch = await page.evaluateHandle(() => {
    const look = (): string[] =>
      ['.step-details h3, .step-details p', '.run-count', '.debug-fold'].map((parts) =>
        [...document.querySelectorAll(parts)].map(({ outerHTML }) => outerHTML).join(),
      );
    const before = look();
    const time = new Promise<number>((resolve) => {
      const measure = ({ timeStamp }: Event): void => {
        const check = (): unknown =>
          look().every((part, i) => part !== before[i])
            ? setTimeout(() => resolve(performance.now() - timeStamp))
            : requestAnimationFrame(check);
        requestAnimationFrame(check);
      };
      addEventListener('pointerdown', measure, { capture: true, once: true });
    });
    return { time };
  });
  const { x, y, width, height } = (await page.getByRole('slider').boundingBox())!;
  await page.mouse.click(x + 1 + place * (width - 2), y + height / 2);
  const time = await watch.evaluate((watched) => watched.time);
  // What this jump left to draw must not count for the next, or against it.
  await page.waitForTimeout(200);
  return time;
}

/** What the debugger costs a run, and how soon the editor shows any moment of a long one. */
export default async function debuggerSuite(): Promise<void> {
  const medians = await race(
    new Map([
      ['No debugger', simulating()],
      ['No breakpoints', simulating({})],
      ['A breakpoint outside the loop', simulating({ done: { condition: 'false' } })],
      [
        'A false condition in every pass',
        simulating({ branch: { condition: 'loop.index < 0 and high > 0' } }),
      ],
    ]),
  );
  const plain = medians.get('No debugger')!;
  printTable(
    ['A traced run of 100,004 steps', 'Time', 'Cost'],
    [...medians].map(([name, time]) => [name, formatTime(time), `${(time / plain).toFixed(2)}×`]),
  );

  const rows: string[][] = [];
  await withSite((address) =>
    withBrowser(async (browser) => {
      for (const [name, sketch] of Object.entries({
        'A loop': sorting(200_000),
        'A loop of calls': calling,
      })) {
        const page = await play(browser, address, sketch);
        const times: number[] = [];
        for (const place of PLACES) times.push(await timeJump(page, place));
        await page.close();
        const met = times.filter((time) => time <= JUMP_GOAL_MS).length;
        const figures = [times[0]!, median(times), Math.max(...times.slice(1))].map(formatTime);
        rows.push([name, ...figures, `${met} of ${times.length}`]);
      }
    }),
  );
  printTable(
    ['A jump in a million steps', 'First', 'Median', 'Slowest later one', `Within ${JUMP_GOAL_MS} ms`],
    rows,
  );
}
