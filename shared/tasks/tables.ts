import { type ColumnDefinitionBuilder, sql } from 'kysely';
import type { Migration } from '../store/migrate.ts';
import type { TaskRecord, Work } from './record.ts';
import { parseTask, taskJson } from './task-json.ts';

export interface TaskRow {
  id: string;
  owner: string;
  conversation: string | null;
  state: string;
  heard_at: number;
  updated_at: number;
  version: number;
  last_event: number;
  runner: string | null;
  due_at: number | null;
  topic: string | null;
  crashes: number;
  task: string;
  work: string;
}

export const TASK_COLUMNS: (keyof TaskRow)[] = [
  'id',
  'owner',
  'conversation',
  'state',
  'heard_at',
  'updated_at',
  'version',
  'last_event',
  'runner',
  'due_at',
  'topic',
  'crashes',
  'task',
  'work',
];

/**
 * The outbox is the event log and a cursor into it per webhook. The transaction that writes an event raises
 * `pending` and sets `due_at`; delivery raises `delivered`, and clears `due_at` when the two meet.
 */
export interface WebhookRow {
  task_id: string;
  id: string;
  config: string;
  /** The protocol version that it was registered with. */
  protocol: string;
  delivered: number;
  pending: number;
  due_at: number | null;
  attempts: number;
  failing_since: number | null;
}

export interface TaskTables {
  tasks: TaskRow;
  task_events: { task_id: string; seq: number; event: string };
  webhooks: WebhookRow;
}

const required = (column: ColumnDefinitionBuilder) => column.notNull();
const ofTask = (column: ColumnDefinitionBuilder) =>
  column.notNull().references('tasks.id').onDelete('cascade');

const createTables: Migration = async ({ schema }) => {
  await schema
    .createTable('tasks')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('owner', 'text', required)
    .addColumn('conversation', 'text')
    .addColumn('state', 'text', required)
    .addColumn('heard_at', 'bigint', required)
    .addColumn('updated_at', 'bigint', required)
    .addColumn('version', 'integer', required)
    .addColumn('last_event', 'integer', required)
    .addColumn('runner', 'text')
    .addColumn('due_at', 'bigint')
    .addColumn('topic', 'text')
    .addColumn('crashes', 'integer', required)
    .addColumn('task', 'text', required)
    .addColumn('work', 'text', required)
    .execute();
  const index = (name: string, ...columns: string[]) =>
    schema.createIndex(`tasks_${name}`).on('tasks').columns(columns);
  await index('by_owner', 'owner', 'updated_at').execute();
  await index('by_conversation', 'conversation', 'heard_at')
    .where(sql.ref('conversation'), 'is not', null)
    .execute();
  await index('due', 'due_at').where(sql.ref('due_at'), 'is not', null).execute();
  await index('leased', 'due_at').where(sql.ref('runner'), 'is not', null).execute();
  await index('ended', 'updated_at').where(sql.ref('due_at'), 'is', null).execute();
  await index('by_topic', 'topic').where(sql.ref('topic'), 'is not', null).execute();

  await schema
    .createTable('task_events')
    .addColumn('task_id', 'text', ofTask)
    .addColumn('seq', 'integer', required)
    .addColumn('event', 'text', required)
    .addPrimaryKeyConstraint('task_events_key', ['task_id', 'seq'])
    .execute();

  await schema
    .createTable('webhooks')
    .addColumn('task_id', 'text', ofTask)
    .addColumn('id', 'text', required)
    .addColumn('config', 'text', required)
    .addColumn('protocol', 'text', required)
    .addColumn('delivered', 'integer', required)
    .addColumn('pending', 'integer', required)
    .addColumn('due_at', 'bigint')
    .addColumn('attempts', 'integer', required)
    .addColumn('failing_since', 'bigint')
    .addPrimaryKeyConstraint('webhooks_key', ['task_id', 'id'])
    .execute();
  await schema
    .createIndex('webhooks_due')
    .on('webhooks')
    .column('due_at')
    .where('due_at', 'is not', null)
    .execute();
};

export const TASK_MIGRATIONS = [createTables];

export const toRow = (record: TaskRecord): TaskRow => ({
  id: record.task.id,
  owner: record.owner,
  conversation: record.conversation,
  state: record.task.status.state,
  heard_at: record.heardAt,
  updated_at: Date.parse(record.task.status.timestamp),
  version: record.version,
  last_event: record.lastEvent,
  runner: record.runner,
  due_at: record.dueAt,
  topic: record.topic,
  crashes: record.crashes,
  task: taskJson(record.task),
  work: JSON.stringify(record.work),
});

export const fromRow = (row: TaskRow): TaskRecord => ({
  task: parseTask(row.task),
  owner: row.owner,
  conversation: row.conversation,
  heardAt: row.heard_at,
  version: row.version,
  lastEvent: row.last_event,
  runner: row.runner,
  dueAt: row.due_at,
  topic: row.topic,
  crashes: row.crashes,
  work: JSON.parse(row.work) as Work,
});
