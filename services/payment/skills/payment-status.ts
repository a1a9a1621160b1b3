import { defineSkill } from '../../../shared/agent/skill.ts';
import { showAmount } from '../../../shared/commerce/money.ts';
import { PaymentFacts, PaymentReport } from '../../../shared/commerce/payment.ts';
import { type Entry, type Ledger, reportOn, shopLedger, withOurs } from '../ledger.ts';
import type { ProviderOf } from '../providers/providers.ts';
import type { RefundRecord, RefundRecords } from '../refund-records.ts';
import { shareOf } from '../share.ts';

type Reading = Pick<PaymentReport, 'source' | 'problem'> & { ledger: Ledger };

async function read(facts: PaymentFacts, providerOf: ProviderOf): Promise<Reading> {
  const reference = facts.payment?.reference ?? '';
  const provider = providerOf(reference);
  if (!provider) return { source: 'shop', ledger: shopLedger(facts) };
  return provider.read(reference, facts).then(
    (ledger) => ({ source: provider.source, ledger: shareOf(ledger, facts) }),
    () => ({ source: 'shop', problem: 'unavailable', ledger: shopLedger(facts) }),
  );
}

/** Until the provider shows a refund that we started, nothing says that it is on its way. */
const entryOf = ({ refund_key, amount, status }: RefundRecord): Entry => ({
  key: refund_key,
  amount,
  status: status === 'sent' ? 'succeeded' : status === 'started' ? 'owed' : status,
});

/** A refund also counts as sent when staff were quicker. Theirs may fail, and the provider lists them all. */
const isListed = ({ status, reference }: RefundRecord, { payment }: PaymentFacts): boolean =>
  status === 'sent' && reference === payment?.reference;

function describe({
  orderId,
  status,
  refund,
  refundAmount,
  currency,
  source,
  problem,
}: PaymentReport): string {
  const amount = refundAmount ? ` (${showAmount(refundAmount, currency)})` : '';
  const why = problem === 'unavailable' ? '; the provider did not answer' : '';
  return `Order ${orderId}: payment ${status ?? 'unknown'}, refund ${refund}${amount}. Source: ${source}${why}.`;
}

export const paymentStatus = (providerOf: ProviderOf, records: RefundRecords) =>
  defineSkill({
    id: 'payment-status',
    name: 'Payment status',
    description: "Says where an order's money is, and what a cancellation would return.",
    examples: ['{"orderId":"#1042","total":"39.00","currency":"EUR","payment":{"reference":"pi_123"}}'],
    callers: ['agent'],
    input: PaymentFacts,
    output: PaymentReport,
    async run(facts, turn) {
      const { orderId, refundKey } = facts;
      turn.concerns(orderId);
      const [{ ledger, ...origin }, record] = await Promise.all([
        read(facts, providerOf),
        refundKey ? records.find(refundKey) : undefined,
      ]);
      const addsToIt =
        record?.order_id === orderId && !(origin.source === 'provider' && isListed(record, facts));
      const known = addsToIt ? withOurs(ledger, entryOf(record)) : ledger;
      const data: PaymentReport = {
        orderId,
        ...reportOn(known, facts),
        ...origin,
        ...(origin.problem && { refundAllowed: 'unknown', refundable: undefined }),
      };
      return { kind: 'answer', text: describe(data), data };
    },
  });
