import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';

/** The server cannot start, for a reason that its user can mend. */
export class StartError extends Error {}

/** Serves the built editor in `folder`, and gives its address once it is listening. */
export async function serveEditor(folder: string, port: number, host: string): Promise<string> {
  if (!existsSync(join(folder, 'index.html'))) {
    throw new StartError(`The editor is not built in ${folder}. Run "npm run build".`);
  }
  // Node would take an empty host to mean every network.
  if (host === '') throw new StartError('The host is empty. Give an address, such as 127.0.0.1.');

  const files = sirv(folder, {
    // Looks at the disk for each request, so that a rebuild needs no restart.
    dev: true,
    setHeaders(response, path) {
      const isHashed = path.startsWith('/assets/');
      response.setHeader('Cache-Control', isHashed ? 'public, max-age=31536000, immutable' : 'no-store');
      response.setHeader('X-Content-Type-Options', 'nosniff');
    },
  });
  const server = createServer((request, response) => {
    // Nothing here needs ranges, and sirv throws on one that runs backwards.
    delete request.headers.range;
    if (request.url === '/healthz') response.end('ok');
    else files(request, response);
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new StartError(explain(error as NodeJS.ErrnoException, port, host), { cause: error });
  }
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

function explain({ code, message }: NodeJS.ErrnoException, port: number, host: string): string {
  if (code !== 'EADDRINUSE') return `Cyanotype cannot listen on ${host}, port ${port}: ${message}`;
  return (
    `Port ${port} on ${host} is taken. Is Cyanotype running already? Stop what uses the port, or choose ` +
    'another with --port. A browser keeps saved blueprints by address, so another port starts without them.'
  );
}
