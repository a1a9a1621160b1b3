import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Stands between a service and the test's PostgreSQL, so that a test can take the database away from that service alone. */
export async function startDatabaseProxy(databaseUrl) {
  const target = new URL(databaseUrl);
  const links = new Set();
  let state = 'open';
  let awaited;

  const server = createServer((near) => {
    if (state === 'cut') return void near.destroy();
    const far = connect(Number(target.port || 5432), target.hostname);
    const link = { sent: '', silent: state === 'frozen', end: () => [near, far].map((end) => end.destroy()) };
    links.add(link);
    for (const end of [near, far])
      end.on('error', () => {}).on('close', () => links.delete(link) && link.end());
    near.on('data', async (bytes) => {
      if (link.silent) return;
      link.sent = (link.sent + bytes.toString('latin1')).slice(-4096);
      link.listens ||= link.sent.includes('listen "');
      if (awaited?.pattern.test(link.sent)) {
        const { act, replied } = awaited;
        awaited = undefined;
        await act(link);
        far.once('data', replied);
      }
      far.write(bytes);
    });
    far.on('data', (bytes) => (link.doomed ? link.end() : link.silent || near.write(bytes)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = new URL(databaseUrl);
  url.host = `127.0.0.1:${server.address().port}`;

  /** The next time that a connection's last bytes match, they wait for `act`. Resolves at the server's reply. */
  const whenSent = (pattern, act) => new Promise((replied) => (awaited = { pattern, act, replied }));

  function cut() {
    state = 'cut';
    for (const link of links) link.end();
  }
  return {
    env: { DATABASE_URL: url.href },
    /** As when the server is down: connections break, and new ones fail. */
    cut,
    /** As when its host is lost: nothing breaks and nothing arrives. These connections never work again. */
    freeze() {
      state = 'frozen';
      for (const link of links) link.silent = true;
    },
    restore: () => void (state = 'open'),
    /** The working connections that LISTEN. Set `silent` on one, or `end` it. */
    listeners: () => [...links].filter(({ listens, silent }) => listens && !silent),
    whenSent,
    /** The server gets these bytes, and the service never hears its reply. */
    loseReplyTo: (pattern) => void whenSent(pattern, (link) => (link.doomed = true)),
    close() {
      cut();
      server.close();
    },
  };
}
