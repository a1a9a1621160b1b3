import { randomUUID } from 'node:crypto';
import { type CreateTableBuilder, type Kysely, sql, type Updateable } from 'kysely';
import { DEMO_CHANGE_MS } from '../../../shared/commerce/demo.ts';
import type { Platform } from '../../../shared/agent/agent.ts';
import { withDue } from '../../../shared/store/claim.ts';
import type { Migration } from '../../../shared/store/migrate.ts';
import { LEASE_MS } from '../../../shared/tasks/run.ts';
import type { OUTCOMES } from '../support/audit.ts';

export type CancelResult = (typeof OUTCOMES.cancellation)[number];
export type RefundOutcome = (typeof OUTCOMES.refund)[number];

/** One order's cancellation. There is never a second, and it outlives the tasks that asked for it. */
export interface Cancellation {
  shop: string;
  order_id: string;
  refund_key: string;
  amount: string | null;
  currency: string | null;
  /** The two steps' results. The first that is null is the step in hand. */
  cancel: CancelResult | null;
  refund: RefundOutcome | null;
  /** Who asked, what was said and which parcels were checked, as JSON. Dropped at the end. */
  request: string | null;
  /** Tries of the step in hand, counted as they start, so that a crash counts too. */
  tries: number;
  /** Whoever holds this token holds the lease. */
  claim: string;
  /** Null once it has ended and its refund is no longer followed. */
  due_at: number | null;
  created_at: number;
}

const createTables: Migration = async ({ schema }) => {
  let table: CreateTableBuilder<string, string> = schema.createTable('cancellations');
  for (const name of ['shop', 'order_id', 'refund_key', 'claim'])
    table = table.addColumn(name, 'text', (column) => column.notNull());
  for (const name of ['amount', 'currency', 'cancel', 'refund', 'request'])
    table = table.addColumn(name, 'text');
  await table
    .addColumn('tries', 'integer', (column) => column.notNull())
    .addColumn('due_at', 'bigint')
    .addColumn('created_at', 'bigint', (column) => column.notNull())
    .addPrimaryKeyConstraint('cancellations_key', ['shop', 'order_id'])
    .execute();
  await schema
    .createIndex('cancellations_due')
    .on('cancellations')
    .column('due_at')
    .where('due_at', 'is not', null)
    .execute();
};

export async function openCancellationRecords({ database, settings }: Platform) {
  const db = await database.migrate<{ cancellations: Cancellation }>('cancellations', [createTables]);
  const shop = settings.ORDER_SOURCE;
  const ours = db.selectFrom('cancellations').where('shop', '=', shop);
  const countsSince = (): number => (shop === 'demo' ? Date.now() - DEMO_CHANGE_MS : 0);

  async function forgetDemo(before: number): Promise<void> {
    await db
      .deleteFrom('cancellations')
      .where('shop', '=', 'demo')
      .where('created_at', '<=', before)
      .execute();
  }

  const update = (to: typeof db, { order_id, claim }: Cancellation, change: Updateable<Cancellation>) =>
    to
      .updateTable('cancellations')
      .set(change)
      .where((eb) => eb.and({ shop, order_id, claim }))
      .returningAll()
      .executeTakeFirst();

  return {
    forgetDemo,

    find: (orderId: string): Promise<Cancellation | undefined> =>
      ours
        .selectAll()
        .where('order_id', '=', orderId)
        .where('created_at', '>', countsSince())
        .executeTakeFirst(),

    /** Resolves to the new row, with its lease, for the one caller that got there first. */
    async begin(
      start: Pick<Cancellation, 'order_id' | 'amount' | 'currency' | 'request'>,
    ): Promise<Cancellation | undefined> {
      if (shop === 'demo') await forgetDemo(countsSince());
      const now = Date.now();
      const row = {
        ...start,
        shop,
        refund_key: randomUUID(),
        cancel: null,
        refund: null,
        claim: randomUUID(),
        tries: 1,
        due_at: now + LEASE_MS,
        created_at: now,
      };
      const begun = await db
        .insertInto('cancellations')
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .returning('order_id')
        .executeTakeFirst();
      return begun && row;
    },

    claimDue(limit: number): Promise<Cancellation[]> {
      return withDue(db, database, ours.select('order_id'), limit)
        .updateTable('cancellations')
        .set({ claim: randomUUID(), due_at: Date.now() + LEASE_MS, tries: sql`tries + 1` })
        .where('shop', '=', shop)
        .where('order_id', 'in', (eb) => eb.selectFrom('due').select('order_id'))
        .returningAll()
        .execute();
    },

    /** Changes nothing if another replica has taken the row over. */
    update: (row: Cancellation, change: Updateable<Cancellation>) => update(db, row, change),

    /** An `update` that commits together with `alongside`. Resolves to nothing if the row was taken over. */
    settle: (
      row: Cancellation,
      change: Updateable<Cancellation>,
      alongside: (transaction: Kysely<unknown>) => Promise<void>,
    ): Promise<Cancellation | undefined> =>
      db.transaction().execute(async (transaction) => {
        const settled = await update(transaction, row, change);
        if (settled) await alongside(transaction as unknown as Kysely<unknown>);
        return settled;
      }),

    /** The ids of the orders whose cancellations have not ended. */
    async underWay(): Promise<string[]> {
      const rows = await ours
        .select('order_id')
        .where('due_at', 'is not', null)
        .where('refund', 'is', null)
        .execute();
      return rows.map(({ order_id }) => order_id);
    },
  };
}

export type CancellationRecords = Awaited<ReturnType<typeof openCancellationRecords>>;
