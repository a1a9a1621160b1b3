import Router from '@koa/router';
import { isZero, remainder, sum } from '../../shared/commerce/money.ts';
import { runAlone } from './carrier.ts';
import { serve } from './seeded.ts';

const KEY = 'ck_stand_in';
const SECRET = 'cs_stand_in_secret';
const STATUSES = { open: 'processing', shipped: 'completed', delivered: 'delivered', cancelled: 'cancelled' };
const CORE_STATUSES = ['pending', 'processing', 'on-hold', 'completed', 'cancelled', 'refunded', 'failed'];

/** One of our orders as WooCommerce would hold it. Its `woocommerce` field overrides any of WooCommerce's own. */
function wooOrder(order, id) {
  const { customer = {}, payment = {}, parcels = [] } = order;
  const [first_name, ...rest] = (customer.name ?? '').split(' ');
  const created = new Date(order.placedAt ?? '2027-01-01').toISOString().slice(0, 19);
  const tracking = parcels.map((parcel) => ({
    tracking_provider: '',
    custom_tracking_provider: parcel.carrier ?? '',
    tracking_number: parcel.trackingNumber,
  }));
  return {
    id,
    number: order.id,
    status:
      payment.status === 'unpaid' && order.status === 'open' ? 'pending' : STATUSES[order.status ?? 'open'],
    currency: order.currency ?? 'USD',
    total: order.total ?? '0.00',
    date_created_gmt: created,
    date_paid_gmt: ['paid', 'partially_refunded', 'refunded'].includes(payment.status) ? created : null,
    customer_id: Number(customer.id) || 0,
    billing: { first_name, last_name: rest.join(' '), email: customer.email ?? '' },
    payment_method: 'stripe',
    transaction_id: payment.reference ?? '',
    line_items: order.items.map(({ name, quantity = 1, price = 0 }) => ({
      name: name.replaceAll('&', '&amp;'),
      quantity,
      price: Number(price),
    })),
    meta_data: tracking.length > 0 ? [{ id: 1, key: '_wc_shipment_tracking_items', value: tracking }] : [],
    refunds: (payment.refunds ?? [])
      .filter(({ status }) => status !== 'failed')
      .map(({ amount, status }, index) => ({
        id: index + 1,
        amount,
        reason: '',
        refunded_payment: status === 'succeeded',
      })),
    ...order.woocommerce,
  };
}

const served = (order) => ({
  ...order,
  refunds: order.refunds.map(({ id, amount }) => ({ id, total: `-${amount}` })).reverse(),
});

const refuse = (ctx, status, code) =>
  void Object.assign(ctx, { status, body: { code, message: 'Refused.', data: { status } } });

function page(ctx, list) {
  const { per_page = 10, page = 1, _fields } = ctx.query;
  if (per_page < 1 || per_page > 100) return refuse(ctx, 400, 'rest_invalid_param');
  ctx.set({ 'x-wp-total': list.length, 'x-wp-totalpages': Math.ceil(list.length / per_page) });
  const pick = (item) =>
    Object.fromEntries(Object.entries(item).filter(([key]) => _fields?.split(',').includes(key) ?? true));
  ctx.body = list.slice((page - 1) * per_page, page * per_page).map(pick);
}

/**
 * WooCommerce's REST API v3, on a site that numbers orders apart from their ids. It takes Basic credentials
 * as a site behind HTTPS does. `seed` takes orders in our shape, and replaces any of the same id.
 * `cancellations` and `refunds` list what it and its gateway were made to do.
 */
