import { readFedex } from '../../../services/shipping/carriers/fedex.ts';
import { readUsps } from '../../../services/shipping/carriers/usps.ts';
import { day } from '../../stand-ins/carrier.ts';
import { STAND_INS } from '../../stand-ins/carriers.ts';
import { refuse } from '../../stand-ins/usps.ts';
import { until } from '../../support/until.ts';
import { cleanUp, newNumber, startShipping } from './harness.ts';

const later = cleanUp(afterEach);

async function setUp(...ids) {
  const carriers = {};
  for (const { id, start } of STAND_INS.filter((each) => ids.includes(each.id))) {
    carriers[id] = await start();
    later(carriers[id].close);
  }
  const env = Object.assign({}, ...Object.values(carriers).map((carrier) => carrier.env));
  return { ...carriers, shipping: await startShipping(later, env) };
}

test('UPS: delivery details beside status 005 are still in transit', async () => {
  const { ups, shipping } = await setUp('ups');
  ups.ship('1Z999AA10123456784', { status: '005' });
  expect(await shipping.track('1z999aa10123456784')).toMatchObject({
    status: 'in_transit',
    source: 'carrier',
  });
  expect(JSON.stringify(ups.calls[0].reply)).toContain('deliveryInformation');
});

test('UPS: "not found" does not undo a delivery, but a fresh lookup reports it', async () => {
  const { ups, shipping } = await setUp('ups');
  const request = { trackingNumber: newNumber(), carrier: 'ups' };
  ups.ship(request.trackingNumber, { status: 'delivered' });
  await shipping.track(request);
  ups.forget(request.trackingNumber);
  await shipping.age(2000);
  expect(await shipping.track(request)).toMatchObject({ status: 'delivered' });
  expect(await shipping.track({ ...request, fresh: true })).toMatchObject({ status: 'not_found' });
  expect(ups.calls).toHaveLength(3);
});

test("FedEx: of two shipments with one number, the one that fits the order's date, or not sure", async () => {
  const { fedex, shipping } = await setUp('fedex');
  const request = { trackingNumber: newNumber(), carrier: 'fedex' };
  fedex.ship(request.trackingNumber, { status: 'delivered', date: day(-90) }, { date: day(-1) });
  expect(await shipping.track({ ...request, placedAt: day(-3) })).toMatchObject({ status: 'in_transit' });
  expect(await shipping.track({ ...request, placedAt: day(-92) })).toMatchObject({ status: 'delivered' });
  const unsure = await shipping.send(request);
  expect(unsure.data).toMatchObject({ status: 'unknown', problem: 'ambiguous' });
  expect(unsure.data.events).toBeUndefined();
  expect(unsure.text).toContain('not sure');
  expect(fedex.calls).toHaveLength(1);
});

test("a recycled number does not show last year's delivery for today's order", async () => {
  const { fedex, shipping } = await setUp('fedex');
  const request = { trackingNumber: newNumber(), carrier: 'fedex', placedAt: day(0) };
  fedex.ship(request.trackingNumber, { status: 'delivered', date: day(-300) });
  expect(await shipping.track(request)).toMatchObject({ status: 'not_found' });
});

test("a recycled number does not show today's delivery for last year's order", async () => {
  const { fedex, shipping } = await setUp('fedex');
  const request = { trackingNumber: newNumber(), carrier: 'fedex' };
  fedex.ship(request.trackingNumber, { status: 'delivered' });
  const old = await shipping.track({ ...request, placedAt: day(-300) });
  expect(old).toMatchObject({ status: 'unknown', problem: 'ambiguous' });
  expect(old.events).toBeUndefined();
  expect(await shipping.track({ ...request, placedAt: day(-100) })).toMatchObject({ status: 'delivered' });
});

test('FedEx: full calls do not wait for each other, so slow ones build no queue', async () => {
  const { fedex, shipping } = await setUp('fedex');
  const [first, rest] = [Promise.withResolvers(), Promise.withResolvers()];
  fedex.intercept = () => (fedex.calls.length === 1 ? first : rest).promise;
  const track = () => shipping.track({ trackingNumber: newNumber(), carrier: 'fedex' });
  const answers = [track()];
  await until(() => fedex.calls.length === 1);
  answers.push(...Array.from({ length: 70 }, track));
  await until(
    async () =>
      (await shipping.inDatabase((db) => db.selectFrom('parcels').selectAll().execute())).length === 71,
  );
  first.resolve();
  await until(() => fedex.calls.length === 4);
  rest.resolve();
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual(Array(71).fill('not_found'));
});

