import { LANGUAGES } from '../../../shared/language/languages.ts';

/**
 * Shoppers space and punctuate as they please. A question mark or a quotation mark stays, and spoils a yes.
 * A "y" that stands alone is marked first, so that "okayy" is not read as "okay y".
 */
const squeezed = (text: string): string =>
  text
    .toLowerCase()
    .replace(/\by\b/g, '(y)')
    .replace(/[\s,.!~'’]+/g, '');

const anyOf = (kind: 'yes' | 'besideYes'): string =>
  LANGUAGES.flatMap(({ cancel }) => cancel[kind].split(/[,\n]/))
    .map((phrase) => RegExp.escape(squeezed(phrase)))
    .join('|');

const [YES, BESIDE] = [anyOf('yes'), anyOf('besideYes')];
const WHOLE_YES = new RegExp(`^(${BESIDE})*(${YES})(${YES}|${BESIDE}){0,8}$`);

/** A yes is the whole message: one word that the language file does not list, as in "yes, but wait", and it is not. */
export const saysYes = (text: string): boolean => WHOLE_YES.test(squeezed(text));
