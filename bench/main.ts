import { availableParallelism, cpus } from 'node:os';
import { basename } from 'node:path';

// A suite is a file in suites/ whose default export measures and prints.
const files = import.meta.glob<() => Promise<void>>('./suites/*.ts', { import: 'default' });
const suites = new Map(Object.entries(files).map(([path, load]) => [basename(path, '.ts'), load]));

const chosen = process.argv.length > 2 ? process.argv.slice(2) : [...suites.keys()];
const unknown = chosen.find((name) => !suites.has(name));
if (unknown !== undefined) {
  console.error(`There is no suite "${unknown}". Choose from: ${[...suites.keys()].join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of chosen) {
  console.log(`\n# ${name}\n`);
  const run = await suites.get(name)!();
  await run();
}
