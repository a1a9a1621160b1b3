import { sql } from 'kysely';
import { inTurns, isPublicAddress } from '../../../shared/tasks/webhook-address.ts';
import { gist, onDrill, whenIn } from '../../support/drill.ts';
import { STORES } from '../../support/storage.ts';
import { until } from '../../support/until.ts';
import { startReceiver } from './receiver.ts';

const ALLOWED = { WEBHOOK_ALLOWED_HOSTS: '127.0.0.1' };
const SECRETS = { token: 'secret-token', authentication: { scheme: 'Bearer', credentials: 'secret-key' } };

const receivers = [];
const listen = async (...how) => receivers[receivers.push(await startReceiver(...how)) - 1];
const closeReceivers = () => receivers.splice(0).forEach((receiver) => receiver.close());
afterEach(closeReceivers);

const pushing = (webhook) => ({ configuration: { taskPushNotificationConfig: webhook } });
const add = (client, taskId, webhook) =>
  client.rpc('CreateTaskPushNotificationConfig', { taskId, ...webhook });
const counted = (agent, outcome, count) =>
  until(async () => (await agent.metric('push_deliveries_total', `"${outcome}"`)) >= count);

describe.each(STORES)('push notifications on %s', (store) => {
  test(
    'arrive in order, with their credentials, after failures and a restart',
    onDrill(store, async (drill) => {
      const receiver = await listen(() => 503);
      const first = await drill.start('a', ALLOWED);
      await first.staff.ask(
        { steps: ['say a', 'say b', 'say c'] },
        pushing({ url: `${receiver.url}?key=secret-path`, ...SECRETS }),
      );
      await counted(first, 'retried', 1);
      expect(await first.metric('outbox_waiting')).toBe(5);
      await until(async () => (await first.metric('outbox_oldest_seconds')) > 0);
      await first.stop();

      receiver.answer = () => 200;
      const second = await drill.start('b', ALLOWED);
      await until(async () => (await second.metric('outbox_waiting')) === 0);
      expect(receiver.taken().map(gist)).toEqual(['a', 'b', 'c', 'Done.', 'completed']);
      expect(receiver.requests.at(-1).headers).toMatchObject({
        authorization: 'Bearer secret-key',
        'x-a2a-notification-token': 'secret-token',
        'content-type': 'application/a2a+json',
      });
      expect(JSON.stringify([first.logs, second.logs])).not.toContain('secret');
    }),
  );

  test(
    'are given up after a day, but not those that are newer',
    onDrill(store, async (drill) => {
      const receiver = await listen(() => 500);
      const agent = await drill.start('a', ALLOWED);
      const { id } = await agent.staff.ask(
        { steps: ['say a', 'ask'] },
        pushing({ url: `${receiver.url}?key=secret`, ...SECRETS }),
      );
      const { db } = await drill.tasks();
      const dayAgo = new Date(Date.now() - 25 * 3_600_000);
      const { timestamp } = (await agent.staff.get(id)).status;
      await sql`update task_events set event = replace(event, ${timestamp}, ${dayAgo.toISOString()})`.execute(
        db,
      );
      await agent.staff.cancel(id);
      const failing = db.updateTable('webhooks').where('attempts', '>', 0).where('delivered', '=', 0);
      await until(async () => {
        await failing.set({ failing_since: dayAgo.getTime() }).execute();
        return agent.metric('push_deliveries_total', 'given_up');
      });
      receiver.answer = () => 200;
      await counted(agent, 'delivered', 1);
      expect(receiver.taken().map(gist)).toEqual(['canceled']);
      expect(JSON.stringify(agent.logs)).toMatch(/^(?!.*secret).*given_up/);
    }),
  );

  test(
    'go at once to a corrected address, however long the old one had failed',
    onDrill(store, async (drill) => {
      const [dead, receiver] = [await listen(() => 500), await listen()];
      const { staff } = await drill.start('a', ALLOWED);
      const { id } = await staff.ask({ steps: ['ask'] }, pushing({ id: 'hook', url: dead.url }));
      const { db } = await drill.tasks();
      const inAnHour = db.updateTable('webhooks').set({ due_at: Date.now() + 3_600_000 });
      await until(() => inAnHour.where('attempts', '>', 0).returning('id').executeTakeFirst());
      await add(staff, id, { id: 'hook', url: receiver.url });
      await until(() => receiver.taken().length);
      expect(receiver.taken().map(gist)).toEqual(['input_required']);
    }),
  );

  test(
    'that are added while the task runs miss nothing from then on',
    onDrill(store, async (drill) => {
      const receiver = await listen();
      const { staff, metric } = await drill.start('a', ALLOWED);
      const pieces = Array.from({ length: 20 }, (_, index) => `${index} `);
      const steps = [...pieces.map((piece) => `say ${piece}`), 'hold end'];
      const { id } = await staff.ask({ steps }, { configuration: { returnImmediately: true } });
      for (const name of ['a', 'b', 'c']) await add(staff, id, { url: `${receiver.url}/${name}` });
      drill.world.release('end');
      await whenIn('completed', staff, id);
      await until(async () => (await metric('outbox_waiting')) === 0);
      for (const name of ['a', 'b', 'c']) {
        const heard = receiver.requests
          .filter(({ path }) => path.endsWith(name))
          .map(({ body }) => gist(body));
        expect(heard).toEqual([...pieces, 'Done.', 'completed'].slice(-Math.max(heard.length, 2)));
      }
    }),
  );

  test(
    'to one endpoint do not wait for another that hangs',
    onDrill(store, async (drill) => {
      const [hanging, healthy] = [await listen(() => undefined), await listen()];
      const { staff } = await drill.start('a', ALLOWED);
      await Promise.all(
        Array.from({ length: 60 }, () => staff.ask({ steps: [] }, pushing({ url: hanging.url }))),
      );
      await staff.ask({ steps: [] }, pushing({ url: healthy.url }));
      await until(() => healthy.taken().length === 2);
      expect(hanging.requests.length).toBeLessThan(32);
      closeReceivers();
    }),
  );

  test(
    'are limited to ten a task, however they are added',
    onDrill(store, async (drill) => {
      const { url } = await listen();
      const { staff } = await drill.start('a', ALLOWED);
      const { id } = await staff.ask({ steps: ['ask'] });
      const tries = await Promise.allSettled(
        Array.from({ length: 14 }, (_, index) => add(staff, id, { url: url + index })),
      );
      const added = tries.flatMap(({ value }) => value ?? []);
      expect(added).toHaveLength(10);
      expect(await add(staff, id, { url: added[0].url })).toEqual(added[0]);
      await expect(staff.ask('yes', { taskId: id, ...pushing({ url }) })).rejects.toThrow(
        /may have 10 webhooks/,
      );
      expect((await staff.get(id)).state).toBe('input_required');
    }),
  );
});

