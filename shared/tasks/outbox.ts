import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { Agent, request } from 'undici';
import type { Platform } from '../agent/agent.ts';
import { backOffMs } from '../store/chores.ts';
import { withDue } from '../store/claim.ts';
import type { PushConfig, Task, TaskEvent } from './protocol.ts';
import type { WebhookRow } from './tables.ts';
import type { TaskStore } from './task-store.ts';
import { type AddressGuard, createAddressGuard, PrivateAddressError } from './webhook-address.ts';

const POLL_MS = 1000;
const TIMEOUT_MS = 10_000;
const LEASE_MS = TIMEOUT_MS + 5000;
const RETRY_FOR_MS = 24 * 3_600_000;
/** Rows in one claim. An origin with this many deliveries under way is passed over, so a slow one holds up no other. */
const PER_ORIGIN = 16;
const MAX_UNDER_WAY = 512;
const OUTCOMES = ['delivered', 'retried', 'given_up', 'refused'] as const;
type Outcome = (typeof OUTCOMES)[number];

/** What a webhook of this protocol version is sent for an event, if anything. */
export type PushBody = (
  protocol: string,
  event: TaskEvent,
  readTask: () => Promise<Task | undefined>,
) => Promise<{ type: string; json: object } | undefined>;

export interface Outbox {
  guard: AddressGuard;
  /** This task's events go out at once when this process commits them. Any others wait for the next poll. */
  expect(taskId: string): void;
  /** Waits for the deliveries under way, and starts no more. */
  close(): Promise<void>;
}

/** The origin comes first, where a claim can test it in either database. */
export const storedForm = (webhook: PushConfig): string =>
  JSON.stringify([new URL(webhook.url).origin, webhook]);
const read = ({ config }: Pick<WebhookRow, 'config'>) => JSON.parse(config) as [string, PushConfig];
const originOf = (row: WebhookRow): string => read(row)[0];
export const webhookOf = (row: Pick<WebhookRow, 'config'>): PushConfig => read(row)[1];

