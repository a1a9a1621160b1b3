import type { Language } from '../language/languages.ts';
import { instant, type Tracking } from './parcel.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const LOOK_MS = 15 * MINUTE_MS;
const DEMO_LOOK_MS = 5000;
const WATCH_DAYS = 60;
const STALL_DAYS = 5;

/** All that a watch keeps between looks. */
export interface Watch {
  startedAt: number;
  /** The parcels' states when last reported. */
  seen: string;
  movedAt: number;
  stalled: boolean;
  /** Since when a carrier has not answered. */
  blindSince?: number;
}

export interface Look {
  watch: Watch;
  /** `news` is worth reporting, `quiet` is not, and `over` ends the watch. */
  verdict: 'news' | 'quiet' | 'over';
  /** A sentence to add to the parcels' state. */
  remark?: string;
  nextLook: number;
}

export const hasRunOut = ({ startedAt }: Watch, now = Date.now()): boolean =>
  now - startedAt >= WATCH_DAYS * DAY_MS;

const hasArrived = ({ status }: Tracking): boolean => status === 'delivered' || status === 'cancelled';

/** Of a parcel that no carrier tracks for us, we cannot say that it has not moved. */
const isFollowed = (parcel: Tracking): boolean => !parcel.problem && !hasArrived(parcel);

/** Compares the parcels with what the watch last saw. No parcel at all means "not shipped yet". */
export function lookAt(
  parcels: Tracking[],
  last: Watch | undefined,
  words: Language,
  now = Date.now(),
): Look {
  // An outage is not news, and says nothing about movement.
  const blind = parcels.some(({ problem }) => problem === 'unavailable');
  const seen =
    last && blind ? last.seen : parcels.map(({ status, events }) => `${status} ${events?.[0]?.time}`).join();
  const moved = seen !== last?.seen;
  const movedAt = last && !moved ? last.movedAt : Math.min(now, lastScan(parcels) || now);
  const idleDays = Math.floor((now - movedAt) / DAY_MS);
  const stalled = blind ? (last?.stalled ?? false) : parcels.some(isFollowed) && idleDays >= STALL_DAYS;
  const blindSince = blind ? (last?.blindSince ?? now) : undefined;
  const watch = { startedAt: last?.startedAt ?? now, seen, movedAt, stalled, blindSince };
  const look = { watch, nextLook: now + restMs(parcels, watch, now) };

  if (parcels.length > 0 && parcels.every(hasArrived)) return { ...look, verdict: 'over' };
  if (hasRunOut(watch, now)) return { ...look, verdict: 'over', remark: words.watch.timeUp(WATCH_DAYS) };
  const remarks = [stalled && words.watch.stalled(idleDays), !last && words.watch.started].filter(Boolean);
  return {
    ...look,
    verdict: moved || stalled !== last?.stalled ? 'news' : 'quiet',
    remark: remarks.join(' ') || undefined,
  };
}

/** An outage may be short, so the next look comes soon. Each look also asks the shop, so the rests then double. */
function restMs(parcels: Tracking[], { blindSince }: Watch, now: number): number {
  if (parcels.some(({ source }) => source === 'demo')) return DEMO_LOOK_MS;
  return blindSince === undefined ? LOOK_MS : Math.min(Math.max(now - blindSince, MINUTE_MS), LOOK_MS);
}

function lastScan(parcels: Tracking[]): number {
  const times = parcels.flatMap(({ events }) => events?.[0]?.time ?? []);
  return Math.max(0, ...times.map((time) => instant(time) || 0));
}
