import { jest } from '@jest/globals';
import { startDhl } from '../../stand-ins/dhl.ts';
import { startUps } from '../../stand-ins/ups.ts';
import { STORES } from '../../support/storage.ts';
import { until } from '../../support/until.ts';
import { cleanUp, newNumber, startShipping } from './harness.ts';

const later = cleanUp(afterEach);

describe.each(STORES)('on %s', (store) => {
  async function setUp(settings = {}, start = startUps, name = 'UPS') {
    const carrier = await start();
    later(carrier.close);
    const shipping = await startShipping(later, { ...carrier.env, ...settings }, store);
    function parcel(shipment = {}) {
      const trackingNumber = newNumber();
      carrier.ship(trackingNumber, shipment);
      return { trackingNumber, carrier: name };
    }
    /** One process serves a SQLite file, so there the two share their turns. */
    const other = store === 'postgres' ? await shipping.replica() : shipping;
    const rows = () => shipping.inDatabase((db) => db.selectFrom('parcels').selectAll().execute());
    return { carrier, shipping, other, parcel, rows };
  }

  test("a state's lifetime fits the state, and a watch makes do with an older one", async () => {
    const { carrier, shipping, other, parcel } = await setUp();
    const parcels = ['out_for_delivery', 'in_transit', 'delivered'].map((status) => parcel({ status }));
    async function callsAfter(minutes, options = {}) {
      await shipping.age(minutes);
      const before = carrier.calls.length;
      for (const request of parcels) await other.track({ ...request, ...options });
      return carrier.calls.length - before;
    }
    for (const request of parcels) await shipping.track(request);
    expect(await callsAfter(4)).toBe(0);
    expect(await callsAfter(2, { watching: true })).toBe(0);
    expect(await callsAfter(0)).toBe(1);
    expect(await callsAfter(30)).toBe(2);
    expect(await callsAfter(1440)).toBe(3);
    expect(await callsAfter(0, { fresh: true })).toBe(3);
    expect(await other.metric('parcel_lookups_total', 'result="hit"')).toBe(9);
  });

  test('a fresh lookup joins no call that began before it, and the slower answer does not replace it', async () => {
    const { carrier, shipping, parcel } = await setUp();
    const request = parcel({ status: 'label_created' });
    await shipping.track(request);
    await shipping.age(60);
    const held = Promise.withResolvers();
    carrier.intercept = () => held.promise;
    const slow = shipping.track(request);
    await until(() => carrier.calls.length === 2);

    carrier.intercept = undefined;
    carrier.ship(request.trackingNumber, { status: 'in_transit' });
    expect(await shipping.track({ ...request, fresh: true })).toMatchObject({ status: 'in_transit' });
    held.resolve(carrier.calls[0].reply);
    await slow;
    expect(await shipping.track(request)).toMatchObject({ status: 'in_transit' });
  });

  test("replicas share a budget, and watches leave the shoppers' half alone", async () => {
    const { carrier, shipping, other, parcel } = await setUp({ UPS_CALLS_PER_DAY: '10' });
    async function answered(options) {
      const asked = Array.from({ length: 12 }, (_, at) =>
        (at % 2 ? shipping : other).track({ ...parcel(), ...options }),
      );
      return (await Promise.all(asked)).filter(({ problem }) => !problem).length;
    }
    expect(await answered({ watching: true })).toBe(5);
    expect(await other.metric('carrier_budget_used_ratio', 'carrier="ups"')).toBe(0.5);
    expect(await answered({})).toBe(5);
    expect(carrier.calls).toHaveLength(10);

    await shipping.inDatabase((db) => db.updateTable('carrier_budgets').set({ period: 0 }).execute());
    await until(async () => !(await shipping.track(parcel())).problem);
    expect(await other.metric('carrier_budget_used_ratio', 'carrier="ups"')).toBe(0.1);
  });

  test('Retry-After holds every replica, and a short one is waited out', async () => {
    const { carrier, shipping, other, parcel } = await setUp({ CARRIER_TIMEOUT_SECONDS: '30' });
    carrier.intercept = () => [503, {}, { 'retry-after': '1' }];
    await shipping.track(parcel());
    carrier.intercept = undefined;
    expect(await other.track(parcel())).toMatchObject({ status: 'in_transit' });
    expect(carrier.calls[1].at - carrier.calls[0].at).toBeGreaterThanOrEqual(990);

    carrier.intercept = () => [429, {}, { 'retry-after': new Date(Date.now() + 600_000).toUTCString() }];
    await shipping.track(parcel());
    await other.track(parcel());
    expect(carrier.calls).toHaveLength(3);
  });

  test("calls to DHL take turns at DHL's pace", async () => {
    const { carrier, shipping, other, parcel } = await setUp({ DHL_CALLS_PER_SECOND: '5' }, startDhl, 'DHL');
    const start = Date.now();
    await Promise.all([shipping, other, shipping, other].map((replica) => replica.track(parcel())));
    expect(carrier.calls[3].at - start).toBeGreaterThanOrEqual(590);
  });

  test('five failures break the circuit, and the cache still answers', async () => {
    const { carrier, shipping, parcel } = await setUp();
    const cached = parcel();
    await shipping.track(cached);
    carrier.intercept = () => [500, {}];
    for (let asked = 0; asked < 12; asked++) await shipping.track(parcel());
    expect(carrier.calls).toHaveLength(6);
    expect(await shipping.metric('parcel_lookups_total', 'result="unavailable"')).toBe(12);
    expect((await shipping.track(cached)).problem).toBeUndefined();
  });

  test('a lookup that gets no turn does not end a run of failures', async () => {
    const { carrier, shipping, parcel } = await setUp({ CARRIER_WATCH_SHARE: '0' });
    carrier.intercept = () => [500, {}];
    for (let asked = 0; asked < 10; asked++) await shipping.track({ ...parcel(), watching: asked === 4 });
    expect(carrier.calls).toHaveLength(5);
  });

  test('an outage of hours leaves a small budget for afterwards, though watches get no turn', async () => {
    const { carrier, shipping, parcel } = await setUp({ CARRIER_WATCH_SHARE: '0' }, startDhl, 'DHL');
    const now = Date.now;
    let minutes = 0;
    const clock = jest.spyOn(Date, 'now').mockImplementation(() => now() + minutes * 60_000);
    later(() => clock.mockRestore());
    carrier.intercept = () => [503, {}];
    for (; minutes < 120; minutes++) await shipping.track({ ...parcel(), watching: minutes % 2 === 1 });
    expect(carrier.calls.length).toBeLessThan(20);
    carrier.intercept = undefined;
    minutes += 12;
    expect(await shipping.track(parcel())).toMatchObject({ status: 'in_transit' });
  });

  test('a carrier that never answers is given up on', async () => {
    const { carrier, shipping, parcel } = await setUp({ CARRIER_TIMEOUT_SECONDS: '0.3' });
    carrier.intercept = () => new Promise(() => {});
    expect(await shipping.track(parcel())).toMatchObject({ problem: 'unavailable' });
    await until(() => shipping.metric('carrier_call_duration_seconds_count', 'outcome="error"'));
  });

  test('the claim of a replica that died lapses', async () => {
    const { shipping, parcel } = await setUp();
    const request = parcel();
    await shipping.track(request);
    await shipping.age(60);
    await shipping.inDatabase((db) =>
      db
        .updateTable('parcels')
        .set({ claimed_until: Date.now() + 200 })
        .execute(),
    );
    expect((await shipping.track(request)).problem).toBeUndefined();
  });

  test('erasure and age remove cached parcels, and only those', async () => {
    const { shipping, parcel, rows } = await setUp();
    const [old, erased, kept] = [parcel(), parcel(), parcel()];
    await shipping.track(old);
    await shipping.age(8 * 1440);
    const [gone, stays] = [await shipping.send(erased), await shipping.send(kept)];

    const erasure = { orderIds: [], trackingNumbers: [erased.trackingNumber.toLowerCase()] };
    expect(await shipping.send(erasure, { skillId: 'erase-records', as: 'staff' })).toHaveProperty('error');
    expect((await shipping.send(erasure, { skillId: 'erase-records' })).data).toEqual({ records: 2 });
    expect(await shipping.get(gone.id)).toHaveProperty('error');
    expect(await shipping.get(stays.id)).toMatchObject({ state: 'COMPLETED' });

    await shipping.replica();
    await until(async () => (await rows()).length === 1);
    expect(await rows()).toMatchObject([{ tracking_key: kept.trackingNumber }]);
  });
});