/** Delivers each webhook's events one at a time, in order and at least once. A claimed row's `due_at` is its lease. */
export function startOutbox(store: TaskStore, platform: Platform, bodyOf: PushBody): Outbox {
  const { settings, chores, log } = platform;
  const guard = createAddressGuard(settings.WEBHOOK_ALLOWED_HOSTS);
  const dispatcher = new Agent({ connect: { lookup: guard.lookup, autoSelectFamily: true } });
  const deliveries = measure(store, platform);
  const expected = new LRUCache<string, true>({ max: 10_000 });
  const underWay = new Map<WebhookRow, Promise<void>>();
  let claiming = Promise.resolve(false);
  let closed = false;

  async function post(
    { url, token, authentication }: PushConfig,
    type: string,
    json: object,
  ): Promise<Outcome> {
    try {
      guard.checkLiteral(new URL(url));
      const { statusCode, body } = await request(url, {
        method: 'POST',
        headers: {
          'content-type': type,
          'x-a2a-notification-token': token,
          authorization:
            authentication?.credentials && `${authentication.scheme} ${authentication.credentials}`,
        },
        body: JSON.stringify(json),
        dispatcher,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      await body.dump();
      return statusCode < 300 ? 'delivered' : statusCode < 400 ? 'refused' : 'retried';
    } catch (error) {
      return error instanceof PrivateAddressError ? 'refused' : 'retried';
    }
  }

  async function deliverNext(row: WebhookRow): Promise<void> {
    const next = await nextEvent(store, row);
    const readTask = async () => (await store.read(row.task_id))?.task;
    const body = next && (await bodyOf(row.protocol, JSON.parse(next.event) as TaskEvent, readTask));
    let outcome = body && (await post(webhookOf(row), body.type, body.json));
    if (outcome === 'retried' && Date.now() - (row.failing_since ?? Infinity) > RETRY_FOR_MS)
      outcome = 'given_up';
    if (outcome) deliveries.inc({ outcome });
    // The rest of a URL often holds a secret.
    if (outcome === 'given_up' || outcome === 'refused')
      log.warn(
        { taskId: row.task_id, origin: originOf(row), outcome },
        'a push notification was not delivered',
      );
    if (outcome === 'retried') await retryLater(store, row);
    else if (next && outcome === 'given_up')
      await advance(store, row, await lastExpired(store, row, next.seq));
    else await advance(store, row, next?.seq ?? row.pending);
  }

  async function claimAndStart(): Promise<boolean> {
    if (closed || underWay.size >= MAX_UNDER_WAY) return false;
    const busy = [...Map.groupBy(underWay.keys(), originOf)]
      .filter(([, rows]) => rows.length >= PER_ORIGIN)
      .map(([origin]) => origin);
    const rows = await claim(store, busy);
    for (const row of rows) {
      const delivery = deliverNext(row)
        .catch((err: unknown) =>
          log.warn({ err }, 'a push notification will be tried again when its lease ends'),
        )
        .finally(() => {
          underWay.delete(row);
          hurry();
        });
      underWay.set(row, delivery);
    }
    return rows.length === PER_ORIGIN;
  }

  const hurry = chores.every('deliver push notifications', POLL_MS, () => (claiming = claimAndStart()));
  store.on('committed', ({ record }) => expected.has(record.task.id) && hurry());

  return {
    guard,
    expect: (taskId) => void expected.set(taskId, true),
    async close() {
      closed = true;
      await Promise.allSettled([claiming]);
      await Promise.all(underWay.values());
      await dispatcher.destroy();
    },
  };
}

function isNotAt(origin: string) {
  const start = JSON.stringify([origin]).slice(0, -1);
  return sql<boolean>`substr(config, 1, ${sql.lit(start.length)}) <> ${start}`;
}

function claim({ db, database }: TaskStore, busyOrigins: string[]): Promise<WebhookRow[]> {
  const queue = db
    .selectFrom('webhooks')
    .select(['task_id', 'id'])
    .where((eb) => eb.and(busyOrigins.map(isNotAt)));
  return withDue(db, database, queue, PER_ORIGIN)
    .updateTable('webhooks')
    .set({ due_at: Date.now() + LEASE_MS })
    .where(sql<boolean>`(task_id, id) in (select task_id, id from due)`)
    .returningAll()
    .execute();
}

const nextEvent = ({ db }: TaskStore, { task_id, delivered }: WebhookRow) =>
  db
    .selectFrom('task_events')
    .select(['seq', 'event'])
    .where('task_id', '=', task_id)
    .where('seq', '>', delivered)
    .orderBy('seq')
    .limit(1)
    .executeTakeFirst();

/** The last event that is given up along with `seq`. Newer ones have their own day, and only a status tells its age. */
async function lastExpired({ db }: TaskStore, { task_id }: WebhookRow, seq: number): Promise<number> {
  const statuses = await db
    .selectFrom('task_events')
    .select(['seq', 'event'])
    .where('task_id', '=', task_id)
    .where('seq', '>', seq)
    .where('event', 'like', '{"statusUpdate"%')
    .orderBy('seq')
    .execute();
  const ageOf = (event: TaskEvent) =>
    'statusUpdate' in event ? Date.now() - Date.parse(event.statusUpdate.status.timestamp) : 0;
  return statuses.findLast(({ event }) => ageOf(JSON.parse(event) as TaskEvent) > RETRY_FOR_MS)?.seq ?? seq;
}

/** Changes nothing if the lease has passed to another replica. */
const leased = ({ db }: TaskStore, { task_id, id, due_at }: WebhookRow) =>
  db.updateTable('webhooks').where('task_id', '=', task_id).where('id', '=', id).where('due_at', '=', due_at);

const advance = (store: TaskStore, row: WebhookRow, seq: number) =>
  leased(store, row)
    .set({
      delivered: seq,
      due_at: sql`case when pending > ${seq} then cast(${Date.now()} as bigint) end`,
      attempts: 0,
      failing_since: null,
    })
    .execute();

const retryLater = (store: TaskStore, row: WebhookRow) =>
  leased(store, row)
    .set({
      due_at: Date.now() + backOffMs(row.attempts),
      attempts: row.attempts + 1,
      failing_since: row.failing_since ?? Date.now(),
    })
    .execute();

function measure({ db }: TaskStore, { metrics }: Platform) {
  const backlog = () =>
    db
      .selectFrom('webhooks')
      .select([
        sql<number | null>`sum(pending - delivered)`.as('events'),
        sql<number | null>`min(coalesce(failing_since, due_at))`.as('since'),
      ])
      .where('due_at', 'is not', null)
      .executeTakeFirstOrThrow();
  metrics.gauge(
    'outbox_waiting',
    'Events that webhooks have yet to get. Every replica reports the same.',
    [],
    async (gauge) => gauge.set(Number((await backlog()).events)),
  );
  metrics.gauge(
    'outbox_oldest_seconds',
    'How long the webhook that is furthest behind has waited.',
    [],
    async (gauge) => gauge.set(Math.max(0, Date.now() - ((await backlog()).since ?? Infinity)) / 1000),
  );
  const deliveries = metrics.counter('push_deliveries_total', 'Tries to deliver a push notification.', [
    'outcome',
  ]);
  for (const outcome of OUTCOMES) deliveries.inc({ outcome }, 0);
  return deliveries;
}
