import { paymentAgent } from '../../../services/payment/agent.ts';
import { openPlatform } from '../../../shared/agent/platform.ts';
import { startStripe } from '../../stand-ins/stripe.ts';
import { STAFF_KEY } from '../../support/client.ts';
import { createStorage } from '../../support/storage.ts';
import { BASE_ENV, callerOf, paidThrough, startPayment } from './running.ts';

let storage, stripe, agent;

beforeAll(async () => {
  [storage, stripe] = await Promise.all([createStorage(), startStripe()]);
  agent = await startPayment({ ...storage.env, ...stripe.env });
});
afterEach(() => Object.assign(stripe, { outage: undefined, permissions: ['read', 'write'] }));
afterAll(async () => {
  await Promise.all([agent.close(), stripe.close()]);
  await storage.remove();
});

const refunds = (...statuses) => ({
  payment: { refunds: statuses.map((status) => ({ amount: '39.00', status })) },
});

test('the shop says refunded and Stripe says failed: the refund failed', async () => {
  const facts = paidThrough(stripe, refunds('failed'));
  facts.payment.status = 'refunded';
  expect(await agent.status(facts)).toEqual({
    orderId: facts.orderId,
    source: 'provider',
    status: 'paid',
    currency: 'EUR',
    refund: 'failed',
    failures: 1,
    refundAmount: '39.00',
    refunded: '0',
    refundable: '39.00',
    refundAllowed: 'yes',
  });
});

test.each([
  ['a charge', { payment: { reference: 'ch_1' } }, { refund: 'none', refundable: '39.00' }],
  ['yen', { total: '4500', currency: 'JPY' }, { currency: 'JPY', refundable: '4500' }],
  ['dinars', { total: '1.250', currency: 'KWD' }, { currency: 'KWD', refundable: '1.250' }],
  ['an unpaid order', { payment: { status: 'unpaid' } }, { refundAllowed: 'yes', refundable: '0.00' }],
  ['a debit on its way in', { payment: { status: 'pending' } }, { refundAllowed: 'unknown' }],
  ['a dispute', { stripe: { disputed: true } }, { refund: 'none', refundAllowed: 'no' }],
  ['a refund under way', refunds('requires_action'), { refund: 'pending', refundAllowed: 'no' }],
  [
    'a refund made good',
    refunds('canceled', 'succeeded'),
    { status: 'refunded', refund: 'sent', refundAllowed: 'no' },
  ],
  [
    'a part refunded',
    { total: '50.00', ...refunds('succeeded') },
    { refund: 'partial', refundable: '11.00' },
  ],
  [
    'two pages of refunds',
    { total: '5000.00', ...refunds(...Array(120).fill('succeeded')) },
    { refunded: '4680.00' },
  ],
])("follows Stripe's word on %s", async (_, order, expected) => {
  expect(await agent.status(paidThrough(stripe, order))).toMatchObject({ source: 'provider', ...expected });
});

test("a payment for several orders returns only this order's total", async () => {
  const facts = { ...paidThrough(stripe, { total: '100.00' }), total: '39.00' };
  expect(await agent.status(facts)).toMatchObject({ refundable: '39.00' });
});

test('of a payment for several orders, a refund by staff may have been this one', async () => {
  const facts = { ...paidThrough(stripe, { total: '100.00', ...refunds('succeeded') }), total: '39.00' };
  const report = await agent.status(facts);
  expect(report.refundAllowed).toBe('unknown');
  expect(report.refundable).toBeUndefined();
});

test("a reference that is not Stripe's is never sent to it", async () => {
  const before = stripe.requests.length;
  for (const reference of ['PAYID-123', 'demo_1', 'pi_1/../../balance'])
    expect(await agent.status({ orderId: '1', payment: { status: 'paid', reference } })).toMatchObject({
      source: 'shop',
    });
  expect(await agent.status({ orderId: '1' })).toMatchObject({ source: 'shop', refund: 'unknown' });
  expect(stripe.requests).toHaveLength(before);
});

test("when Stripe fails, the shop's facts are given and nothing is allowed on them", async () => {
  const facts = paidThrough(stripe);
  const unavailable = { source: 'shop', status: 'paid', problem: 'unavailable', refundAllowed: 'unknown' };
  expect(await agent.status({ ...facts, payment: { status: 'paid', reference: 'pi_other' } })).toMatchObject(
    unavailable,
  );
  stripe.outage = 503;
  expect(await agent.status(facts)).toMatchObject(unavailable);
  expect(await agent.metrics()).toMatch(
    /provider_call_duration_seconds_count{.*provider="stripe",outcome="error".*} 2/,
  );
  expect(agent.logged()).toContain('Stripe answered 503');
  expect(agent.logged()).not.toContain(stripe.env.STRIPE_API_KEY);
});

test.each([
  ['staff', STAFF_KEY],
  ['a wrong key', 'x'.repeat(32)],
])('%s can reach no skill', async (_, key) => {
  const caller = callerOf(agent.url, key);
  const request = { ...paidThrough(stripe), orderIds: [], trackingNumbers: [] };
  for (const skill of [caller.status, caller.refund, caller.erase])
    await expect(skill(request)).rejects.toThrow(/refused/);
  await caller.close();
});

describe('the check', () => {
  async function check(env) {
    const platform = await openPlatform(
      'order-payment',
      { ...BASE_ENV, ...storage.env, ...stripe.env, ...env },
      { serving: false },
    );
    try {
      return await (await paymentAgent.create(platform)).checks[0].run();
    } finally {
      await platform.close();
    }
  }

  test('proves that the key may refund, and refunds nothing', async () => {
    expect(await check()).toBe('reads payments and may refund');
    expect(stripe.refunds).toEqual([]);
  });

  test('names a missing permission, unless the shop makes its own refunds', async () => {
    stripe.permissions = ['read'];
    await expect(check()).rejects.toThrow(/STRIPE_API_KEY may not write Refunds/);
    expect(await check({ ORDER_SOURCE: 'woocommerce' })).toMatch(/the shop makes its own refunds/);
  });

  test.each([
    [{ STRIPE_API_KEY: 'sk_test_wrong' }, /Stripe refused STRIPE_API_KEY/],
    [{ STRIPE_API_KEY: 'pk_test_publishable' }, /STRIPE_API_KEY .*restricted/],
    [{ ORDER_SOURCE: 'demo' }, /STRIPE_API_KEY is set, but ORDER_SOURCE is demo/],
  ])('names %j', async (env, error) => {
    await expect(check(env)).rejects.toThrow(error);
  });
});
