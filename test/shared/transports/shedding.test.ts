import { jest } from '@jest/globals';
import { createShedder, watchEventLoop } from '../../../shared/transports/shedding.ts';
import { until } from '../../support/until.ts';

describe('a shedder', () => {
  let isBusy;
  let shedder;
  let refused;
  beforeEach(() => {
    jest.useFakeTimers();
    shedder = createShedder(1024, () => isBusy);
    refused = [];
  });
  afterEach(() => jest.useRealTimers());

  /** Resolves to how many of them were refused at once. */
  async function arrive(count, addressOf = () => 'flood') {
    const before = refused.length;
    for (let sent = 0; sent < count; sent++)
      shedder.refuse(addressOf(sent)).catch((refusal) => refused.push(refusal));
    await jest.advanceTimersByTimeAsync(0);
    return refused.length - before;
  }

  async function refusedWithin(ms) {
    const before = refused.length;
    await jest.advanceTimersByTimeAsync(ms);
    return refused.length - before;
  }

  /** The first is not early, and then the burst is spent. */
  const AT_ONCE = 25_002;

  test('asks the refused back in turn, within 30 s', async () => {
    isBusy = false;
    await arrive(20_000);
    expect([0, 1000, 19_999].map((nth) => refused[nth].retryAfterSeconds)).toEqual([1, 4, 30]);
    expect(refused[0].status).toBe(503);
  });

  test('with time to spare holds back no refusal', async () => {
    isBusy = false;
    expect(await arrive(30_000)).toBe(30_000);
  });

  test('holds back none when it is busy only now and then', async () => {
    for (isBusy of [true, false, true]) expect(await arrive(20_000)).toBe(20_000);
  });

  test('when busy refuses a burst at once, and then 500 a second of an address that will not wait', async () => {
    isBusy = true;
    expect(await arrive(27_000)).toBe(AT_ONCE);
    expect(await refusedWithin(1000)).toBe(500);
  });

  test('refuses at once, beside a flood, both newcomers and those who waited', async () => {
    isBusy = true;
    await arrive(1, () => 'patient');
    await arrive(30_000);
    await refusedWithin(1000);
    expect(await arrive(1, () => 'patient')).toBe(1);
    expect(await arrive(100, (nth) => `newcomer ${nth}`)).toBe(100);
    expect(await arrive(1, () => 'patient')).toBe(0);
  });

  test('holds 15,000 at most, and lets them go within seconds once there is time to spare', async () => {
    isBusy = true;
    expect(await arrive(45_000)).toBe(30_000);
    isBusy = false;
    expect(await refusedWithin(4000)).toBe(15_000);
    expect(jest.getTimerCount()).toBe(0);
  });

  describe('in an overload', () => {
    const room = () => Array.from({ length: 2000 }).findIndex((_, inFlight) => !shedder.hasRoom(inFlight));
    async function roomAfter(seconds, busy) {
      isBusy = busy;
      for (let turn = 0; turn < seconds * 10; turn++) await arrive(1).then(() => refusedWithin(100));
      return room();
    }

    test('takes on less only while busy, so that waiting on a vendor keeps its room', async () => {
      expect(await roomAfter(5, false)).toBe(1024);
      expect(await roomAfter(1, true)).toBe(803);
      expect(await roomAfter(10, true)).toBe(256);
      expect(await roomAfter(6, false)).toBe(1024);
    });

    test('has all its room again a second after the last refusal', async () => {
      expect(await roomAfter(10, true)).toBe(256);
      await refusedWithin(1000);
      expect(room()).toBe(1024);
    });
  });
});

test('the event loop counts as busy while it never rests, and no longer once it does', async () => {
  const isBusy = watchEventLoop();
  await until(() => {
    for (const end = Date.now() + 250; Date.now() < end;);
    return isBusy();
  });
  await until(() => !isBusy());
});