test("FedEx: lookups share calls, and one number's error does not fail the others", async () => {
  const { fedex, shipping } = await setUp('fedex');
  const numbers = Array.from({ length: 70 }, newNumber);
  numbers.forEach((number) => fedex.ship(number, { words: number }));
  const held = Promise.withResolvers();
  fedex.intercept = () => held.promise;
  const answers = Promise.all(
    numbers.map((trackingNumber) => shipping.track({ trackingNumber, carrier: 'fedex' })),
  );
  await until(
    async () =>
      (await shipping.inDatabase((db) => db.selectFrom('parcels').selectAll().execute())).length === 70,
  );
  held.resolve();
  expect((await answers).map(({ description }) => description)).toEqual(numbers);
  expect(fedex.calls.length).toBeLessThanOrEqual(4);

  const completeTrackResults = [
    { trackingNumber: 'A', trackResults: [{ error: { code: 'INTERNAL.SERVER.ERROR' } }] },
    { trackingNumber: 'B', trackResults: [{ latestStatusDetail: { code: 'DL' } }] },
  ];
  expect(readFedex({ status: 200, body: { output: { completeTrackResults } } }, ['A', 'B'])).toMatchObject([
    expect.any(Error),
    [{ status: 'delivered' }],
  ]);
});

test("the order's carrier wins over the number's format", async () => {
  const { usps, fedex, shipping } = await setUp('usps', 'fedex');
  const trackingNumber = '9611020987654312345672';
  usps.ship(trackingNumber, { status: 'delivered' });
  expect(await shipping.track({ trackingNumber, carrier: 'USPS' })).toMatchObject({ status: 'delivered' });
  expect(await shipping.track({ trackingNumber, carrier: 'Evri' })).toEqual({
    trackingNumber,
    carrier: 'Evri',
    status: 'unknown',
    source: 'none',
    problem: 'no_carrier',
  });
  expect(fedex.calls).toHaveLength(0);
  expect(await shipping.track({ trackingNumber, carrier: 'Other' })).toMatchObject({
    carrier: 'FedEx',
    status: 'not_found',
  });
});

test('USPS: a token without the scope starts no refresh loop', async () => {
  const { usps, shipping } = await setUp('usps');
  usps.permitted = false;
  for (let asked = 0; asked < 20; asked++)
    await shipping.track({ trackingNumber: newNumber(), carrier: 'usps' });
  expect(usps.tokensIssued).toBe(2);
  expect(shipping.logs.join()).toMatch(/tracking.. scope/);
});

test.each([
  ['no update yet', refuse(400, 'No update yet', '150003'), { status: 'not_found' }],
  ['a label that it has not been sent', refuse(404, 'Not available'), { status: 'not_found' }],
  ['no tracking in that country', refuse(400, 'Unavailable', '150008'), { problem: 'no_carrier' }],
  ['a request that it cannot read', refuse(400, 'Bad request'), { problem: 'unavailable' }],
  ['a refusal that names no Mailer ID', refuse(403, 'Forbidden'), { problem: 'unavailable' }],
])('USPS: %s', async (_, reply, expected) => {
  const { usps, shipping } = await setUp('usps');
  usps.intercept = () => reply;
  expect(await shipping.track({ trackingNumber: newNumber(), carrier: 'usps' })).toMatchObject(expected);
});

test("USPS: another mailer's labels get its page, and do not stop the shop's own from being tracked", async () => {
  const { usps, shipping } = await setUp('usps');
  const track = (trackingNumber) => shipping.track({ trackingNumber, carrier: 'usps' });
  for (let serial = 0; serial < 6; serial++)
    expect(await track(`940010000000000000000${serial}`)).toMatchObject({
      problem: 'no_carrier',
      url: expect.stringContaining('usps.com'),
    });
  const own = newNumber();
  usps.ship(own);
  expect(await track(own)).toMatchObject({ status: 'in_transit' });
  expect(usps.tokensIssued).toBe(1);
  expect(await shipping.check()).toMatch(/works for labels with a Mailer ID/);
});

test('USPS: a parcel that a partner has collected has left, whatever its category', () => {
  const body = {
    statusCategory: 'Pre-Shipment',
    status: 'Picked Up by Shipping Partner, USPS Awaiting Item',
  };
  expect(readUsps({ status: 200, body })).toMatchObject([{ status: 'in_transit' }]);
});

