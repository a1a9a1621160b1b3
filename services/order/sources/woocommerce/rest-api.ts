import Type, { type Static } from 'typebox';
import { OperatorError } from '../../../../shared/config/environment.ts';
import { within } from '../shop-facts.ts';

export const WooSettings = Type.Object(
  {
    WOOCOMMERCE_URL: Type.String({
      format: 'url',
      // The key and secret go with each request, so plain HTTP is for this machine or a service beside it.
      pattern:
        '^(https://|http://(127\\.0\\.0\\.1|[\\w-]+|[\\w.-]+\\.svc(\\.cluster\\.local)?)(:\\d+)?(/|$))',
      description:
        "With ORDER_SOURCE=woocommerce: the site's HTTPS address, such as https://shop.example.com.",
    }),
    WOOCOMMERCE_CONSUMER_KEY: Type.String({
      description:
        'A key (ck_…) from WooCommerce > Settings > Advanced > REST API. Cancelling needs Read/Write.',
    }),
    WOOCOMMERCE_CONSUMER_SECRET: Type.String({ description: "That key's secret (cs_…)." }),
  },
  { title: 'WooCommerce' },
);

/** A few are plenty, and more would take the PHP workers that serve the shop's own pages. */
const READS_AT_ONCE = 8;
const KEPT_FOR_WRITES = 4;
const TURN_MS = 10_000;
const READ_TIMEOUT_MS = 10_000;
/** A write waits on the payment gateway and on the shop's mail server. */
const WRITE_TIMEOUT_MS = 30_000;
const PAGE_SIZE = 100;
const MAX_REPLY_BYTES = 32 * 2 ** 20;

/** An error that WooCommerce itself gave. Its message may quote a customer, so only the code is kept. */
export class WooError extends Error {
  override name = 'WooError';
  code: string;

  constructor(status: number, code: string) {
    super(`WooCommerce answered ${status} (${code}).`);
    this.code = code;
  }
}

type Query = Record<string, string | number>;
export type RestApi = Awaited<ReturnType<typeof connect>>;

export async function connect(settings: Static<typeof WooSettings>) {
  const [{ Agent, request }, { bulkhead }] = await Promise.all([import('undici'), import('cockatiel')]);
  const dispatcher = new Agent({
    connections: READS_AT_ONCE + KEPT_FOR_WRITES,
    maxResponseSize: MAX_REPLY_BYTES,
  });
  const reads = bulkhead(READS_AT_ONCE, Infinity);
  const base = `${settings.WOOCOMMERCE_URL.replace(/\/+$/, '')}/wp-json/wc/v3`;
  const pair = `${settings.WOOCOMMERCE_CONSUMER_KEY}:${settings.WOOCOMMERCE_CONSUMER_SECRET}`;
  const headers = {
    authorization: `Basic ${Buffer.from(pair).toString('base64')}`,
    'content-type': 'application/json',
    'user-agent': 'order-status',
  };

  async function send<T>(
    method: string,
    path: string,
    options: { query?: Query; body?: string; signal: AbortSignal },
  ) {
    const response = await request(base + path, { method, headers, dispatcher, ...options }).catch(() =>
      Promise.reject(new Error('WooCommerce did not answer. Check WOOCOMMERCE_URL and the network.')),
    );
    const body: unknown = await response.body.json().catch(() => undefined);
    if (response.statusCode >= 300 || !body) throw explain(method, path, response.statusCode, body);
    return { body: body as T, pages: Number(response.headers['x-wp-totalpages']) };
  }

  /** A read's time starts with its turn. Otherwise a slow shop would get each one just as we gave up on it. */
  function get<T>(path: string, query?: Query, signal?: AbortSignal) {
    const until = Date.now() + TURN_MS;
    return reads.execute(async () => {
      if (Date.now() > until) throw new Error('WooCommerce is too slow for this many questions.');
      return send<T>('GET', path, { query, signal: within(READ_TIMEOUT_MS, signal) });
    });
  }

  return {
    /** Each page of a list, newest first, up to `most` pages. */
    async *pages<T>(path: string, query: Query, most: number, signal?: AbortSignal): AsyncGenerator<T[]> {
      for (let page = 1; page <= most; page++) {
        const { body, pages } = await get<T[]>(path, { per_page: PAGE_SIZE, page, ...query }, signal);
        yield body;
        if (page >= pages || body.length < PAGE_SIZE) return;
      }
    },
    read: async <T>(path: string, signal?: AbortSignal): Promise<T> =>
      (await get<T>(path, undefined, signal)).body,
    write: async <T>(method: 'PUT' | 'POST', path: string, body: object): Promise<T> =>
      (await send<T>(method, path, { body: JSON.stringify(body), signal: within(WRITE_TIMEOUT_MS) })).body,
    close: () => dispatcher.close(),
  };
}

function explain(method: string, path: string, status: number, body: unknown): Error {
  const { code } = (body ?? {}) as { code?: string };
  if (code && (status === 401 || status === 403)) {
    return new OperatorError(
      method === 'GET'
        ? 'WooCommerce refused WOOCOMMERCE_CONSUMER_KEY and WOOCOMMERCE_CONSUMER_SECRET. They need Read permission, a user who manages the shop, HTTPS, and a server that passes on the Authorization header.'
        : 'WOOCOMMERCE_CONSUMER_KEY may not change orders. Give it Read/Write permission.',
    );
  }
  // Without its list of orders, the site is not a shop at all.
  if (code && (code !== 'rest_no_route' || path !== '/orders')) return new WooError(status, code);
  if (status >= 500 || status === 429) return new Error(`WooCommerce answered ${status}.`);
  return new OperatorError(
    `WOOCOMMERCE_URL answered ${status}, and not as WooCommerce. Give the site's final address, turn on permalinks, and let /wp-json through its firewall.`,
  );
}
