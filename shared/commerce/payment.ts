import Type, { type Static } from 'typebox';
import { Amount, Currency } from './money.ts';
import { Line } from './text.ts';

export const PaymentStatus = Type.Enum([
  'unpaid',
  'pending',
  'authorized',
  'partially_paid',
  'paid',
  'partially_refunded',
  'refunded',
  'voided',
  'failed',
]);
export type PaymentStatus = Static<typeof PaymentStatus>;

export const Refund = Type.Object(
  { amount: Amount, status: Type.Enum(['pending', 'succeeded', 'failed']) },
  { additionalProperties: false },
);
export type Refund = Static<typeof Refund>;

/** A payment as the shop knows it. */
export const Payment = Type.Object(
  {
    status: Type.Optional(PaymentStatus),
    reference: Type.Optional(Line(255, "The payment provider's id, such as pi_123.")),
    refunds: Type.Optional(Type.Array(Refund, { maxItems: 100 })),
    disputed: Type.Optional(
      Type.Boolean({ description: "The customer's bank has taken the money back, or may." }),
    ),
  },
  { additionalProperties: false },
);
export type Payment = Static<typeof Payment>;

/** What the payment agent is told of an order: it never sees the customer or the items. */
export const PaymentFacts = Type.Object({
  orderId: Line(64),
  total: Type.Optional(Amount),
  currency: Type.Optional(Currency),
  payment: Type.Optional(Payment),
  refundKey: Type.Optional(Line(255, "The idempotency key of the order's cancellation, if it has one.")),
});
export type PaymentFacts = Static<typeof PaymentFacts>;

export const PaymentReport = Type.Object({
  orderId: Type.String(),
  source: Type.Enum(['provider', 'demo', 'shop']),
  status: Type.Optional(PaymentStatus),
  currency: Type.Optional(Currency),
  refund: Type.Enum(['none', 'pending', 'sent', 'partial', 'failed', 'owed', 'unknown']),
  refundAmount: Type.Optional(Amount),
  refunded: Type.Optional(Amount),
  refundable: Type.Optional(Amount),
  failures: Type.Optional(Type.Integer({ description: 'With the refund `failed`, how many have failed.' })),
  refundAllowed: Type.Enum(['yes', 'no', 'unknown']),
  problem: Type.Optional(Type.Enum(['unavailable', 'shared_payment'])),
});
/**
 * `refundAmount` is the money that `refund` speaks of, `refunded` all that has been sent, and `refundable`
 * what a cancellation would return. With the problem `unavailable`, the provider did not answer and the facts
 * are the shop's. With `shared_payment`, the payment has a refund that may be another order's.
 */
export type PaymentReport = Static<typeof PaymentReport>;

export const RefundRequest = Type.Object({
  ...PaymentFacts.properties,
  refundKey: Line(255),
  amount: Amount,
});
export type RefundRequest = Static<typeof RefundRequest>;

/** Each status is a settled answer. A fault that is worth retrying fails the task instead. */
export const RefundResult = Type.Object({ status: Type.Enum(['sent', 'pending', 'failed', 'owed']) });
export type RefundResult = Static<typeof RefundResult>;
