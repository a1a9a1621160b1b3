import { sql } from 'kysely';
import { messageOf } from '../support/client.ts';
import { startDatabaseProxy } from '../support/database-proxy.ts';
import { AT_ONCE, gistsOf, onDrill, whenIn } from '../support/drill.ts';
import { sideBySide } from '../support/side-by-side.ts';
import { until } from '../support/until.ts';

const alongside = sideBySide();

const RETRYABLE = { status: 503, code: -32000 };

/** Replica `a` reaches the database through a proxy. */
const behindProxy = (body) =>
  onDrill('postgres', async (drill) => {
    const proxy = await startDatabaseProxy(drill.env.DATABASE_URL);
    try {
      await body({ ...drill, proxy, a: await drill.start('a', proxy.env) });
    } finally {
      proxy.close();
    }
  });

for (const fault of ['cut', 'freeze']) {
  alongside(
    `${fault} the database: callers get a retryable error, only readiness fails, and all resumes by itself`,
    behindProxy(async ({ a, proxy, world, tasks }) => {
      const events = await a.staff.stream({ steps: ['hold outage', 'say back. '] });
      const { id } = (await events.next()).value.task;
      proxy[fault]();
      world.release('outage');
      await expect(a.staff.ask({})).rejects.toMatchObject(RETRYABLE);

      // If each of these waited out a timeout, together they would outlast the test.
      for (let sent = 0; sent < 20; sent++) {
        const response = await a.staff.post(
          ...(sent % 2 ? ['GetTask', { id }] : ['SendMessage', messageOf({})]),
        );
        expect([response.status, response.headers.get('retry-after')]).toEqual([503, '1']);
        await response.body.cancel();
      }
      expect([await a.probe('/healthz'), await a.probe('/readyz')]).toEqual([200, 503]);
      expect(await a.metric('database_up')).toBe(0);
      expect((await (await tasks()).read(id)).lastEvent).toBe(0);

      proxy.restore();
      expect(await gistsOf(events)).toEqual(['back. ', 'Done.', 'completed']);
      await until(async () => (await a.probe('/readyz')) === 200);
      expect((await until(() => a.staff.ask({}))).state).toBe('completed');
      expect((await (await tasks()).read(id)).crashes).toBe(0);
    }),
  );
}

alongside(
  'a run that outlives its lease in an outage gives way to the next, even in the same process',
  behindProxy(async ({ a, proxy, world, tasks }) => {
    const { id } = await a.staff.ask({ steps: ['hold through', 'save', 'call once'] }, AT_ONCE);
    proxy.cut();
    await until(async () => (await (await tasks()).read(id)).dueAt < Date.now());
    proxy.restore();
    await until(async () => (await (await tasks()).read(id)).dueAt > Date.now());
    world.release('through');
    await whenIn('completed', a.staff, id);
    expect(world.visitors('once')).toHaveLength(1);
  }),
);

for (const [fault, lose] of [
  ['dropped', (link) => link.end()],
  ['half open', (link) => (link.silent = true)],
] as const) {
  alongside(
    `with LISTEN ${fault}, subscribers and cancels still work, and it listens again`,
    behindProxy(async ({ a, proxy, start, world }) => {
      const b = await start('b');
      const theirs = await b.staff.ask({ steps: ['hold theirs', 'say 1', 'say 2'] }, AT_ONCE);
      const ours = await a.staff.ask({ steps: ['hold ours'] }, AT_ONCE);
      const events = await a.staff.subscribe(theirs.id);
      const lost = await until(() => proxy.listeners()[0]);
      lose(lost);
      world.release('theirs');
      await b.staff.cancel(ours.id);
      expect(await gistsOf(events)).toEqual(['working', '1', '2', 'Done.', 'completed']);
      await world.abandoned('ours');
      await until(() => proxy.listeners().some((link) => link !== lost));
    }),
  );
}

alongside(
  'a commit whose reply is lost is neither repeated nor missed',
  behindProxy(async ({ a, proxy, world }) => {
    const events = await a.staff.stream({ steps: ['hold lost', 'call before', 'wait 0', 'call after'] });
    proxy.loseReplyTo(/pg_notify.*commit/s);
    world.release('lost');
    expect(await gistsOf(events)).toEqual(['working', 'working', 'Done.', 'completed']);
    expect(a.logs.map(({ msg }) => msg)).toContain('a task will run again');
    expect([world.visitors('before'), world.visitors('after')]).toEqual([['a'], ['a']]);
  }),
);

