import { sql } from 'kysely';
import { messageOf } from '../support/client.ts';
import { AT_ONCE, gist, gistsOf, startDrill, whenIn } from '../support/drill.ts';
import { until } from '../support/until.ts';

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

describe('two replicas on one database', () => {
  let drill, world, a, b, agents;
  beforeAll(async () => {
    drill = await startDrill('postgres');
    agents = await Promise.all([drill.start('a'), drill.start('b')]);
    [a, b] = agents.map(({ staff }) => staff);
    ({ world } = drill);
  });
  afterAll(() => drill.stop());

  const either = (index) => (index % 2 ? a : b);

  test('a subscriber on either sees every event, in one order', async () => {
    const words = Array.from({ length: 20 }, (_, index) => `${index} `);
    const { id } = await a.ask({ steps: ['hold start', ...words.map((word) => `say ${word}`)] }, AT_ONCE);
    const streams = await times(4, (index) => either(index).subscribe(id));
    world.release('start');
    for (const events of streams)
      expect(await gistsOf(events)).toEqual(['working', ...words, 'Done.', 'completed']);
  });

  test('a subscriber that joins at any moment, even the last, gets the rest and an end', async () => {
    const steps = ['say 1', 'say 2', 'say 3', 'say 4'];
    let joined = 0;
    for (let round = 0; round < 10; round++) {
      const joining = [];
      let id;
      for await (const { task } of await a.stream({ steps })) {
        id ??= task.id;
        joining.push(b.subscribe(id).then(Array.fromAsync.bind(Array), (error) => error));
      }
      for (const heard of await Promise.all(joining)) {
        if (heard.code === -32004) continue;
        const [{ task }, ...events] = heard;
        const snapshot = task.artifacts?.[0].parts[0].text ?? '';
        expect(snapshot + events.map(gist).join('')).toBe('1234Done.completed');
        joined++;
      }
    }
    expect(joined).toBeGreaterThan(0);
  });

  test('a cancel on one stops the work on the other, and ends its stream', async () => {
    const events = await a.stream({ steps: ['hold work', 'call more-work'] });
    const { id } = (await events.next()).value.task;
    await world.reached('work');
    const cancelled = await b.cancel(id);
    await world.abandoned('work');
    expect(await gistsOf(events)).toEqual(['canceled']);
    expect(await a.cancel(id)).toEqual(cancelled);
    expect(world.visitors('more-work')).toEqual([]);
  });

  test('a cancel that races the end leaves one terminal state', async () => {
    const raced = await times(40, async (index) => {
      const { id } = await a.ask({ steps: [`hold race-${index}`] }, AT_ONCE);
      const events = await b.subscribe(id);
      await world.reached(`race-${index}`);
      const cancelling = b.cancel(id).catch((error) => error);
      setTimeout(() => world.release(`race-${index}`), index);
      const { state = 'completed', code = -32002 } = await cancelling;
      expect(code).toBe(-32002);
      expect((await gistsOf(events)).at(-1)).toBe(state);
      return { id, state };
    });
    await until(async () => (await agents[0].metric('work_in_flight')) === 0);
    for (const { id, state } of raced) expect((await a.get(id)).state).toBe(state);
  });

  test('of two answers to one question, one runs', async () => {
    await times(10, async (index) => {
      const { id } = await a.ask({ steps: ['ask', `call answer-${index}`] });
      const replies = await times(2, (by) =>
        either(by)
          .ask('yes', { taskId: id })
          .catch((error) => error),
      );
      expect(new Set(replies.map(({ state, code }) => state ?? code))).toEqual(
        new Set(['completed', -32004]),
      );
      expect(world.visitors(`answer-${index}`)).toHaveLength(1);
    });
  });

  test('twenty follow-ups at once are all kept', async () => {
    const { id } = await a.ask({ steps: Array(21).fill('ask') });
    await times(20, (index) => either(index).ask(`answer ${index}`, { taskId: id }));
    const { history } = await b.get(id);
    expect(history.map(({ role }) => role)).toEqual(Array(21).fill(['ROLE_USER', 'ROLE_AGENT']).flat());
    expect(
      new Set(history.map(({ parts }) => parts[0].text).filter((text) => /answer/.test(text))).size,
    ).toBe(20);
  });

  test('an answer that names only the context goes on with the task on the other replica', async () => {
    const { id, contextId } = await a.ask({ steps: ['ask'] });
    expect(await b.ask('yes', { contextId })).toMatchObject({ id, state: 'completed', data: { by: 'b' } });
  });

  test('a message whose reply was lost, sent again to the other, is the same task and acts once', async () => {
    const params = messageOf({ steps: ['save', 'hold act'] });
    const losing = new AbortController();
    const lost = a.post('SendMessage', params, losing.signal).catch(() => {});
    await world.reached('act');
    losing.abort();
    await lost;
    const retry = b.rpc('SendMessage', params);
    await until(async () => (await agents[1].metric('streams_open')) === 1);
    world.release('act');
    const { task } = await retry;
    expect(task.status.state).toBe('TASK_STATE_COMPLETED');
    expect((await a.rpc('SendMessage', params)).task).toEqual(task);
    expect(world.visitors('act')).toEqual(['a']);
  });

  test('waits that fall due together each run once', async () => {
    const tasks = await times(200, (index) => either(index).ask({ steps: ['nap 500', 'call due'] }, AT_ONCE));
    for (const { id } of tasks) await whenIn('completed', b, id);
    expect(world.visitors('due')).toHaveLength(200);
  });

  test("both serve on when a newer replica's migration adds a column", async () => {
    const asked = await times(10, (index) => either(index).ask({ steps: ['ask', 'ask'] }));
    const answerAll = () => times(10, (index) => either(index).ask('yes', { taskId: asked[index].id }));
    await answerAll();
    await sql`alter table tasks add column newer text`.execute((await drill.tasks()).db);
    expect((await answerAll()).map(({ state }) => state)).toEqual(Array(10).fill('completed'));
  });

  test("without credentials, the other replica shows nothing of a caller's task", async () => {
    const { id } = await a.ask({ steps: ['ask'] });
    await expect(agents[1].anonymous.get(id)).rejects.toMatchObject({ code: -32001 });
  });
});
