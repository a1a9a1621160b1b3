import type { Exchange } from '../../../shared/agent/skill.ts';
import { isZero } from '../../../shared/commerce/money.ts';
import type { Order } from '../../../shared/commerce/order.ts';
import type { TrackOrder } from '../parcels.ts';
import type { Payments } from '../payments.ts';
import { stillWaiting } from '../sources/shop-facts.ts';
import type { OrderSource } from '../sources/source.ts';
import { orderWithId } from '../sources/sources.ts';
import { type Actor, type Audit, NOBODY } from '../support/audit.ts';
import type { HelpDesk, Reason } from '../support/help-desk.ts';
import { isAccepted, type TellShop } from '../support/shop-webhook.ts';
import { anyHasLeft, isSurelyStillHere } from './assess.ts';
import { failureOf, nextLook, refundNow } from './follow-refund.ts';
import type { Cancellation, CancellationRecords, CancelResult, RefundOutcome } from './records.ts';

/** With the back-off, about a minute and a half. */
const MAX_TRIES = 8;
const CONFLICT = 409;

/** The results that a person must see to. */
export const FOR_A_PERSON: {
  cancel: Partial<Record<string, Reason>>;
  refund: Partial<Record<string, Reason>>;
} = {
  cancel: { refused: 'cancellation_refused', unconfirmed: 'cancellation_unconfirmed' },
  refund: { owed: 'refund_owed', failed: 'refund_failed', unconfirmed: 'refund_unconfirmed' },
};

export interface Request {
  by: Actor;
  conversation: Exchange[];
}

/** What the row keeps of a request. A parcel that was not checked before the yes stops the cancellation. */
export type Kept = Partial<Request> & Pick<Order, 'parcels'>;

const requestOf = ({ request }: Cancellation) => JSON.parse(request ?? '{}') as Kept;

export interface Parts {
  records: CancellationRecords;
  source: OrderSource;
  track: TrackOrder;
  payments: Payments;
  audit: Audit;
  helpDesk: HelpDesk;
  /** For a shop that ships from its own systems, and so must agree first. */
  askShop?: TellShop;
}

/** By a later try, what the carriers said after the yes may be hours old. */
async function hasLeftSince(track: TrackOrder, order: Order): Promise<boolean> {
  const parcels = await track(order, {}, { fresh: true });
  if (anyHasLeft(order, parcels)) return true;
  if (parcels.every(isSurelyStillHere)) return false;
  throw new Error('A carrier does not say whether its parcel has left');
}

async function cancel(
  { source, track, askShop }: Parts,
  row: Cancellation,
  order: Order | undefined,
): Promise<CancelResult> {
  // The book needs our own mark too, or a later import could reopen the order.
  if (order?.status === 'cancelled') return askShop ? source.cancel(order) : 'cancelled';
  if (!order || row.tries > MAX_TRIES) return 'unconfirmed';
  if (!stillWaiting(order, { ...order, parcels: requestOf(row).parcels })) return 'refused';
  if (row.tries > 1 && (await hasLeftSince(track, order))) return 'refused';
  if (askShop) {
    const status = await askShop(`cancel-${row.refund_key}`, {
      type: 'order.cancelled',
      order,
      amount: row.amount,
    });
    if (status === CONFLICT) return 'refused';
    if (!isAccepted(status)) throw new Error(`HANDOFF_WEBHOOK_URL answered ${status} to order.cancelled`);
  }
  return source.cancel(order);
}

async function refund(
  { source, payments }: Parts,
  row: Cancellation,
  order: Order | undefined,
): Promise<RefundOutcome> {
  const { amount, refund_key, tries } = row;
  if (row.refund) return refundNow(row, row.refund, order && (await payments.status(order, {}, refund_key)));
  if (amount !== null && isZero(amount)) return 'none';
  // An earlier try may have sent it, so a person who is told that it is owed could send it again.
  if (!order || tries > MAX_TRIES) return 'unconfirmed';
  // A shop that refunds by itself knows what was paid when we do not.
  const due = amount ?? (source.refund && order.total);
  return due ? (await (source.refund ?? payments.refund)(order, due, refund_key)).status : 'owed';
}

/** Staff may have sent a part of a failed refund themselves, and must not be asked for that part again. */
async function whatFailed({ payments }: Parts, row: Cancellation, order?: Order) {
  const report = order && (await payments.status(order, {}, row.refund_key));
  if ((!report || report.problem === 'unavailable') && row.tries <= MAX_TRIES)
    throw new Error('The payment agent does not say how much of a failed refund is missing');
  const missing = report?.refund === 'failed' ? report.refundAmount : undefined;
  return { about: failureOf(row.refund_key, report), amount: missing ?? row.amount };
}

/**
 * Takes the step in hand: cancel at the source, then refund. Each may be repeated, and its result, audit entry
 * and hand-off share one commit, so a crash anywhere leads to the same end. The second step comes due again,
 * only to look, for as long as the refund may still fail.
 */
export async function takeStep(parts: Parts, row: Cancellation): Promise<Cancellation | undefined> {
  const { records, source, audit, helpDesk } = parts;
  const step = row.cancel === null ? 'cancel' : 'refund';
  // A shop that stays away must not keep the matter from reaching a person.
  const order = await orderWithId(source, row.order_id).catch((error: unknown) =>
    row.tries > MAX_TRIES ? undefined : Promise.reject(error),
  );
  const outcome = await (step === 'cancel' ? cancel : refund)(parts, row, order);
  const failed = outcome === 'failed' && (await whatFailed(parts, row, order));
  const next =
    outcome === 'cancelled'
      ? { tries: 1 }
      : { tries: 0, due_at: nextLook(row, outcome), request: null, claim: '' };

  return records.settle(row, { [step]: outcome, ...next }, async (transaction) => {
    const { order_id, amount, currency, refund_key: about } = row;
    const { by = NOBODY, conversation } = requestOf(row);
    const kind = step === 'cancel' ? 'cancellation' : 'refund';
    await audit.record(
      { id: `${kind}-${outcome}-${about}`, kind, outcome, order_id, amount, currency, ...by },
      transaction,
    );
    const reason = FOR_A_PERSON[step][outcome];
    const known = order ?? { id: order_id, items: [], currency: currency ?? undefined };
    if (reason)
      await helpDesk.handOff(
        { reason, about, by, order: known, amount, conversation, ...failed },
        transaction,
      );
  });
}