export function startWooCommerce(options = {}) {
  const held = new Map();
  const shop = {
    held,
    cancellations: [],
    refunds: [],
    requests: [],
    permissions: 'read_write',
    /** HTTP statuses for the next requests, as a proxy in front would give them. */
    faults: [],
    /** Each request waits for this. */
    hold: async (_ctx) => {},
    /** Resolves to whether the gateway sent a refund. It gets Koa's context, so that it can drop the connection. */
    gateway: async (_ctx) => true,
    seed(...seeded) {
      for (const order of seeded)
        held.set(order.id, wooOrder(order, held.get(order.id)?.id ?? 156_100 + held.size));
    },
  };
  const envAt = (url) => ({
    ORDER_SOURCE: 'woocommerce',
    WOOCOMMERCE_URL: url,
    WOOCOMMERCE_CONSUMER_KEY: KEY,
    WOOCOMMERCE_CONSUMER_SECRET: SECRET,
  });
  async function admit(ctx, next) {
    shop.requests.push(`${ctx.method} ${ctx.path}`);
    await shop.hold(ctx);
    if (shop.faults.length > 0) return void (ctx.status = shop.faults.shift());
    if (ctx.get('authorization') !== `Basic ${btoa(`${KEY}:${SECRET}`)}`)
      return refuse(ctx, 401, 'woocommerce_rest_cannot_view');
    if (!shop.permissions.includes(ctx.method === 'GET' ? 'read' : 'write'))
      return refuse(ctx, 401, 'woocommerce_rest_authentication_error');
    return next();
  }
  return serve(shop, options, envAt, admit, routes(shop), (ctx) => refuse(ctx, 404, 'rest_no_route'));
}

function routes(shop) {
  return (
    new Router({ prefix: '/wp-json/wc/v3/orders' })
      .param('id', (id, ctx, next) => {
        ctx.state.order = shop.held.values().find((order) => String(order.id) === id);
        return ctx.state.order ? next() : refuse(ctx, 404, 'woocommerce_rest_shop_order_invalid_id');
      })
      .get('/', (ctx) => {
        const { search = '', customer, include } = ctx.query;
        if (/\D/.test([customer, include].join(''))) return refuse(ctx, 400, 'rest_invalid_param');
        const text = ({ id, number, billing }) =>
          [id, number, ...Object.values(billing)].join(' ').toLowerCase();
        const found = [...shop.held.values()]
          .filter((order) => order.status !== 'trash' && text(order).includes(search.toLowerCase()))
          .filter((order) => customer === undefined || order.customer_id === Number(customer))
          .filter((order) => include === undefined || order.id === Number(include))
          .sort((one, other) => other.date_created_gmt.localeCompare(one.date_created_gmt));
        page(ctx, found.map(served));
      })
      .post('/batch', (ctx) => (ctx.body = []))
      .put('/:id', (ctx) => {
        const { order } = ctx.state;
        const { status, meta_data = [] } = ctx.request.body;
        if (!CORE_STATUSES.includes(status)) return refuse(ctx, 400, 'rest_invalid_param');
        // WooCommerce lets any order take any status, shipped or not.
        if (status === 'cancelled' && order.status !== status) shop.cancellations.push(order.number);
        ctx.body = served(Object.assign(order, { status, meta_data: [...order.meta_data, ...meta_data] }));
      })
      // A site without the feature has no such route.
      .get('/:id/fulfillments', (ctx, next) => (ctx.body = ctx.state.order.fulfillments) ?? next())
      .get('/:id/refunds', (ctx) => page(ctx, ctx.state.order.refunds.toReversed()))
      .post('/:id/refunds', (ctx) => createRefund(shop, ctx))
      .routes()
  );
}

/** The refund is saved before the gateway is called, and deleted if the gateway says no. */
async function createRefund(shop, ctx) {
  const { order } = ctx.state;
  const { amount, reason = '', api_refund = true } = ctx.request.body;
  if (typeof amount !== 'string') return refuse(ctx, 400, 'rest_invalid_param');
  const left = () => remainder(order.total, sum(order.refunds.map((refund) => refund.amount)));
  if (!isZero(remainder(amount, left())))
    return refuse(ctx, 500, 'woocommerce_rest_cannot_create_order_refund');

  const refund = { id: order.refunds.length + 1, amount, reason, refunded_payment: false };
  order.refunds.push(refund);
  if (api_refund) {
    if (['bacs', 'cheque', 'cod'].includes(order.payment_method) || !(await shop.gateway(ctx))) {
      order.refunds.splice(order.refunds.indexOf(refund), 1);
      return refuse(ctx, 500, 'woocommerce_rest_cannot_create_order_refund');
    }
    refund.refunded_payment = true;
    shop.refunds.push({ orderId: order.number, amount: Number(amount) });
  }
  if (isZero(left())) order.status = 'refunded';
  Object.assign(ctx, { status: 201, body: refund });
}

if (import.meta.main) await runAlone(startWooCommerce);
