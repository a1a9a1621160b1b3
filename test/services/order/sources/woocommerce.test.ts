import { jest } from '@jest/globals';
import { connect } from '../../../../services/order/sources/woocommerce/rest-api.ts';
import { woocommerce } from '../../../../services/order/sources/woocommerce.ts';
import { startWooCommerce } from '../../../stand-ins/woocommerce.ts';
import { until } from '../../../support/until.ts';
import { sampleOrder, UPS, validOrder } from './sample-orders.ts';

let shop, source;

async function check(env) {
  const opened = await woocommerce.open({ env: { ...shop.env, ...env } });
  return opened.check().finally(opened.close);
}

async function read(changes) {
  shop.seed(sampleOrder('727', changes));
  return validOrder((await source.find('727'))[0]);
}

beforeEach(async () => {
  shop = await startWooCommerce();
  source = await woocommerce.open({ env: shop.env });
});
afterEach(() => Promise.all([source.close(), shop.close()]));

test('behind a slow shop, reads that have waited too long are not sent, and a write does not wait', async () => {
  const api = await connect(shop.env);
  const slow = Promise.withResolvers();
  shop.hold = ({ method }) => method === 'GET' && slow.promise;
  const read = () =>
    api.read('/orders').then(
      () => 'read',
      ({ message }) => message,
    );
  const early = Array.from({ length: 12 }, read);
  await until(() => shop.requests.length === 8);
  await api.write('POST', '/orders/batch', {});

  const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 11_000);
  const late = read();
  slow.resolve();
  const results = await Promise.all([...early, late]).finally(() => clock.mockRestore());
  expect(results).toEqual([
    ...Array(8).fill('read'),
    ...Array(4).fill(expect.stringContaining('too slow')),
    'read',
  ]);
  expect(shop.requests).toHaveLength(10);
  await api.close();
});

describe('the check', () => {
  test.each([
    [{ WOOCOMMERCE_URL: '' }, /WOOCOMMERCE_URL is not set/],
    [
      { WOOCOMMERCE_CONSUMER_SECRET: 'wrong' },
      /refused WOOCOMMERCE_CONSUMER_KEY and WOOCOMMERCE_CONSUMER_SECRET/,
    ],
  ])('names %j', async (env, error) => {
    await expect(check(env)).rejects.toThrow(error);
  });

  test('an address that would carry the secret in the clear is refused at the start', async () => {
    const open = async (WOOCOMMERCE_URL) =>
      (await woocommerce.open({ env: { ...shop.env, WOOCOMMERCE_URL } })).close();
    await expect(open('http://shop.example.com')).rejects.toThrow(/WOOCOMMERCE_URL .*HTTPS/);
    for (const url of ['https://shop.example.com', 'http://wordpress:8080', 'http://wordpress.shop.svc/'])
      await expect(open(url)).resolves.not.toThrow();
  });

  test("names an address that is not the site's, or that redirects", async () => {
    await expect(check({ WOOCOMMERCE_URL: `${shop.url}/blog` })).rejects.toThrow(
      /WOOCOMMERCE_URL answered 404/,
    );
    shop.faults.push(301);
    await expect(check()).rejects.toThrow(/WOOCOMMERCE_URL answered 301.*final address/);
  });

  test('asks for write permission only where orders may be cancelled', async () => {
    expect(await check({ ALLOW_CANCELLATION: 'true' })).toBe('reads orders, and may cancel and refund');
    shop.permissions = 'read';
    expect(await check()).toBe('reads orders');
    await expect(check({ ALLOW_CANCELLATION: 'true' })).rejects.toThrow(/Read\/Write/);
  });
});

