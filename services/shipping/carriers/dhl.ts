import Type from 'typebox';
import { HttpUrl, readSettings } from '../../../shared/config/environment.ts';
import { type Brand, Calls, type Carrier, Credential, DAY_MS, type Found, type Wanted } from './carrier.ts';
import { format, mod10, mod7 } from './check-digits.ts';
import { type Reply, unexpected } from './http.ts';
import {
  eventsOf,
  localTime,
  NOT_SURE,
  phrase,
  type Shipment,
  statusTable,
  type Text,
  unlessMoved,
} from './shipment.ts';

const PAGE_SIZE = 5;

const settings = Type.Object(
  {
    DHL_API_KEY: Credential('The key of an app at developer.dhl.com that has "Shipment Tracking - Unified".'),
    DHL_API_URL: HttpUrl({ default: 'https://api-eu.dhl.com', description: "DHL's API." }),
    DHL_CALLS_PER_DAY: Calls(250, 'The most calls a day to DHL, from all replicas together.'),
    DHL_CALLS_PER_SECOND: Type.Number({
      minimum: 0.1,
      default: 0.2,
      description:
        'How fast DHL may be called, by all replicas together. A new app may make one call in five seconds.',
    }),
  },
  { title: 'DHL' },
);

const brand: Brand = {
  names: /^(deutsche post )?dhl/,
  formats: [
    // Express waybills, piece ids, and German parcels.
    format(/^(\d{9,10})(\d)$/, mod7),
    format(/^J[A-Z]{2,3}\d{9,24}$/),
    format(/^(00340\d{14})(\d)$/, mod10(3, 1)),
    // eCommerce, which has no check digit. Nine digits and a country make it a post office's number instead.
    format(/^(?:GM|LX|RX|UV|CN|SG|TH|IN|HK|MY)(?!\d{9}[A-Z]{2}$)\d[A-Z\d]{9,38}$/),
    format(/^\d{14}$/),
  ],
  link: 'https://www.dhl.com/global-en/home/tracking.html?tracking-id=',
};

/** DHL's four codes, and the statuses that say more than their code. */
const statusOf = statusTable({
  label_created: ['pre-transit'],
  in_transit: ['transit'],
  out_for_delivery: ['The shipment has been loaded onto the delivery vehicle'],
  delivered: ['delivered'],
  exception: ['failure'],
  returning: ['RETURNED_TO_SHIPPER', 'ON_ROUTE_TO_SHIPPER', 'DELIVERED_AT_SHIPPER'],
});

interface Scan {
  timestamp?: Text;
  statusCode?: Text;
  status?: Text;
  description?: Text;
  location?: { address?: { addressLocality?: Text } };
}

interface Entry {
  id?: string | number;
  status?: Scan;
  events?: Scan[];
  estimatedTimeOfDelivery?: Text;
  estimatedDeliveryTimeFrame?: { estimatedThrough?: Text };
}

interface Body {
  shipments?: Entry[];
  nextUrl?: Text;
  status?: number;
}

const statusOfScan = ({ status, statusCode }: Scan) => statusOf(status, statusCode);

/** Some divisions give only a constant, such as NOT_HOME, with a reference for its description. */
const wordsOf = ({ status, description }: Scan) =>
  phrase(status?.includes('_') ? status.replaceAll('_', ' ').toLowerCase() : description || status);

function shipmentOf({ status: latest = {}, events = [], ...entry }: Entry): Shipment {
  return {
    status: unlessMoved(statusOfScan(latest), events.map(statusOfScan)),
    description: wordsOf(latest),
    estimatedDelivery: localTime(
      entry.estimatedTimeOfDelivery ?? entry.estimatedDeliveryTimeFrame?.estimatedThrough,
    ),
    events: eventsOf(
      events.map((scan) => ({
        time: localTime(scan.timestamp),
        place: phrase(scan.location?.address?.addressLocality),
        description: wordsOf(scan),
      })),
    ),
  };
}

export function readDhl({ status, body }: Reply<Body>, key: string): Found {
  if (body.status === 400 || body.status === 404) return [];
  if (!body.shipments) throw unexpected(status);
  // The order's shipment may be on a later page, and each page would cost a call of a small quota.
  if (body.nextUrl && body.shipments.length >= PAGE_SIZE) return [NOT_SURE];
  // A number also finds shipments that have it as a reference, or as one of their pieces.
  const own = body.shipments.filter(({ id }) => String(id) === key);
  return (own.length > 0 ? own : body.shipments).map(shipmentOf);
}

export const dhl: Carrier = {
  id: 'dhl',
  name: 'DHL',
  brand,
  settings,
  connect(env, send) {
    const { DHL_API_KEY, DHL_API_URL, DHL_CALLS_PER_DAY, DHL_CALLS_PER_SECOND } = readSettings(settings, env);
    if (!DHL_API_KEY) return undefined;
    const headers = { 'DHL-API-Key': DHL_API_KEY };
    async function track({ key, service }: Wanted, signal: AbortSignal) {
      const query = new URLSearchParams({ trackingNumber: key, ...(service && { service }) }).toString();
      return readDhl(await send({ url: [DHL_API_URL, `/track/shipments?${query}`], headers, signal }), key);
    }
    return {
      quota: { calls: DHL_CALLS_PER_DAY, periodMs: DAY_MS, gapMs: Math.ceil(1000 / DHL_CALLS_PER_SECOND) },
      remedy:
        'Check DHL_API_KEY, and that its app at developer.dhl.com is approved for "Shipment Tracking - Unified".',
      // Another division may use the same number for somebody else. Only Express is one division everywhere.
      service: (_, shopsName = '') => (/express/i.test(shopsName) ? 'express' : undefined),
      track,
      probe: (signal) => track({ key: '7777777770' }, signal),
    };
  },
};
