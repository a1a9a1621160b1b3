import { type Selectable, sql } from 'kysely';
import { lookupKey } from '../../../shared/commerce/order-number.ts';
import type { Order } from '../../../shared/commerce/order.ts';
import { trackingKey } from '../../../shared/commerce/parcel.ts';
import { batchQuery } from '../../../shared/store/batch-query.ts';
import type { Database } from '../../../shared/store/database.ts';
import type { BookDb, OrderRow, Shop } from './tables.ts';

export const STORED = ['orders.lookup_key', 'body', 'parcels', 'cancelled_at'] as const;
export type Stored = Pick<Selectable<OrderRow>, 'lookup_key' | 'body' | 'parcels' | 'cancelled_at'>;

/** The order as the shop last gave it. */
export function orderOf({ body, parcels }: Pick<Stored, 'body' | 'parcels'>): Order {
  const order = JSON.parse(body) as Order;
  if (parcels !== null) order.parcels = JSON.parse(parcels) as Order['parcels'];
  return order;
}

/** The function gives, for each order number, the rows that it may name. */
export function rowFinder(db: BookDb, shop: Shop): (numbers: string[]) => Promise<Stored[][]> {
  const select = batchQuery((keys: string[]) =>
    db.selectFrom('orders').select(STORED).where('lookup_key', 'in', keys).where('shop', '=', sql.lit(shop)),
  );
  return async (numbers) => {
    const keys = numbers.map(lookupKey);
    const byKey = Map.groupBy(await select(db, keys), (row) => row.lookup_key);
    return keys.map((key) => byKey.get(key) ?? []);
  };
}

/** The book inside a write transaction. It deals in the shop's own word: our cancellations do not show. */
export interface Writer {
  find(numbers: string[]): Promise<Order[][]>;
  /** Adds or replaces orders with distinct ids. One that has no `parcels` field keeps the parcels it had. */
  store(orders: Order[]): Promise<void>;
  erase(email: string): Promise<number>;
}

export async function startWriting(db: BookDb, kind: Database['kind'], shop: Shop): Promise<Writer> {
  // One writer at a time, as in SQLite: two imports would otherwise deadlock, or lose each other's parcels.
  if (kind === 'postgres') await sql`select pg_advisory_xact_lock(hashtext('order_book writer'))`.execute(db);
  const findRows = rowFinder(db, shop);

  /** Rows travel as one JSON parameter, so that one prepared statement serves batches of every size. */
  function each(rows: unknown[][]) {
    const json = JSON.stringify(rows);
    return kind === 'postgres' ? sql`jsonb_array_elements(${json})` : sql`jsonb_each(${json})`;
  }

  // SQLite needs "where true" to tell the "on" of an upsert from that of a join.
  const upsert = (orders: Order[]) =>
    sql`insert into orders (shop, lookup_key, id, customer_id, email, placed_at, status, body, parcels)
      select ${shop}, value->>0, value->>1, value->>2, value->>3, cast(value->>4 as bigint),
        value->>5, value->>6, value->>7
      from ${each(orders.map(columnsOf))} where true
      on conflict (lookup_key, shop, id) do update set
        customer_id = excluded.customer_id, email = excluded.email, placed_at = excluded.placed_at,
        status = excluded.status, body = excluded.body, parcels = coalesce(excluded.parcels, orders.parcels)
      where orders.body <> excluded.body or orders.email <> excluded.email
        or coalesce(orders.parcels, '') <> excluded.parcels`.execute(db);

  async function replaceTrackingNumbers(orders: Pick<Order, 'id' | 'parcels'>[]): Promise<void> {
    if (orders.length === 0) return;
    const keys = each(orders.map(({ id }) => [lookupKey(id), id]));
    await sql`delete from tracking_numbers
      where (lookup_key, shop, id) in (select value->>0, ${shop}, value->>1 from ${keys})`.execute(db);
    const numbers = orders.flatMap(({ id, parcels = [] }) =>
      parcels.flatMap(({ trackingNumber }) =>
        trackingNumber ? [[lookupKey(id), id, trackingKey(trackingNumber)]] : [],
      ),
    );
    await sql`insert into tracking_numbers (shop, lookup_key, id, tracking_key)
      select ${shop}, value->>0, value->>1, value->>2 from ${each(numbers)} where true
      on conflict do nothing`.execute(db);
  }

  return {
    find: async (numbers) => (await findRows(numbers)).map((rows) => rows.map(orderOf)),
    async store(orders) {
      await upsert(orders);
      await replaceTrackingNumbers(orders.filter((order) => order.parcels));
    },
    async erase(email) {
      const erased = await db
        .deleteFrom('orders')
        .where('email', '=', email.toLowerCase())
        .where('shop', '=', shop)
        .returning('id')
        .execute();
      await replaceTrackingNumbers(erased);
      return erased.length;
    },
  };
}

const columnsOf = ({ parcels, ...order }: Order) => [
  lookupKey(order.id),
  order.id,
  order.customer?.id,
  order.customer?.email?.trim().toLowerCase(),
  Date.parse(order.placedAt ?? '') || 0,
  order.status ?? 'unknown',
  JSON.stringify(order),
  parcels && JSON.stringify(parcels),
];
