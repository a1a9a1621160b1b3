import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../support/client.ts';
import { AT_ONCE, gistsOf, onDrill, passTime, whenIn } from '../../support/drill.ts';
import { sideBySide } from '../../support/side-by-side.ts';
import { STORES } from '../../support/storage.ts';
import { until } from '../../support/until.ts';

const alongside = sideBySide();

describe.each(STORES)('a process that ends, on %s', (store) => {
  alongside(
    'after kill -9 and a restart, every task is there and work goes on from its last saved step',
    onDrill(store, async ({ spawn, start, world }) => {
      const first = await spawn('first');
      const ended = await first.staff.ask({});
      const asking = await first.staff.ask({ steps: ['ask'] });
      const working = await first.staff.ask({ steps: ['call before', 'save', 'hold during'] }, AT_ONCE);
      await world.reached('during');
      await first.stop('SIGKILL');
      world.release('during');

      const { staff, metric } = await start('second');
      expect(await staff.get(ended.id)).toEqual(ended);
      expect((await staff.ask('yes', { taskId: asking.id })).state).toBe('completed');
      await whenIn('completed', staff, working.id);
      expect(world.visitors('before')).toEqual(['first']);
      expect(world.visitors('during')).toEqual(['first', 'second']);
      expect(await metric('task_recoveries_total', 'resumed')).toBe(1);
    }),
  );

  alongside(
    'a task that keeps killing its runner fails, and the task that ran beside it does not',
    onDrill(store, async (drill) => {
      const { world } = drill;
      const tasks = await drill.tasks();
      const first = await drill.spawn();
      const bystander = await first.staff.ask({ steps: ['hold bystander'] }, AT_ONCE);
      const killer = await first.staff.ask({ steps: ['hold killer', 'die'] }, AT_ONCE);
      world.release('killer');
      await first.ended;

      // The bystander is slow: it ends only once it is run without the killer.
      const leased = async ({ id }) => (await tasks.read(id)).dueAt > Date.now();
      const hasEnded = async ({ id }) => (await tasks.read(id)).dueAt === null;
      while (!(await hasEnded(killer))) {
        const lapse = (id, ago) =>
          tasks.db
            .updateTable('tasks')
            .set({ due_at: Date.now() - ago })
            .where('id', '=', id);
        await lapse(killer.id, 0).execute();
        await lapse(bystander.id, 5000).where('due_at', 'is not', null).execute();
        const { child } = drill.launch('again');
        await until(async () => {
          if ((await leased(bystander)) && !(await leased(killer))) world.release('bystander');
          return child.signalCode ?? (await hasEnded(killer));
        });
      }
      expect(world.visitors('killer')).toHaveLength(5);
      expect((await tasks.read(killer.id)).task.status.state).toBe('TASK_STATE_FAILED');
      expect((await tasks.read(bystander.id)).task.status.state).toBe('TASK_STATE_COMPLETED');
    }),
  );

  alongside(
    'a flood of waits that fell due first does not hold up recovery',
    onDrill(store, async (drill) => {
      const { world } = drill;
      const first = await drill.spawn('first');
      const wait = () => first.staff.ask({ steps: ['nap 3600000 flood', 'hold flood'] }, AT_ONCE);
      const waits = await Promise.all(Array.from({ length: 100 }, wait));
      const tasks = await drill.tasks();
      for (const { id } of waits) await until(async () => (await tasks.read(id)).topic);
      const dropped = () => first.staff.ask({ steps: ['hold dropped'] }, AT_ONCE);
      await Promise.all(Array.from({ length: 50 }, dropped));
      await world.reached('dropped', 50);
      await first.stop('SIGKILL');
      await passTime(drill);
      await tasks.db.updateTable('tasks').set({ due_at: 1 }).where('topic', '=', 'flood').execute();

      await drill.start('second');
      await Promise.all([world.reached('dropped', 100), world.reached('flood', 32)]);
      expect(world.visitors('flood')).toHaveLength(32);
      world.release('flood');
      await world.reached('flood', 100);
    }),
  );

  alongside(
    'SIGTERM, even twice, fails readiness, serves through the delay, finishes what is in hand and ends the streams',
    onDrill(store, async ({ spawn, world }) => {
      const agent = await spawn('a', { SHUTDOWN_DELAY_SECONDS: '3' });
      const asking = agent.staff.ask({ steps: ['hold drain'] });
      const streaming = await agent.staff.stream({ steps: ['hold drain'] });
      const watching = await agent.staff.stream({ steps: ['wait 3600000'] });
      await world.reached('drain', 2);

      const stopped = agent.stop('SIGTERM');
      await until(async () => (await agent.probe('/readyz')) === 503);
      void agent.stop('SIGTERM');
      expect((await agent.staff.ask({})).state).toBe('completed');
      await until(() =>
        agent.probe('/healthz').then(
          () => false,
          () => true,
        ),
      );
      world.release('drain');
      expect((await asking).state).toBe('completed');
      expect(await gistsOf(streaming)).toEqual(['working', 'Done.', 'completed']);
      expect(await gistsOf(watching)).toEqual(['working', 'working']);
      expect((await stopped).code).toBe(0);
    }),
  );

  alongside(
    'Ctrl-C cuts a stop short',
    onDrill(store, async ({ spawn }) => {
      const agent = await spawn('a', { SHUTDOWN_DELAY_SECONDS: '20' });
      void agent.stop('SIGTERM');
      await until(async () => (await agent.probe('/readyz')) === 503);
      expect((await agent.stop('SIGINT')).code).toBe(1);
    }),
  );

  alongside(
    'a stream that opens late in the drain is ended, not cut',
    onDrill(store, async ({ start }) => {
      const agent = await start();
      const watching = await agent.staff.stream({ steps: ['wait 3600000'] });
      const params = messageOf({ steps: ['wait 3600000'] });
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendStreamingMessage', params });
      const socket = connect(Number(new URL(agent.url).port), '127.0.0.1');
      socket.write(
        'POST /a2a HTTP/1.1\r\nhost: test\r\ncontent-type: application/json\r\na2a-version: 1.0\r\n' +
          `expect: 100-continue\r\ncontent-length: ${body.length}\r\n\r\n`,
      );
      await once(socket, 'readable');

      const stopped = agent.stop();
      await gistsOf(watching);
      socket.write(body);
      const reply = await text(socket);
      expect(reply).toContain('TASK_STATE_WORKING');
      expect(reply.endsWith('\r\n0\r\n\r\n')).toBe(true);
      await stopped;
    }),
  );
});

alongside(
  'a full disk gives a retryable error, and every answer that was given is still there after a restart',
  onDrill('sqlite', async ({ spawn, start }) => {
    const full = await spawn('full', {}, 'ulimit -f 2048');
    const [answered, refusals] = [[], []];
    const ask = (steps) =>
      full.staff.ask({ steps, padding: 'x'.repeat(20_000) }).then(
        (task) => answered.push(task),
        (error) => refusals.push(error),
      );
    while (refusals.length < 20) await Promise.all([ask([]), ask([]), ask(['save', 'say a'])]);
    for (const refusal of refusals) expect(refusal).toMatchObject({ status: 503, code: -32000 });
    expect(await full.staff.get(answered[0].id)).toEqual(answered[0]);
    expect(await full.probe('/healthz')).toBe(200);
    await full.stop('SIGKILL');

    const { staff } = await start();
    for (const task of answered) expect(await staff.get(task.id)).toEqual(task);
    expect((await staff.ask({})).state).toBe('completed');
  }),
);
