import Type, { type Static } from 'typebox';
import type { Outcome, Turn } from '../../../shared/agent/skill.ts';
import { type Order, OrderId } from '../../../shared/commerce/order.ts';
import { instant } from '../../../shared/commerce/parcel.ts';
import { Line } from '../../../shared/commerce/text.ts';
import { hasOtherWords } from '../intents/rules.ts';
import { canTrackAll, isOpen, type Listed, type Listing, type Mark, ListedOrder } from '../listing.ts';
import type { OrderSource } from '../sources/source.ts';
import { ShopUnavailableError } from '../sources/sources.ts';
import type { Attempts } from './attempts.ts';
import { admitGuest } from './guest.ts';
import { ordersMentioned } from './look-up.ts';
import { emailIn, type Mention, numbersIn } from './mentions.ts';
import { namedByProduct, namesAnItem } from './products.ts';
import { maySee, memoryOf, type Viewer, viewerOf } from './viewer.ts';

export const WhichOrder = Type.Object({
  orderId: Type.Optional(OrderId),
  trackingNumber: Type.Optional(Line(64, "One of the order's tracking numbers, in place of orderId.")),
  email: Type.Optional(
    Line(320, "The order's email address, which is how a guest proves that it is theirs."),
  ),
});
export type WhichOrder = Static<typeof WhichOrder>;

/** What any skill about one order may answer before it has that order. */
export const Search = Type.Object({
  found: Type.Optional(
    Type.Boolean({ description: "False for an order that is missing or not the caller's." }),
  ),
  awaiting: Type.Optional(Type.Enum(['order_number', 'email', 'confirmation'])),
  orders: Type.Optional(Type.Array(ListedOrder, { description: 'The orders to choose from.' })),
});

export type Asked = { asked: 'number' } | { asked: 'email'; mention: Mention };

export interface Found {
  kind: 'found';
  order: Order;
  viewer: Viewer;
}

/** How a customer who names no order is offered theirs. */
interface Choice {
  among?: 'open' | 'all';
  mark?: Mark;
}

type NotYet = Outcome<Static<typeof Search>, Asked>;

/** Finds the order that a message means among those that its caller may see, or says what to answer instead. */
export type Finder = (input: WhichOrder, turn: Turn, choice?: Choice) => Promise<Found | NotYet>;

interface Parts {
  source: OrderSource;
  listing: Listing;
  attempts: Attempts;
  isDemo: boolean;
}

/** One message's search for its order. */
interface Searching extends Choice {
  input: WhichOrder;
  turn: Turn;
  viewer: Viewer;
}

export function createFinder(parts: Parts): Finder {
  return async (input, turn, { among, mark } = {}) => {
    const viewer = viewerOf(turn, parts.isDemo);
    try {
      const orders = await candidates(parts, { input, turn, viewer, among, mark });
      if (!Array.isArray(orders)) return orders;
      const [order, another] = orders;
      if (another) return askWhich(await parts.listing.describe(orders, turn, mark), turn);
      memoryOf(turn).lastOrder = order?.id;
      if (!order) {
        const text = viewer.kind === 'guest' ? turn.words.guest.noMatch : turn.words.order.notFound;
        return { kind: 'answer', text, data: { found: false } };
      }
      turn.concerns(order.id);
      return { kind: 'found', order, viewer };
    } catch (error) {
      return shopIsAway(error, turn);
    }
  };
}

/** Any other error is passed on. */
export function shopIsAway(error: unknown, { words }: Turn): { kind: 'fail'; text: string } {
  if (error instanceof ShopUnavailableError) return { kind: 'fail', text: words.order.shopUnavailable };
  throw error;
}

