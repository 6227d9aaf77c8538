// The same gestures for both pages, which share React Flow's viewport element.
import type { Page } from '@playwright/test';
import { expectResult, median } from '../measure.ts';

type Point = { x: number; y: number };
const VIEWPORT = '.react-flow__viewport';

/** From the start of the navigation to the first frame that has the selector's element. */
export async function timeOpening(page: Page, address: string, selector: string): Promise<number> {
  await page.goto('about:blank');
  await page.goto(address, { waitUntil: 'commit' });
  return page.evaluate(
    (wanted) =>
      new Promise<number>((resolve) => {
        const look = () =>
          document.querySelector(wanted)
            ? setTimeout(() => resolve(performance.now()))
            : requestAnimationFrame(look);
        requestAnimationFrame(look);
      }),
    selector,
  );
}

function cameraOf(page: Page): Promise<Point & { zoom: number }> {
  return page.locator(VIEWPORT).evaluate((viewport) => {
    const { a, e, f } = new DOMMatrix(viewport.style.transform);
    return { x: e, y: f, zoom: a };
  });
}

/** Turns the wheel over the blueprint's origin. */
export async function zoomTo(page: Page, zoom: number): Promise<void> {
  const from = await cameraOf(page);
  await page.locator('.react-flow__pane').evaluate(
    (pane, { x, y, deltaY }) => {
      const { left, top } = pane.getBoundingClientRect();
      pane.dispatchEvent(
        new WheelEvent('wheel', {
          bubbles: true,
          cancelable: true,
          clientX: left + x,
          clientY: top + y,
          deltaY,
        }),
      );
    },
    { ...from, deltaY: -500 * Math.log2(zoom / from.zoom) },
  );
  await page.waitForTimeout(1500);
  expectResult((await cameraOf(page)).zoom.toFixed(3), zoom.toFixed(3));
}

/** The median time of a frame while the pointer goes out and back, with one move in every frame. */
export async function timeDrag(
  page: Page,
  from: Point,
  button: 'left' | 'middle',
  watched: string,
  step = 14,
): Promise<number> {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down({ button });
  const { frames, places } = await page.evaluate(
    async ({ x, y, selector, pace }) => {
      const HALF = 20;
      const [times, seen] = [[] as number[], new Set<string>()];
      for (let i = 0; i <= 2 * HALF; i++) {
        const away = pace * (HALF - Math.abs(HALF - i));
        const init = { bubbles: true, view: window, buttons: 1, clientX: x - away, clientY: y - away / 2 };
        document.body.dispatchEvent(new PointerEvent('pointermove', init));
        document.body.dispatchEvent(new MouseEvent('mousemove', init));
        await new Promise(requestAnimationFrame);
        times.push(performance.now());
        seen.add(document.querySelector<HTMLElement>(selector)!.style.transform);
      }
      return { frames: times.slice(1).map((time, i) => time - times[i]!), places: seen.size };
    },
    { ...from, selector: watched, pace: step },
  );
  await page.mouse.up({ button });
  expectResult(places > 10, true);
  return median(frames);
}

export async function timePan(page: Page, zoom: number, step?: number): Promise<number> {
  await zoomTo(page, zoom);
  return timeDrag(page, { x: 700, y: 520 }, 'middle', VIEWPORT, step);
}

export async function heapOf(page: Page): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('HeapProfiler.collectGarbage');
  return (await devtools.send('Runtime.getHeapUsage')).usedSize;
}

/** From a key press to the end of the frame after it, and the longest task in the second that follows. */
export async function timeKey(page: Page, keys: string): Promise<{ shown: number; longestAfter: number }> {
  const watch = await page.evaluateHandle(() => ({
    timing: new Promise<{ shown: number; longestAfter: number }>((resolve) => {
      const measure = async ({ key, timeStamp }: KeyboardEvent): Promise<void> => {
        if (key === 'Control' || key === 'Meta') return;
        removeEventListener('keydown', measure, true);
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        const shown = performance.now() - timeStamp;
        let longestAfter = 0;
        for (let last = performance.now(); last < timeStamp + shown + 1000; last = performance.now()) {
          await new Promise((done) => setTimeout(done));
          longestAfter = Math.max(longestAfter, performance.now() - last);
        }
        resolve({ shown, longestAfter });
      };
      addEventListener('keydown', measure, true);
    }),
  }));
  await page.keyboard.press(keys);
  return watch.evaluate(({ timing }) => timing);
}
