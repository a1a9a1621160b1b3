import { StoreUnavailableError } from './dialect.ts';

interface Waiting<Item, Result> {
  item: Item;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

export interface BatchOptions<Item> {
  max?: number;
  /** Items with the same key go in different batches, in order of arrival. */
  key?: (item: Item) => string;
}

/**
 * Lets concurrent calls share one trip to the database. `run` gives one result per item, in order.
 * Nothing waits for a timer: a batch is whatever arrived during this turn of the event loop or the last trip.
 */
export function batched<Item, Result>(
  run: (items: Item[]) => Promise<(Result | Promise<Result>)[]>,
  { max = 64, key }: BatchOptions<Item> = {},
): (item: Item) => Promise<Result> {
  let queue: Waiting<Item, Result>[] = [];
  let busy = false;

  function take(): Waiting<Item, Result>[] {
    const batch = queue.splice(0, max);
    if (!key) return batch;
    const first = new Map<string, Waiting<Item, Result>>();
    const later = batch.filter((waiting) => {
      const name = key(waiting.item);
      return first.has(name) || !first.set(name, waiting);
    });
    queue.unshift(...later);
    return [...first.values()];
  }

  async function settle(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await run(batch.map(({ item }) => item));
      batch.forEach(({ resolve }, index) => resolve(results[index] as Result));
    } catch (error) {
      if (error instanceof StoreUnavailableError) {
        // Those in the queue would each wait out the same timeout.
        for (const { reject } of [...batch, ...queue]) reject(error);
        queue = [];
      } else if (batch.length === 1) {
        batch[0]?.reject(error);
      } else {
        // One item that the database refuses must not fail its neighbours.
        for (const waiting of batch) await settle([waiting]);
      }
    }
  }

  function next(): void {
    busy = queue.length > 0;
    if (busy) setImmediate(() => void settle(take()).then(next));
  }

  return (item) =>
    new Promise((resolve, reject) => {
      queue.push({ item, resolve, reject });
      if (!busy) next();
    });
}