describe('reading', () => {
  test('number 25229 has id 156100, and another order has id 25229: it is found and cancelled by its number', async () => {
    shop.seed(
      sampleOrder('25229', { woocommerce: { id: 156100 } }),
      sampleOrder('11', { woocommerce: { id: 25229 } }),
    );
    const found = await source.find('#25229');
    expect(found).toMatchObject([{ id: '25229' }]);
    await source.cancel(found[0]);
    expect(shop.cancellations).toEqual(['25229']);
    expect(await source.find('156100')).toEqual([]);
  });

  test('where the number is the id, one request finds it', async () => {
    await read({ woocommerce: { id: 727 } });
    expect(shop.requests).toHaveLength(1);
  });

  test('finds an order behind a page of near misses', async () => {
    for (let index = 0; index < 150; index++)
      shop.seed(sampleOrder(`727${index}`, { placedAt: '2027-01-02' }));
    expect(await read()).toMatchObject({ id: '727' });
  });

  test.each(['trash', 'checkout-draft'])('an order in %s is not found', async (status) => {
    shop.seed(sampleOrder('727', { woocommerce: { status } }));
    expect(await source.find('727')).toEqual([]);
  });

  test.each([
    ['on-hold', [], 'open'],
    ['completed', [UPS], 'shipped'],
    ['completed', [], 'shipped'],
    ['refunded', [], undefined],
    ['at-the-printers', [], undefined],
  ])('%s with the parcels %j is %s', async (status, parcels, ours) => {
    expect((await read({ parcels, woocommerce: { status } })).status).toBe(ours);
  });

  test.each([
    ['processing', 'fulfilled', 'shipped'],
    ['on-hold', 'partially_fulfilled', 'shipped'],
    ['completed', 'fulfilled', 'shipped'],
    ['processing', 'unfulfilled', 'open'],
    ['processing', 'ready_for_pickup', 'open'],
    ['processing', 'picked_up', 'delivered'],
    ['completed', 'picked_up', 'delivered'],
    ['processing', 'with_the_courier', undefined],
    ['cancelled', 'fulfilled', 'cancelled'],
  ])("%s, and %s by WooCommerce's own fulfilments, is %s", async (status, value, ours) => {
    const meta_data = [{ key: '_fulfillment_status', value }];
    expect((await read({ woocommerce: { status, meta_data } })).status).toBe(ours);
  });

  const fulfilment = (fields, more = {}) => ({
    meta_data: Object.entries(fields).map(([key, value]) => ({ key, value })),
    ...more,
  });
  const fulfilled = (value, ...fulfillments) => ({
    woocommerce: { meta_data: [{ key: '_fulfillment_status', value }], fulfillments },
  });

  test("the tracking numbers of WooCommerce's own fulfilments are parcels, and find their order", async () => {
    const order = await read(
      fulfilled(
        'fulfilled',
        fulfilment({ _tracking_number: 'A1', _shipment_provider: 'ups', _provider_name: '' }),
        fulfilment({ _tracking_number: 222, _shipping_provider: 'dhl' }),
        fulfilment({ _tracking_number: 'A3', _shipment_provider: 'other', _provider_name: 'Pigeon' }),
        fulfilment({ _tracking_number: 'A4' }, { date_deleted: '2027-01-01 10:00:00' }),
        fulfilment({ _tracking_number: '', _shipping_option: 'no-info' }),
      ),
    );
    expect(order.parcels).toEqual([
      { carrier: 'ups', trackingNumber: 'A1' },
      { carrier: 'dhl', trackingNumber: '222' },
      { carrier: 'Pigeon', trackingNumber: 'A3' },
    ]);
    expect(await source.findByTrackingNumber('a3')).toEqual([order]);
    expect(await source.findByTrackingNumber('A4')).toEqual([]);
  });

  test.each([
    [fulfilled('partially_fulfilled'), true],
    [{ woocommerce: { status: 'partial-shipped' } }, true],
    [fulfilled('fulfilled'), undefined],
  ])('%j has more to ship: %s', async (changes, moreToShip) => {
    expect(await read(changes).then((order) => [order.status, order.moreToShip])).toEqual([
      'shipped',
      moreToShip,
    ]);
  });

  test("a draft fulfilment's label that nobody has checked stops a cancellation", async () => {
    const checked = await read();
    const labelled = await read(fulfilled('unfulfilled', fulfilment({ _tracking_number: 'A1' })));
    expect([await source.cancel(checked), await source.cancel(labelled)]).toEqual(['refused', 'cancelled']);
  });

  test("WooCommerce Shipping's labels are parcels, unless they were refunded or never bought", async () => {
    const value = [
      { carrier_id: 'usps', tracking: 'A1' },
      { carrier_id: 'usps', tracking: 'A2', refund: { status: 'complete' } },
      { carrier_id: 'ups', tracking: 'A3', refund: { status: 'rejected' } },
      { carrier_id: 'usps', tracking: null },
    ];
    expect(
      (await read({ woocommerce: { meta_data: [{ key: 'wcshipping_labels', value }] } })).parcels,
    ).toEqual([
      { carrier: 'usps', trackingNumber: 'A1' },
      { carrier: 'ups', trackingNumber: 'A3' },
    ]);
  });

  test("reads each plugin's parcels, once", async () => {
    const meta_data = [
      {
        key: '_wc_shipment_tracking_items',
        value: { 1: { tracking_provider: 'dhl', tracking_number: 1234567891 } },
      },
      {
        key: '_aftership_tracking_items',
        value: [
          { slug: 'dhl', tracking_number: '1234567891' },
          { slug: 'ups', tracking_number: 'B' },
        ],
      },
      { key: '_aftership_tracking_items', value: '' },
    ];
    expect((await read({ woocommerce: { meta_data } })).parcels).toEqual([
      { carrier: 'dhl', trackingNumber: '1234567891' },
      { carrier: 'ups', trackingNumber: 'B' },
    ]);
  });

  test('names are text, and a price that did not come out even is left out', async () => {
    const line_items = [{ name: 'Ada&#8217;s tea &ndash; 3 &times; &amp;lt;', quantity: 3, price: 10 / 3 }];
    expect((await read({ woocommerce: { line_items } })).items).toEqual([
      { name: 'Ada’s tea – 3 × &lt;', quantity: 3 },
    ]);
  });

  test('a refund that was only noted is never read as sent', async () => {
    const refunds = [{ id: 1, amount: '39.10', reason: '', refunded_payment: false }];
    const order = await read({ woocommerce: { status: 'refunded', refunds } });
    expect(order.payment).toEqual({ status: 'paid', refunds: [{ amount: '39.10', status: 'pending' }] });
    expect(await source.refund(order, '39.10', 'key')).toEqual({ status: 'owed' });
  });
});

