import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, PostgresDialect, type PostgresPoolClient, sql } from 'kysely';
import pg from 'pg';
import { OFTEN } from './batch-query.ts';
import { type Dialect, StoreUnavailableError } from './dialect.ts';

const TIMEOUT_MS = 5000;
/** Follows a query's timeout, to hear the server's own, or a reply that came while this process was paused. */
const GRACE_MS = 250;
const POOL_SIZE = 5;
const MAX_PREPARED = 300;
/** A notification holds 8,000 bytes. */
const IDS_PER_NOTIFICATION = 100;
/** Lost connections, deadlocks, full disks, shutdowns, I/O errors, and a standby that takes no writes. */
const UNAVAILABLE = /^(08|40|53|55P03|57|58|25006|25P03)/;

export async function openPostgres(url: string, schema: string, patient: boolean): Promise<Dialect> {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const config: pg.ClientConfig = {
    connectionString: url,
    application_name: schema,
    types,
    keepAlive: true,
    connectionTimeoutMillis: TIMEOUT_MS,
    ...(!patient && {
      statement_timeout: TIMEOUT_MS,
      // A paused process must not keep the rows that another replica needs to take over.
      idle_in_transaction_session_timeout: TIMEOUT_MS,
    }),
  };
  const db = new Kysely<unknown>({ dialect: new PostgresDialect({ pool: poolFor(config, schema) }) });
  const replica = randomUUID();
  const closing = new AbortController();
  return {
    kind: 'postgres',
    db,
    skipLocked: sql`for update skip locked`,
    async lockSchema(transaction) {
      await sql`select pg_advisory_xact_lock(hashtext(${schema}))`.execute(transaction);
      // "if not exists" would still need the right to create schemas.
      const { rows } = await sql`select 1 from pg_namespace where nspname = ${schema}`.execute(transaction);
      if (rows.length === 0) await transaction.schema.createSchema(schema).execute();
    },
    async notify(transaction, ids) {
      for (let start = 0; start < ids.length; start += IDS_PER_NOTIFICATION) {
        const payload = [replica, ...ids.slice(start, start + IDS_PER_NOTIFICATION)].join(' ');
        await sql`select pg_notify(${schema}, ${payload})`.execute(transaction);
      }
    },
    listen(look) {
      void keepListening(config, schema, closing.signal, (payload) => {
        const [sender, ...ids] = payload?.split(' ') ?? [];
        if (sender !== replica) look(sender ? ids : undefined);
      });
    },
    async close() {
      closing.abort();
      await db.destroy();
    },
  };
}

function poolFor(config: pg.ClientConfig, schema: string) {
  const pool = new pg.Pool({
    ...config,
    max: POOL_SIZE,
    onConnect: async (client) => {
      // A connection that breaks fails its query, or is dropped by the pool; unheard, the event would end the process.
      client.on('error', () => {});
      // A plan that was made and kept for a small table must not scan a large one. Refusing scans inflates
      // the cost of the few queries that need one, which would have the server compile them.
      await client.query(
        `set search_path = ${pg.escapeIdentifier(schema)}; set enable_seqscan = off; set jit = off`,
      );
    },
  });
  pool.on('error', () => {});

  const names = new Map<string, string>();
  /** These must name the columns that they return: a kept plan's `*` fails once a newer replica has added one. */
  function nameFor(text: string): string | undefined {
    if (!text.startsWith(OFTEN) && !text.startsWith('insert')) return undefined;
    if (!names.has(text) && names.size < MAX_PREPARED) names.set(text, `s${names.size}`);
    return names.get(text);
  }

  // A server that is down refuses at once, but one that is frozen or cut off costs a whole timeout.
  // After the first of those, callers are refused without trying until it answers again.
  let silence: StoreUnavailableError | undefined;
  function unavailable(cause: unknown): StoreUnavailableError {
    const error = new StoreUnavailableError(cause);
    if (silence || cause instanceof pg.DatabaseError || !error.message.includes('timeout')) return error;
    void untilAnswering(pool).then(() => (silence = undefined));
    return (silence = error);
  }

  async function connect(): Promise<PostgresPoolClient> {
    if (silence) throw silence;
    const client = await pool.connect().catch((error: unknown) => {
      throw unavailable(error);
    });
    let broken: StoreUnavailableError | undefined;
    async function query(text: string, values: unknown[]) {
      if (broken) throw broken;
      try {
        return await ask(client, { text, values, name: nameFor(text) }, config.statement_timeout);
      } catch (error) {
        if (error instanceof pg.DatabaseError && !UNAVAILABLE.test(error.code ?? '')) throw error;
        throw (broken = unavailable(error));
      }
    }
    return { query, release: () => client.release(broken) } as unknown as PostgresPoolClient;
  }

  return { connect, end: () => pool.end(), options: config };
}

/**
 * pg's own promise and `query_timeout` would do, but V8 puts the closures that they make straight into the
 * old generation, from where they keep each query's values and rows alive until a full collection.
 */
function ask(
  client: pg.ClientBase,
  query: pg.QueryConfig,
  timeoutMs?: number | false,
): Promise<pg.QueryResult> {
  return new Promise((resolve, reject) => {
    let timer = timeoutMs ? setTimeout(startGrace, timeoutMs) : undefined;
    function startGrace(): void {
      timer = setTimeout(() => reject(new Error('Query read timeout')), GRACE_MS);
    }
    client.query(query, (error, result) => {
      clearTimeout(timer);
      if (error) reject(error);
      else resolve(result);
    });
  });
}

async function answers(pool: pg.Pool): Promise<boolean> {
  const probe = { text: 'select 1', query_timeout: TIMEOUT_MS };
  return pool.query(probe).then(
    () => true,
    () => false,
  );
}

async function untilAnswering(pool: pg.Pool): Promise<void> {
  while (!pool.ending && !(await answers(pool))) await sleep(250);
}

/** Calls `hear` with each payload, and with nothing after each (re)connection. */
async function keepListening(
  config: pg.ClientConfig,
  channel: string,
  closing: AbortSignal,
  hear: (payload?: string) => void,
): Promise<void> {
  while (!closing.aborted) {
    const client = new pg.Client({ ...config, query_timeout: TIMEOUT_MS });
    const ended = Promise.withResolvers<unknown>();
    // A connection that only listens would never learn that its far end has gone.
    const heartbeat = setInterval(
      () => void client.query('select 1').catch(ended.resolve),
      TIMEOUT_MS,
    ).unref();
    closing.addEventListener('abort', ended.resolve);
    client.on('error', ended.resolve).on('end', () => ended.resolve(undefined));
    client.on('notification', ({ payload }) => hear(payload));
    try {
      await client.connect();
      await client.query(`listen ${pg.escapeIdentifier(channel)}`);
      hear();
      await ended.promise;
    } catch {
      // Readiness and the pool report an absent database. Here it is enough to try again.
    }
    clearInterval(heartbeat);
    closing.removeEventListener('abort', ended.resolve);
    void client.end();
    await sleep(1000, undefined, { ref: false });
  }
}
