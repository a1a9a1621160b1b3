import type { Agent, AgentDefinition, Check, Platform } from '../../shared/agent/agent.ts';
import { readSettings } from '../../shared/config/environment.ts';
import { openAttempts } from './access/attempts.ts';
import { createFinder } from './access/finder.ts';
import type { Book } from './book/book.ts';
import { addOrderRoute } from './book/put-order.ts';
import { createAssess } from './cancelling/assess.ts';
import { createProcedure } from './cancelling/procedure.ts';
import { openCancellationRecords } from './cancelling/records.ts';
import { openChat } from './chat/chat.ts';
import { ModelSettings } from './chat/model/settings.ts';
import { RemoteSettings } from './chat/remote/agents.ts';
import { addChatRoute } from './chat/http.ts';
import { eraseCustomer } from './erase.ts';
import { createListing } from './listing.ts';
import { addOpenApiRoute } from './openapi.ts';
import { createTracking } from './parcels.ts';
import { createPayments } from './payments.ts';
import { OrderSettings, readOrderSettings } from './settings.ts';
import type { Shop } from './shop.ts';
import { cancelOrder } from './skills/cancel-order.ts';
import { checkCancellation } from './skills/check-cancellation.ts';
import { listOrders } from './skills/list-orders.ts';
import { orderStatus } from './skills/order-status.ts';
import { orderSummary } from './skills/order-summary.ts';
import { refundStatus } from './skills/refund-status.ts';
import { watchOrder } from './skills/watch-order.ts';
import type { OrderSource } from './sources/source.ts';
import { openSource, SOURCES } from './sources/sources.ts';
import { addAuditRoute } from './support/audit-route.ts';
import { type Audit, NOBODY, openAudit } from './support/audit.ts';
import { openHelpDesk } from './support/help-desk.ts';
import { checkShopWebhook, shopWebhook } from './support/shop-webhook.ts';
import { addPageRoutes, PageSettings } from './web/routes.ts';

const SKILLS = [
  orderStatus,
  listOrders,
  checkCancellation,
  cancelOrder,
  refundStatus,
  watchOrder,
  orderSummary,
];

export interface OrderAgent extends Agent {
  erase(email: string): ReturnType<typeof eraseCustomer>;
  resetDemo(): Promise<void>;
}

export const orderAgent: AgentDefinition<OrderAgent> = {
  role: 'order-status',
  name: 'order-status-agent',
  description: 'Answers "Where is my order?": tracks orders, lists them, reports refunds and cancels.',
  admits: 'shipping',
  settings: [
    OrderSettings,
    ModelSettings,
    RemoteSettings,
    PageSettings,
    ...SOURCES.map(({ settings }) => settings),
  ],

  async create(platform) {
    const options = readOrderSettings(platform.env, platform.settings.ORDER_SOURCE);
    // The page reads these when it is served. `order-status check` serves nothing, and must refuse them too.
    readSettings(PageSettings, platform.env);
    const audit = await openAudit(platform);
    const source = await openSource(platform);
    const book = 'put' in source ? (source as Book) : undefined;
    const shop = await openShop(platform, options, source, audit);
    if (book?.shop === 'book') watchForReopened(book, shop, platform);
    const orderSkills = SKILLS.map((skill) => skill(shop));
    const chat = await openChat(shop, orderSkills, platform);
    const skills = [...orderSkills, chat.assistant];
    return {
      skills,
      borrowedSkills: chat.remoteSkills,
      route: chat.route,
      routes(router, edge) {
        addChatRoute(router, edge);
        addOrderRoute(router, edge, book);
        addAuditRoute(router, edge, audit);
        addOpenApiRoute(router, skills, orderAgent.description);
        addPageRoutes(router, platform);
      },
      checks: [...checksOf(source, platform, options.webhook?.url), ...chat.checks],
      erase: (email) => eraseCustomer(email, shop, audit, book, platform),
      async resetDemo() {
        await book?.resetDemo();
        await shop.cancellations.forgetDemo(Date.now());
      },
      async close() {
        chat.close();
        await source.close?.();
      },
    };
  },
};

async function openShop(
  platform: Platform,
  options: ReturnType<typeof readOrderSettings>,
  source: OrderSource,
  audit: Audit,
): Promise<Shop> {
  const { ORDER_SOURCE } = platform.settings;
  const isDemo = ORDER_SOURCE === 'demo';
  const tellShop = options.webhook && shopWebhook(options.webhook);
  const track = createTracking(platform.peer('shipping'));
  const payments = createPayments(platform.peer('payment'));
  const listing = createListing(source, track);
  const attempts = await openAttempts(platform);
  const helpDesk = await openHelpDesk(platform, audit, attempts, tellShop);
  const records = await openCancellationRecords(platform);
  const askShop = ORDER_SOURCE === 'book' ? tellShop : undefined;
  return {
    isDemo,
    allowCancellation: options.allowCancellation,
    findOrder: createFinder({ source, listing, attempts, isDemo }),
    source,
    listing,
    track,
    payments,
    assess: createAssess(track, payments),
    cancellations: records,
    startCancellation: createProcedure(
      { records, source, track, payments, audit, helpDesk, askShop },
      platform,
    ),
    helpDesk,
  };
}

/** We cancelled and refunded it, and the shop's next file says that it was shipped all the same. */
function watchForReopened(book: Book, { helpDesk }: Shop, { chores }: Platform): void {
  chores.every('hand over cancelled orders that shipped', 5000, () =>
    book.reopened((order) =>
      helpDesk.handOff({ reason: 'cancelled_order_shipped', about: order.id, by: NOBODY, order }),
    ),
  );
}

const checksOf = (source: OrderSource, platform: Platform, webhookUrl?: string): Check[] => [
  { name: `orders (${platform.settings.ORDER_SOURCE})`, run: source.check },
  ...(['shipping', 'payment'] as const).map((name) => ({
    name: `${name} agent`,
    run: () => platform.peer(name).check(),
  })),
  ...(webhookUrl ? [checkShopWebhook(webhookUrl)] : []),
];