describe('a webhook', () => {
  test(
    'is refused, with no connection, if it is private or resolves to private',
    onDrill('sqlite', async (drill) => {
      const receiver = await listen();
      const { staff } = await drill.start();
      const { id } = await staff.ask({ steps: ['ask'] });
      for (const host of ['127.0.0.1', 'localhost', '[::ffff:127.0.0.1]', '2130706433', '0x7f.1']) {
        const url = `http://${host}:${receiver.port}/`;
        await expect(add(staff, id, { url })).rejects.toThrow(/WEBHOOK_ALLOWED_HOSTS/);
        await expect(staff.ask('Hello', pushing({ url }))).rejects.toThrow(/WEBHOOK_ALLOWED_HOSTS/);
      }
      expect(receiver.connections).toBe(0);
    }),
  );

  test.each(['127.0.0.1', 'localhost'])('at %s is checked again when it is dialled', (host) =>
    onDrill('sqlite', async (drill) => {
      const receiver = await listen();
      const lenient = await drill.start('a', { WEBHOOK_ALLOWED_HOSTS: host });
      const { id } = await lenient.staff.ask(
        { steps: ['ask'] },
        pushing({ url: `http://${host}:${receiver.port}/` }),
      );
      await counted(lenient, 'delivered', 1);
      await lenient.stop();

      const strict = await drill.start('b');
      await strict.staff.cancel(id);
      await counted(strict, 'refused', 1);
      expect(receiver.connections).toBe(1);
    })(),
  );

  test(
    'that redirects is not followed',
    onDrill('sqlite', async (drill) => {
      const target = await listen();
      const { url } = await listen(() => 307, { location: target.url });
      const agent = await drill.start('a', ALLOWED);
      await agent.staff.ask({ steps: ['ask'] }, pushing({ url }));
      await counted(agent, 'refused', 1);
      expect(target.connections).toBe(0);
    }),
  );

  test(
    'must be plain HTTP, with credentials that fit in a header',
    onDrill('sqlite', async (drill) => {
      const { url } = await listen();
      const { staff } = await drill.start('a', ALLOWED);
      const { id } = await staff.ask({ steps: ['ask'] });
      const faulty = [
        { url: 'hook' },
        { url: url.replace('http', 'ftp') },
        { url: url.replace('//', '//a:b@') },
        { url, token: 'a\r\nb: c' },
      ];
      for (const webhook of faulty)
        await expect(add(staff, id, webhook)).rejects.toMatchObject({ code: -32602 });
    }),
  );

  test(
    "keeps its secrets from whoever holds an anonymous task's id, and needs a known caller on a real shop",
    onDrill('sqlite', async (drill) => {
      const { url } = await listen();
      const demo = await drill.start('a', ALLOWED);
      const { id } = await demo.anonymous.ask(
        { steps: ['ask'] },
        pushing({ url: `${url}?key=secret`, ...SECRETS }),
      );
      const { configs } = await demo.anonymous.rpc('ListTaskPushNotificationConfigs', { taskId: id });
      expect(configs).toEqual([
        { id: expect.any(String), taskId: id, url, authentication: { scheme: 'Bearer' } },
      ]);
      expect(JSON.stringify(await demo.anonymous.get(id))).not.toContain('secret');
      await demo.stop();

      const { anonymous } = await drill.start('b', { ...ALLOWED, ORDER_SOURCE: 'book' });
      await expect(add(anonymous, id, { url })).rejects.toMatchObject({ status: 401 });
      await expect(anonymous.ask('Hello', pushing({ url }))).rejects.toMatchObject({ status: 401 });
    }),
  );
});