alongside(
  'a step that was saved, though its reply was lost, goes on and counts as no crash',
  behindProxy(async ({ a, proxy, world, tasks }) => {
    const { id } = await a.staff.ask({ steps: ['hold lost', 'save'] }, AT_ONCE);
    proxy.loseReplyTo(/select "id" from "tasks" where "id" in \(\$1\)\0.*commit/s);
    world.release('lost');
    await whenIn('completed', a.staff, id);
    expect(a.logs.map(({ msg }) => msg)).toContain('a task will run again');
    expect([(await (await tasks()).read(id)).crashes, world.visitors('lost')]).toEqual([0, ['a']]);
  }),
);

alongside(
  "giving back the lease of a commit whose reply was lost does not touch the task's next run",
  behindProxy(async ({ a, proxy, world, tasks }) => {
    const { id } = await a.staff.ask({ steps: ['hold lost', 'wait 3600000 news', 'hold next'] }, AT_ONCE);
    const store = await tasks();
    const givingBack = Promise.withResolvers();
    let running;
    void proxy.whenSent(/pg_notify.*commit/s, (link) => {
      link.doomed = true;
      const givenBack = proxy.whenSent(/set "runner" = \$1, "due_at" = \$2 where/, async () => {
        await store.wake('news');
        await world.reached('next');
        running = await store.read(id);
      });
      givingBack.resolve(givenBack);
    });
    world.release('lost');
    await givingBack.promise;
    expect(await store.read(id)).toMatchObject({ runner: running.runner, version: running.version });
    world.release('next');
    await whenIn('completed', a.staff, id);
    expect(world.visitors('next')).toEqual(['a']);
  }),
);

alongside(
  'a saved step whose reply is lost gives a retryable error, and the retry gets the one task',
  behindProxy(async ({ a, proxy, world }) => {
    const send = () =>
      a.staff.ask({ steps: ['save', 'call first', 'save', 'call second'] }, { messageId: 'm' });
    proxy.loseReplyTo(/insert into "tasks".*commit/s);
    await expect(send()).rejects.toMatchObject(RETRYABLE);
    expect((await send()).state).toBe('completed');
    expect([world.visitors('first'), world.visitors('second')]).toEqual([['a'], ['a']]);
  }),
);

alongside(
  'a process that was paused for longer than a query may take hears the reply that came meanwhile',
  behindProxy(async ({ a, proxy, spawn, world }) => {
    const paused = await spawn('paused', proxy.env);
    const { id } = await a.staff.ask({});
    await paused.staff.ask({ steps: ['hold pause'] }, AT_ONCE);
    await world.reached('pause');
    void proxy.whenSent(new RegExp(`select "id", "owner", "task".*${id}`, 's'), () =>
      paused.child.kill('SIGSTOP'),
    );
    const getting = paused.staff.get(id);
    // A lease outlasts the timeout of a query.
    await world.reached('pause', 2);
    paused.child.kill('SIGCONT');
    expect((await getting).state).toBe('completed');
  }),
);

alongside(
  'a send that is waiting when the database goes gets its working task',
  behindProxy(async ({ a, proxy }) => {
    const asking = a.anonymous.ask({ steps: ['nap 3600000'] });
    await until(() => a.metric('streams_open'));
    proxy.cut();
    const { id, state } = await asking;
    expect(state).toBe('working');
    proxy.restore();
    await whenIn('working', a.anonymous, id);
  }),
);

alongside(
  'a service that starts before its database waits for it',
  behindProxy(async ({ proxy, launch }) => {
    proxy.cut();
    const early = launch('early', proxy.env);
    await early.printed(/"remedy":"[^"]*DATABASE_URL.*waiting for the database/);
    proxy.restore();
    expect(await early.printed(/"msg":"ready"/)).toBeTruthy();
  }),
);

alongside(
  "PostgreSQL's own disk_full error is retryable, and never a success",
  onDrill('postgres', async ({ start, tasks }) => {
    const { staff } = await start();
    const { db } = await tasks();
    await sql`create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end'`.execute(
      db,
    );
    await sql`create trigger no_room before insert on tasks execute function no_room()`.execute(db);
    await expect(staff.ask({})).rejects.toMatchObject(RETRYABLE);
    await expect(staff.stream({})).rejects.toMatchObject(RETRYABLE);
    await sql`drop trigger no_room on tasks`.execute(db);
    expect((await staff.ask({})).state).toBe('completed');
  }),
);
