import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Browser, type Page } from '@playwright/test';
import { build, preview, type InlineConfig } from 'vite';
import { chromiumOnPath } from '../e2e/chromium.js';
import { Editor } from '../e2e/editor.ts';
import { toJson, type Sketch } from '../src/testing/sketch.ts';

/** Builds a page, by default the editor, and serves it on loopback for as long as `work` takes. */
export async function withSite<T>(
  work: (address: string) => Promise<T>,
  config: InlineConfig = {},
): Promise<T> {
  const outDir = mkdtempSync(join(tmpdir(), 'cyanotype-bench-'));
  const settings: InlineConfig = { ...config, logLevel: 'error', build: { outDir, emptyOutDir: true } };
  await build(settings);
  const server = await preview({ ...settings, preview: { ...config.preview, port: 0, strictPort: false } });
  try {
    return await work(server.resolvedUrls!.local[0]!);
  } finally {
    await server.close();
    rmSync(outDir, { recursive: true });
  }
}

export async function withBrowser<T>(
  work: (browser: Browser) => Promise<T>,
  args: string[] = [],
): Promise<T> {
  const browser = await chromium.launch({ channel: 'chromium', executablePath: chromiumOnPath(), args });
  try {
    return await work(browser);
  } finally {
    await browser.close();
  }
}

/** A first visit to the editor, in which a blueprint is imported. */
export async function visitWith(browser: Browser, address: string, sketch: Sketch): Promise<Page> {
  const editor = await Editor.open(
    await browser.newPage({ viewport: { width: 1280, height: 720 } }),
    address,
  );
  await editor.importText(JSON.stringify(toJson(sketch)));
  return editor.page;
}
