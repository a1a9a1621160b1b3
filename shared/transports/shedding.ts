import { LRUCache } from 'lru-cache';
import { Refusal } from '../identity/refusal.ts';
import { createBrake } from './brake.ts';

/** Those who are refused are asked back in turn, this far apart. */
const RETURN_GAP_MS = 3;
const MAX_RETRY_SECONDS = 30;
const REMEMBERED_ADDRESSES = 4096;
/** An overload is over when nobody has been refused for this long. */
const CALM_MS = 1000;
/** Enough to keep a process busy when nothing waits on a vendor. */
const LEAST_IN_FLIGHT = 256;
const CAP_STEP = 1.05;

const BUSY_SHARE = 0.95;
const SAMPLE_MS = 200;

/** The function says whether the event loop has lately had no time to spare. */
export function watchEventLoop(): () => boolean {
  let sample = performance.eventLoopUtilization();
  let sampledAt = 0;
  let isBusy = false;
  return () => {
    if (Date.now() - sampledAt < SAMPLE_MS) return isBusy;
    isBusy = performance.eventLoopUtilization(sample).utilization > BUSY_SHARE;
    [sample, sampledAt] = [performance.eventLoopUtilization(), Date.now()];
    return isBusy;
  };
}

export interface Shedder {
  hasRoom(inFlight: number): boolean;
  refuse(address: string): Promise<never>;
}

/**
 * Turns away the requests for which there is no room. While it is the processor that runs short, it takes on less
 * at a time, and brakes the addresses that come back before their Retry-After is over.
 */
export function createShedder(maxInFlight: number, isBusy: () => boolean): Shedder {
  // Made once: capturing a stack for each refusal would take time from the work that remains.
  const refusals = Array.from(
    { length: MAX_RETRY_SECONDS + 1 },
    (_, wait) => new Refusal('UNAVAILABLE', `The service is at capacity. Try again in ${wait} s.`, wait),
  );
  const dueBack = new LRUCache<string, number>({ max: REMEMBERED_ADDRESSES });
  const brake = createBrake(isBusy);
  let cap = maxInFlight;
  let adjustedAt = 0;
  let lastReturn = 0;

  /** Work that only waits for the processor adds no answers, and lives long enough to burden the garbage collector. */
  function adjustCap(now: number): void {
    if (now - adjustedAt < SAMPLE_MS) return;
    adjustedAt = now;
    const next = isBusy() ? cap / CAP_STEP : cap * CAP_STEP;
    cap = Math.min(Math.max(next, LEAST_IN_FLIGHT), maxInFlight);
  }

  return {
    hasRoom(inFlight) {
      if (cap < maxInFlight && Date.now() - adjustedAt > CALM_MS) cap = maxInFlight;
      return inFlight < cap;
    },
    async refuse(address) {
      const now = Date.now();
      adjustCap(now);
      lastReturn = Math.min(Math.max(lastReturn, now) + RETURN_GAP_MS, now + MAX_RETRY_SECONDS * 1000);
      const seconds = Math.ceil((lastReturn - now) / 1000);
      const isEarly = now < (dueBack.get(address) ?? 0);
      dueBack.set(address, now + seconds * 1000);
      if (isEarly) await brake();
      throw refusals[seconds];
    },
  };
}