test('hosts are looked up one at a time, and a dead name once for all who wait on it', async () => {
  const asked = [];
  const timedOut = Promise.withResolvers();
  const lookUp = inTurns(async (host) => {
    asked.push(host);
    return host === 'dead.test' ? timedOut.promise : [{ address: '172.32.0.1', family: 4 }];
  });
  const lookups = Promise.allSettled(['dead.test', 'dead.test', 'live.test'].map(lookUp));
  await until(() => asked.length);
  expect(asked).toEqual(['dead.test']);
  timedOut.reject(new Error('EAI_AGAIN'));
  expect((await lookups).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled']);
  await expect(lookUp('dead.test')).rejects.toThrow('EAI_AGAIN');
  expect(asked).toEqual(['dead.test', 'live.test']);
});

test('only addresses of the open internet count as public', () => {
  const closed = `0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.16.0.1 192.168.1.1 198.18.0.1 224.0.0.1
    255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 fc00::1 fe80::1 fec0::1 ff02::1
    168.63.129.16 ::ffff:168.63.129.16 100.100.100.200 192.0.0.192 ::ffff:0:a00:1 64:ff9b:1::1 fe80::1%eth0`;
  expect(closed.split(/\s+/).filter(isPublicAddress)).toEqual([]);
  expect(['172.32.0.1', '::ffff:172.32.0.1', '2a00::1'].every(isPublicAddress)).toBe(true);
});
