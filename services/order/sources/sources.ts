import type { Platform } from '../../../shared/agent/agent.ts';
import { OperatorError } from '../../../shared/config/environment.ts';
import { StoreUnavailableError } from '../../../shared/store/dialect.ts';
import { secondsSince } from '../../../shared/telemetry/metrics.ts';
import { inSpan } from '../../../shared/telemetry/tracing.ts';
import { book } from './book.ts';
import { demo } from './demo.ts';
import { shopify } from './shopify.ts';
import type { OrderSource, SourceDefinition } from './source.ts';
import { woocommerce } from './woocommerce.ts';

export const SOURCES: SourceDefinition[] = [demo, book, shopify, woocommerce];

/** The shop did not answer. That is never the same as "no such order". */
export class ShopUnavailableError extends Error {
  override name = 'ShopUnavailableError';
}

export async function openSource(platform: Platform): Promise<OrderSource> {
  const { env, settings } = platform;
  const definition = SOURCES.find(({ id }) => id === settings.ORDER_SOURCE);
  if (!definition)
    throw new OperatorError(`ORDER_SOURCE must be one of ${SOURCES.map(({ id }) => id).join(', ')}.`);
  if (definition === demo) {
    // Whoever set it believes that they are looking at their own shop.
    const stray = SOURCES.find((source) =>
      Object.keys(source.settings.properties).some((name) => env[name]?.trim()),
    );
    if (stray)
      throw new OperatorError(
        `ORDER_SOURCE is demo, but settings for ${stray.id} are set. Set ORDER_SOURCE=${stray.id}, or unset them.`,
      );
  }
  return observed(await definition.open(platform), platform);
}

function observed(source: OrderSource, { metrics, log }: Platform): OrderSource {
  const calls = metrics.timer('shop_call_duration_seconds', 'Calls to the order source.', [
    'operation',
    'outcome',
  ]);

  function observe<Args extends unknown[], Result>(
    operation: string,
    call: (...args: Args) => Promise<Result>,
  ) {
    return (...args: Args): Promise<Result> =>
      inSpan(`shop ${operation}`, {}, async () => {
        const start = performance.now();
        try {
          const result = await call(...args);
          calls.observe({ operation, outcome: 'ok' }, secondsSince(start));
          return result;
        } catch (err) {
          calls.observe({ operation, outcome: 'error' }, secondsSince(start));
          if (err instanceof StoreUnavailableError) throw err;
          log.warn({ err, operation }, 'the shop did not answer');
          throw new ShopUnavailableError((err as Error).message, { cause: err });
        }
      });
  }

  return {
    ...source,
    find: observe('find', source.find),
    findByTrackingNumber: observe('find_by_parcel', source.findByTrackingNumber),
    listFor: observe('list', source.listFor),
    cancel: observe('cancel', source.cancel),
    refund: source.refund && observe('refund', source.refund),
  };
}

/** A shop's numbers need not be unique. Of two orders with this one, either may be a stranger's. */
export async function orderWithId(source: OrderSource, id: string) {
  const [only, twin] = (await source.find(id)).filter((order) => order.id === id);
  return twin ? undefined : only;
}
