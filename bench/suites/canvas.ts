import type { Browser, Page } from '@playwright/test';
import react from '@vitejs/plugin-react';
import { Editor } from '../../e2e/editor.ts';
import { withBrowser, withSite } from '../browser.ts';
import { heapOf, timeDrag, timeKey, timeOpening, timePan, zoomTo } from '../canvas/gestures.ts';
import { asBlueprint, EXTENT } from '../canvas/graph.ts';
import { expectResult, median } from '../measure.ts';
import { formatRatio, formatTime, printTable } from '../print.ts';

const ROUNDS = 5;
const GOALS = {
  Open: 8,
  'Pan at zoom 1': 8,
  'Pan at zoom 0.5': 5,
  'Pan with all in view': 10,
  'Drag one block': 8,
  Heap: 5,
};
const DISPLAY_LIMIT_MS = 17.5;

type Figures = Record<keyof typeof GOALS, number>;
type Size = { width: number; height: number };

async function newPage(browser: Browser): Promise<Page> {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  page.setDefaultTimeout(300_000);
  return page;
}

async function measure(
  page: Page,
  address: string,
  size: Size,
  shown: string,
  openings: number,
): Promise<Figures> {
  const opens = [];
  for (let i = 0; i < openings; i++) opens.push(await timeOpening(page, address, shown));
  const heap = await heapOf(page);
  const [whole, half, near] = [
    await timePan(page, (size.width - 96) / EXTENT.width, 2),
    await timePan(page, 0.5),
    await timePan(page, 1),
  ];
  const header = (await page.locator('[data-block=b144] .block-header').boundingBox())!;
  const drag = await timeDrag(
    page,
    { x: header.x + 30, y: header.y + 12 },
    'left',
    '.react-flow__node[data-id=b144]',
  );
  return {
    Open: median(opens),
    'Pan at zoom 1': near,
    'Pan at zoom 0.5': half,
    'Pan with all in view': whole,
    'Drag one block': drag,
    Heap: heap,
  };
}

async function timeEdits(editor: Editor): Promise<string[][]> {
  const { page } = editor;
  const samples = new Map<string, Awaited<ReturnType<typeof timeKey>>[]>();
  const time = async (name: string, keys: string): Promise<void> => {
    samples.set(name, [...(samples.get(name) ?? []), await timeKey(page, keys)]);
  };
  await zoomTo(page, 1);
  await page.evaluate((text) => navigator.clipboard.writeText(text), JSON.stringify(asBlueprint(1000)));
  const field = editor.block('b72').getByRole('textbox', { name: 'b' });
  for (let round = 0; round < ROUNDS; round++) {
    await field.click();
    await time('Type in a field', '7');
    await page.keyboard.press('Escape');
    await time('Move one block', 'ArrowRight');
    await time('Undo that', 'ControlOrMeta+z');
    await time('Delete one block', 'Delete');
    await time('Undo the deletion', 'ControlOrMeta+z');
    await time('Select all', 'ControlOrMeta+a');
    await time('Move all', 'ArrowRight');
    await time('Undo moving all', 'ControlOrMeta+z');
    await time('Paste 1,000', 'ControlOrMeta+v');
    await editor.inspector.getByText('1,000 blocks').waitFor();
    await time('Undo the paste', 'ControlOrMeta+z');
  }
  expectResult(await field.inputValue(), `1${'7'.repeat(ROUNDS)}`);
  return [...samples].map(([name, timings]) => [
    name,
    formatTime(median(timings.map(({ shown }) => shown))),
    formatTime(median(timings.map(({ longestAfter }) => longestAfter))),
  ]);
}

/** 5,000 blocks in the editor, beside the same graph in a stock React Flow page of the same size. */
export default function canvas(): Promise<void> {
  return withBrowser(async (browser) => {
    const { ours, size, edits } = await withSite(async (address) => {
      const editor = await Editor.open(await newPage(browser), address);
      await editor.canvas.press('ControlOrMeta+b');
      for (const pane of [editor.trace, editor.console])
        await pane.getByRole('button', { name: 'Close' }).click();
      await editor.load({ ...asBlueprint() });
      await editor.saved();
      const box = (await editor.canvas.boundingBox())!;
      const figures = await measure(editor.page, editor.page.url(), box, '[data-block=b0]', ROUNDS);
      const rows = await timeEdits(editor);
      await editor.page.close();
      return { ours: figures, size: box, edits: rows };
    });
    printTable(['Edit', 'On screen', 'Longest pause after it (checking, saving)'], edits);

    const stock = await withSite(
      async (address) =>
        measure(
          await newPage(browser),
          `${address}?width=${size.width}&height=${size.height}`,
          size,
          '.react-flow__edge',
          1,
        ),
      { configFile: false, root: 'bench/canvas/stock', plugins: [react()] },
    );
    const rows = (Object.keys(GOALS) as (keyof Figures)[]).map((name) => {
      const format = name === 'Heap' ? (bytes: number) => `${Math.round(bytes / 1e6)} MB` : formatTime;
      const ratio = stock[name] / ours[name];
      const isMet = ratio >= GOALS[name] || (name !== 'Heap' && ours[name] <= DISPLAY_LIMIT_MS);
      return [name, format(stock[name]), format(ours[name]), `${GOALS[name]}×`, formatRatio(ratio, isMet)];
    });
    printTable(['5,000 blocks', 'Stock React Flow', 'Cyanotype', 'Goal', 'Ratio'], rows);
  });
}
