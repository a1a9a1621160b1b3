import { setTimeout as sleep } from 'node:timers/promises';
import type { Histogram } from 'prom-client';
import type { Check } from '../../../shared/agent/agent.ts';
import { batched } from '../../../shared/store/batch.ts';
import type { Log } from '../../../shared/telemetry/log.ts';
import { secondsSince } from '../../../shared/telemetry/metrics.ts';
import { inSpan, SpanKind } from '../../../shared/telemetry/tracing.ts';
import type { Carrier, Connection, Found, Quota, Wanted } from '../carriers/carrier.ts';
import { CarrierError } from '../carriers/http.ts';
import type { Budget } from './budget.ts';

const FAILURES_TO_BREAK = 5;
const BREAK_MS = 30_000;
/** After the budget or the breaker says no, the next questions are spared the database writes of asking. */
const REST_MS = 1000;
const NO_TURN = new Error('The budget has no turn for this call.');

export interface Lookup extends Wanted {
  watching: boolean;
}

/** The one way to a carrier: within its budget, in batches where it takes them, and not while it is down. */
export interface Line {
  carrier: Carrier;
  connection: Connection;
  budget: Budget;
  check: Check;
  isResting(watching: boolean): boolean;
  /** Undefined when the carrier gave no answer, or could not be asked. */
  ask(lookup: Lookup): Promise<Found | undefined>;
}

export interface LineOptions extends Pick<Line, 'carrier' | 'connection' | 'budget'> {
  timeoutMs: number;
  watchShare: number;
  log: Log;
  calls: Histogram<'carrier' | 'outcome'>;
}

/** Failed calls count too, so breaks double until the trials of two replicas spend no faster than the budget's period passes. */
const breakMs = (failures: number, { calls, periodMs }: Quota): number =>
  Math.max(BREAK_MS, Math.min(BREAK_MS * 2 ** (failures - FAILURES_TO_BREAK), (2 * periodMs) / calls));

export async function openLine(options: LineOptions): Promise<Line> {
  const { carrier, connection, budget, timeoutMs, watchShare, log, calls } = options;
  const { circuitBreaker, DelegateBackoff, handleWhen, isBrokenCircuitError } = await import('cockatiel');
  let failures = 0;
  const breaker = circuitBreaker(
    handleWhen((error) => error instanceof CarrierError && error.reason !== 'throttled'),
    {
      // To cockatiel a trial that got no turn is a success. Only an answer ends a run of failures.
      breaker: { state: undefined, success() {}, failure: () => ++failures >= FAILURES_TO_BREAK },
      halfOpenAfter: new DelegateBackoff(() => breakMs(failures, connection.quota)),
    },
  );
  const restUntil = new Map<boolean, number>();
  const span = { kind: SpanKind.CLIENT, attributes: { 'peer.service': carrier.id } };

  const call = <Result>(work: (signal: AbortSignal) => Promise<Result>) =>
    inSpan(`track ${carrier.id}`, span, async () => {
      const start = performance.now();
      let outcome = 'ok';
      try {
        return await work(AbortSignal.timeout(timeoutMs));
      } catch (cause) {
        const error = cause instanceof CarrierError ? cause : new CarrierError('error', messageOf(cause));
        outcome = error.reason;
        if (error.retryAt) await budget.pauseUntil(error.retryAt);
        throw error;
      } finally {
        calls.observe({ carrier: carrier.id, outcome }, secondsSince(start));
      }
    });

  /** A watch does not queue, since the turns that it took would be a shopper's. */
  async function inTurn<Result>(watching: boolean, work: (signal: AbortSignal) => Promise<Result>) {
    const waitMs = await (watching ? budget.spend(watchShare, 0) : budget.spend(1, timeoutMs * 0.75));
    if (waitMs === undefined) throw NO_TURN;
    if (waitMs > 0) await sleep(waitMs);
    const result = await call(work);
    failures = 0;
    return result;
  }

  async function guarded<Result>(watching: boolean, work: (signal: AbortSignal) => Promise<Result>) {
    try {
      return await breaker.execute(() => inTurn(watching, work));
    } catch (err) {
      if (err !== NO_TURN && !isBrokenCircuitError(err)) return warn(err);
    }
    restUntil.set(watching, Date.now() + REST_MS);
    return undefined;
  }

  function warn(err: unknown): undefined {
    log.warn({ err, carrier: carrier.id, remedy: remedyFor(err, options) }, 'a carrier did not answer');
  }

  const ask: Line['ask'] =
    'track' in connection
      ? (lookup) => guarded(lookup.watching, (signal) => connection.track(lookup, signal))
      : batched(
          async (lookups: Lookup[]) => {
            const watching = lookups.every((lookup) => lookup.watching);
            const results = guarded(watching, (signal) => connection.trackMany(lookups, signal));
            // The next call waits only in order to fill up. Behind a full one, a queue would grow.
            if (lookups.length < connection.batchSize) await results;
            return lookups.map(async (_, at) => {
              const found = (await results)?.[at];
              return found instanceof Error ? warn(found) : found;
            });
          },
          { max: connection.batchSize },
        );

  async function probe(): Promise<string> {
    await call((signal) => connection.probe(signal)).catch((error: Error) => {
      throw new Error(`${carrier.name} failed a trial call (${error.message}). ${remedyFor(error, options)}`);
    });
    const works = connection.reach ? `works ${connection.reach}` : 'works';
    return `tracking ${works}, and ${Math.round((await budget.usedRatio()) * 100)}% of the budget is spent`;
  }

  return {
    carrier,
    connection,
    budget,
    check: { name: carrier.name, run: probe },
    isResting: (watching) => Date.now() < (restUntil.get(watching) ?? 0),
    ask,
  };
}

function messageOf(cause: unknown): string {
  const { message, code } = cause as NodeJS.ErrnoException;
  return message || String(code);
}

function remedyFor(error: unknown, { carrier, connection }: LineOptions): string | undefined {
  if (!(error instanceof CarrierError)) return undefined;
  const prefix = carrier.id.toUpperCase();
  if (error.reason === 'refused') return error.remedy ?? connection.remedy;
  return error.reason === 'throttled'
    ? `The quota is spent. Ask ${carrier.name} for more, or lower the ${prefix}_CALLS_PER_ settings to match it.`
    : `Check ${prefix}_API_URL, and that this machine can reach it. If both are right, ${carrier.name} is down.`;
}
