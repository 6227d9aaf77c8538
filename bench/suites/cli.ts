import { execFileSync, execSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeBlueprint } from '../../src/blueprint/file.ts';
import { chain, toBlueprint } from '../../src/testing/sketch.ts';
import { expectResult, race, type Work } from '../measure.ts';
import { formatTime, printTable } from '../print.ts';

function starting(args: readonly string[], ending: string): Work {
  return (times) => {
    for (let i = 0; i < times; i++) {
      expectResult(execFileSync(process.execPath, args, { encoding: 'utf8' }).slice(-ending.length), ending);
    }
  };
}

/** Whole processes, from start to exit. */
export default async function cli(): Promise<void> {
  execSync('npm run build:cli');
  const folder = mkdtempSync(join(tmpdir(), 'cyanotype-bench-'));
  const commands = new Map([['Node alone', starting(['-p', '1'], '1\n')]]);
  for (const blocks of [10, 100_000]) {
    const file = join(folder, `${blocks}.blueprint.json`);
    const source = writeBlueprint(toBlueprint(chain(blocks - 2)));
    writeFileSync(file, source);
    const size = `${blocks.toLocaleString('en-US')} blocks`;
    commands.set(`check, ${size}`, starting(['dist/cli/main.js', 'check', file], 'No problems in 1 file.\n'));
    commands.set(`run, ${size}`, starting(['dist/cli/main.js', 'run', file], `total: ${blocks - 2}\n`));
  }
  const medians = await race(commands, 9);
  rmSync(folder, { recursive: true });
  printTable(
    ['Command', 'Time'],
    [...medians].map(([name, time]) => [name, formatTime(time)]),
  );
}
