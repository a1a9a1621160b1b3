import * as fc from 'fast-check';
import { emailIn, numbersIn } from '../../../services/order/access/mentions.ts';
import { clientOf, customerToken } from '../../support/client.ts';
import { NOT_FOUND, reply, startRealShop } from './real-shop.ts';

let shop;
beforeAll(async () => (shop = await startRealShop()));
afterAll(() => shop.stop());

const FORMATS = [
  (n) => `#${n}`,
  (n) => `${n}`,
  (n) => `ORD-${n}`,
  (n) => `#W${n}`,
  (n) => `SO${n}`,
  (n) => `00000${n}`,
  (n) => `EN${n}-A`,
  (n) => `#${n}-2`,
  (n) => `112-${n}-7654321`,
  (n) => `WEB/2027/${n}`,
  (n) => `20270102-${n}`,
  (n) => `uk_${n}`,
];
const SPELLINGS = [
  (id) => id,
  (id) => id.toLowerCase(),
  (id) => id.toUpperCase(),
  (id) => id.replace('#', ''),
  (id) => `#${id.replace('#', '')}`,
  (id) => id.replace(/^#?([a-z]+)[-_]?(?=\d+$)/i, '$1 '),
  (id) => id.replace(/^#?[a-z]+[-_]?(?=\d+$)/i, ''),
];
const SENTENCES = [
  (typed) => typed,
  (typed) => `${typed}?`,
  (typed) => `Where is my order ${typed}.`,
  (typed) => `I paid $250 on 2027-01-02 for 2 mills (order: ${typed}), any news?`,
  (typed) => `${typed} 배송 어디쯤이야?`,
  (typed) => `주문번호 ${typed}는 언제 와요?`,
];

test("a number is read as people type it, in any shop's format, and not as its neighbour", async () => {
  let count = 0;
  const typing = [FORMATS, SPELLINGS, SENTENCES].map((choices) => fc.constantFrom(...choices));
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1000, max: 9_999_999 }),
      ...typing,
      async (number, format, spell, say) => {
        const customer = { id: `customer-${count++}` };
        const id = format(number);
        await Promise.all([id, format(number * 10)].map((each) => shop.place({ id: each, customer })));
        const { data } = await shop.staff.ask(say(spell(id)), {
          skillId: 'order-status',
          memberId: customer.id,
        });
        expect([say(spell(id)), data.order?.id]).toEqual([say(spell(id)), id]);
      },
    ),
    { seed: 6, numRuns: 150 },
  );
});

test("a number that fits two of a customer's orders is asked about, and the exact one is not", async () => {
  const customer = { id: 'twins' };
  await Promise.all(['EU-4400', 'US-4400'].map((id) => shop.place({ id, customer })));
  await shop.place({ id: 'UK-4400' });
  const client = clientOf(shop.url, await customerToken('twins'));
  const asked = await client.ask('Where is order 4400?');
  expect(asked.data.orders.map(({ id }) => id).sort()).toEqual(['EU-4400', 'US-4400']);
  expect((await reply(client, asked, 'us 4400')).data.order.id).toBe('US-4400');
  expect((await client.ask('Where is UK-4400?')).text).toBe(NOT_FOUND);
});

test.each([
  'I paid $120 on 12/24/2026',
  'It weighs 500g, at 10am',
  'write to ada1984@example.com',
  'WHERE IS MY ORDER PLEASE',
  'I placed an order 5 days ago, and paid 120 euros',
  'my order from 28 December 2026, or was it Dec 29th, 2026',
  'My zip is 90210',
])('"%s" holds no order number', (text) => expect(numbersIn(text)).toEqual([]));

test.each([
  ["It's 'Ada+shop@Example.com'.", 'ada+shop@example.com'],
  ["o'sample@mail.example.com", "o'sample@mail.example.com"],
  ['müller@example.com, I think', 'müller@example.com'],
  ['이메일은ada@example.com입니다', 'ada@example.com'],
])('the address in "%s"', (text, email) => expect(emailIn(text)).toBe(email));
