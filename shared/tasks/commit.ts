import { type Kysely, sql } from 'kysely';
import { batchQuery } from '../store/batch-query.ts';
import type { Database } from '../store/database.ts';
import type { Change, TaskRecord } from './record.ts';
import { TASK_COLUMNS, type TaskRow, type TaskTables, toRow } from './tables.ts';

type Db = Kysely<TaskTables>;

/** More to write in the same transaction, if the change wins. It sees the task's row, locked. */
export type Alongside = (transaction: Db, record: TaskRecord) => Promise<void>;

export interface Write extends Change {
  alongside?: Alongside;
}

const CHANGING = TASK_COLUMNS.filter((column) => column !== 'id');
const TAKE_NEW = Object.fromEntries(CHANGING.map((column) => [column, sql.ref(`excluded.${column}`)]));
const FOLLOWS_STORED = sql<boolean>`tasks.version = excluded.version - 1`;

/** A new task with nothing beside it: one statement stores any number of them. */
export const isPlainInsert = ({ record, alongside }: Write): boolean => record.version === 1 && !alongside;

/**
 * The one way that a task is written. Each record goes in only if it is new or follows the stored version,
 * and all of them share a commit. The function resolves to the ids that went in.
 */
export function committer(db: Db, database: Database): (writes: Write[]) => Promise<Set<string>> {
  const upsert = batchQuery(
    (rows: TaskRow[]) =>
      db
        .insertInto('tasks')
        .values(rows)
        .onConflict((conflict) => conflict.column('id').doUpdateSet(TAKE_NEW).where(FOLLOWS_STORED))
        .returning('id'),
    Object.values,
  );

  async function compareAndSet(executor: Db, rows: TaskRow[]): Promise<Set<string>> {
    return new Set(rows.length === 0 ? [] : (await upsert(executor, rows)).map(({ id }) => id));
  }

  return async (writes) => {
    // Replicas lock rows in one order, so their batches cannot deadlock.
    const rows = writes.map(({ record }) => toRow(record)).sort((a, b) => (a.id < b.id ? -1 : 1));
    if (writes.every(isPlainInsert)) return compareAndSet(db, rows);

    return db.transaction().execute(async (transaction) => {
      const won = await compareAndSet(transaction, await withoutDeleted(transaction, rows));
      const winners = writes.filter(({ record }) => won.has(record.task.id));
      for (const { alongside, record } of winners) await alongside?.(transaction, record);
      const eventful = winners.filter(({ events }) => events.length > 0);
      await appendEvents(transaction, database, eventful);
      return won;
    });
  };
}

/** A late write must not bring back a task that was erased, or that retention removed. */
async function withoutDeleted(transaction: Db, rows: TaskRow[]): Promise<TaskRow[]> {
  const ids = rows.map(({ id }) => id);
  const stored = await transaction.selectFrom('tasks').select('id').where('id', 'in', ids).execute();
  return rows.filter((row) => row.version === 1 || stored.some(({ id }) => id === row.id));
}

async function appendEvents(transaction: Db, database: Database, changes: Change[]): Promise<void> {
  if (changes.length === 0) return;
  const ids = changes.map(({ record }) => record.task.id);
  const rows = changes.flatMap(({ record, events }) =>
    events.map((event, index) => ({
      task_id: record.task.id,
      seq: record.lastEvent - events.length + index + 1,
      event: JSON.stringify(event),
    })),
  );
  await transaction.insertInto('task_events').values(rows).execute();
  await transaction
    .updateTable('webhooks')
    .set({
      pending: sql`(select last_event from tasks where tasks.id = webhooks.task_id)`,
      due_at: sql`coalesce(due_at, ${Date.now()})`,
    })
    .where('task_id', 'in', ids)
    .execute();
  await database.notify(transaction, ids);
}
