import { EventEmitter } from 'node:events';
import { type Compilable, type Kysely, type SelectQueryBuilder, sql } from 'kysely';
import { batchQuery } from '../store/batch-query.ts';
import { batched } from '../store/batch.ts';
import type { Database } from '../store/database.ts';
import { secondsSince } from '../telemetry/metrics.ts';
import { type Alongside, committer, isPlainInsert, type Write } from './commit.ts';
import { hasHeard } from './conversation.ts';
import { type Erasure, eraseTasks } from './erase.ts';
import type { TaskEvent, TaskState } from './protocol.ts';
import { type Change, type Head, headOf, type TaskRecord, type Work } from './record.ts';
import { fromRow, TASK_COLUMNS, TASK_MIGRATIONS, type TaskTables } from './tables.ts';

/** Ten exchanges are the twenty messages that a conversation remembers. */
export const CONVERSATION_TASKS = 10;

export interface Numbered {
  seq: number;
  event: TaskEvent;
}

interface Events {
  /** This process stored a change that has events. */
  committed: [Change];
  /** Another replica changed these tasks, or may have changed any. */
  elsewhere: [ids?: string[]];
  batch: [size: number, seconds: number];
}

export class TaskStore extends EventEmitter<Events> {
  readonly db: Kysely<TaskTables>;
  readonly database: Database;
  #commitAll: ReturnType<typeof committer>;

  static async open(database: Database): Promise<TaskStore> {
    return new TaskStore(await database.migrate<TaskTables>('tasks', TASK_MIGRATIONS), database);
  }

  constructor(db: Kysely<TaskTables>, database: Database) {
    super();
    this.db = db;
    this.database = database;
    this.#commitAll = committer(db, database);
  }

  // Two queues, so that a quick answer never waits behind a transaction, or a row that another replica has locked.
  #insert = this.#writer();
  #update = this.#writer();

  #writer(): (write: Write) => Promise<boolean> {
    return batched(
      async (writes: Write[]) => {
        const start = performance.now();
        const won = await this.#commitAll(writes);
        this.emit('batch', writes.length, secondsSince(start));
        return writes.map(({ record }) => won.has(record.task.id));
      },
      { key: ({ record }) => record.task.id },
    );
  }

  /** Resolves to the stored record, or to nothing if someone else changed or created the task first. */
  async commit(change: Change, alongside?: Alongside): Promise<TaskRecord | undefined> {
    const { version, lastEvent } = change.record;
    // Nobody can be following a task that was never stored, so it starts with no events.
    const events = version === 0 ? [] : change.events;
    const record = { ...change.record, version: version + 1, lastEvent: lastEvent + events.length };
    const write = { record, events, alongside };
    if (!(await (isPlainInsert(write) ? this.#insert : this.#update)(write))) return undefined;
    if (events.length > 0) this.emit('committed', { record, events });
    return record;
  }

  #row = this.#reader((tasks) => tasks.select(TASK_COLUMNS));
  /** Only what a Get needs: the task's JSON, and whose it is. */
  readJson = this.#reader((tasks) => tasks.select(['id', 'owner', 'task']));

  #reader<Row extends { id: string }>(
    columns: (tasks: SelectQueryBuilder<TaskTables, 'tasks', object>) => Compilable<Row>,
  ): (id: string) => Promise<Row | undefined> {
    const select = batchQuery((ids: string[]) => columns(this.db.selectFrom('tasks').where('id', 'in', ids)));
    return batched(async (ids: string[]) => {
      const byId = new Map((await select(this.db, ids)).map((row) => [row.id, row]));
      return ids.map((id) => byId.get(id));
    });
  }

  async read(id: string): Promise<TaskRecord | undefined> {
    const row = await this.#row(id);
    return row && fromRow(row);
  }

  eventsAfter = batched(async (cursors: { id: string; seq: number }[]): Promise<Numbered[][]> => {
    const rows = await this.db
      .selectFrom('task_events')
      .selectAll()
      .where((eb) => eb.or(cursors.map(({ id, seq }) => eb('task_id', '=', id).and('seq', '>', seq))))
      .orderBy('seq')
      .execute();
    return cursors.map(({ id, seq }) =>
      rows
        .filter((row) => row.task_id === id && row.seq > seq)
        .map((row) => ({ seq: row.seq, event: JSON.parse(row.event) as TaskEvent })),
    );
  });

  #headRows = batchQuery((conversations: string[]) =>
    conversations
      .map((conversation) => {
        const newest = this.db
          .selectFrom('tasks')
          .select(['conversation', 'id', 'state', 'heard_at', 'work'])
          .where('conversation', '=', conversation)
          .orderBy('heard_at', 'desc')
          .limit(sql.lit(CONVERSATION_TASKS));
        return this.db.selectFrom(newest.as('newest')).selectAll();
      })
      .reduce((all, one) => all.unionAll(one)),
  );

  /** A conversation's last tasks, newest first, without what was said in them. */
  heads = batched(async (conversations: string[]): Promise<Head[][]> => {
    const rows = await this.#headRows(this.db, [...new Set(conversations)]);
    const groups = Map.groupBy(
      rows.sort((a, b) => b.heard_at - a.heard_at),
      (row) => row.conversation,
    );
    return conversations.map((conversation) =>
      (groups.get(conversation) ?? []).map(({ id, state, heard_at, work }) => ({
        id,
        state: state as TaskState,
        heardAt: heard_at,
        work: JSON.parse(work) as Work,
      })),
    );
  });

  /** The task that took the message with this key, however far back in the conversation. */
  async thatHeard(conversation: string, key: string): Promise<TaskRecord | undefined> {
    const rows = await this.db
      .selectFrom('tasks')
      .selectAll()
      .where('conversation', '=', conversation)
      .where((eb) => eb('id', '=', key).or('work', 'like', `%"${key}"%`))
      .execute();
    return rows.map(fromRow).find((record) => hasHeard(headOf(record), key));
  }

  /** Ends the wait of every task that waits on `topic`. One that is looking just now may have looked too soon, and starts again. */
  async wake(topic: string): Promise<void> {
    await this.db
      .updateTable('tasks')
      .set({ due_at: Date.now(), runner: null, version: sql`version + 1` })
      .where('topic', '=', topic)
      .execute();
  }

  erase(erasure: Erasure): Promise<number> {
    return eraseTasks(this, erasure);
  }

  async countUnfinished(): Promise<{ state: string; tasks: number }[]> {
    return this.db
      .selectFrom('tasks')
      .select(['state', sql<number>`count(*)`.as('tasks')])
      .where('due_at', 'is not', null)
      .groupBy('state')
      .execute();
  }

  /** Deletes up to `limit` tasks that ended before `time`, with their events and webhooks. */
  async deleteEnded(time: number, limit: number): Promise<number> {
    const old = this.db
      .selectFrom('tasks')
      .select('id')
      .where('due_at', 'is', null)
      .where('updated_at', '<', time)
      .where(
        sql<boolean>`not exists (select 1 from webhooks where task_id = tasks.id and webhooks.due_at is not null)`,
      )
      .orderBy('updated_at')
      .limit(limit)
      .modifyEnd(this.database.skipLocked);
    const { numDeletedRows } = await this.db
      .deleteFrom('tasks')
      .where('id', 'in', old)
      .executeTakeFirstOrThrow();
    return Number(numDeletedRows);
  }
}
