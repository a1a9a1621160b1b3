import Type, { type Static } from 'typebox';
import type { Turn } from '../../shared/agent/skill.ts';
import type { Order } from '../../shared/commerce/order.ts';
import { describeItems } from '../../shared/language/describe.ts';
import { maySee } from './access/viewer.ts';
import type { TrackOrder } from './parcels.ts';
import { show, ShownOrder } from './report.ts';
import type { CustomerKeys, OrderSource } from './sources/source.ts';

export const PAGE_SIZE = 10;
const MAX_ORDERS = 250;
/** Many shops never mark an order as delivered, and each order that is tracked may cost a carrier call. */
const MAX_TRACKED = 50;

export const Verdict = Type.Enum(['yes', 'no', 'unknown']);
export const ListedOrder = Type.Object({ ...ShownOrder.properties, cancellable: Type.Optional(Verdict) });

/** Says of each listed order whether it can be cancelled. */
export type Mark = (order: Order) => Promise<Static<typeof Verdict>>;

export interface Listed {
  order: Order;
  data: Static<typeof ListedOrder>;
  line: string;
}

export const isOpen = ({ status }: Pick<Order, 'status'>): boolean =>
  status !== 'delivered' && status !== 'cancelled';

export const canTrackAll = (orders: Order[]): boolean => orders.filter(isOpen).length <= MAX_TRACKED;

const openFirst = <T>(items: T[], orderOf: (item: T) => Pick<Order, 'status'>): T[] =>
  items.toSorted((a, b) => Number(isOpen(orderOf(b))) - Number(isOpen(orderOf(a))));

export function createListing(source: OrderSource, track: TrackOrder) {
  /** The source searches; whose an order is, is decided here. */
  async function allOf({ customerId, email }: CustomerKeys): Promise<Order[]> {
    if (!customerId && !email) return [];
    const orders = await source.listFor({ customerId, email }, MAX_ORDERS);
    const own = orders.filter((order) => maySee({ kind: 'customer', customerId, email }, order));
    return openFirst(own, (order) => order);
  }

  async function describeOne(order: Order, turn: Turn, mark?: Mark): Promise<Listed> {
    const { words } = turn;
    turn.concerns(order.id);
    const [parcels, cancellable] = await Promise.all([track(order, turn), mark?.(order)]);
    const data = { ...show(order, parcels), cancellable };
    const [only, second] = parcels;
    const state =
      only && !second && only.status !== 'unknown'
        ? words.parcel.status[only.status]
        : words.order.status[data.status ?? 'unknown'];
    const note = cancellable ? ` (${words.cancel.mark[cancellable]})` : '';
    return { order, data, line: `  • ${order.id} — ${describeItems(order.items)}: ${state}${note}` };
  }

  /** One page of these orders, with their parcels tracked. */
  async function describe(orders: Order[], turn: Turn, mark?: Mark): Promise<Listed[]> {
    const listed = await Promise.all(
      orders.slice(0, PAGE_SIZE).map((order) => describeOne(order, turn, mark)),
    );
    return openFirst(listed, ({ data }) => data);
  }

  /** Those still on their way, by the carriers' word where there is one. It reads on until there is a choice. */
  async function describeOpen(all: Order[], turn: Turn, mark?: Mark): Promise<Listed[]> {
    const orders = all.filter(isOpen).slice(0, MAX_TRACKED);
    const open: Listed[] = [];
    for (let skipped = 0; skipped < orders.length && open.length < 2; skipped += PAGE_SIZE) {
      const page = await describe(orders.slice(skipped), turn, orders.length > 1 ? mark : undefined);
      open.push(...page.filter(({ data }) => isOpen(data)));
    }
    return open;
  }

  return { allOf, describe, describeOpen };
}

export type Listing = ReturnType<typeof createListing>;
