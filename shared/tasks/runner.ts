import { setTimeout as sleep } from 'node:timers/promises';
import type { Platform } from '../agent/agent.ts';
import type { SkillSet } from '../agent/skill-set.ts';
import type { Outcome } from '../agent/skill.ts';
import { type Language, languageFor } from '../language/languages.ts';
import { StoreUnavailableError } from '../store/dialect.ts';
import { secondsSince } from '../telemetry/metrics.ts';
import { inSpan } from '../telemetry/tracing.ts';
import { type Due, Leases } from './leases.ts';
import { isInterrupted, type TaskState } from './protocol.ts';
import { stateOf, type TaskRecord, withStatus } from './record.ts';
import { Run, SupersededError } from './run.ts';
import type { TaskStore } from './task-store.ts';

const RENEW_MS = 3000;
const CLAIM_MS = 500;
const RECOVER_MS = 1000;
/** Waits that are over leave room for shoppers: no more than this many run at once. */
const MAX_WAITED = 32;
const MAX_CRASHES = 5;

/** Runs skills, holds their leases, and takes up tasks that are due: waits that are over, and work whose process died. */
export class Runner {
  #store: TaskStore;
  #leases: Leases;
  #skills: SkillSet;
  #log: Platform['log'];
  /** Not a Set: V8 chains a churning Set's old tables together, which keeps every finished request alive until a full collection. */
  #runs: Run[] = [];
  #claimed: Record<Due, number> = { waited: 0, dropped: 0, suspect: 0 };
  /** Stored tasks whose run ended for want of the database, each with the last version that it knew. */
  #cutOff: { taskId: string; version: number }[] = [];
  #draining = false;
  #renewal?: Promise<void>;
  #durations;
  #recoveries;

