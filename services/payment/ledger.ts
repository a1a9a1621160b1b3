import { isZero, remainder, sum } from '../../shared/commerce/money.ts';
import type { PaymentFacts, PaymentReport, PaymentStatus, Refund } from '../../shared/commerce/payment.ts';

export interface Entry {
  amount: string;
  status: Refund['status'] | 'owed';
  /** The refund key and the order, on a refund that we asked for. */
  key?: string;
  orderId?: string;
}

/** What came in for one order and what went back, whoever tells it. */
export interface Ledger {
  status?: PaymentStatus;
  currency?: string;
  /** What was taken from the customer. Absent when nobody says how much. */
  paid?: string;
  /** Oldest first. Absent when nothing is known of refunds, or only that there were some. */
  refunds?: Entry[];
  /** The customer's bank has taken the money back, or may. */
  disputed?: boolean;
  /** Money is on its way in, and cannot be refunded until it arrives. */
  arriving?: boolean;
  /** The order has no total to hold the payment against, so some of `paid` may be another order's. */
  unmeasured?: boolean;
  /** The payment may cover other orders too, and has a refund that nothing ties to one of them. */
  unclaimed?: boolean;
}

const NOTHING_TAKEN: (PaymentStatus | undefined)[] = ['unpaid', 'pending', 'authorized', 'voided', 'failed'];

export function shopLedger({ payment = {}, total, currency }: PaymentFacts): Ledger {
  const { status, refunds } = payment;
  const paid = NOTHING_TAKEN.includes(status) ? '0' : status === 'partially_paid' ? undefined : total;
  const ledger = { status, currency, paid };
  if (refunds?.length) return { ...ledger, refunds };
  if (status === 'refunded' && total) return { ...ledger, refunds: [{ amount: total, status: 'succeeded' }] };
  if (status === 'refunded' || status === 'partially_refunded') return ledger;
  return { ...ledger, refunds: status ? [] : refunds };
}

export const amountIn = ({ refunds = [] }: Ledger, ...statuses: Entry['status'][]): string =>
  sum(refunds.filter(({ status }) => statuses.includes(status)).map(({ amount }) => amount));

export const least = (one: string, other: string): string => (isZero(remainder(one, other)) ? one : other);

/** What has neither gone back nor is on its way. */
const kept = (ledger: Ledger): string | undefined =>
  ledger.paid && remainder(ledger.paid, amountIn(ledger, 'succeeded', 'pending'));

/** Adds our own record of a refund, as far as the ledger does not show that money already. */
export function withOurs(ledger: Ledger, ours: Entry): Ledger {
  const { refunds = [] } = ledger;
  if (refunds.some(({ key }) => key === ours.key)) return ledger;
  // A person who made good an owed or failed refund did so without our key.
  const amount = least(ours.amount, kept(ledger) ?? remainder(ours.amount, amountIn(ledger, 'succeeded')));
  return isZero(amount) && refunds.length > 0
    ? ledger
    : { ...ledger, refunds: [...refunds, isZero(amount) ? ours : { ...ours, amount }] };
}

/** What failed refunds should have returned, less what later refunds did. */
const stillMissing = (refunds: Entry[]): string =>
  refunds.reduce((missing, { amount, status }) => {
    if (status === 'succeeded') return remainder(missing, amount);
    return status === 'failed' ? sum([missing, remainder(amount, missing)]) : missing;
  }, '0');

/** Where the customer's money is. A pending or missing sum matters more to them than one that was sent. */
export function refundState(ledger: Ledger): Pick<PaymentReport, 'refund' | 'refundAmount'> {
  const { status, paid, refunds } = ledger;
  if (!refunds)
    return {
      refund: status === 'refunded' ? 'sent' : status === 'partially_refunded' ? 'partial' : 'unknown',
    };
  const sent = amountIn(ledger, 'succeeded');
  const whole = paid
    ? isZero(remainder(paid, sent))
    : status === 'refunded' || refunds.some(({ key }) => key);
  const states = [
    ['pending', amountIn(ledger, 'pending')],
    ['owed', amountIn(ledger, 'owed')],
    ['failed', paid && whole && !isZero(sent) ? '0' : stillMissing(refunds)],
    [whole ? 'sent' : 'partial', sent],
  ] as const;
  const [refund = 'none', refundAmount] = states.find(([, amount]) => !isZero(amount)) ?? [];
  return { refund, refundAmount };
}

/** A provider calls a payment paid whatever has gone back since. */
export function withRefundedStatus(ledger: Ledger): Ledger {
  if (isZero(amountIn(ledger, 'succeeded'))) return ledger;
  return { ...ledger, status: refundState(ledger).refund === 'sent' ? 'refunded' : 'partially_refunded' };
}

/** Nothing when the amount would be a guess, which leaves the refund to a person. */
function refundableIn(ledger: Ledger): string | undefined {
  const left = kept(ledger);
  if (!ledger.refunds && ledger.status === 'partially_refunded') return undefined;
  return ledger.unmeasured && left && !isZero(left) ? undefined : left;
}

export function reportOn(
  ledger: Ledger,
  { payment }: PaymentFacts,
): Omit<PaymentReport, 'orderId' | 'source'> {
  const { status, currency, refunds, unclaimed, arriving } = ledger;
  const disputed = ledger.disputed || payment?.disputed;
  const state = refundState(ledger);
  // Unless the order's own refund settles it, the unclaimed one may be the money that the customer is asking after.
  if (unclaimed && state.refund !== 'sent' && state.refund !== 'pending') {
    const refundAllowed = disputed ? 'no' : 'unknown';
    return { status, currency, refund: 'unknown', problem: 'shared_payment', refundAllowed };
  }

  const failures =
    state.refund === 'failed' ? refunds?.filter((one) => one.status === 'failed').length : undefined;
  const facts = { status, currency, ...state, failures, refunded: refunds && amountIn(ledger, 'succeeded') };
  if (disputed || ['pending', 'owed', 'sent'].includes(state.refund))
    return { ...facts, refundAllowed: 'no' };
  if (arriving) return { ...facts, refundAllowed: 'unknown' };
  return { ...facts, refundAllowed: 'yes', refundable: refundableIn(ledger) };
}
