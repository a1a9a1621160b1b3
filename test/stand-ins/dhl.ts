import { CLIENT, runAlone, startCarrier } from './carrier.ts';

const codes = {
  label_created: 'pre-transit',
  in_transit: 'transit',
  delivered: 'delivered',
  exception: 'failure',
};
const SERVICES = ['freight', 'express', 'parcel-de', 'parcel-nl', 'parcel-pl', 'dsc', 'dgf', 'ecommerce'];

const PAGE = 5;

const refuse = (status, title) => [status, { status, title, detail: title }];

function shipmentOf(id, { code, scans, offset, due, service = 'express' }) {
  const events = scans.map((scan, at) => ({
    timestamp: `${scan.date}T${scan.clock}.412${offset}`,
    statusCode: at === 0 ? code : 'pre-transit',
    description: scan.words,
    location: { address: { addressLocality: `${scan.city}, ${scan.state}` } },
  }));
  return { id, service, status: events[0], estimatedTimeOfDelivery: `${due}T00:00:00Z`, events };
}

function answer({ route, headers, query: { trackingNumber, service } }, dhl) {
  if (route !== 'GET /track/shipments') return [404, { fault: { faultstring: 'No such proxy' } }];
  if (headers['dhl-api-key'] !== CLIENT.secret || !dhl.permitted) return refuse(401, 'Unauthorized');
  if (!trackingNumber || (service !== undefined && !SERVICES.includes(service)))
    return refuse(400, 'Invalid input');
  const shipments = dhl
    .find(trackingNumber)
    .map((each) => shipmentOf(trackingNumber, each))
    .filter((shipment) => !service || shipment.service === service);
  if (shipments.length === 0) return refuse(404, 'No result found');
  const nextUrl = `/shipments?trackingNumber=${trackingNumber}&offset=${PAGE}&limit=${PAGE}`;
  return [200, { shipments: shipments.slice(0, PAGE), ...(shipments.length > PAGE && { nextUrl }) }];
}

const env = (url) => ({ DHL_API_KEY: CLIENT.secret, DHL_API_URL: url, DHL_CALLS_PER_SECOND: '1000' });

/** DHL's Shipment Tracking - Unified API. */
export const startDhl = (options?) => startCarrier({ codes, answer, env }, options);

if (import.meta.main) await runAlone(startDhl);
