import type { ParcelStatus, Tracking, TrackingEvent } from '../../../shared/commerce/parcel.ts';
import { oneLine } from '../../../shared/commerce/text.ts';

const MAX_EVENTS = 100;
const MAX_CHARACTERS = 300;

/** What a carrier says of one shipment. */
export interface Shipment extends Omit<Tracking, 'trackingNumber' | 'source' | 'fetchedAt'> {
  /** A service that pushes updates has its own id for the shipment, and the time of its last change. */
  revision?: { id: string; at: number };
}

/** The carrier has the parcel, or may, and will not tell us of it. Its own page may. */
export const UNTRACKED: Shipment = { status: 'unknown', problem: 'no_carrier' };

/** The number was reused, and any of its shipments may be a stranger's. */
export const NOT_SURE: Shipment = { status: 'unknown', problem: 'ambiguous' };

/** Carriers leave out, null or blank what they do not know. */
export type Text = string | null | undefined;

/** Looks codes up in turn, from the most telling. One that is in no table is unknown, never a guess. */
export function statusTable<Code>(table: Partial<Record<ParcelStatus, Code[]>>) {
  const entries = Object.entries(table) as [ParcelStatus, Code[]][];
  const statuses = new Map<unknown, ParcelStatus>(
    entries.flatMap(([status, codes]) => codes.map((code) => [code, status] as const)),
  );
  return (...codes: (Code | null | undefined)[]): ParcelStatus =>
    codes.map((code) => statuses.get(code)).find(Boolean) ?? 'unknown';
}

const AT_THE_SHOP: ParcelStatus[] = ['label_created', 'cancelled'];
const MOVING: ParcelStatus[] = [
  'in_transit',
  'out_for_delivery',
  'available_for_pickup',
  'delivered',
  'returning',
];

/**
 * A label's data can reach the carrier after the parcel does, and a voided label still travels. Either would
 * let the order be cancelled, so neither is believed of a parcel that any scan shows moving.
 */
export const unlessMoved = (latest: ParcelStatus, scans: ParcelStatus[]): ParcelStatus =>
  AT_THE_SHOP.includes(latest) && scans.some((scan) => MOVING.includes(scan)) ? 'unknown' : latest;

/** The parts that say something, each once, as one short line. */
export function phrase(...parts: Text[]): string | undefined {
  const said = new Set(parts.map((part) => oneLine(part ?? '')).filter(Boolean));
  return [...said].join(', ').slice(0, MAX_CHARACTERS).toWellFormed() || undefined;
}

/** Keeps the scans that have words. Give them newest first. */
export const eventsOf = (scans: Partial<TrackingEvent>[]): TrackingEvent[] =>
  scans.filter((scan): scan is TrackingEvent => scan.description !== undefined).slice(0, MAX_EVENTS);

const ISO = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d)(:\d\d)?(?:\.\d+)?(?:(Z)|([+-])(\d\d?):?(\d\d))?)?$/;

/**
 * A carrier's time, in the zone that it came in. It is only ever handled as text, so the server's
 * zone plays no part. Carriers write a calendar date as midnight, in any zone, and it stays a date.
 */
export function localTime(text: Text): string | undefined {
  const [, date, minute, second = ':00', utc = '', sign, hours = '', minutes] = ISO.exec(text ?? '') ?? [];
  if (!minute || minute + second === '00:00:00') return date;
  return `${date}T${minute}${second}${sign ? `${sign}${hours.padStart(2, '0')}:${minutes}` : utc}`;
}
