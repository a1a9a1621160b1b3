import type { Turn } from '../../../shared/agent/skill.ts';
import { lookupKey } from '../../../shared/commerce/order-number.ts';
import type { Order } from '../../../shared/commerce/order.ts';
import type { OrderSource } from '../sources/source.ts';
import type { Attempts } from './attempts.ts';
import { ordersNumbered } from './look-up.ts';
import type { Mention } from './mentions.ts';
import { hasEmail, memoryOf } from './viewer.ts';

const GUEST_MS = 30 * 60_000;
const TRIES_PER_NUMBER = 5;
const TRIES_PER_ADDRESS = 20;

/** What a guest says is theirs, and the network address that they say it from. */
interface Claim {
  mention: Mention;
  email: string;
  address: string;
}

/** "A-12" is also found as "a 12", whose number is 12, so the two spellings share their tries. */
const triesKey = (number: string): string => lookupKey(number).replace(/^\p{L}+(?=\d)/u, '');

/**
 * Opens an order to this conversation if the email is that order's.
 * An order that is missing and an email that is wrong both give `no_match`.
 */
export async function admitGuest(
  { source, attempts }: { source: OrderSource; attempts: Attempts },
  { mention, email, address }: Claim,
  turn: Turn,
): Promise<Order | 'no_match' | 'too_many_tries'> {
  const [byAddress, byOrder] = [`address ${address}`, `order ${triesKey(mention.number)}`];
  if (!(await attempts.take(byAddress, TRIES_PER_ADDRESS))) return 'too_many_tries';
  if (!(await attempts.take(byOrder, TRIES_PER_NUMBER))) {
    await attempts.giveBack([byAddress]);
    return 'too_many_tries';
  }
  // Only a wrong guess counts. A shop that did not answer has told the guest nothing.
  const [order] = await ordersNumbered(source, mention, (found) => hasEmail(found, email)).catch(
    async (error: unknown) => {
      await attempts.giveBack([byAddress, byOrder]);
      throw error;
    },
  );
  if (!order) return 'no_match';
  await attempts.giveBack([byAddress, byOrder]);
  memoryOf(turn).unproven = undefined;
  memoryOf(turn).guest = { orderId: order.id, placedAt: order.placedAt, until: Date.now() + GUEST_MS };
  return order;
}