async function candidates(parts: Parts, search: Searching): Promise<Order[] | NotYet> {
  const { source, listing } = parts;
  const { input, turn, viewer } = search;
  const typed = mentionsOf(input, turn);
  const mentions = typed.length > 0 ? typed : rememberedBy(turn);
  const [first] = mentions;
  if (viewer.kind === 'customer' && typed.length === 0) {
    const mayNameProduct = hasOtherWords(turn.text);
    const own = mayNameProduct || !first ? await listing.allOf(viewer) : [];
    const named = mayNameProduct ? namedByProduct(turn.text, own) : [];
    // Of several with that product, the one under discussion is meant.
    if (named.length > 0 && !named.some(({ id }) => id === first?.number))
      return wasAskedWhich(turn) ? named : withLikeliest(named, own, turn.text);
    if (!first) return onlyOpen(listing, own, search);
  }
  if (!first) return askWhich([], turn);
  const visible = (order: Order) => maySee(viewer, order);
  if (viewer.kind !== 'guest') return ordersMentioned(source, mentions, visible);
  const proven = viewer.proven ? await ordersMentioned(source, mentions, visible) : [];
  return proven.length > 0 ? proven : asGuest(parts, first, viewer.address, search);
}

/** When the words may have matched by chance, the newest open order is offered too. */
function withLikeliest(named: Order[], [likeliest]: Order[], text: string): Order[] {
  const isClear =
    !likeliest ||
    !isOpen(likeliest) ||
    named.some((order) => order === likeliest || namesAnItem(text, order));
  return isClear ? named : [likeliest, ...named];
}

/** Such as a checkout that failed long ago, which no shop ever closes. */
const mayBeAbandoned = ({ order, data }: Listed, own: Order[]): boolean =>
  data.status === undefined && own.some(({ placedAt }) => instant(placedAt) > instant(order.placedAt));

/** A customer's one open order. With several or none, or when older ones went untracked, they are asked. */
async function onlyOpen(
  listing: Listing,
  own: Order[],
  { turn, among, mark }: Searching,
): Promise<Order[] | NotYet> {
  if (among === 'all' && own.length === 1) return own;
  const open = among === 'all' ? [] : await listing.describeOpen(own, turn, mark);
  if (open.every((listed) => mayBeAbandoned(listed, own)))
    return askWhich(await listing.describe(own, turn), turn);
  return open.length === 1 && canTrackAll(own) ? open.map(({ order }) => order) : askWhich(open, turn);
}

/** Nothing is looked up before the email is given, so a guest cannot learn which numbers exist. */
async function asGuest(
  parts: Parts,
  mention: Mention,
  address: string,
  { input, turn }: Searching,
): Promise<Order[] | NotYet> {
  const { guest } = turn.words;
  const email = input.email ?? emailIn(turn.text);
  memoryOf(turn).unproven = mention;
  if (!email)
    return {
      kind: 'ask',
      text: guest.whatEmail,
      data: { awaiting: 'email' },
      saved: { asked: 'email', mention },
    };
  const order = await admitGuest(parts, { mention, email, address }, turn);
  if (order === 'too_many_tries') return { kind: 'reject', text: guest.tooManyTries };
  return order === 'no_match' ? [] : [order];
}

function mentionsOf({ orderId, trackingNumber }: WhichOrder, turn: Turn): Mention[] {
  const given = orderId ?? trackingNumber;
  if (given) return [{ number: given }];
  return numbersIn(turn.text, wasAskedWhich(turn));
}

const wasAskedWhich = ({ saved }: Turn): boolean => (saved as Asked | undefined)?.asked === 'number';

/** The order that a message with no number is about. */
function rememberedBy(turn: Turn): Mention[] {
  const saved = turn.saved as Asked | undefined;
  if (saved) return saved.asked === 'email' ? [saved.mention] : [];
  const { lastOrder, unproven } = memoryOf(turn);
  if (unproven && emailIn(turn.text)) return [unproven];
  return lastOrder && !turn.words.order.another.test(turn.text) ? [{ number: lastOrder }] : [];
}

function askWhich(choices: Listed[], { words }: Turn): NotYet {
  const text =
    choices.length === 0
      ? words.order.whatNumber
      : [words.order.whichOne, ...choices.map(({ line }) => line)].join('\n');
  return {
    kind: 'ask',
    text,
    data: { awaiting: 'order_number', orders: choices.map(({ data }) => data) },
    saved: { asked: 'number' },
  };
}
