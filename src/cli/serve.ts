import { fileURLToPath } from 'node:url';
import { serveEditor, StartError } from '../server/serve-editor.ts';
import { print } from './terminal.ts';

export interface ServeFlags {
  readonly port: number;
  readonly host: string;
}

export async function serve({ port, host }: ServeFlags): Promise<void> {
  // This file is built into dist/cli, beside dist/editor.
  const folder = fileURLToPath(new URL(/* @vite-ignore */ '../editor', import.meta.url));
  try {
    const address = await serveEditor(folder, port, host);
    await print(process.stdout, [`Cyanotype is at ${address}\n`]);
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    process.exitCode = 1;
    await print(process.stderr, [`${error.message}\n`]);
  }
}
