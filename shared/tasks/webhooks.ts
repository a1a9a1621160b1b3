import { hash } from 'node:crypto';
import { RequestMalformedError, TaskNotFoundError } from '@a2a-js/sdk/errors';
import { type Kysely, sql } from 'kysely';
import type { Settings } from '../config/settings.ts';
import type { Caller } from '../identity/caller.ts';
import { notAllowed } from '../identity/refusal.ts';
import type { Alongside } from './commit.ts';
import { type Outbox, storedForm, webhookOf } from './outbox.ts';
import type { PushConfig } from './protocol.ts';
import type { TaskTables } from './tables.ts';
import type { TaskStore } from './task-store.ts';

const MAX_WEBHOOKS = 10;

type Named = PushConfig & { id: string };

/** A task's webhooks. Whoever calls these has checked that the task is the caller's. */
export function createWebhooks({ db }: TaskStore, outbox: Outbox, { ORDER_SOURCE }: Settings) {
  async function accept(webhook: PushConfig, caller: Caller): Promise<Named> {
    if (caller.kind === 'anonymous' && ORDER_SOURCE !== 'demo')
      throw notAllowed(caller, 'A push notification');
    const url = URL.parse(webhook.url);
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw new RequestMalformedError(
        "The webhook's url must be http or https, with its credentials in `authentication` or `token`.",
      );
    }
    await outbox.guard.check(url).catch(({ message }: Error) => {
      throw new RequestMalformedError(message);
    });
    // An id made from the URL lets a caller repeat a registration without doubling its deliveries.
    return { ...webhook, id: webhook.id ?? hash('sha256', webhook.url).slice(0, 16) };
  }

  /** The transaction holds the task's row, so neither an event nor another webhook can slip in. */
  async function insert(
    transaction: Kysely<TaskTables>,
    task: { id: string; lastEvent: number },
    webhook: Named,
    protocol: string,
  ): Promise<void> {
    const others = await transaction
      .selectFrom('webhooks')
      .select('id')
      .where('task_id', '=', task.id)
      .where('id', '!=', webhook.id)
      .execute();
    if (others.length >= MAX_WEBHOOKS)
      throw new RequestMalformedError(`A task may have ${MAX_WEBHOOKS} webhooks. Delete one first.`);
    const where = { config: storedForm(webhook), protocol };
    const cursor = { delivered: task.lastEvent, pending: task.lastEvent, attempts: 0 };
    // A corrected address does not wait out the old one's pause. One that is not failing may hold a lease.
    const freshStart = {
      attempts: 0,
      failing_since: null,
      due_at: sql<number>`case when webhooks.attempts > 0 then ${Date.now()} else webhooks.due_at end`,
    };
    await transaction
      .insertInto('webhooks')
      .values({ task_id: task.id, id: webhook.id, ...where, ...cursor })
      .onConflict((conflict) => conflict.columns(['task_id', 'id']).doUpdateSet({ ...where, ...freshStart }))
      .execute();
    outbox.expect(task.id);
  }

  return {
    /** For a webhook that comes with a message. */
    async alongside(given: PushConfig, caller: Caller, protocol: string): Promise<Alongside> {
      const webhook = await accept(given, caller);
      return (transaction, { task, lastEvent }) =>
        insert(transaction, { id: task.id, lastEvent }, webhook, protocol);
    },

    /** It hears of the events from now on. One that replaces another takes over what that had waiting. */
    async add(taskId: string, given: PushConfig, caller: Caller, protocol: string): Promise<PushConfig> {
      const webhook = await accept(given, caller);
      await db.transaction().execute(async (transaction) => {
        // An update that changes nothing is the row lock that both databases have.
        const task = await transaction
          .updateTable('tasks')
          .set({ version: sql`version` })
          .where('id', '=', taskId)
          .returning(['id', 'last_event as lastEvent'])
          .executeTakeFirstOrThrow(() => new TaskNotFoundError());
        await insert(transaction, task, webhook, protocol);
      });
      return { ...webhook, taskId };
    },

    /** Anyone who has an anonymous task's id can read it, so its webhooks come without secrets or query. */
    async list(taskId: string, caller: Caller): Promise<PushConfig[]> {
      const rows = await db
        .selectFrom('webhooks')
        .select('config')
        .where('task_id', '=', taskId)
        .orderBy('id')
        .execute();
      return rows.map((row) => {
        const webhook = { ...webhookOf(row), taskId };
        if (caller.kind !== 'anonymous') return webhook;
        const { id, url, authentication } = webhook;
        const scheme = authentication && { scheme: authentication.scheme };
        return { id, taskId, url: url.replace(/[?#].*/, ''), authentication: scheme };
      });
    },

    async remove(taskId: string, id: string): Promise<void> {
      await db.deleteFrom('webhooks').where('task_id', '=', taskId).where('id', '=', id).execute();
    },
  };
}

export type Webhooks = ReturnType<typeof createWebhooks>;
