import * as fc from 'fast-check';
import { saysYes } from '../../../services/order/cancelling/yes.ts';

const YESES = [
  'Yeah',
  'yep!',
  'Y',
  'ok, y',
  'sure, go ahead',
  'ok do it',
  'Yes I’m sure',
  'yes, cancel my order please. Thanks',
  'please go ahead and cancel it',
  '넵',
  '네네',
  '네, 취소해주세요~',
  '응 취소해 줘',
  '예 부탁드립니다',
  '진행해 주세요',
];

test.each(YESES)('"%s" is a yes', (text) => expect(saysYes(text)).toBe(true));

test.each([
  '',
  'ok',
  'ok thanks',
  'oky',
  'okayy',
  'Andy',
  'yeah no',
  'yeah right',
  'sure?',
  'not sure',
  "don't do it",
  'yes, cancel the other one',
  'yes cancel ORD-1005',
  // A request that is sent twice must not confirm itself.
  'cancel it',
  'please cancel my order',
  '취소해 주세요',
  '네?',
  '네 번째',
  '네 괜찮아요',
  '네 취소하지 마세요',
  '네 주문해 주세요',
  '👍',
])('"%s" is not', (text) => expect(saysYes(text)).toBe(false));

test('a word of doubt, wherever it stands, spoils any yes', async () => {
  const doubts = fc.constantFrom(...'no not never but wait maybe if ? 아니 안 말고 잠깐'.split(' '));
  await fc.assert(
    fc.property(fc.constantFrom(...YESES), doubts, fc.nat(), (yes, doubt, place) => {
      const words = yes.split(' ');
      return !saysYes(words.toSpliced(place % (words.length + 1), 0, doubt).join(' '));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
