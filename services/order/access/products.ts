import { hasOtherWords } from '../intents/rules.ts';

/** Two Korean syllables make a word. Two Latin letters seldom name a product. */
const WORD = /\p{sc=Hangul}{2,}|[^\P{L}\p{sc=Hangul}]{3,}/gu;

const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(WORD) ?? []).map((word) => word.replace(/s$/, ''));

/** Korean joins its particles to a noun. */
const isSameWord = (said: string, word: string): boolean =>
  said === word || (/\p{sc=Hangul}/u.test(word) && said.startsWith(word));

interface WithItems {
  items: { name: string }[];
}

const saidIn = (text: string): string[] => [...new Set(wordsOf(text))].slice(0, 100);

/** A name's last word says what the thing is. "Before Christmas" holds a word of "Christmas lights" by chance. */
export function namesAnItem(text: string, { items }: WithItems): boolean {
  const said = saidIn(text);
  const things = items.flatMap(({ name }) => wordsOf(name).slice(-1));
  return things.some((thing) => said.some((each) => isSameWord(each, thing)));
}

/** "The desk lamp" picks the orders whose items have the most of those words. Words such as "order" pick none. */
export function namedByProduct<T extends WithItems>(text: string, orders: T[]): T[] {
  const said = saidIn(text);
  const scores = orders.map(({ items }) => {
    const words = new Set(items.flatMap(({ name }) => wordsOf(name)));
    return [...words].filter(
      (word) =>
        said.some((each) => isSameWord(each, word)) && hasOtherWords(word) && hasOtherWords(`${word}s`),
    ).length;
  });
  const best = Math.max(1, ...scores);
  return orders.filter((_, index) => scores[index] === best);
}