  constructor(store: TaskStore, skills: SkillSet, { log, metrics, chores, settings }: Platform) {
    this.#store = store;
    this.#leases = new Leases(store);
    this.#skills = skills;
    this.#log = log;
    this.#durations = metrics.timer('skill_duration_seconds', 'Runs of a skill, by how they ended.', [
      'skill',
      'outcome',
    ]);
    this.#recoveries = metrics.counter(
      'task_recoveries_total',
      'Tasks taken over after their lease lapsed.',
      ['outcome'],
    );
    for (const outcome of ['resumed', 'given_up']) this.#recoveries.inc({ outcome }, 0);

    const claimNow: () => void = chores.every('claim due tasks', CLAIM_MS, () =>
      this.#claim('waited', MAX_WAITED, () => claimNow()),
    );
    const recoverNow: () => void = chores.every('recover dropped tasks', RECOVER_MS, async () => {
      await this.#giveBackCutOff();
      await this.#claim('dropped', Math.ceil(settings.MAX_IN_FLIGHT / 2), () => recoverNow());
      // One at a time, so that a task that kills its process does not take the same neighbours with it each time.
      await this.#claim('suspect', 1, () => recoverNow());
    });
    chores.every('renew leases', RENEW_MS, () => this.#renew());
    store.on('elsewhere', (ids) => void this.#stopSuperseded(ids).catch(() => {}));
    store.on('committed', ({ record }) => {
      if (stateOf(record) === 'TASK_STATE_CANCELED')
        for (const run of this.#held([record.task.id])) run.stop();
    });
  }

  get id(): string {
    return this.#leases.holder;
  }

  get size(): number {
    return this.#runs.length;
  }

  /**
   * Runs the task's skill and commits the outcome. Resolves to the outcome, or to nothing if the store has the last word.
   * If it rejects because the database is away, a stored task will run again.
   */
  async execute(run: Run): Promise<Outcome | undefined> {
    const { skill } = run.record.work;
    const start = performance.now();
    const attributes = {
      'gen_ai.operation.name': 'execute_tool',
      'a2a.task.id': run.taskId,
      'gen_ai.conversation.id': run.contextId,
    };
    let ending = 'error';
    this.#runs.push(run);
    try {
      return await inSpan(`execute_tool ${skill}`, { attributes }, async (span) => {
        const outcome = await this.#outcomeOf(run);
        if (outcome.kind !== 'reply' || run.isStored) await inSpan('commit task', {}, () => run.end(outcome));
        span?.setAttribute('a2a.task.state', stateOf(run.record));
        ending = outcome.kind;
        return outcome;
      });
    } catch (error) {
      if (error instanceof SupersededError) ending = 'superseded';
      else await this.#settleUnwritten(run, error);
      return undefined;
    } finally {
      this.#runs.splice(this.#runs.indexOf(run), 1);
      this.#durations.observe({ skill, outcome: ending }, secondsSince(start));
    }
  }

  /** Runs a stored task for which no request waits. */
  async executeAlone(run: Run): Promise<void> {
    await this.execute(run).catch((err: unknown) =>
      this.#log.warn({ err, taskId: run.taskId }, 'a task will run again'),
    );
  }

  /** Lets running skills end, then hands what is left to the other replicas. */
  async drain(deadline: number): Promise<void> {
    this.#draining = true;
    while (this.#runs.length > 0 && Date.now() < deadline) await sleep(20);
    const ids = this.#held().map(({ taskId }) => taskId);
    for (const run of this.#runs) run.stop();
    // Rows that a renewal has locked would be passed over.
    await this.#renewal?.catch(() => {});
    // If this fails too, the leases lapse by themselves.
    await this.#leases.giveBack(ids).catch(() => {});
  }

  /** Nobody knows whether a write that was cut off went in, so the task goes on from whatever the store holds. */
  async #settleUnwritten({ taskId, record: { version } }: Run, err: unknown): Promise<void> {
    // Each question of an outage fails its first write. The lease of one that did go in is left to lapse.
    if (err instanceof StoreUnavailableError && version > 0) this.#cutOff.push({ taskId, version });
    if (err instanceof StoreUnavailableError || version === 0) throw err;
    // The database refuses this very change, and would refuse it on every run.
    this.#log.error({ err, taskId }, 'a task could not be stored and has failed');
    const record = await this.#store.read(taskId);
    if (record?.version === version) await this.#end(record, 'TASK_STATE_FAILED', 'failed');
  }

  async #giveBackCutOff(): Promise<void> {
    const count = this.#cutOff.length;
    for (const [version, runs] of Map.groupBy(this.#cutOff, (run) => run.version)) {
      const running = new Set(this.#held().map(({ taskId }) => taskId));
      const ids = runs.map(({ taskId }) => taskId).filter((id) => !running.has(id));
      // The write that was cut off may have gone in. Any later version is the lease of a run that began meanwhile.
      await this.#leases.giveBack(ids, version + 1);
    }
    this.#cutOff.splice(0, count);
  }

  async #outcomeOf(run: Run): Promise<Outcome> {
    const { skill } = run.record.work;
    try {
      return await this.#skills.run(skill, run);
    } catch (err) {
      if (run.stopped) throw new SupersededError();
      if (err instanceof StoreUnavailableError) throw err;
      this.#log.error({ err, skill, taskId: run.taskId }, 'a skill failed');
      return { kind: 'fail', text: run.words.task.failed };
    }
  }

  /** Keeps up to `max` tasks of one kind running, and calls `again` when more are likely due and half that room is free. */
  async #claim(kind: Due, max: number, again: () => void): Promise<void> {
    const room = max - this.#claimed[kind];
    if (room === 0 || this.#draining) return;
    const due = await this.#leases.claim(kind, room);
    if (due.length === 0) return;
    // After an outage, the lease that lapsed may be our own.
    for (const run of this.#held(due.map(({ task }) => task.id))) run.stop();
    this.#claimed[kind] += due.length;
    for (const record of due) {
      void this.#resume(record, kind)
        .catch((err: unknown) =>
          this.#log.warn({ err, taskId: record.task.id }, 'a due task could not be resumed'),
        )
        .finally(() => {
          if (--this.#claimed[kind] <= max / 2 && due.length === room) again();
        });
    }
  }

  async #resume(record: TaskRecord, kind: Due): Promise<void> {
    if (isInterrupted(stateOf(record))) return this.#end(record, 'TASK_STATE_CANCELED', 'expired');
    if (record.crashes >= MAX_CRASHES) {
      this.#recoveries.inc({ outcome: 'given_up' });
      this.#log.error(
        { taskId: record.task.id, skill: record.work.skill },
        'a task kept losing its runner and has failed',
      );
      return this.#end(record, 'TASK_STATE_FAILED', 'failed');
    }
    if (kind !== 'waited') this.#recoveries.inc({ outcome: 'resumed' });
    return this.executeAlone(new Run(record, this.#store));
  }

  async #end(record: TaskRecord, state: TaskState, why: keyof Language['task']): Promise<void> {
    const text = languageFor('', record.work.memory.language).task[why];
    await this.#store.commit(withStatus({ record, events: [] }, state, [{ text }]));
  }

  #held(ids?: string[]): Run[] {
    return this.#runs.filter((run) => run.record.version > 0 && (!ids || ids.includes(run.taskId)));
  }

  async #renew(): Promise<void> {
    const ids = this.#held().flatMap(({ taskId, stopped }) => (stopped ? [] : taskId));
    await (this.#renewal = this.#leases.renew(ids));
    await this.#stopSuperseded();
  }

  /** Its next write would fail in any case. Stopping it now also ends the calls that it is waiting on. */
  async #stopSuperseded(ids?: string[]): Promise<void> {
    await Promise.all(
      this.#held(ids).map(async (run) => {
        if ((await this.#store.read(run.taskId))?.runner !== this.id) run.stop();
      }),
    );
  }
}
