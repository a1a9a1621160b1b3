import { clientOf, customerToken, OTHER_STAFF_KEY, SHIPPING_KEY } from '../../support/client.ts';
import { startDrill } from '../../support/drill.ts';
import { STORES } from '../../support/storage.ts';

const ASK = { steps: ['ask'] };
const CALLERS = ['anonymous', 'staff', 'otherStaff', 'agent', 'customer', 'otherCustomer'];

describe.each(STORES)('whose tasks they are, on %s', (store) => {
  let drill, clients, staff, anonymous;
  beforeAll(async () => {
    drill = await startDrill(store);
    const agent = await drill.start();
    ({ staff, anonymous } = agent);
    clients = {
      anonymous,
      staff,
      otherStaff: clientOf(agent.url, OTHER_STAFF_KEY),
      agent: clientOf(agent.url, SHIPPING_KEY),
      customer: clientOf(agent.url, await customerToken('c1')),
      otherCustomer: clientOf(agent.url, await customerToken('c2')),
    };
  });
  afterAll(() => drill.stop());

  const refusalsOf = (client, id) =>
    Promise.all(
      [client.get(id), client.cancel(id), client.subscribe(id), client.ask('yes', { taskId: id })].map(
        (call) => call.catch(({ code, message, status }) => ({ code, message, status })),
      ),
    );

  test.each(CALLERS)('to all others, a task of %s is one that never was', async (owner) => {
    const { id, contextId } = await clients[owner].ask(ASK);
    for (const other of CALLERS.filter((name) => name !== owner).map((name) => clients[name])) {
      const refusals = await refusalsOf(other, id);
      expect(refusals).toEqual(await refusalsOf(other, 'invented'));
      expect(refusals.map(({ code }) => code)).toEqual([-32001, -32001, -32001, -32001]);
      expect((await other.rpc('ListTasks', { contextId })).tasks).toEqual([]);
      expect((await other.ask('yes', { contextId })).id).not.toBe(id);
    }
    expect((await clients[owner].get(id)).state).toBe('input_required');
  });

  test("one member's conversation is not another's, though the staff key is the same", async () => {
    const { id, contextId } = await staff.ask(ASK, { memberId: 'c1' });
    await expect(staff.ask('yes', { taskId: id, memberId: 'c2' })).rejects.toMatchObject({ code: -32001 });
    expect((await staff.ask('yes', { contextId, memberId: 'c2' })).id).not.toBe(id);
    expect(await staff.ask('yes', { contextId, memberId: 'c1' })).toMatchObject({ id, state: 'completed' });
  });

  test('the same message from two callers, or twice from an anonymous one, makes two tasks', async () => {
    const senders = [staff, clients.otherStaff, anonymous, anonymous];
    const tasks = await Promise.all(senders.map((client) => client.ask({}, { messageId: 'same' })));
    expect(new Set(tasks.map(({ id }) => id)).size).toBe(4);
  });

  test('a context that we made carries the waiting task and the memory of an anonymous caller', async () => {
    const { id, contextId } = await anonymous.ask(ASK);
    expect(await anonymous.ask('yes', { contextId })).toMatchObject({ id, state: 'completed' });
    expect((await anonymous.ask('again', { contextId })).data.answers).toBe(2);
  });

  test('a context that an anonymous caller chose is echoed and carries nothing', async () => {
    const contextId = 'ctx-chosen';
    const { id } = await anonymous.ask(ASK, { contextId });
    for (const text of ['yes', 'again']) {
      const task = await anonymous.ask(text, { contextId });
      expect(task).toMatchObject({ contextId, data: { answers: 1 } });
      expect(task.id).not.toBe(id);
    }
    expect(await anonymous.ask('yes', { taskId: id })).toMatchObject({ id, contextId, state: 'completed' });
  });

  test('a context that a known caller chose is a conversation', async () => {
    const { id } = await staff.ask(ASK, { contextId: 'mine' });
    expect(await staff.ask('yes', { contextId: 'mine' })).toMatchObject({ id, state: 'completed' });
  });

  test('a message that is sent again, many tasks later, does not answer the question that waits now', async () => {
    const contextId = 'a long day';
    const opening = () => staff.ask({ steps: ['ask'] }, { contextId, messageId: 'opening' });
    const yes = () => staff.ask('yes', { contextId, messageId: 'yes' });
    const first = await opening();
    await yes();
    for (let asked = 0; asked < 10; asked++) await staff.ask({}, { contextId });
    const { id } = await staff.ask({ steps: ['ask'] }, { contextId });
    expect([(await yes()).id, (await opening()).id]).toEqual([first.id, first.id]);
    expect(await staff.ask('yes', { contextId })).toMatchObject({ id, state: 'completed' });
  });

  test("a contextId that is not the task's is refused", async () => {
    const { id } = await staff.ask(ASK);
    await expect(staff.ask('yes', { taskId: id, contextId: 'other' })).rejects.toMatchObject({
      code: -32602,
    });
  });

  test('an anonymous caller can list nothing', async () => {
    const { contextId } = await anonymous.ask({});
    for (const filter of [{}, { contextId }])
      expect(await anonymous.rpc('ListTasks', filter)).toMatchObject({ tasks: [], totalSize: 0 });
  });
});
