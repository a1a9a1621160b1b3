/** After 25,000 in a row with no time to spare, 500 pass in a second. */
const GAP_MS = 2;
const BURST_MS = 25_000 * GAP_MS;
/** Bounds both the memory that they hold and their wait, which is then 30 s. Any more pass at once. */
const MAX_HELD = 15_000;
const TURN_MS = 20;

/**
 * Slows a flood's refusals while the process is busy. Nine refusals cost more than an answer, so a tenfold flood
 * would leave no time for answers, and a connection that waits for its refusal sends nothing.
 */
export function createBrake(isBusy: () => boolean): () => Promise<void> | undefined {
  const held: (() => void)[] = [];
  let nextAt = 0;
  /** How many pass in a turn beyond the pace. It grows while there is time to spare. */
  let extra = 0;

  function takePlace(): boolean {
    const now = Date.now();
    if (nextAt > now) return false;
    nextAt = Math.max(nextAt, now - BURST_MS) + GAP_MS;
    return true;
  }

  function release(): void {
    extra = isBusy() ? Math.floor(extra * 0.9) : extra + 1;
    let count = extra;
    while (count < held.length && takePlace()) count++;
    for (const pass of held.splice(0, count)) pass();
    if (held.length > 0) setTimeout(release, TURN_MS);
  }

  return () => {
    if (held.length >= MAX_HELD) return undefined;
    if (held.length === 0) {
      if (!isBusy()) nextAt = 0;
      if (takePlace()) return undefined;
      setTimeout(release, TURN_MS);
    }
    return new Promise((pass) => held.push(pass));
  };
}
