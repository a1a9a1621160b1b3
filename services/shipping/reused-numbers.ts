import { instant } from '../../shared/commerce/parcel.ts';
import { DAY_MS, type Found, HOUR_MS } from './carriers/carrier.ts';
import { NOT_SURE, type Shipment } from './carriers/shipment.ts';

/** A time with no offset is read as UTC, and can be this far out. */
const ZONE_ERROR_MS = 14 * HOUR_MS;
const SHIPS_WITHIN_MS = 45 * DAY_MS;
/** An order may be entered after its parcel left, but not this long after. */
const LONG_BEFORE_MS = 30 * DAY_MS;
/** By then the carrier has forgotten the order's own parcel, so even a lone shipment may be a stranger's. */
const LONG_AFTER_MS = 180 * DAY_MS;

/** Carriers reuse numbers. Picks the order's own shipment, and never guesses: the others are strangers'. */
export function ownShipment(shipments: Found, placedAt?: string): Shipment {
  const placed = instant(placedAt);
  const startedAfter = ({ events }: Shipment) => instant(events?.at(-1)?.time) - placed;
  const recent = shipments.filter(({ events }) => !(instant(events?.[0]?.time) < placed - LONG_BEFORE_MS));
  const [only, second] = recent;
  if (!only) return { status: 'not_found' };
  if (!second) return startedAfter(only) > LONG_AFTER_MS ? NOT_SURE : only;

  // A shipment with no scans yet could be the order's too.
  const [fitting, another] = recent.filter(
    (shipment) => !(startedAfter(shipment) < -ZONE_ERROR_MS || startedAfter(shipment) > SHIPS_WITHIN_MS),
  );
  return fitting && !another ? fitting : NOT_SURE;
}
