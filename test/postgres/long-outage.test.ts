import { openConnections, rpcOf } from '../chaos/load.ts';
import { messageOf } from '../support/client.ts';
import { startDatabaseProxy } from '../support/database-proxy.ts';
import { AT_ONCE, startDrill, whenIn } from '../support/drill.ts';

/** More than the parameters that one statement can hold. */
const QUESTIONS = 66_000;

let drill, proxy;
beforeAll(async () => {
  drill = await startDrill('postgres');
  proxy = await startDatabaseProxy(drill.env.DATABASE_URL);
});
afterAll(async () => {
  proxy.close();
  await drill.stop();
});

test('work goes on after an outage, however many questions were refused during it', async () => {
  const { staff, url } = await drill.spawn('a', proxy.env);
  const { id } = await staff.ask({ steps: ['hold outage'] }, AT_ONCE);
  const shoppers = await openConnections({ port: Number(new URL(url).port) }, 200);
  proxy.cut();
  drill.world.release('outage');
  let refused = 0;
  async function keepAsking(shopper) {
    while (refused < QUESTIONS) {
      const { message } = await shopper.send(rpcOf('SendMessage', messageOf({}))).catch((error) => error);
      if (!message?.includes('The database is unavailable')) throw new Error(`Not refused: ${message}`);
      refused++;
    }
    shopper.close();
  }
  await Promise.all(shoppers.map(keepAsking));

  proxy.restore();
  await whenIn('completed', staff, id, { timeoutMs: 30_000 });
  expect(drill.world.visitors('outage')).toEqual(['a', 'a']);
});
