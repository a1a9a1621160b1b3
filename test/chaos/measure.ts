import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { messageOf } from '../support/client.ts';
import { metricAt } from '../support/drill.ts';
import { until } from '../support/until.ts';
import { startFleet } from './fleet.ts';
import { atRate, createAsker, fromClients, openConnections, rpcOf } from './load.ts';

// Measures one replica of each service, on the demo shop and a PostgreSQL of its own, with default limits.

const MAX_IN_FLIGHT = 1024;
const SLOW_MS = 1000;
/** Twice the longest Retry-After, so that everyone who is refused comes back. */
const OVERLOAD_SECONDS = 60;
const STREAMS = 10_000;
const TASKS = 1_000_000;
/** Node sizes its heap by the memory that it sees, and on a large machine leaves hundreds of MiB uncollected. */
const AS_IN_A_POD = { NODE_OPTIONS: '--max-old-space-size=256 --max-semi-space-size=16' };

const mib = async ({ url }, name) => Math.round((await metricAt(url, name)) / 2 ** 20);
const resident = (replica) => mib(replica, 'process_resident_memory_bytes');

/** Offers load for some seconds, prints what came of it, and resolves to the whole answers a second. */
async function phase(title, seconds, offer) {
  const { ask, times } = createAsker();
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  // What is still on its way when the offer stops comes in with no load beside it, and is not counted.
  let inTime;
  const soFar = () => ({ took: elapsed(), outcomes: structuredClone(times) });
  await offer(ask, () => elapsed() < seconds || !(inTime ??= soFar()));
  const { took, outcomes } = inTime ?? soFar();
  const figures = Object.entries(outcomes).flatMap(([outcome, all]) => {
    const sorted = Float64Array.from(all).sort();
    const at = (share) => sorted[Math.floor(all.length * share)].toFixed(0);
    return all.length > 0
      ? `${(all.length / took).toFixed(0)}/s ${outcome} (p50 ${at(0.5)} ms, p99 ${at(0.99)} ms)`
      : [];
  });
  console.log(`${title}: ${figures.join(', ')}`);
  return outcomes.answered.length / took;
}

const OFFERS = {
  'clients that heed Retry-After': (crowd, _peak, ...how) => fromClients(crowd, ...how),
  'arrivals at ten times the peak that heed nothing': (crowd, peak, ...how) =>
    atRate(10 * peak, crowd, ...how),
};

/** Finds the peak with `clients`, and then offers ten times as much in two ways. */
async function overloadWith(orders, clients) {
  const regulars = (await openConnections(orders, clients)).map(fromElsewhere);
  // They wait 0.1 s after a refusal, so that their rate is all that the service will give.
  const usual = (title, seconds) =>
    phase(title, seconds, (ask, goesOn) =>
      fromClients(regulars, async (one) => Math.min(await ask(one), 0.1), goesOn),
    );
  await usual('warming up', 20);
  let before = await usual(`${clients} clients`, 15);
  for (const [title, offer] of Object.entries(OFFERS)) {
    const crowd = await openConnections(orders, 10 * MAX_IN_FLIGHT);
    const others = await openConnections(orders, 50);
    const [kept, , next] = await Promise.all([
      phase(title, OVERLOAD_SECONDS, (...how) => offer(crowd, before, ...how)),
      phase('other shoppers meanwhile', OVERLOAD_SECONDS, (...how) =>
        atRate(20, others.map(fromElsewhere), ...how),
      ),
      sleep(OVERLOAD_SECONDS * 1000).then(() => usual(`${clients} clients, straight after`, 15)),
    ]);
    for (const connection of [...crowd, ...others]) connection.close();
    // A machine's speed drifts, so the peak is taken on both sides.
    const later = await usual(`${clients} clients`, 15);
    const share = (rate) => `${((200 * rate) / (before + later)).toFixed(0)}%`;
    console.log(`  kept ${share(kept)} of the peak, and then ${share(next)}`);
    before = later;
  }
  for (const connection of regulars) connection.close();
}

