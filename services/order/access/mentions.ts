import { LANGUAGES } from '../../../shared/language/languages.ts';

const MAX_MENTIONS = 3;
/** Latin letters alone, since Korean joins its particles to an address without a space. */
const EMAIL = /[\p{sc=Latin}\d_.+'-]{1,64}@[\p{sc=Latin}\d-]{1,63}(\.[\p{sc=Latin}\d-]{1,63})+/gu;
const TOKEN = /(# ?)?[a-z\d]+([-_./][a-z\d]+)*/gi;
/** Dates, prices, times, ordinals and weights. */
const EVERYDAY =
  /^(\d{1,4}([-/.])\d\d?\2\d{1,4}|\d+\.\d\d?|\d{1,3}(st|nd|rd|th|am|pm|k?g|ml|[gt]b|x|days?|weeks?|h|hrs?))$/i;

/** What follows a small count or sum, and what comes before a year or a postcode. */
const UNIT = /^ (hours?|days?|weeks?|months?|euros?|dollars?|pounds?|rupees?|eur|usd|gbp)\b/i;
const MONTH =
  /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?( \d\d?(st|nd|rd|th)?)?,? $/i;
const POSTCODE = /\b(zip|(zip|post|postal|pin) ?code)( is|:)? $/i;

/** A number in a message. "ord 1003" is the number 1003, which may also be read with its prefix. */
export interface Mention {
  number: string;
  withPrefix?: string;
}

export const emailsIn = (text: string): string[] =>
  (text.match(EMAIL) ?? []).map((email) => email.replace(/^'+/, '').toLowerCase());

export const emailIn = (text: string): string | undefined => emailsIn(text)[0];

/** What may be order or tracking numbers, likeliest first. After we `asked` for one, any lone word is. */
export function numbersIn(message: string, asked = false): Mention[] {
  const text = (message.includes('@') ? message.replace(EMAIL, ' ') : message).normalize('NFKC');
  const tokens = [...text.matchAll(TOKEN)];
  const found = tokens.flatMap(({ 0: number, index }) => {
    if (number.length > 64 || !(asked || /[\d#]|^[A-Z]{6,}$/.test(number))) return [];
    const before = text.slice(Math.max(0, index - 24), index);
    if (isEverydayHere(number, before, text.slice(index + number.length, index + number.length + 10)))
      return [];
    const likelihood = tokens.length === 1 && asked ? 3 : likelihoodOf(number, before);
    const prefix = /^\d/.test(number) ? /\b[a-z]{1,6} $/i.exec(before)?.[0] : undefined;
    return likelihood > 0 ? { likelihood, mention: { number, withPrefix: prefix && prefix + number } } : [];
  });
  return found
    .sort((a, b) => b.likelihood - a.likelihood)
    .slice(0, MAX_MENTIONS)
    .map(({ mention }) => mention);
}

const isEverydayHere = (token: string, before: string, after: string): boolean =>
  (/^\d{1,3}$/.test(token) && UNIT.test(after)) ||
  (/^20\d\d$/.test(token) && MONTH.test(before)) ||
  (/^\d{4,6}$/.test(token) && POSTCODE.test(before));

function likelihoodOf(token: string, before: string): number {
  if (token.startsWith('#')) return 3;
  const isCued = () => LANGUAGES.some(({ order }) => order.numberCue.test(before));
  // Some shops' numbers are capitals alone. So is a shouted word, so those need a cue in ordinary letters.
  if (!/\d/.test(token))
    return /^[A-Z]{6,}$/.test(token) && /\p{Ll}|\p{Lo}/u.test(before) && isCued() ? 1 : 0;
  if (EVERYDAY.test(token) || /[$€£₩₹] ?$/.test(before)) return 0;
  if (/^[a-z]+[-_./]\d|[a-z].*\d{3}|\d{3}.*[a-z]/i.test(token) || isCued()) return 2;
  return token.length >= 3 || /\bord $/i.test(before) ? 1 : 0;
}
