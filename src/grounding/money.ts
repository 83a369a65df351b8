import { centsAfter, currencyAfter, currencyBefore } from './currencies.ts';
import { matchAt, NUMBER, readings } from './numbers.ts';
import { plainText } from './plain-text.ts';
import { SCALE, SCALE_CHARACTERS, worthsOf } from './scales.ts';

export interface Reading {
  readonly value: number;
  /** The worth of the last digit shown: 0.01 for $4.50, and 100,000 for $1.3 million. */
  readonly step: number;
}

/** A sum of money in a text. Its sign is ignored, since "a refund of $5" and "-$5" say the same. */
export interface Amount {
  /** With its currency. */
  readonly written: string;
  /** Where its digits, and a scale such as "million", stand. */
  readonly start: number;
  readonly end: number;
  readonly readings: readonly Reading[];
  /** Written in hundredths, as in "99 cents". */
  readonly inCents: boolean;
  /** The currency, where it stands among the digits: "5 dollars and 20 cents". */
  readonly infix?: string;
}

/** The larger parts of 1億2000万5000. */
const PART = `(${NUMBER})(${SCALE_CHARACTERS}) ?`;
const PARTS = new RegExp(PART, 'gu');
/** A dash may stand for no cents: 117,- €. */
const QUANTITY = new RegExp(
  String.raw`(?<parts>(?:${PART}){0,3})(?<digits>${NUMBER})(?:(?<scale>${SCALE})|[.,][-–]{1,2}(?!\d))?`,
  'gu',
);
/** What may part a scale from its currency: 2 Mio. €, 2 millions d'euros. */
const AFTER_SCALE = /\.(?=\s)| (?:d[ei] |d'|of )/y;
/** The cents of "$5 and 20 cents", and of 5€20. */
const AND_CENTS = /(?: (?:and|und|et|y|con|e))? (\d\d?)/y;
const EURO_CENTS = /€(\d\d)(?![.,]?\d)/y;
const HAS_FRACTION = /[.,]\d\d?$|\D$/;
const RANGE_LINK = /^\d(?: ?[-–] ?| to )$/;
const DOLLAR_CODE = / (?:US|CA|AU|NZ|SG|HK)D\b/y;
/** In "1 USD = 0.92 EUR" the first is a unit, and claims nothing. */
const RATE_AFTER = /[ *]{0,3}(?:[=≈]|equals|is worth|is equal to)/y;
const HEDGE_BEFORE = /(?<=(?:about|around|roughly|approximately|approx\.|nearly|almost|[~≈])[\s*]{0,3})/iy;

interface Quantity {
  readonly start: number;
  readonly end: number;
  readonly parts: string;
  readonly digits: string;
  readonly scale: string;
}

/** The amounts in a text: numbers with a currency sign, code or name before or after them. */
export function amountsIn(original: string): Amount[] {
  const text = plainText(original);
  const amounts: Amount[] = [];
  let taken = 0;
  for (const { 0: found, index: start, groups = {} } of text.matchAll(QUANTITY)) {
    if (start < taken) continue;
    const { parts = '', digits = '', scale = '' } = groups;
    const quantity = { start, end: start + found.length, parts, digits, scale };
    const prefix = currencyBefore(text, start, digits);
    const before = start - prefix.length < taken ? '' : prefix;
    const after = suffixOf(text, quantity, before);
    const last = amounts.at(-1);
    if (!before && !after && !endsRange(text, quantity, last)) continue;
    if (scale && last && RANGE_LINK.test(text.slice(last.end - 1, start - before.length))) {
      amounts[amounts.length - 1] = alsoScaled(last, scale);
    }

    const inCents = !before && centsAfter(text, quantity.end) !== '';
    const stop = quantity.end + after.length;
    const cents = inCents || HAS_FRACTION.test(found) ? undefined : centsAt(text, stop);
    taken = cents?.end ?? stop;
    if (found === '1' && matchAt(RATE_AFTER, text, stop)) continue;
    const whole = readingsOf(text, quantity, before, inCents);
    amounts.push({
      written: original.slice(start - before.length, taken),
      start,
      end: cents?.end ?? quantity.end,
      inCents,
      infix: cents && after,
      readings: cents ? whole.map(({ value }) => ({ value: value + cents.value, step: 0.01 })) : whole,
    });
  }
  return amounts;
}

/** The currency after a quantity, or nothing. */
function suffixOf(text: string, { start, end, digits, scale }: Quantity, before: string): string {
  // In "$5 USD 2 days ago" the code belongs to the dollar sign.
  if (before) return (before.startsWith('$') && matchAt(DOLLAR_CODE, text, end)?.[0]) || '';
  if (/[A-Za-z#]/.test(text[start - 1] ?? '') && text[start - 2] !== '\\') return '';
  if (matchAt(EURO_CENTS, text, end)) return '€';
  const link = (scale && matchAt(AFTER_SCALE, text, end)?.[0]) || '';
  const currency = centsAfter(text, end) || currencyAfter(text, end + link.length, digits);
  const stop = end + link.length + currency.length;
  // Between two numbers, a code or a column goes with the first only if that is written like a price: "3 USD 20 notes".
  const contested = /^[ \t]\d/.test(text.slice(stop, stop + 2)) && /^\t|[A-Z]{3}$/.test(currency);
  return !currency || (contested && !/[.,]/.test(digits)) ? '' : link + currency;
}

/** The 200 of $100-200. */
function endsRange(text: string, { start, end, digits }: Quantity, last: Amount | undefined): boolean {
  if (last?.end !== start - 1 || !/[-–]/.test(text.charAt(last.end)) || /[-%\p{L}]/u.test(text.charAt(end)))
    return false;
  return Number(readings(digits)[0]) > (last.readings[0]?.value ?? 0);
}

/** The $5 of "$5-10 million" may share the scale. */
function alsoScaled(amount: Amount, scale: string): Amount {
  const scaled = worthsOf(scale).flatMap((worth) =>
    amount.readings.map(({ value, step }) => ({ value: value * worth, step: step * worth })),
  );
  return { ...amount, readings: [...amount.readings, ...scaled] };
}

/** The cents that follow a whole amount and its currency. */
function centsAt(text: string, offset: number): { value: number; end: number } | undefined {
  const short = matchAt(EURO_CENTS, text, offset - 1);
  if (short) return { value: Number(short[1]) / 100, end: offset + 2 };
  const [joined = '', count] = matchAt(AND_CENTS, text, offset) ?? [];
  const name = count && centsAfter(text, offset + joined.length);
  return name ? { value: Number(count) / 100, end: offset + joined.length + name.length } : undefined;
}

function readingsOf(
  text: string,
  { start, end, parts, digits, scale }: Quantity,
  before: string,
  inCents: boolean,
): Reading[] {
  const hedged = matchAt(HEDGE_BEFORE, text, start - before.length) !== null;
  // $3.459 is a price to a tenth of a cent, but $12.990 and R$ 3.459 are usually thousands.
  const inDollars = before.startsWith('$') && text[start - before.length - 1] !== 'R' && !digits.endsWith('0');
  // In ¥99 百搭 the character for a hundred begins the next word.
  const worths = before && scale && /\p{L}/u.test(text.charAt(end)) ? [...worthsOf(scale), 1] : worthsOf(scale);
  let larger = 0;
  for (const [, count = '', worth = ''] of parts.matchAll(PARTS)) {
    larger += Number(readings(count)[0]) * (worthsOf(worth)[0] ?? 1);
  }
  return readings(digits)
    .slice(0, inDollars ? 1 : 2)
    .flatMap((plain) => worths.map((worth) => read(plain, inCents ? worth / 100 : worth, hedged)))
    .map(({ value, step }) => ({ value: larger + value, step }));
}

/** Whether an amount shows this figure, rounded to its digits or within a relative tolerance beyond that. */
export function isRounding({ value, step }: Reading, figure: number, tolerance = 0): boolean {
  if (!Number.isFinite(value)) return false;
  // The last term absorbs the error of adding doubles.
  return Math.abs(figure - value) <= step / 2 + figure * tolerance + Math.max(value * 1e-15, step * 1e-6);
}

/** The text with `figure` in place of each amount, in that amount's own notation. */
export function withFigure(text: string, amounts: readonly Amount[], figure: number): string {
  let result = '';
  let at = 0;
  for (const { start, end, inCents, infix = '' } of amounts) {
    result +=
      text.slice(at, start) + writeLike(plainText(text.slice(start, end)), inCents ? figure * 100 : figure) + infix;
    at = end;
  }
  return result + text.slice(at);
}

function read(plain: string, unit: number, hedged: boolean): Reading {
  const [whole = '', fraction = ''] = plain.split('.');
  // "About $1,300" shows two digits, not four. Fewer than two would admit nearly anything.
  const zeros = hedged && !fraction ? (/0*$/.exec(whole.slice(2, 20))?.[0].length ?? 0) : 0;
  return { value: Number(plain) * unit, step: unit * 10 ** (zeros - fraction.length) };
}

function writeLike(model: string, figure: number): string {
  const point = /,(?:\d\d?|[-–]+)$|\.\d{3}\.\d{3}$/.test(model) ? ',' : '.';
  const group = /\d([ \u00a0\u202f\u2009'])\d/.exec(model)?.[1] ?? (point === ',' ? '.' : ',');
  const minimumFractionDigits = Number.isInteger(figure) && !/[.,]\d\d$/.test(model) ? 0 : 2;
  return figure
    .toLocaleString('en-US', { minimumFractionDigits, maximumFractionDigits: 8 })
    .replace(/[.,]/g, (mark) => (mark === '.' ? point : group));
}