let shoppers = 0;
/** The crowd has one address, and each request on this connection has another. */
const fromElsewhere = (connection) => ({
  ...connection,
  send: ({ headers, ...request }) =>
    connection.send({ ...request, headers: `${headers}x-forwarded-for: 2001:db8::${++shoppers}\r\n` }),
});

async function overload([orders, shipping]) {
  console.log('With the processor as the limit');
  await overloadWith(orders, 256);

  console.log(
    `With each parcel taking ${SLOW_MS} ms, as on a real carrier, so that MAX_IN_FLIGHT is the limit`,
  );
  await orders.stop();
  await orders.start({ ...orders.env, SHIPPING_URL: await slowWayTo(shipping) });
  await overloadWith(orders, MAX_IN_FLIGHT);
}

async function slowWayTo({ port }) {
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    near.on('data', (chunk) => setTimeout(() => far.write(chunk), SLOW_MS));
    far.pipe(near);
    for (const socket of [near, far]) socket.on('error', () => [near, far].map((end) => end.destroy()));
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: MAX_IN_FLIGHT }), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Each question is a task in the order agent and another in the shipping agent. */
async function memory(replicas) {
  const connections = await openConnections(replicas[0], 256);
  for (let done = 0; done < TASKS;) {
    const goal = done + TASKS / 10;
    await phase(`to ${goal} tasks`, Infinity, (ask) =>
      fromClients(
        connections,
        (one) => ++done && ask(one),
        () => done < goal,
      ),
    );
    for (const replica of replicas.slice(0, 2)) {
      const heap = await mib(replica, 'nodejs_heap_size_used_bytes');
      console.log(`  ${replica.role}: ${await resident(replica)} MiB resident, ${heap} MiB of heap in use`);
    }
  }
}

/** Each stream has its own socket and its own task, which waits for an order number and at last gets one. */
async function streams([orders]) {
  const askers = await openConnections(orders, 50);
  const inTurn = (count, work) =>
    Promise.all(
      askers.map(async (asker, first) => {
        for (let index = first; index < count; index += askers.length) await work(asker, index);
      }),
    );
  const open = [];
  let highest = await resident(orders);
  console.log(`idle: ${highest} MiB resident`);
  const sampling = setInterval(
    () => void resident(orders).then((now) => (highest = Math.max(highest, now))),
    500,
  );

  const readers = await openConnections(orders, STREAMS);
  await inTurn(STREAMS, async (asker) => {
    const question = messageOf('Where is my order?', { skillId: 'order-status' });
    const { id } = JSON.parse(await asker.send(rpcOf('SendMessage', question))).result.task;
    open.push({ id, heard: readers.pop().send(rpcOf('SubscribeToTask', { id })) });
  });
  await until(async () => (await metricAt(orders.url, 'streams_open')) === STREAMS, {
    timeoutMs: 120_000,
    everyMs: 500,
  });
  await sleep(30_000);
  console.log(`${STREAMS} streams open for 30 s: ${await resident(orders)} MiB resident`);
  await phase('questions beside them', 10, (...how) => fromClients(askers, ...how));

  await inTurn(STREAMS, async (asker, index) => {
    await asker.send(rpcOf('SendMessage', messageOf('ORD-1003', { taskId: open[index].id })));
    assert.ok((await open[index].heard).includes('TASK_STATE_COMPLETED'));
  });
  clearInterval(sampling);
  console.log(`every stream got its answer; the most that was resident is ${highest} MiB`);
}

const MEASUREMENTS = { overload, memory, streams };
const options = Object.fromEntries(Object.keys(MEASUREMENTS).map((name) => [name, { type: 'boolean' }]));
const chosen = Object.keys(parseArgs({ options }).values);
if (chosen.length === 0) throw new Error('Name a measurement: --overload, --memory or --streams.');
for (const name of chosen) {
  const fleet = await startFleet(1, name === 'overload' ? { TRUSTED_PROXY_HOPS: '1' } : AS_IN_A_POD);
  console.log(`${name}, from a load average of ${loadavg()[0].toFixed(1)}`);
  await MEASUREMENTS[name](fleet.replicas);
  console.log(`load average ${loadavg()[0].toFixed(1)}`);
  await fleet.stop();
}
process.exit(0);
