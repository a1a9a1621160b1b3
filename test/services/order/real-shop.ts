import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { startHelpDesk } from '../../stand-ins/help-desk.ts';
import { startStripe } from '../../stand-ins/stripe.ts';
import { startUps } from '../../stand-ins/ups.ts';
import { clientOf, STAFF_KEY } from '../../support/client.ts';
import { startShop } from '../../support/shop.ts';
import { query } from '../../support/storage.ts';
import { until } from '../../support/until.ts';
import { ADA, sampleOrder } from './sources/sample-orders.ts';

export { ADA };
export const BEN = { id: '8', name: 'Ben Sample', email: 'ben@example.com' };
export const NOT_FOUND = 'I could not find that order. Please check the number on your order confirmation.';
export const NO_MATCH =
  'I could not find that order. Please check both the number and the email address on your order confirmation.';
export const PASSED_ON = 'I have passed this to our support team.';

/** Runs a statement on one service's tables, on either store. */
export async function sqlOn({ DATABASE_URL, DATA_DIR }, name, statement) {
  if (DATABASE_URL) return query(`${DATABASE_URL}?options=-csearch_path%3D${name}`, statement);
  // A service in this process may hold the lock, and can release it only if we do not block.
  return until(() => {
    const file = new DatabaseSync(join(DATA_DIR, `${name}.sqlite`));
    try {
      return file.prepare(statement).all();
    } finally {
      file.close();
    }
  });
}

/** The three agents on an order book, with cancellation on and stand-ins for the help desk, Stripe and UPS. */
export async function startRealShop({ store = 'sqlite', env = {} } = {}) {
  const standIns = await Promise.all([startHelpDesk(), startStripe(), startUps()]);
  const [desk, stripe, ups] = standIns;
  const settings = { ORDER_SOURCE: 'book', ALLOW_CANCELLATION: 'true', TRUSTED_PROXY_HOPS: '1' };
  const shop = await startShop({
    store,
    env: { ...settings, ...desk.env, ...stripe.env, ...ups.env, ...env },
  });
  const headers = { authorization: `Bearer ${STAFF_KEY}`, 'content-type': 'application/json' };
  let count = 0;

  async function put(order) {
    const url = `${shop.url}/orders/${encodeURIComponent(order.id)}`;
    const response = await fetch(url, { method: 'PUT', headers, body: JSON.stringify(order) });
    if (!response.ok) throw new Error(await response.text());
    return order;
  }

  return {
    ...shop,
    desk,
    stripe,
    ups,
    put,
    /** A new order of Ada's, open and paid through Stripe, but for `changes`. */
    place(changes = {}) {
      const number = 5000 + ++count;
      const order = sampleOrder(`#${number}`, {
        payment: { status: 'paid', reference: `pi_${number}` },
        ...changes,
      });
      stripe.seed(order);
      return put(order);
    },
    /** A new UPS parcel in this state. */
    parcel(status, more = {}) {
      const trackingNumber = `1ZSAMPLE${String(++count).padStart(10, '0')}`;
      ups.ship(trackingNumber, { status, ...more });
      return { carrier: 'UPS', trackingNumber };
    },
    /** An anonymous caller at an address of its own, unless one is given. */
    guest: (url = shop.url, address = `2001:db8:${++count}::1`) =>
      clientOf(url, undefined, { 'x-forwarded-for': address }),
    /** The order agent's URL and a second replica's. One process serves a SQLite file, so there both are the same. */
    twoReplicas: async () => [
      shop.url,
      store === 'sqlite' ? shop.url : (await shop.replica('order-status')).url,
    ],
    sql: (statement, name = 'order_status') => sqlOn(shop.env, name, statement),
    /** An order's audit entries, as "kind outcome", sorted. */
    async audited(orderId) {
      const response = await fetch(`${shop.url}/audit?${new URLSearchParams({ orderId })}`, { headers });
      return (await response.json()).entries.map(({ kind, outcome }) => `${kind} ${outcome}`).sort();
    },
    /** The amounts that Stripe was made to refund for an order, in cents. */
    refunded: (orderId) =>
      stripe.refunds.filter(({ metadata }) => metadata.order_id === orderId).map(({ amount }) => amount),
    /** A refund of so many cents that staff make in Stripe itself. */
    staffRefund({ payment }, amount) {
      const refund = { id: `re_staff${++count}`, amount, currency: 'eur', status: 'succeeded', metadata: {} };
      stripe.payments.get(payment.reference).refunds.push(refund);
      return refund;
    },
    handedOver: (orderId, reason) =>
      until(() => desk.about(orderId).find((event) => event.reason === reason)),
    async stop() {
      await Promise.all(standIns.map((standIn) => standIn.close()));
      await shop.stop();
    },
  };
}

export const askAbout = (client, skillId, { id }, options = {}) =>
  client.ask({ orderId: id }, { skillId, ...options });
export const offerOf = (client, order) => askAbout(client, 'cancel-order', order);
export const reply = (client, { id }, content, options = {}) =>
  client.ask(content, { taskId: id, ...options });
export const NO_WAIT = { configuration: { returnImmediately: true } };

export const ended = (client, { id }, timeoutMs?) =>
  until(
    async () => {
      const task = await client.get(id);
      return task.state !== 'working' && task;
    },
    { timeoutMs, everyMs: 100 },
  );

/** What a caller can tell one answer from another by. */
export const seen = ({ state, text, data }) => ({ state, text, data });
