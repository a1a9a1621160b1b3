import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import { commaSeparated } from '../config/environment.ts';

/** A caller's webhook must not be a way into the network that we run in. */
export class PrivateAddressError extends Error {
  override name = 'PrivateAddressError';

  constructor() {
    super("The webhook's host is not public. The operator can allow it in WEBHOOK_ALLOWED_HOSTS.");
  }
}

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
/** It is in a public range, but on Azure it is the machine's own host. */
const AZURE_HOST = '168.63.129.16';

export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  if (address.toString() === AZURE_HOST) return false;
  return address.range() === 'unicast' && (address instanceof ipaddr.IPv4 || address.match(GLOBAL_IPV6));
}

type LookUp = (host: string) => Promise<LookupAddress[]>;

const CHECK_MS = 2000;
const TURN_MS = 10_000;
const REMEMBER_MS = 30_000;

/**
 * Node runs two lookups at a time and cannot call one off. Callers' hosts take turns at one of the two,
 * so that a name whose server is dead cannot keep us from the database.
 */
export function inTurns(lookUp: LookUp): LookUp {
  let last: Promise<unknown> = Promise.resolve();
  const answers = new LRUCache<string, LookupAddress[] | Error>({
    max: 1000,
    ttl: REMEMBER_MS,
    fetchMethod(host) {
      const until = Date.now() + TURN_MS;
      const answer = last.then(() =>
        Date.now() < until ? lookUp(host).catch((error: Error) => error) : undefined,
      );
      return (last = answer);
    },
  });
  return async (host) => {
    const answer = await answers.fetch(host);
    if (Array.isArray(answer)) return answer;
    throw answer ?? new Error(`${host} got no turn to be looked up`);
  };
}

const lookUpName = inTurns((host) => lookup(host, { all: true }));

const bare = (host: string): string => host.replace(/^\[|\]$/g, '').toLowerCase();

export interface AddressGuard {
  /** Throws for an address that is written in the URL. Sockets do not look those up. */
  checkLiteral(url: URL): void;
  /** Throws if the host is private, or resolves to a private address just now. */
  check(url: URL): Promise<void>;
  /** For sockets: the addresses that it checks are the ones that are dialled. */
  lookup: LookupFunction;
}

export function createAddressGuard(allowedHosts: string | undefined): AddressGuard {
  const allowed = new Set(commaSeparated(allowedHosts).map(bare));

  function need(host: string, addresses: string[]): void {
    if (!allowed.has(host) && !addresses.every((address) => allowed.has(address) || isPublicAddress(address)))
      throw new PrivateAddressError();
  }

  const addressesOf = async (host: string) => {
    const found = isIP(host) ? [{ address: host, family: isIP(host) }] : await lookUpName(host);
    need(
      host,
      found.map(({ address }) => address),
    );
    return found;
  };

  return {
    checkLiteral({ hostname }) {
      const host = bare(hostname);
      if (isIP(host)) need(host, [host]);
    },
    async check({ hostname }) {
      // A name that does not resolve yet may do so later, and each delivery checks again.
      const checked = addressesOf(bare(hostname)).catch((error: unknown) => {
        if (error instanceof PrivateAddressError) throw error;
      });
      await Promise.race([checked, sleep(CHECK_MS, undefined, { ref: false })]);
    },
    // Sockets that choose their own address family always ask for the whole list.
    lookup: (host, _options, done) =>
      void addressesOf(host).then(
        (found) => done(null, found),
        (error: Error) => done(error, []),
      ),
  };
}
