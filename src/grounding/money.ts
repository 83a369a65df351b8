import { matchAt, NUMBER, readings } from './numbers.ts';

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
}

// Codes that are also words or product names (ALL, TRY, PHP, AMD) are left out.
const CODES =
  'USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|HKD|SGD|INR|KRW|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|UAH|ILS|AED|SAR|ZAR|NGN|' +
  'KES|EGP|BRL|MXN|ARS|CLP|COP|IDR|MYR|THB|VND|TWD|PKR|usd|eur|gbp';
const NAMES =
  String.raw`(?:(?:US|U\.S\.|[A-Z][a-z]{3,12}) )?(?:(?:[Dd]ollar|DOLLAR|[Ee]uro|EURO|[Rr]upee|[Pp]eso|[Ff]ranc)[sS]?|[Yy]en|[Yy]uan)` +
  '|bucks?|British [Pp]ounds?|pounds? sterling|kr|zł';
const CENTS = '¢|cents?|pence';
/** By first letter, but for "thousand". */
const SCALES: Record<string, number> = { k: 1e3, m: 1e6, b: 1e9, t: 1e12 };
const SCALE = String.raw`(?:[kKmMBT]|[mb]n|\s?(?:[Tt]housand|[Mm]illion|[Bb]illion|[Tt]rillion))(?![\p{L}\d])`;
/** Spaces, and Markdown's emphasis. */
const GAP = String.raw`[\p{Zs}*_\x60]{0,4}`;

const QUANTITY = new RegExp(`(${NUMBER})(${SCALE})?`, 'gu');
const CURRENCY_BEFORE = new RegExp(String.raw`(?<=((?:\p{Sc}|\b(?:${CODES}|Rs\.?))${GAP}[-−+(]?))`, 'uy');
// In "2 $50 vouchers" the sign belongs to the next number.
const CURRENCY_AFTER = new RegExp(
  String.raw`${GAP}(?:(${CENTS})(?!\p{L})|\p{Sc}(?!\d)|[円元]|(?:${CODES}|-?(?:${NAMES}))(?![\p{L}\d]))`,
  'uy',
);
const HEDGE_BEFORE = /(?<=(?:about|around|roughly|approximately|approx\.|nearly|almost|[~≈])[\s*]{0,3})/iy;

/** The amounts in a text: numbers with a currency sign, code or name before or after them. */
export function amountsIn(text: string): Amount[] {
  if (!/\d/.test(text)) return [];
  const amounts: Amount[] = [];
  let taken = 0;
  for (const { 0: quantity, 1: digits = '', 2: scale = '', index: start } of text.matchAll(QUANTITY)) {
    const end = start + quantity.length;
    const prefix = matchAt(CURRENCY_BEFORE, text, start)?.[1] ?? '';
    const before = start - prefix.length < taken ? '' : prefix;
    const after = before ? null : matchAt(CURRENCY_AFTER, text, end);
    const stop = end + (after?.[0].length ?? 0);
    // Between two numbers, a currency goes with the first only if that is written like a price: "3 USD 20 notes".
    const contested = /^ \d/.test(text.slice(stop, stop + 2)) && /[A-Z]{3}$/.test(after?.[0] ?? '');
    const inId = /[A-Za-z#]/.test(text[start - 1] ?? '') && text[start - 2] !== '\\';
    if (!before && (!after || inId || (contested && !/[.,]/.test(digits)))) continue;
    taken = stop;

    const inCents = after?.[1] !== undefined;
    const unit = (SCALES[scale.trim().toLowerCase().replace('thousand', 'k').charAt(0)] ?? 1) / (inCents ? 100 : 1);
    const hedged = matchAt(HEDGE_BEFORE, text, start - before.length) !== null;
    const possible = readings(digits).slice(0, before.startsWith('$') ? 1 : 2);
    const written = text.slice(start - before.length, stop);
    amounts.push({ written, start, end, inCents, readings: possible.map((plain) => read(plain, unit, hedged)) });
  }
  return amounts;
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
  for (const { start, end, inCents } of amounts) {
    result += text.slice(at, start) + writeLike(text.slice(start, end), inCents ? figure * 100 : figure);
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
  const point = /,\d\d?$|\.\d{3}\.\d{3}$/.test(model) ? ',' : '.';
  const group = /\d([ \u00a0\u202f\u2009'’])\d/.exec(model)?.[1] ?? (point === ',' ? '.' : ',');
  const minimumFractionDigits = Number.isInteger(figure) && !/[.,]\d\d$/.test(model) ? 0 : 2;
  return figure
    .toLocaleString('en-US', { minimumFractionDigits, maximumFractionDigits: 8 })
    .replace(/[.,]/g, (mark) => (mark === '.' ? point : group));
}
