import { RequestMalformedError, TaskNotFoundError, UnsupportedOperationError } from '@a2a-js/sdk/errors';
import type { SkillSet } from '../agent/skill-set.ts';
import type { Caller } from '../identity/caller.ts';
import { languageFor } from '../language/languages.ts';
import { hasHeard, messageKey, newContextId, waitingIn } from './conversation.ts';
import { isActive, isTerminal, type SendRequest, textOf } from './protocol.ts';
import {
  type Change,
  conversationOf,
  type Head,
  headOf,
  stateOf,
  type TaskRecord,
  withStatus,
} from './record.ts';
import { LEASE_MS } from './run.ts';
import { CONVERSATION_TASKS, type TaskStore } from './task-store.ts';

const MAX_MESSAGES = 100;
/** A task is read and written whole, so a hundred messages of the largest size would be too much. */
const MAX_HISTORY_BYTES = 1024 * 1024;

/** A message with all that is known of its sender. */
export interface Incoming {
  request: SendRequest;
  caller: Caller;
  skillId?: string;
  /** An Accept-Language value, for a message whose text is in no language. */
  language?: string;
  /** Starts a new conversation, in place of echoing a contextId that the caller has none under. */
  knownContextOnly?: boolean;
}

/** What a message turns out to be. */
export type Arrival =
  | { kind: 'first'; record: TaskRecord }
  | { kind: 'follow-up'; change: Change }
  /** A copy of one that the task has taken already. */
  | { kind: 'retry'; record: TaskRecord }
  /** A follow-up whose task is still at work on the message before. */
  | { kind: 'early'; record: TaskRecord };

/** Decides which task a message belongs to. It reads, and leaves every write to the engine. */
export class Intake {
  #store: TaskStore;
  #skills: SkillSet;
  #runner: string;

  constructor(store: TaskStore, skills: SkillSet, runner: string) {
    this.#store = store;
    this.#skills = skills;
    this.#runner = runner;
  }

  async sort(incoming: Incoming): Promise<Arrival> {
    const { request, caller, skillId } = incoming;
    const { taskId, contextId } = request.message;
    const key = messageKey(request, caller);
    const named = taskId ? await this.#named(taskId, contextId, caller) : undefined;
    const conversation = named ? named.conversation : contextId && conversationOf(caller.owner, contextId);
    const recent = conversation ? await this.#store.heads(conversation) : [];

    const meant = named
      ? headOf(named)
      : (recent.find((head) => hasHeard(head, key)) ?? waitingIn(recent, skillId));
    if (!meant) return { kind: 'first', record: this.#firstMessage(incoming, key, recent[0]) };
    const record = named ?? (await this.#store.read(meant.id));
    if (record && hasHeard(headOf(record), key)) return { kind: 'retry', record };
    // A late copy of an old "yes" must not answer today's question.
    const old =
      conversation &&
      !named &&
      recent.length === CONVERSATION_TASKS &&
      (await this.#store.thatHeard(conversation, key));
    if (old) return { kind: 'retry', record: old };
    // It moved on between the two reads.
    if (!record || stateOf(record) !== meant.state) return this.sort(incoming);
    if (isActive(meant.state) && record.runner) return { kind: 'early', record };
    return { kind: 'follow-up', change: this.#followUp(incoming, key, record, recent[0] ?? meant) };
  }

  async #named(taskId: string, contextId: string | undefined, caller: Caller): Promise<TaskRecord> {
    const record = await this.#store.read(taskId);
    if (record?.owner !== caller.owner) throw new TaskNotFoundError();
    if (contextId && contextId !== record.task.contextId) {
      throw new RequestMalformedError(
        "contextId is not the task's. Leave it out, or send the one that the task has.",
      );
    }
    return record;
  }

  #firstMessage(incoming: Incoming, id: string, latest: Head | undefined): TaskRecord {
    const { request, caller, skillId, knownContextOnly } = incoming;
    const given = latest || !knownContextOnly ? request.message.contextId : undefined;
    const contextId = given || newContextId();
    // Anyone could choose the same id, so for an anonymous caller only one that we made holds a conversation.
    const carries = !given || latest !== undefined || caller.kind !== 'anonymous';
    const skill = this.#skills.accept(request.message, caller, skillId);
    const now = Date.now();
    return {
      task: {
        id,
        contextId,
        status: { state: 'TASK_STATE_WORKING', timestamp: new Date(now).toISOString() },
        history: [{ ...request.message, taskId: id, contextId }],
      },
      owner: caller.owner,
      conversation: carries ? conversationOf(caller.owner, contextId) : null,
      heardAt: after(latest),
      version: 0,
      lastEvent: 0,
      runner: this.#runner,
      dueAt: now + LEASE_MS,
      topic: null,
      crashes: 0,
      work: { skill, caller, memory: memoryFor(incoming, latest), subjects: subjectsOf(caller) },
    };
  }

  #followUp(incoming: Incoming, key: string, waiting: TaskRecord, latest: Head): Change {
    const { request, caller } = incoming;
    const { task, work } = waiting;
    const { history = [] } = task;
    if (isTerminal(stateOf(waiting)))
      throw new UnsupportedOperationError('The task has ended. Send the message without its taskId.');
    if (isActive(stateOf(waiting)))
      throw new UnsupportedOperationError(
        'The task is not waiting for input. Send the message without its taskId.',
      );
    if (history.length >= MAX_MESSAGES || Buffer.byteLength(JSON.stringify(history)) >= MAX_HISTORY_BYTES)
      throw new UnsupportedOperationError(
        `A task is full at ${MAX_MESSAGES} messages or 1 MiB. Cancel it and start another.`,
      );
    this.#skills.accept(request.message, caller, work.skill);
    const record: TaskRecord = {
      ...waiting,
      task: {
        ...task,
        history: [...history, { ...request.message, taskId: task.id, contextId: task.contextId }],
      },
      heardAt: after(latest),
      runner: this.#runner,
      dueAt: Date.now() + LEASE_MS,
      work: {
        ...work,
        caller: { ...work.caller, ...caller },
        memory: memoryFor(incoming, latest),
        heard: [...(work.heard ?? []), key],
        isNextMessage: latest.id === task.id,
      },
    };
    return withStatus({ record, events: [] }, 'TASK_STATE_WORKING');
  }
}

/** Later than the conversation's last message, even within one millisecond or on a slower clock. */
const after = (latest: Head | undefined): number => Math.max(Date.now(), (latest?.heardAt ?? 0) + 1);

function memoryFor({ request, language }: Incoming, latest: Head | undefined): TaskRecord['work']['memory'] {
  const memory = latest?.work.memory;
  return { ...memory, language: languageFor(textOf(request.message.parts), memory?.language, language).code };
}

export const customerSubject = (idOrEmail: string): string => `customer ${idOrEmail}`;

const subjectsOf = (caller: Caller): string[] =>
  caller.kind === 'customer'
    ? [caller.customerId, caller.email].flatMap((key) => (key ? customerSubject(key) : []))
    : [];
