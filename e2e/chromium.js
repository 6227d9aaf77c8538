import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Without one, Playwright uses its own download. */
export function chromiumOnPath() {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
    .find((path) => existsSync(path));
}
