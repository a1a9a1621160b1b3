import { startShopify } from '../../stand-ins/shopify.ts';
import { clientOf, customerToken } from '../../support/client.ts';
import { startShop } from '../../support/shop.ts';
import { STORES } from '../../support/storage.ts';
import { until } from '../../support/until.ts';
import { ADA, askAbout, ended, NO_WAIT, offerOf, PASSED_ON, reply, startRealShop } from './real-shop.ts';
import { sampleOrder } from './sources/sample-orders.ts';

describe.each(STORES)('a confirmed cancellation on %s', (store) => {
  let shop, ada, token;
  beforeAll(async () => {
    shop = await startRealShop({ store });
    token = await customerToken(ADA.id);
    ada = clientOf(shop.url, token);
  });
  afterEach(() => (shop.desk.intercept = undefined));
  afterAll(() => shop.stop());

  const confirm = async (order, options?) => reply(ada, await offerOf(ada, order), 'yes', options);
  const asksOf = ({ id }) =>
    shop.desk.deliveries.filter(({ type, order }) => type === 'order.cancelled' && order.id === id);
  /** Waits for a step to fail, then makes it due at once, as if after `tries` tries. */
  const retry = ({ id }, tries) =>
    until(
      async () =>
        (
          await shop.sql(
            `update cancellations set due_at = 1, tries = ${tries} where order_id = '${id}' and claim = '' and due_at is not null returning order_id`,
          )
        ).length,
    );

  test('fifty confirmations at once, over the replicas, end in one cancellation and one refund', async () => {
    const order = await shop.place();
    const clients = (await shop.twoReplicas()).map((url) => clientOf(url, token));
    const offers = await Promise.all(
      Array.from({ length: 50 }, (_, index) => offerOf(clients[index % 2], order)),
    );
    const answers = await Promise.all(
      offers.map((offer, index) => reply(clients[(index + 1) % 2], offer, 'yes')),
    );
    const done = {
      orderId: order.id,
      outcome: 'cancelled',
      refund: 'sent',
      refundAmount: '39.10',
      currency: 'EUR',
    };
    expect(answers.map(({ data }) => data)).toEqual(Array(50).fill(done));
    expect(asksOf(order)).toHaveLength(1);
    expect(shop.refunded(order.id)).toEqual([3910]);
    expect(await shop.audited(order.id)).toEqual(['cancellation cancelled', 'refund sent']);
  });

  test('refunds nothing until the shop agrees, and cannot be called off meanwhile', async () => {
    const order = await shop.place();
    const agreed = Promise.withResolvers();
    shop.desk.intercept = () => agreed.promise;
    const task = await confirm(order, NO_WAIT);
    await until(() => asksOf(order).length);
    await expect(ada.cancel(task.id)).rejects.toMatchObject({ code: -32002 });
    expect(shop.refunded(order.id)).toEqual([]);
    agreed.resolve(200);
    expect((await ended(ada, task)).data.refund).toBe('sent');
    expect(asksOf(order)[0]).toMatchObject({ amount: '39.10', order: { customer: ADA } });
  });

  test("the shop's 409 leaves the order standing, for a person", async () => {
    const order = await shop.place();
    shop.desk.intercept = ({ type }) => type === 'order.cancelled' && 409;
    const { text } = await confirm(order);
    expect(text).toBe(
      `The shop did not accept the cancellation of order ${order.id}, so it still stands. ${PASSED_ON}`,
    );
    await shop.handedOver(order.id, 'cancellation_refused');
    expect(shop.refunded(order.id)).toEqual([]);
    expect(await askAbout(ada, 'check-cancellation', order)).toMatchObject({
      text,
      data: { cancellable: 'no', order: { status: 'open' } },
    });
  });

  test('a shop that keeps failing is asked under one id, and then a person is', async () => {
    const order = await shop.place();
    shop.desk.intercept = ({ type }) => type === 'order.cancelled' && 503;
    const task = await confirm(order, NO_WAIT);
    await retry(order, 7);
    await until(() => asksOf(order).length > 1);
    await retry(order, 8);
    expect((await ended(ada, task)).text).toBe(
      `I could not confirm that the shop cancelled order ${order.id}. ${PASSED_ON}`,
    );
    expect(new Set(asksOf(order).map(({ id }) => id)).size).toBe(1);
    expect(await shop.audited(order.id)).toEqual([
      'cancellation unconfirmed',
      'handoff cancellation_unconfirmed',
    ]);
  });

  test.each([
    [
      'gains a parcel is not cancelled',
      () => ({ parcels: [shop.parcel('label_created')] }),
      1,
      'refused',
      [],
    ],
    [
      'turns out cancelled after the last try is refunded',
      () => ({ status: 'cancelled' }),
      8,
      'cancelled',
      [3910],
    ],
  ])('between tries, an order that %s', async (_, change, tries, outcome, refunds) => {
    const order = await shop.place();
    shop.desk.intercept = async ({ type }) => {
      // An earlier test's hand-off may still be on its way.
      if (type !== 'order.cancelled') return 204;
      await shop.put({ ...order, ...change() });
      shop.desk.intercept = undefined;
      return 503;
    };
    const task = await confirm(order, NO_WAIT);
    await until(() => asksOf(order).length);
    await shop.sql(`update cancellations set tries = ${tries} where order_id = '${order.id}'`);
    expect((await ended(ada, task)).data.outcome).toBe(outcome);
    expect(shop.refunded(order.id)).toEqual(refunds);
  });

  test.each([
    ['its carrier now has', 'in_transit', undefined, 'refused', []],
    ['the shop now calls gone', 'label_created', 'in_transit', 'refused', []],
    ['its carrier can no longer place', 'no such code', undefined, 'unconfirmed', []],
    ['is still at the shop', 'label_created', undefined, 'cancelled', [3910]],
  ])('a later try asks again about a parcel that %s', async (_, atCarrier, atShop, outcome, refunds) => {
    const parcel = shop.parcel('label_created');
    const order = await shop.place({ parcels: [parcel] });
    shop.desk.intercept = async ({ type }) => {
      if (type !== 'order.cancelled') return 204;
      shop.ups.ship(parcel.trackingNumber, { status: atCarrier });
      await shop.put({ ...order, parcels: [{ ...parcel, status: atShop }] });
      await shop.sql(`update cancellations set tries = 7 where order_id = '${order.id}'`);
      shop.desk.intercept = undefined;
      return 503;
    };
    const task = await confirm(order, NO_WAIT);
    const { data } = await until(async () => {
      await shop.sql(
        `update cancellations set due_at = 1 where order_id = '${order.id}' and claim = '' and cancel is null`,
      );
      const now = await ada.get(task.id);
      return now.state !== 'working' && now;
    });
    expect([data.outcome, shop.refunded(order.id)]).toEqual([outcome, refunds]);
  });

  test('a retry that hangs holds up no other', async () => {
    const [slow, quick] = [await shop.place(), await shop.place()];
    const released = Promise.withResolvers();
    shop.desk.intercept = ({ order }) =>
      asksOf(order).length === 1 ? 503 : order.id === slow.id && released.promise;
    const slowTask = await confirm(slow, NO_WAIT);
    await until(() => asksOf(slow).length === 2);
    expect((await confirm(quick)).data.refund).toBe('sent');
    expect(
      await shop.sql(`select tries, cancel from cancellations where order_id = '${slow.id}' and claim <> ''`),
    ).toEqual([{ tries: 2, cancel: null }]);
    released.resolve(200);
    expect((await ended(ada, slowTask)).data.refund).toBe('sent');
  });

  test('a refund that keeps failing is retried, then handed over, and the customer is told the truth', async () => {
    const order = await shop.place();
    shop.stripe.faults.push('before');
    const task = await confirm(order, NO_WAIT);
    await until(async () =>
      (await ada.get(task.id)).text.endsWith('has not gone through yet. I am trying again.'),
    );
    await retry(order, 8);
    expect((await ended(ada, task)).text).toBe(
      `Order ${order.id} is cancelled. I could not confirm that the refund of 39.10 EUR was sent. ${PASSED_ON}`,
    );
    expect(await shop.handedOver(order.id, 'refund_unconfirmed')).toMatchObject({ amount: '39.10' });
    expect((await askAbout(ada, 'refund-status', order)).data.refund).toBe('owed');
    expect(shop.refunded(order.id)).toEqual([]);
    shop.stripe.outage = 503;
    const unsure = await askAbout(ada, 'refund-status', order).finally(
      () => (shop.stripe.outage = undefined),
    );
    expect(unsure.data.refund).toBe('unknown');
  });

  test('a refund that an error hid is found, and not made again', async () => {
    const order = await shop.place();
    shop.stripe.faults.push('after');
    expect((await confirm(order)).data.refund).toBe('sent');
    expect(shop.refunded(order.id)).toEqual([3910]);
  });

  test.each([
    ['paid', '39.10'],
    ['partially_paid', undefined],
  ])('with no provider, the refund of a %s order is owed and handed over', async (status, amount) => {
    const order = await shop.place({ payment: { status } });
    const { text, data } = await confirm(order);
    expect(text).toContain(`is owed to you and has not been sent yet. ${PASSED_ON}`);
    expect([data.refund, data.refundAmount]).toEqual(['owed', amount]);
    expect((await shop.handedOver(order.id, 'refund_owed')).conversation.at(-1).asked).toBe('yes');
    expect((await askAbout(ada, 'refund-status', order)).data.refund).toBe('owed');
  });

  test('an order without a total is not refunded a whole payment, which may cover others too', async () => {
    const order = await shop.put({ ...(await shop.place()), total: undefined });
    const { data } = await confirm(order);
    expect(data).toMatchObject({ outcome: 'cancelled', refund: 'owed' });
    expect(data.refundAmount).toBeUndefined();
    expect(shop.refunded(order.id)).toEqual([]);
    await shop.handedOver(order.id, 'refund_owed');
  });

  test('an unpaid order has nothing to refund', async () => {
    const order = await shop.place({ payment: { status: 'unpaid' } });
    expect((await confirm(order)).data).toMatchObject({ outcome: 'cancelled', refund: 'none' });
  });

  test("a failed refund's hand-off leaves out what staff have sent meanwhile", async () => {
    const order = await shop.place();
    shop.desk.intercept = ({ type }) => {
      if (type === 'order.cancelled') shop.staffRefund(order, 1000);
    };
    expect((await confirm(order)).data.refund).toBe('failed');
    expect(await shop.handedOver(order.id, 'refund_failed')).toMatchObject({ amount: '29.10' });
  });

  test.each([
    ['agreed', false],
    ['cancelled it and then failed to reply', true],
  ])(
    'if the shop %s, no import reopens it, and one that shows it shipped is handed over',
    async (_, fails) => {
      const order = await shop.place();
      shop.desk.intercept = async ({ type }) =>
        fails && type === 'order.cancelled' && (await shop.put({ ...order, status: 'cancelled' })) && 503;
      await confirm(order);
      for (const status of ['open', 'shipped']) {
        await shop.put({ ...order, status });
        expect((await askAbout(ada, 'order-status', order)).data.order.status).toBe('cancelled');
      }
      await shop.handedOver(order.id, 'cancelled_order_shipped');
      expect(shop.refunded(order.id)).toEqual([3910]);
    },
  );
});

test("a partly paid Shopify order's refund is the one that Shopify made", async () => {
  const shopify = await startShopify({ orders: [sampleOrder('#1001')] });
  shopify.held.get('#1001').displayFinancialStatus = 'PARTIALLY_PAID';
  const shop = await startShop({ env: { ...shopify.env, ALLOW_CANCELLATION: 'true' } });
  try {
    const offer = await offerOf(shop.staff, { id: '#1001' });
    expect(offer.data.refundAmount).toBeUndefined();
    expect((await reply(shop.staff, offer, 'yes')).data).toMatchObject({
      outcome: 'cancelled',
      refund: 'sent',
    });
    expect(shopify.refunds).toHaveLength(1);
  } finally {
    await Promise.all([shop.stop(), shopify.close()]);
  }
});
