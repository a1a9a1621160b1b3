import type { Span } from '@opentelemetry/api';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import type { Platform } from '../agent/agent.ts';
import type { Authenticate } from '../identity/authenticate.ts';
import type { Caller } from '../identity/caller.ts';
import { Refusal } from '../identity/refusal.ts';
import { TIMEOUT_HEADER } from '../peers/peer.ts';
import type { Listener, TaskEngine } from '../tasks/engine.ts';
import { secondsSince } from '../telemetry/metrics.ts';
import { inSpan, SpanKind } from '../telemetry/tracing.ts';
import { internalError, publicError } from './errors.ts';
import { createShedder, watchEventLoop } from './shedding.ts';

export type Headers = Record<string, string | string[] | undefined>;

/** A request as any transport sees it, before its body is read. */
export interface Arriving extends Listener {
  /** JSONRPC, HTTP+JSON or GRPC for A2A, and HTTP for our own routes. */
  transport: string;
  /** Names the span and labels the metric, so it comes from a fixed set. JSON-RPC sets it once it has read the body. */
  operation: string;
  headers: Headers;
  address: string;
  /** Awaited once the caller is known. A request counts as work only after it, so slow senders take no room. */
  receive?(): Promise<void>;
}

/** A request that was let in. */
export interface Call extends Arriving {
  caller: Caller;
  span?: Span;
}

/**
 * What every request passes, on every transport: the cap on work, credentials, the rate limit, a span, a metric
 * and a log line. It rejects only with errors that the caller may see.
 */
export type Gate = <T>(request: Arriving, serve: (call: Call) => Promise<T>) => Promise<T>;

export function createGate(
  authenticate: Authenticate,
  engine: TaskEngine,
  { settings, metrics, log }: Platform,
): Gate {
  const durations = metrics.timer('request_duration_seconds', 'Requests; a stream counts until it opens.', [
    'transport',
    'operation',
    'outcome',
  ]);
  const refusals = metrics.counter('requests_refused_total', 'Requests that were turned away.', ['reason']);
  for (const reason of ['overloaded', 'rate_limited', 'unauthenticated']) refusals.inc({ reason }, 0);
  const rate = new RateLimiterMemory({ points: settings.RATE_LIMIT_PER_MINUTE, duration: 60 });
  const shedder = createShedder(settings.MAX_IN_FLIGHT, watchEventLoop());
  let serving = 0;
  let warnedAt = 0;

  /** A request that only waits on a task holds no work, and a run may outlive its request. */
  const load = (): number => Math.max(serving - engine.waiting, engine.running);
  metrics.gauge('work_in_flight', 'Work that counts against MAX_IN_FLIGHT.', [], (gauge) =>
    gauge.set(load()),
  );

  const isFull = (): boolean => !shedder.hasRoom(load());

  function turnAway({ address }: Arriving): Promise<never> {
    refusals.inc({ reason: 'overloaded' });
    return shedder.refuse(address);
  }

  async function spend(key: string): Promise<void> {
    await rate.consume(key).catch(({ msBeforeNext }: RateLimiterRes) => {
      refusals.inc({ reason: 'rate_limited' });
      const limit = `${settings.RATE_LIMIT_PER_MINUTE} requests a minute`;
      throw new Refusal(
        'RESOURCE_EXHAUSTED',
        `The limit is ${limit}. Try again later.`,
        Math.ceil(msBeforeNext / 1000),
      );
    });
  }

  /** An outage fails thousands of requests a second. The metric counts them all. */
  function warnOfOutage(err: unknown): void {
    if (Date.now() - warnedAt < 1000) return;
    warnedAt = Date.now();
    log.warn({ err }, 'a request failed');
  }

  async function admit(call: Call): Promise<void> {
    const { authorization, [TIMEOUT_HEADER]: timeout } = call.headers;
    try {
      call.caller = await authenticate(authorization?.toString(), call.address);
    } catch (error) {
      refusals.inc({ reason: 'unauthenticated' });
      throw error;
    }
    if (call.caller.kind === 'anonymous') await spend(call.caller.address);
    if (call.caller.kind === 'customer') await spend(call.caller.owner);
    if (Number(timeout) > 0) call.deadline = Date.now() + Number(timeout);
  }

  return async (request, serve) => {
    if (isFull()) return turnAway(request);
    const call = request as Call;
    const start = performance.now();
    let outcome = 'ok';
    return inSpan(call.operation, { kind: SpanKind.SERVER, headers: call.headers }, async (span) => {
      try {
        call.span = span;
        await admit(call);
        await call.receive?.();
        if (isFull()) await turnAway(call);
        serving++;
        return await serve(call).finally(() => serving--);
      } catch (err) {
        const known = publicError(err);
        outcome = !known || known.reason === 'UNAVAILABLE' ? 'error' : 'refused';
        if (!known) log.error({ err, operation: call.operation }, 'a request failed');
        else if (known !== err) warnOfOutage(err);
        throw known ?? internalError();
      } finally {
        const labels = { transport: call.transport, operation: call.operation, outcome };
        durations.observe(labels, secondsSince(start));
        span
          ?.updateName(call.operation)
          .setAttributes({ 'a2a.transport': call.transport, 'a2a.caller.kind': call.caller?.kind });
        log.debug(labels, 'request');
      }
    });
  };
}
