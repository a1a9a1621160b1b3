import { DEMO_MEMBER } from '../../../shared/commerce/demo.ts';
import type { Memory, Turn } from '../../../shared/agent/skill.ts';
import type { Order } from '../../../shared/commerce/order.ts';
import type { CustomerKeys } from '../sources/source.ts';
import type { Mention } from './mentions.ts';

/** A shop's numbers need not be unique, so the date tells which order it is. */
interface Proven {
  orderId: string;
  placedAt?: string;
}

export interface OrderMemory extends Memory {
  /** The order that "it" means. */
  lastOrder?: string;
  /** What an anonymous caller proved with an order's email. */
  guest?: Proven & { until: number };
  /** The number that a guest has yet to give the right email for. */
  unproven?: Mention;
  nextPage?: number;
}

export const memoryOf = (turn: Turn): OrderMemory => turn.memory;

/** Who the caller is to the shop's orders. Every skill on every transport sees orders through this. */
export type Viewer =
  | { kind: 'staff' }
  | ({ kind: 'customer' } & CustomerKeys)
  | { kind: 'guest'; address: string; proven?: Proven };

export function viewerOf(turn: Turn, isDemo: boolean): Viewer {
  const { caller } = turn;
  switch (caller.kind) {
    case 'staff':
      return caller;
    case 'customer':
      // To WordPress, and so in many files, customer 0 is every guest.
      return caller.customerId === '0' ? { kind: 'customer', email: caller.email } : caller;
    case 'agent':
      // A customer with no keys owns nothing. Agents get summaries, from a skill of their own.
      return { kind: 'customer' };
    case 'anonymous': {
      if (isDemo) return { kind: 'customer', customerId: caller.memberId ?? DEMO_MEMBER };
      const { guest } = memoryOf(turn);
      return {
        kind: 'guest',
        address: caller.address,
        proven: guest && guest.until > Date.now() ? guest : undefined,
      };
    }
  }
}

export function maySee(viewer: Viewer, order: Order): boolean {
  if (viewer.kind === 'staff') return true;
  if (viewer.kind === 'guest')
    return order.id === viewer.proven?.orderId && order.placedAt === viewer.proven.placedAt;
  return same(viewer.customerId, order.customer?.id) || hasEmail(order, viewer.email);
}

export const hasEmail = (order: Order, email: string | undefined): boolean =>
  same(email?.trim().toLowerCase(), order.customer?.email?.trim().toLowerCase());

/** Absent values never match. */
const same = (ours: string | undefined, theirs: string | undefined): boolean =>
  Boolean(ours) && ours === theirs;
