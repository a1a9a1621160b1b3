import { STORES } from '../../support/storage.ts';
import { until } from '../../support/until.ts';
import { askAbout, offerOf, reply, startRealShop } from './real-shop.ts';

const HOUR_MS = 3_600_000;

describe.each(STORES)("a cancellation's refund on %s", (store) => {
  let shop;
  beforeAll(async () => (shop = await startRealShop({ store })));
  afterEach(() => (shop.stripe.outage = shop.desk.intercept = undefined));
  afterAll(() => shop.stop());

  /** A cancelled order, with its refund as Stripe holds it. */
  async function cancelled(status, order?) {
    order ??= await shop.place();
    shop.stripe.refundStatus = status;
    expect((await reply(shop.staff, await offerOf(shop.staff, order), 'yes')).state).toBe('completed');
    return { order, refund: shop.stripe.refunds.at(-1) };
  }

  /** Brings the next look forward, as if on that day. Resolves to the hours until the one after, if there is one. */
  async function look({ id }, day = 1) {
    const ofOrder = `order_id = '${id}'`;
    const createdAt = Date.now() - day * 24 * HOUR_MS;
    await shop.sql(
      `update cancellations set due_at = 1, created_at = ${createdAt} where ${ofOrder} and due_at is not null`,
    );
    const done = `select due_at from cancellations where ${ofOrder} and claim = '' and coalesce(due_at, 0) <> 1`;
    const { due_at } = await until(async () => (await shop.sql(done))[0]);
    return due_at && Math.round((due_at - Date.now()) / HOUR_MS);
  }
  const handOffs = async ({ id }) => (await shop.audited(id)).filter((entry) => entry.startsWith('handoff'));

  test.each([
    ['pending', 1],
    ['succeeded', 24],
  ])('that is %s and then fails reaches a person once, with nobody asking', async (status, hours) => {
    const { order, refund } = await cancelled(status);
    expect(await look(order)).toBe(hours);
    expect(await handOffs(order)).toEqual([]);

    refund.status = 'failed';
    expect(await look(order)).toBeNull();
    expect(await shop.handedOver(order.id, 'refund_failed')).toMatchObject({ amount: '39.10' });
    for (const skill of ['refund-status', 'cancel-order'])
      expect((await askAbout(shop.staff, skill, order)).data.refund).toBe('failed');
    expect(await handOffs(order)).toEqual(['handoff refund_failed']);
    expect(shop.refunded(order.id)).toEqual([3910]);
  });

  test('that staff send again and that fails again reaches a person again', async () => {
    const { order, refund } = await cancelled('succeeded');
    refund.status = 'failed';
    await look(order);
    shop.staffRefund(order, 3910).status = 'failed';
    for (let asked = 0; asked < 2; asked++) await askAbout(shop.staff, 'refund-status', order);
    expect(await handOffs(order)).toEqual(['handoff refund_failed', 'handoff refund_failed']);
  });

  test('that fails after an older refund had failed reaches a person once', async () => {
    const placed = await shop.place();
    shop.staffRefund(placed, 500).status = 'failed';
    const { order, refund } = await cancelled('succeeded', placed);
    refund.status = 'failed';
    await look(order);
    await askAbout(shop.staff, 'refund-status', order);
    expect(await handOffs(order)).toEqual(['handoff refund_failed']);
  });

  test('that staff were quicker to send is followed like our own', async () => {
    const order = await shop.place();
    let theirs;
    shop.desk.intercept = ({ type }) => {
      if (type === 'order.cancelled') theirs = shop.staffRefund(order, 3910);
    };
    await cancelled('succeeded', order);
    expect([await look(order), shop.refunded(order.id)]).toEqual([24, []]);
    theirs.status = 'failed';
    await look(order);
    expect((await askAbout(shop.staff, 'refund-status', order)).data.refund).toBe('failed');
    expect(await handOffs(order)).toEqual(['handoff refund_failed']);
  });

  test('that goes through is recorded as sent, and left alone after 45 days', async () => {
    const { order, refund } = await cancelled('pending');
    refund.status = 'succeeded';
    expect([await look(order), await look(order, 44), await look(order, 46)]).toEqual([24, 24, null]);
    expect(await shop.audited(order.id)).toEqual(['cancellation cancelled', 'refund pending', 'refund sent']);
  });

  test('is followed through an outage, and reaches a person if it never ends', async () => {
    const { order } = await cancelled('pending');
    shop.stripe.outage = 503;
    expect([await look(order), await look(order, 46)]).toEqual([1, null]);
    expect(await handOffs(order)).toEqual(['handoff refund_unconfirmed']);
  });

  test("that fails beside staff's refund on a shared payment is a person's to look into", async () => {
    const placed = await shop.place();
    shop.stripe.seed({ ...placed, total: '100.00' });
    const { order, refund } = await cancelled('pending', placed);
    shop.staffRefund(order, 3910);
    expect(await look(order)).toBe(1);
    refund.status = 'failed';
    await look(order);
    expect(await handOffs(order)).toEqual(['handoff refund_unconfirmed']);
    expect((await askAbout(shop.staff, 'refund-status', order)).data.refund).toBe('unknown');
  });
});
