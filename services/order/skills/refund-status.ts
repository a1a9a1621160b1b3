import Type from 'typebox';
import { defineSkill, type Turn } from '../../../shared/agent/skill.ts';
import { showAmount } from '../../../shared/commerce/money.ts';
import { PaymentReport } from '../../../shared/commerce/payment.ts';
import { describeItems } from '../../../shared/language/describe.ts';
import type { Language } from '../../../shared/language/languages.ts';
import { type Asked, Search, WhichOrder } from '../access/finder.ts';
import { failureOf } from '../cancelling/follow-refund.ts';
import type { Cancellation } from '../cancelling/records.ts';
import { show, ShownOrder, withLines } from '../report.ts';
import { type Shop, SHOPPERS } from '../shop.ts';
import { actorOf } from '../support/audit.ts';
import { transcriptOf } from '../support/help-desk.ts';

const Refunds = Type.Pick(PaymentReport, [
  'refund',
  'refundAmount',
  'refunded',
  'currency',
  'source',
  'problem',
]);

export const refundStatus = ({ findOrder, payments, cancellations, helpDesk }: Shop) =>
  defineSkill({
    id: 'refund-status',
    name: 'Refund status',
    description: "Says whether an order's refund is pending, sent, partial, failed or owed, with the amount.",
    examples: ['Where is my refund for ORD-1008?'],
    callers: SHOPPERS,
    input: WhichOrder,
    output: Type.Partial(Type.Object({ ...Search.properties, ...Refunds.properties, order: ShownOrder })),
    async run(input, turn: Turn<Asked>) {
      const found = await findOrder(input, turn, { among: 'all' });
      if (found.kind !== 'found') return found;
      const { order } = found;
      const { words } = turn;
      const heading = words.order.heading(order.id, describeItems(order.items));
      const cancellation = order.status === 'cancelled' ? await cancellations.find(order.id) : undefined;
      const payment = await payments.status(order, turn, cancellation?.refund_key);
      if (!payment) {
        const data = { order: show(order), refund: 'unknown', problem: 'unavailable' } as const;
        return { kind: 'answer', text: withLines(heading, [words.refund.unavailable]), data };
      }

      const report = withWhatIsOwed(payment, cancellation);
      const { refund, refundAmount, refunded, currency, source, problem } = report;
      const sentences = [describeRefund(report, words)];
      if (problem === 'unavailable') sentences.push(words.refund.fromShop);
      if (problem === 'shared_payment') sentences.push(words.refund.sharedPayment, helpDesk.contact(words));
      if (refund === 'failed') {
        const about = failureOf(cancellation?.refund_key ?? `${order.id} ${refundAmount}`, report);
        await turn.save(turn.saved);
        await helpDesk.handOff({
          reason: 'refund_failed',
          about,
          by: actorOf(turn.caller),
          order,
          amount: refundAmount,
          conversation: await transcriptOf(turn),
        });
        sentences.push(helpDesk.nextStep(words));
      }
      return {
        kind: 'answer',
        text: withLines(heading, [sentences.join(' ')]),
        data: { order: show(order), refund, refundAmount, refunded, currency, source, problem },
      };
    },
  });

/** A refund that our cancellation promised, and that never reached the payment agent, is owed all the same. */
function withWhatIsOwed(report: PaymentReport, cancellation: Cancellation | undefined): PaymentReport {
  // It may have been sent, and only the provider's own word says otherwise.
  if (
    cancellation?.refund === 'unconfirmed' &&
    report.source === 'shop' &&
    ['none', 'owed', 'unknown'].includes(report.refund)
  )
    return { ...report, refund: 'unknown', refundAmount: undefined };
  const promised =
    cancellation?.cancel === 'cancelled' && !['none', 'sent', 'pending'].includes(cancellation.refund ?? '');
  const showsNothing = ['none', 'unknown'].includes(report.refund) && report.problem !== 'shared_payment';
  if (!promised || !showsNothing) return report;
  return { ...report, refund: 'owed', refundAmount: cancellation.amount ?? undefined };
}

function describeRefund({ refund, refundAmount, currency, source }: PaymentReport, words: Language): string {
  if (refund === 'none' || refund === 'unknown') return words.refund[refund];
  // Staff also record refunds that they send by hand, and the shop never learns that those have gone.
  const state = refund === 'pending' && source === 'shop' ? 'recorded' : refund;
  return words.refund[state](refundAmount ? showAmount(refundAmount, currency) : '');
}
