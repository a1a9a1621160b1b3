import { askAbout, offerOf, PASSED_ON, reply, startRealShop } from './real-shop.ts';

let shop;
let count = 0;
beforeAll(async () => (shop = await startRealShop()));
afterAll(() => shop.stop());

const refundStatus = (order) => askAbout(shop.staff, 'refund-status', order);
const withRefunds = (refunds, changes = {}) =>
  shop.place({ payment: { status: 'paid', reference: `pi_r${++count}`, refunds }, ...changes });

test.each([
  ['none', [], 'There is no refund on this order.'],
  [
    'pending',
    [{ amount: '39.10', status: 'pending' }],
    'A refund of 39.10 EUR is under way and has not been sent yet.',
  ],
  ['sent', [{ amount: '39.10', status: 'succeeded' }], 'A refund of 39.10 EUR has been sent.'],
  [
    'partial',
    [
      { amount: '0.10', status: 'succeeded' },
      { amount: '0.20', status: 'succeeded' },
    ],
    'refunded: 0.30 EUR.',
  ],
  [
    'failed',
    [{ amount: '39.10', status: 'failed' }],
    'The refund of 39.10 EUR failed, and the money has not been sent.',
  ],
])('a refund that is %s', async (refund, refunds, sentence) => {
  const order = await withRefunds(refunds);
  expect(await refundStatus(order)).toMatchObject({
    text: expect.stringContaining(sentence),
    data: { refund, source: 'provider' },
  });
  expect(await shop.audited(order.id)).toEqual(refund === 'failed' ? ['handoff refund_failed'] : []);
});

test.each([
  ['JPY', '4200'],
  ['KWD', '12.345'],
  ['USD', '9999999.99'],
])('an amount in %s is exact', async (currency, total) => {
  const order = await withRefunds([{ amount: total, status: 'succeeded' }], { currency, total });
  expect((await refundStatus(order)).text).toContain(`A refund of ${total} ${currency} has been sent.`);
});

test('the shop says refunded and Stripe says failed: failed, and one hand-off however often it is asked', async () => {
  const order = await withRefunds([{ amount: '39.10', status: 'failed' }], { status: 'cancelled' });
  await shop.put({
    ...order,
    payment: { ...order.payment, status: 'refunded', refunds: [{ amount: '39.10', status: 'succeeded' }] },
  });
  for (const answer of [await refundStatus(order), await refundStatus(order)])
    expect(answer).toMatchObject({ text: expect.stringContaining(PASSED_ON), data: { refund: 'failed' } });
  expect(await shop.handedOver(order.id, 'refund_failed')).toMatchObject({ amount: '39.10' });
  expect(await shop.audited(order.id)).toEqual(['handoff refund_failed']);
});

test('a refund that only the shop knows of, and not as sent, may have been sent by hand', async () => {
  const order = await shop.place({
    payment: { status: 'paid', refunds: [{ amount: '5.00', status: 'pending' }] },
  });
  expect(await refundStatus(order)).toMatchObject({
    text: expect.stringContaining('recorded a refund of 5.00 EUR, but not whether the money has been sent.'),
    data: { refund: 'pending', source: 'shop' },
  });
});

describe('a payment for several orders', () => {
  /** Two orders of 39.10 on one payment of 100.00. `refunds` are those that staff made in Stripe. */
  async function shared(refunds = []) {
    const payment = { status: 'paid', reference: `pi_r${++count}` };
    const orders = [await shop.place({ payment }), await shop.place({ payment })];
    shop.stripe.seed({ total: '100.00', currency: 'EUR', payment: { ...payment, refunds } });
    return orders;
  }
  const cancel = async (order) => reply(shop.staff, await offerOf(shop.staff, order), 'yes');
  afterEach(() => (shop.stripe.refundStatus = 'succeeded'));

  test.each([
    ['succeeded', 'sent'],
    ['pending', 'pending'],
    ['failed', 'failed'],
  ])(
    "one order's refund that is %s is not the other's, which can still be cancelled",
    async (status, refund) => {
      const [first, second] = await shared();
      shop.stripe.refundStatus = status;
      await cancel(first);
      expect((await refundStatus(first)).data).toMatchObject({ refund, refundAmount: '39.10' });
      expect((await refundStatus(second)).data).toMatchObject({ refund: 'none', refunded: '0' });

      shop.stripe.refundStatus = 'succeeded';
      await cancel(second);
      expect((await refundStatus(second)).data).toMatchObject({ refund: 'sent', refunded: '39.10' });
      expect((await refundStatus(first)).data).toMatchObject({ refund, refundAmount: '39.10' });
    },
  );

  test.each(['succeeded', 'pending', 'failed'])(
    "staff's refund that is %s is only the order's that lists it",
    async (status) => {
      const refunds = [{ amount: '12.5', status }];
      const [first, second] = await shared(refunds);
      await shop.put({ ...first, payment: { ...first.payment, refunds } });
      expect((await refundStatus(first)).data.refundAmount).toBe('12.50');
      for (const total of ['39.10', undefined]) {
        const { text, data } = await refundStatus(await shop.put({ ...second, total }));
        expect(text).toMatch(/I cannot tell whether .* may cover other orders .* Please contact the shop\.$/);
        expect(data).toMatchObject({ refund: 'unknown', problem: 'shared_payment' });
        expect(JSON.stringify([text, data])).not.toMatch(/(?<!:)12\.5/);
      }
    },
  );

  test('once all of it has gone back, each order has had its own total', async () => {
    for (const order of await shared([{ amount: '100.00', status: 'succeeded' }]))
      expect((await refundStatus(order)).text).toContain('A refund of 39.10 EUR has been sent.');
  });
});

test('says whose word it is when Stripe is away, and guesses nothing when nobody can say', async () => {
  expect((await refundStatus(await shop.place({ payment: undefined }))).data.refund).toBe('unknown');
  const order = await withRefunds([{ amount: '39.10', status: 'succeeded' }]);
  shop.stripe.outage = 503;
  expect((await refundStatus(order)).text).toMatch(/has been sent.*the shop's own record\.$/);
  await shop.payment.stop();
  expect(await refundStatus(order)).toMatchObject({
    state: 'completed',
    data: { refund: 'unknown', problem: 'unavailable' },
  });
});
