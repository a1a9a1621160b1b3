import { randomUUID } from 'node:crypto';
import { sql, type Updateable } from 'kysely';
import { withDue } from '../store/claim.ts';
import type { TaskRecord } from './record.ts';
import { LEASE_MS } from './run.ts';
import { fromRow, type TaskRow } from './tables.ts';
import type { TaskStore } from './task-store.ts';

/** Stands in for the runner of work that a living process gave back, which is no crash. */
const GIVEN_BACK = 'nobody';
/** From this many crashes in a row, the task itself may be their cause. */
const SUSPECT_CRASHES = sql.lit(2);

/** The kinds of task that fall due. Each is claimed by itself, so that a flood of one delays no other. */
const DUE = {
  /** Its wait is over, or its question has expired. */
  waited: sql<boolean>`runner is null`,
  /** Its lease has lapsed. */
  dropped: sql<boolean>`runner is not null and crashes < ${SUSPECT_CRASHES}`,
  suspect: sql<boolean>`runner is not null and crashes >= ${SUSPECT_CRASHES}`,
};
export type Due = keyof typeof DUE;

/** One process's hold on the tasks that it runs. */
export class Leases {
  readonly holder = randomUUID();
  #store: TaskStore;

  constructor(store: TaskStore) {
    this.#store = store;
  }

  /** Takes tasks that are due. Raising the version shuts out a runner that was only paused. */
  async claim(kind: Due, limit: number): Promise<TaskRecord[]> {
    const { db, database } = this.#store;
    const rows = await withDue(db, database, db.selectFrom('tasks').select('id').where(DUE[kind]), limit)
      .updateTable('tasks')
      .set({
        runner: this.holder,
        due_at: Date.now() + LEASE_MS,
        version: sql`version + 1`,
        crashes: sql`case when runner <> ${GIVEN_BACK} then crashes + 1 else crashes end`,
      })
      .where('id', 'in', (eb) => eb.selectFrom('due').select('id'))
      .returningAll()
      .execute();
    return rows.map(fromRow);
  }

  renew(ids: string[]): Promise<void> {
    return this.#change(ids, { due_at: Date.now() + LEASE_MS });
  }

  /** Lets any replica take these up at once, unless they have moved past `lastVersion`. */
  giveBack(ids: string[], lastVersion?: number): Promise<void> {
    return this.#change(ids, { runner: GIVEN_BACK, due_at: Date.now() }, lastVersion);
  }

  /** A row that is being written is passed over: that write settles its lease, or the lease lapses. */
  async #change(ids: string[], lease: Updateable<TaskRow>, lastVersion?: number): Promise<void> {
    if (ids.length === 0) return;
    const { db, database } = this.#store;
    let held = db.selectFrom('tasks').select('id').where('id', 'in', ids).where('runner', '=', this.holder);
    if (lastVersion !== undefined) held = held.where('version', '<=', lastVersion);
    await db.updateTable('tasks').set(lease).where('id', 'in', held.modifyEnd(database.skipLocked)).execute();
  }
}
