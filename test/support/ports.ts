import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Resolves to nothing if the port is taken. */
async function take(port) {
  const server = createServer().listen(port, '127.0.0.1').unref();
  return once(server, 'listening').then(
    () => server,
    () => undefined,
  );
}

async function isFree(port) {
  const server = await take(port);
  return server && once(server.close(), 'close');
}

/**
 * A port P such that P-1 to P+1, and the same plus 100, are free: the six that `up` takes with HTTP_PORT=P.
 * They are below the range that the system hands out, so no outgoing connection takes one meanwhile.
 * No two such sets overlap, and this process keeps P+2, so no other test is given them.
 */
export async function freePort() {
  for (;;) {
    const port = 10_001 + 200 * randomInt(110) + 4 * randomInt(25);
    if (!(await take(port + 2))) continue;
    const free = await Promise.all([-1, 0, 1, 99, 100, 101].map((offset) => isFree(port + offset)));
    if (free.every(Boolean)) return port;
  }
}