describe('cancelling', () => {
  const refund = (order) => source.refund(order, '39.10', 'key');

  test('a label that the carrier was asked about does not stop it, and a new one does', async () => {
    const before = await read();
    const labelled = await read({ parcels: [UPS] });
    expect(await source.cancel(before)).toBe('refused');
    expect(await source.cancel(labelled)).toBe('cancelled');
  });

  test('a refund whose reply was lost is not made again, even with money left to refund', async () => {
    const order = await read({ total: '100.00' });
    shop.gateway = async (ctx) => Boolean(ctx.socket.destroy());
    await expect(refund(order)).rejects.toThrow(/did not answer/);
    expect(await refund(order)).toEqual({ status: 'sent' });
    expect(shop.refunds).toHaveLength(1);
  });

  test('while the gateway works, other attempts neither refund nor report', async () => {
    const order = await read();
    const gateway = Promise.withResolvers();
    shop.gateway = () => gateway.promise;
    const faults = [];
    const attempts = [1, 2, 3, 4].map(() => refund(order).catch(({ message }) => void faults.push(message)));
    await until(() => faults.length === 3);
    gateway.resolve(true);
    expect((await Promise.all(attempts)).filter(Boolean)).toEqual([{ status: 'sent' }]);
    expect(faults).toEqual(Array(3).fill(expect.stringMatching(/gateway has not confirmed/)));
    expect(shop.refunds).toHaveLength(1);
  });

  test('a gateway that says no is a failed refund', async () => {
    shop.gateway = async () => false;
    expect(await refund(await read())).toEqual({ status: 'failed' });
  });

  test('a bank transfer is owed, and nothing is noted on the order', async () => {
    expect(await refund(await read({ woocommerce: { payment_method: 'bacs' } }))).toEqual({ status: 'owed' });
    expect(shop.held.get('727').refunds).toEqual([]);
  });
});