test('a revoked token is replaced once for all who held it, and an expiring one before it is used', async () => {
  const { ups, shipping } = await setUp('ups');
  const ask = () => shipping.track({ trackingNumber: newNumber(), carrier: 'ups' });
  const askTen = async () => (await Promise.all(Array.from({ length: 10 }, ask))).map(({ status }) => status);
  await askTen();
  expect(ups.tokensIssued).toBe(1);
  ups.revokeTokens();
  expect(await askTen()).toEqual(Array(10).fill('not_found'));
  expect(ups.tokensIssued).toBe(2);

  const brief = await setUp('ups');
  brief.ups.tokenSeconds = 30;
  for (const trackingNumber of [newNumber(), newNumber()])
    await brief.shipping.track({ trackingNumber, carrier: 'ups' });
  expect(brief.ups.tokensIssued).toBe(2);
});

test("DHL: an Express parcel is not confused with another division's", async () => {
  const { dhl, shipping } = await setUp('dhl');
  const trackingNumber = newNumber();
  dhl.ship(trackingNumber, { status: 'delivered', service: 'freight' }, { service: 'express' });
  expect(await shipping.track({ trackingNumber, carrier: 'dhl_express' })).toMatchObject({
    status: 'in_transit',
  });
  expect(await shipping.track({ trackingNumber, carrier: 'DHL' })).toMatchObject({ problem: 'ambiguous' });
});

test("DHL: a stranger's shipment is not shown when the order's may be on a later page", async () => {
  const { dhl, shipping } = await setUp('dhl');
  const old = Array.from({ length: 4 }, () => ({ date: day(-80) }));
  function track(...shipments) {
    const trackingNumber = newNumber();
    dhl.ship(trackingNumber, ...old, ...shipments);
    return shipping.track({ trackingNumber, carrier: 'DHL', placedAt: day(-2) });
  }
  expect(await track({})).toMatchObject({ status: 'in_transit' });
  expect(await track({ status: 'delivered', date: day(-20) }, {})).toMatchObject({
    status: 'unknown',
    problem: 'ambiguous',
  });
});

test('EasyPost stands in for a carrier that is not set up, and says when it knows none', async () => {
  const { easypost, ups, shipping } = await setUp('easypost', 'ups');
  const trackingNumber = newNumber();
  easypost.ship(trackingNumber);
  for (const carrier of ['U.S. Postal Service', 'canada-post', undefined])
    expect(await shipping.track({ trackingNumber, carrier })).toMatchObject({ status: 'in_transit' });
  expect(await shipping.track({ trackingNumber, carrier: 'Pigeon' })).toMatchObject({
    problem: 'no_carrier',
    source: 'none',
  });
  await shipping.track({ trackingNumber, carrier: 'UPS' });
  expect(easypost.calls.map(({ json }) => json.tracker.carrier)).toEqual([
    'USPS',
    'CanadaPost',
    undefined,
    'Pigeon',
  ]);
  expect(ups.calls).toHaveLength(1);
});

test("EasyPost: a shop with no FedEx account of its own is served by EasyPost's", async () => {
  const { easypost, shipping } = await setUp('easypost');
  const trackingNumber = newNumber();
  easypost.ship(trackingNumber);
  expect(await shipping.track({ trackingNumber, carrier: 'fedex' })).toMatchObject({
    status: 'in_transit',
    carrier: 'FedEx',
  });
  expect(easypost.calls.map(({ json }) => json.tracker.carrier)).toEqual(['FedEx', 'FedExDefault']);
});

test('EasyPost: an account that has no funds is not taken for an outage', async () => {
  const { easypost, shipping } = await setUp('easypost');
  easypost.intercept = () => [402, { error: { code: 'PAYMENT_REQUIRED' } }];
  await expect(shipping.check()).rejects.toThrow(/account has funds/);
});

test('what cannot be a tracking number reaches no carrier', async () => {
  const { easypost, ups, shipping } = await setUp('easypost', 'ups');
  for (const trackingNumber of ['N/A', 'pending', '../../12345', 'https://example.com/?n=123456'])
    expect(await shipping.track({ trackingNumber, carrier: 'UPS' })).toMatchObject({ problem: 'no_carrier' });
  expect(await shipping.send('Where is my parcel? Call me on 3318810025')).toMatchObject({
    state: 'INPUT_REQUIRED',
  });
  expect([...ups.exchanges, ...easypost.exchanges]).toEqual([]);
});

test('plain digits in no known format are tracked once we have asked for a number', async () => {
  const { easypost, shipping } = await setUp('easypost');
  easypost.ship('123456789');
  const asked = await shipping.send('123456789');
  expect([asked.state, easypost.calls]).toEqual(['INPUT_REQUIRED', []]);
  expect((await shipping.send('123456789', { taskId: asked.id })).data).toMatchObject({
    status: 'in_transit',
  });
});

test('half of a client stops the start', async () => {
  await expect(startShipping(later, { UPS_CLIENT_ID: 'x' })).rejects.toThrow('UPS_CLIENT_SECRET');
});
