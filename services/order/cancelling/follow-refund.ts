import type { PaymentReport } from '../../../shared/commerce/payment.ts';
import type { Cancellation, RefundOutcome } from './records.ts';

const HOUR_MS = 3_600_000;
/** Stripe says that a bank may return a refund, even a sent one, for 30 days after it has posted. */
const FOLLOW_MS = 45 * 24 * HOUR_MS;
const LOOK_EVERY_MS: Partial<Record<string, number>> = { pending: HOUR_MS, sent: 24 * HOUR_MS };

const isOld = ({ created_at }: Cancellation): boolean => Date.now() - created_at > FOLLOW_MS;

/** When to look at a cancellation's refund again, or null if nothing more can happen to it. */
export function nextLook(row: Cancellation, outcome: string): number | null {
  const everyMs = LOOK_EVERY_MS[outcome];
  return everyMs && !isOld(row) ? Date.now() + everyMs : null;
}

/** Names a failure for the help desk. A refund that staff sent again, and that failed again, is a new matter. */
export const failureOf = (refund: string, { failures = 1 }: Pick<PaymentReport, 'failures'> = {}): string =>
  failures > 1 ? `${refund} ${failures}` : refund;

/** What has become of a refund that was `last` pending or sent. Without news, it stays as it was. */
export function refundNow(row: Cancellation, last: RefundOutcome, report?: PaymentReport): RefundOutcome {
  // Ours no longer stands, and the refund that does may or may not have made it good.
  if (report?.problem === 'shared_payment') return 'unconfirmed';
  const news = report?.problem ? undefined : report?.refund;
  if (news === 'failed') return 'failed';
  if (news === 'sent' || news === 'partial') return 'sent';
  const outcome = news === 'pending' ? news : last;
  return outcome === 'pending' && isOld(row) ? 'unconfirmed' : outcome;
}
