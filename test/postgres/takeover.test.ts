import { setTimeout as sleep } from 'node:timers/promises';
import { LEASE_MS } from '../../shared/tasks/run.ts';
import { AT_ONCE, gistsOf, onDrill, whenIn } from '../support/drill.ts';
import { sideBySide } from '../support/side-by-side.ts';
import { until } from '../support/until.ts';

const alongside = sideBySide();

alongside(
  'work whose process was killed goes on elsewhere within 15 s, from its last saved step',
  onDrill('postgres', async ({ spawn, start, world }) => {
    const [a, b] = await Promise.all([spawn('a'), start('b')]);
    const { id } = await a.staff.ask({ steps: ['call before', 'save', 'hold during'] }, AT_ONCE);
    const events = await b.staff.subscribe(id);
    await world.reached('during');
    a.child.kill('SIGKILL');
    await world.reached('during', 2, { timeoutMs: 15_000 });
    world.release('during');
    expect(await gistsOf(events)).toEqual(['working', 'Done.', 'completed']);
    expect([world.visitors('before'), world.visitors('during')]).toEqual([['a'], ['a', 'b']]);
  }),
);

alongside(
  'a paused process that wakes after losing its lease writes nothing and acts no further',
  onDrill('postgres', async ({ spawn, start, world, tasks }) => {
    const [a, b] = await Promise.all([spawn('a'), start('b')]);
    const events = await a.staff.stream({ steps: ['hold pause', 'say once. ', 'save', 'hold act'] });
    const { id } = (await events.next()).value.task;
    await world.reached('pause');
    a.child.kill('SIGSTOP');
    world.release('pause');
    await world.reached('act');
    const { version } = await (await tasks()).read(id);

    a.child.kill('SIGCONT');
    // Its run ends as superseded, or in an error if the pause caught it connecting to the database.
    await until(() => a.metric('skill_duration_seconds_count'));
    expect((await (await tasks()).read(id)).version).toBe(version);
    world.release('act');
    expect(await gistsOf(events)).toEqual(['once. ', 'Done.', 'completed']);
    expect((await b.staff.get(id)).data.by).toBe('b');
    expect(world.visitors('act')).toEqual(['b']);
  }),
);

alongside(
  'work that outlasts a lease is not taken from a living process',
  onDrill('postgres', async ({ start, world }) => {
    const [a, b] = await Promise.all([start('a'), start('b')]);
    const { id } = await a.staff.ask({ steps: ['hold long'] }, AT_ONCE);
    await sleep(LEASE_MS * 1.5);
    world.release('long');
    await whenIn('completed', b.staff, id);
    expect(world.visitors('long')).toEqual(['a']);
  }),
);

alongside(
  'work that outlasts the drain is handed over, and counts as no crash',
  onDrill('postgres', async ({ start, world, tasks }) => {
    const [a, b] = await Promise.all([start('a'), start('b')]);
    const { id } = await a.staff.ask({ steps: ['hold endless'] }, AT_ONCE);
    await a.stop();
    await world.reached('endless', 2);
    expect((await (await tasks()).read(id)).crashes).toBe(0);
    world.release('endless');
    expect((await whenIn('completed', b.staff, id)).data.by).toBe('b');
  }),
);

alongside(
  'a row that a stalled process has locked holds up neither answers nor, for long, its own task',
  onDrill('postgres', async ({ start, tasks }) => {
    const { staff } = await start();
    const { id } = await staff.ask({ steps: ['ask'] });
    const [locked, waking] = [Promise.withResolvers(), Promise.withResolvers()];
    const stalled = (await tasks()).db.transaction().execute(async (transaction) => {
      locked.resolve(await transaction.updateTable('tasks').set({ owner: 'stalled' }).execute());
      await waking.promise;
    });
    await locked.promise;
    let answered;
    const answering = until(
      async () => (answered = await staff.ask('yes', { taskId: id, messageId: 'yes' })),
    );
    for (let asked = 0; asked < 5; asked++) expect((await staff.ask({})).state).toBe('completed');
    expect(answered).toBeUndefined();
    expect((await answering).state).toBe('completed');
    waking.resolve();
    await expect(stalled).rejects.toThrow(/unavailable/);
  }),
);
