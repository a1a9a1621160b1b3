import { startShopify } from '../../stand-ins/shopify.ts';
import { startWooCommerce } from '../../stand-ins/woocommerce.ts';
import { clientOf, customerToken } from '../../support/client.ts';
import { startShop } from '../../support/shop.ts';
import { ADA, BEN, offerOf, reply } from './real-shop.ts';
import { sampleOrder } from './sources/sample-orders.ts';

describe.each([
  ['WooCommerce', startWooCommerce, 'number'],
  ['Shopify', startShopify, 'name'],
])("when Ada's order and Ben's have one number in %s", (_, start, field) => {
  let source, shop;
  beforeAll(async () => {
    const bens = sampleOrder('twin', {
      customer: BEN,
      placedAt: '2027-01-01T09:00:01Z',
      items: [{ name: 'Tuba' }],
    });
    source = await start({ orders: [sampleOrder('1001'), bens] });
    source.held.get('twin')[field] = '1001';
    shop = await startShop({ env: { ...source.env, ALLOW_CANCELLATION: 'true' } });
  });
  afterAll(() => Promise.all([shop.stop(), source.close()]));

  test("Ada's email opens hers alone", async () => {
    const { contextId, data } = await shop.anonymous.ask(`Where is order 1001? ${ADA.email}`);
    const again = await shop.anonymous.ask('Where is it?', { contextId });
    expect([data.found, again.data.found]).toEqual([true, true]);
    expect(JSON.stringify(again)).not.toContain('Tuba');
  });

  test('her yes cancels neither, and is for a person', async () => {
    const ada = clientOf(shop.url, await customerToken(ADA.id));
    const { data } = await reply(ada, await offerOf(ada, { id: '1001' }), 'yes');
    expect([data.outcome, source.cancellations, source.refunds]).toEqual(['unconfirmed', [], []]);
  });
});
