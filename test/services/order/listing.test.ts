import { clientOf, customerToken } from '../../support/client.ts';
import { STORES } from '../../support/storage.ts';
import { askAbout, reply, startRealShop } from './real-shop.ts';

describe.each(STORES)("a customer's orders on %s", (store) => {
  let shop;
  let customers = 0;
  beforeAll(async () => (shop = await startRealShop({ store })));
  afterAll(() => shop.stop());

  /** A new customer with these orders, newest first. */
  async function customerWith(...changes) {
    const customer = { id: `customer-${++customers}` };
    const placedAt = (index) => new Date(Date.now() - index * 60_000).toISOString();
    const orders = await Promise.all(
      changes.map((change, index) => shop.place({ customer, placedAt: placedAt(index), ...change })),
    );
    return { client: clientOf(shop.url, await customerToken(customer.id)), ids: orders.map(({ id }) => id) };
  }
  const shipped = (status) => ({ status: 'shipped', parcels: [shop.parcel(status)] });
  const arrived = (length) => Array.from({ length }, () => shipped('delivered'));
  const idsIn = ({ data }) => data.orders.map(({ id }) => id);

  test('come ten to a page, open ones first, each once', async () => {
    const { client, ids } = await customerWith(...Array(21).fill({ status: 'delivered' }), {}, {});
    const pages = [await client.ask('Show my orders')];
    const more = () => client.ask('more orders', { contextId: pages[0].contextId });
    pages.push(await more(), await more());
    expect(pages.flatMap(idsIn)).toEqual([...ids.slice(21), ...ids.slice(0, 21)]);
    expect(pages.map(({ data }) => [data.total, data.nextPage])).toEqual([
      [23, 2],
      [23, 3],
      [23, undefined],
    ]);
    expect(pages[1].text).toMatch(/^Your orders 11 to 20 of 23/);
    expect((await more()).text).toBe('There are no more orders.');
    expect(idsIn(await client.ask({ page: 2 }, { skillId: 'list-orders' }))).toEqual(idsIn(pages[1]));
  });

  test('the list and the detail agree, whichever of shop and carrier is ahead', async () => {
    const { client, ids } = await customerWith(
      shipped('delivered'),
      { parcels: [shop.parcel('in_transit')] },
      { ...shipped('out_for_delivery'), status: 'delivered' },
      { status: 'shipped', parcels: [shop.parcel('delivered'), shop.parcel('in_transit')] },
      { ...shipped('in_transit'), status: 'cancelled' },
    );
    const { orders } = (await client.ask('Show my orders')).data;
    const statusOf = (id) => orders.find((order) => order.id === id).status;
    expect(ids.map(statusOf)).toEqual(['delivered', 'shipped', 'shipped', 'shipped', 'cancelled']);
    for (const order of orders)
      expect((await askAbout(client, 'order-status', order)).data.order).toEqual(order);
  });

  test('someone with no orders is told so, and staff must name a customer', async () => {
    const { client } = await customerWith();
    expect((await client.ask('Show my orders')).text).toBe('I found no orders of yours.');
    expect((await client.ask('Where is my order?')).text).toBe('What is the order number?');
    expect((await shop.staff.ask('Show my orders')).state).toBe('rejected');
  });

  test('"where is my order?" means the one open order, though a page of newer ones has arrived', async () => {
    const { client, ids } = await customerWith(...arrived(12), shipped('in_transit'), {
      status: 'cancelled',
    });
    expect((await client.ask('Where is my order?')).data.order.id).toBe(ids[12]);
  });

  test('with a second open order beyond the first page, the customer is asked which', async () => {
    const { client, ids } = await customerWith({}, ...arrived(11), {});
    const asked = await client.ask('Where is my order?');
    expect([asked.state, idsIn(asked)]).toEqual(['input_required', [ids[0], ids[12]]]);
    expect((await reply(client, asked, ids[12])).data.order.id).toBe(ids[12]);
  });

  test('with more than can be tracked, none is assumed', async () => {
    const { client } = await customerWith({}, ...Array(55).fill(shipped('delivered')), {});
    expect((await client.ask('Cancel my order')).data.awaiting).toBe('order_number');
  });

  test('a word that an old order happens to hold does not pick it, and its name does', async () => {
    const lights = { ...shipped('delivered'), items: [{ name: 'Christmas lights' }] };
    const { client, ids } = await customerWith({ items: [{ name: 'Galaxy phone 128GB' }] }, lights);
    const asked = await client.ask('Where is my order? I need it before Christmas');
    expect(idsIn(asked)).toEqual(ids);
    expect((await reply(client, asked, 'the Christmas one')).data.order.id).toBe(ids[1]);
    expect((await client.ask('Where are my lights?')).data.order.id).toBe(ids[1]);
    expect((await client.ask('Where is my Galaxy phone 128GB?')).data.order.id).toBe(ids[0]);
    expect((await client.ask('Where is my phone, order 99999?')).data.found).toBe(false);
  });

  test('an old order with no status, such as a failed checkout, is not assumed', async () => {
    const { client, ids } = await customerWith({ status: 'delivered' }, { status: undefined });
    expect(idsIn(await client.ask('Where is my order?'))).toEqual(ids.toReversed());
  });

  test.each(['Cancel my other order', '다른 주문 취소해 주세요'])(
    '"%s" is not about the last one',
    async (text) => {
      const { client, ids } = await customerWith({}, {});
      const { contextId } = await client.ask(`Where is ${ids[0]}?`);
      expect((await client.ask(text, { contextId })).data.awaiting).toBe('order_number');
    },
  );

  test('customer 0 is every guest, and owns none of their orders', async () => {
    const order = await shop.place({ customer: { id: '0', email: 'guest@example.com' } });
    const nobody = clientOf(shop.url, await customerToken('0'));
    expect((await nobody.ask('Show my orders')).text).toBe('I found no orders of yours.');
    expect((await askAbout(nobody, 'order-status', order)).data.found).toBe(false);
  });

  test("an order whose email has a space after it is still its owner's", async () => {
    const { id } = await shop.place({ customer: { email: 'Cy@example.com ' } });
    const token = await customerToken('cy', { email: 'cy@example.com', email_verified: true });
    expect(idsIn(await clientOf(shop.url, token).ask('Show my orders'))).toEqual([id]);
  });

  test('with none open, the latest are offered', async () => {
    const { client, ids } = await customerWith(...arrived(2));
    expect(idsIn(await client.ask('Where is my order?'))).toEqual(ids);
  });

  test('a request to cancel says which of the open orders can be', async () => {
    const { client } = await customerWith({}, shipped('in_transit'));
    const { data } = await client.ask('Cancel my order');
    expect(data.orders.map(({ cancellable }) => cancellable)).toEqual(['yes', 'no']);
  });
});
