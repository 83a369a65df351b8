import { matchAt } from './numbers.ts';

const CODES =
  'USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|HKD|SGD|INR|KRW|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|UAH|ILS|AED|SAR|ZAR|NGN|' +
  'KES|EGP|BRL|MXN|ARS|CLP|COP|IDR|MYR|THB|VND|TWD|PKR|usd|eur|gbp|chf';
/** Many of the others are also words, tickers or airports. Those of "ALL 1,500 rows" and "1.25 CUP" never count. */
const ANY_CODE = Intl.supportedValuesOf('currency')
  .filter((code) => !['ALL', 'CUP', 'TOP'].includes(code))
  .join('|');
const SIGN = String.raw`\p{Sc}|&(?:euro|pound|yen|dollar|#36);`;
const COUNTRY = String.raw`(?:US|USA|U\.S\.|ABD|[A-Z][a-z]{3,12})[ -]`;
const NAMES = [
  `(?:${COUNTRY})?(?:[Dd][oó]ll?[aá]r(?:e?s|i|ı|a|ów)?|DOLLARS?|[Ee]ur[oó][sa]?|EUROS?|[Rr]upees?|[Pp]esos?)`,
  `(?:${COUNTRY})?(?:[Ff]rancs?|Franken|[Yy]en|[Yy]uan|[Kk]ron(?:or|er|en)|[Rr]o?ubles?|[Dd]irhams?|[Rr]iyals?)`,
  'bucks?|quid|British [Pp]ounds?|pounds? sterling|[Rr]eais|[Rr]upiah|ringgit|baht|naira|lira',
  // Its first word also begins those for a watch, a colleague and a team.
  'đồng(?! (?:hồ|nghiệp|đội|phục|thời|ý))',
  'kr|zł|złotych|Kč|korun|forint|руб(?:л[ьяие]й?)?|грн|лв|долл?ар(?:а|ов|ів)?|евро|ευρώ',
].join('|');
/** In these scripts the next word, or an ending, may follow without a space. Common words that start alike are left out. */
const UNSPACED_NAMES =
  '[美欧歐日港]?元(?![素旦宵])|[円圓]|块钱|人民币|英镑|米?ドル|ユーロ|원(?![칙본래두격룸하])|달러|유로|' +
  'บาท|ดอลลาร์|ريال|دولار|درهم|دينار|يورو|रुप[यए]|डॉलर';
const CENTS = '¢|[Cc]ents?|centimes?|centavos?|céntimos?|pence';
/** Spaces, and the emphasis of Markdown and HTML. Other tags part cells and lines. */
const GAP = String.raw`(?:[\p{Zs}\t*_\x60]|&nbsp;|</?(?:[biu]|em|strong|span|code|mark|small|sup)>){0,4}`;

const before = (currency: string): RegExp => new RegExp(`(?<=((?:${currency})${GAP}[-−+(]?))`, 'uy');
const after = (currency: string): RegExp => new RegExp(`${GAP}(?:${currency})`, 'uy');
const wordAfter = (currency: string): RegExp => after(String.raw`(?:${currency})(?![\p{L}\d])`);

const BEFORE = before(String.raw`${SIGN}|\b(?:${CODES}|R[sp]\.?|kr\.?)`);
// In "2 $50 vouchers" the sign belongs to the next number.
const AFTER = after(String.raw`(?:${SIGN})(?!\d)|${UNSPACED_NAMES}|(?:${CODES}|-?(?:${NAMES}))(?![\p{L}\d])`);
const CENTS_AFTER = after(String.raw`(?:${CENTS})(?!\p{L})`);

const PRICE = /[.,]\d\d$|\d\D\d{3}$/;
/** 10.30 may be a time, a day or a version: "10.30 MAD", "Fr. 24.12.", "PHP 8.10". */
const PRICE_UNLIKE_TIME = new RegExp(String.raw`^(?![0-3]?\d\.[0-5]\d$).*(?:${PRICE.source})`);
const BESIDE_TIMES = 'MAD|PHP';
const RARE_CODE = `(?!${BESIDE_TIMES})(?:${ANY_CODE})`;

/** A currency that may mean something else, and how a number must be written for it to count. */
type Doubtful = readonly [currency: RegExp, digits: RegExp];

const DOUBTFUL_BEFORE: readonly Doubtful[] = [
  [before(String.raw`\b(?:${RARE_CODE}|Euro|RM|S/)|(?:\p{Sc}|\b(?:${CODES}))(?:\)?${GAP}:)`), PRICE],
  [before(String.raw`\b(?:${BESIDE_TIMES}|Fr\.)`), PRICE_UNLIKE_TIME],
];
const DOUBTFUL_AFTER: readonly Doubtful[] = [
  [wordAfter(String.raw`${RARE_CODE}|(?:in |\()(?:${CODES})`), PRICE],
  [wordAfter(BESIDE_TIMES), PRICE_UNLIKE_TIME],
  // Feet are grouped with a comma, and forints are not.
  [wordAfter('Ft'), /\d[.\s]\d{3}$/],
  // "2 TL" are teaspoons in German, and "alle 5 lei arriva" is Italian.
  [wordAfter('TL|lei'), /\d\d/],
];

/** The currency that ends at an offset, with the gap after it, or nothing. */
export function currencyBefore(text: string, offset: number, digits: string): string {
  return (matchAt(BEFORE, text, offset) ?? doubtfulAt(DOUBTFUL_BEFORE, text, offset, digits))?.[1] ?? '';
}

/** The currency that starts at an offset, with the gap before it, or nothing. */
export function currencyAfter(text: string, offset: number, digits: string): string {
  return (matchAt(AFTER, text, offset) ?? doubtfulAt(DOUBTFUL_AFTER, text, offset, digits))?.[0] ?? '';
}

function doubtfulAt(all: readonly Doubtful[], text: string, offset: number, digits: string): RegExpExecArray | null {
  for (const [currency, form] of all) {
    const found = form.test(digits) && matchAt(currency, text, offset);
    if (found) return found;
  }
  return null;
}

export function centsAfter(text: string, offset: number): string {
  return matchAt(CENTS_AFTER, text, offset)?.[0] ?? '';
}
