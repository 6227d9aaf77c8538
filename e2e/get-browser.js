// Makes sure that the browser tests have a Chromium: the one on PATH, Playwright's download, or Debian's package.
import { spawnSync } from 'node:child_process';
import { chromiumOnPath } from './chromium.js';

const succeeds = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;
const asRoot = process.getuid?.() === 0 ? '' : 'sudo ';
const playwrightInstall = `npx playwright install ${asRoot ? '' : '--with-deps '}--only-shell chromium`;

const hasBrowser =
  chromiumOnPath() ||
  succeeds(playwrightInstall) ||
  succeeds(`${asRoot}apt-get update && ${asRoot}apt-get install -y chromium`);

if (!hasBrowser) {
  console.error('The browser tests need Chromium. Install it, put it on PATH and try again.');
  process.exit(1);
}
