import Type, { type Static } from 'typebox';
import { Amount, Currency } from '../../../shared/commerce/money.ts';
import type { Order } from '../../../shared/commerce/order.ts';
import type { Tracking } from '../../../shared/commerce/parcel.ts';
import type { PaymentReport } from '../../../shared/commerce/payment.ts';
import type { Language } from '../../../shared/language/languages.ts';
import type { Patience } from '../../../shared/peers/peer.ts';
import { Verdict } from '../listing.ts';
import { hasLeft, stateOf, type TrackOrder } from '../parcels.ts';
import type { Payments } from '../payments.ts';

export const Assessment = Type.Object({
  cancellable: Verdict,
  reason: Type.Optional(
    Type.Enum([
      'already_cancelled',
      'shipped',
      'in_transit',
      'delivered',
      'refund_not_allowed',
      'order_unknown',
      'parcel_unknown',
      'payment_unknown',
    ]),
  ),
  refundAmount: Type.Optional(Amount),
  currency: Type.Optional(Currency),
});
export type Assessment = Static<typeof Assessment>;

export type Assess = (order: Order, patience: Patience) => Promise<Assessment>;

/** Asks shipping and payment at the same time. A fresh answer costs a carrier call, so only an order that may be open gets one. */
export function createAssess(track: TrackOrder, payments: Payments): Assess {
  return async (order, patience) => {
    const mayBeOpen = order.status === 'open' || order.status === undefined;
    const [parcels, payment] = await Promise.all([
      track(order, patience, { fresh: mayBeOpen }),
      mayBeOpen ? payments.status(order, patience) : undefined,
    ]);
    return judge(order, parcels, payment);
  };
}

/** Any one "no" decides. A "yes" needs every fact, since nothing is cancelled on a guess. */
export function judge(order: Order, parcels: Tracking[], payment: PaymentReport | undefined): Assessment {
  const no = (reason: Assessment['reason']): Assessment => ({ cancellable: 'no', reason });
  const unknown = (reason: Assessment['reason']): Assessment => ({ cancellable: 'unknown', reason });

  if (order.status === 'cancelled') return no('already_cancelled');
  if (stateOf(order, parcels) === 'delivered') return no('delivered');
  if (parcels.some(({ status }) => status === 'in_transit')) return no('in_transit');
  if (order.status === 'shipped' || order.status === 'delivered' || anyHasLeft(order, parcels))
    return no('shipped');
  if (payment?.refundAllowed === 'no') return no('refund_not_allowed');
  if (order.status === undefined) return unknown('order_unknown');
  if (!parcels.every(isSurelyStillHere)) return unknown('parcel_unknown');
  if (payment?.refundAllowed !== 'yes') return unknown('payment_unknown');
  return {
    cancellable: 'yes',
    refundAmount: payment.refundable,
    currency: payment.currency ?? order.currency,
  };
}

/** By the word of the shop or of a carrier. */
export const anyHasLeft = (order: Order, parcels: Tracking[]): boolean =>
  [...(order.parcels ?? []), ...parcels].some(hasLeft);

export const isSurelyStillHere = ({ status, problem }: Tracking): boolean =>
  !problem && (status === 'label_created' || status === 'cancelled');

export function describeAssessment(
  orderId: string,
  { cancellable, reason }: Assessment,
  { cancel }: Language,
): string {
  if (!reason) return cancel.can(orderId);
  return (cancellable === 'no' ? cancel.cannot : cancel.cannotTell)(orderId, cancel.reason[reason]);
}
