import { matchAt } from './numbers.ts';

const CODES =
  'USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|HKD|SGD|INR|KRW|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|UAH|ILS|AED|SAR|ZAR|NGN|' +
  'KES|EGP|BRL|MXN|ARS|CLP|COP|IDR|MYR|THB|VND|TWD|PKR|usd|eur|gbp|chf';
/** Many of the others are also words, tickers or airports: ALL, TRY, AMD, MAD. */
const ANY_CODE = Intl.supportedValuesOf('currency').join('|');
const SIGN = String.raw`\p{Sc}|&(?:euro|pound|yen|dollar|#36);`;
const COUNTRY = String.raw`(?:US|USA|U\.S\.|ABD|[A-Z][a-z]{3,12})[ -]`;
const NAMES = [
  `(?:${COUNTRY})?(?:[Dd][oó]ll?[aá]r(?:e?s|i|ı|a|ów)?|DOLLARS?|[Ee]ur[oó][sa]?|EUROS?|[Rr]upees?|[Pp]esos?)`,
  `(?:${COUNTRY})?(?:[Ff]rancs?|Franken|[Yy]en|[Yy]uan|[Kk]ron(?:or|er|en)|[Rr]o?ubles?|[Dd]irhams?|[Rr]iyals?)`,
  'bucks?|quid|British [Pp]ounds?|pounds? sterling|[Rr]eais|[Rr]upiah|ringgit|baht|naira|lira|lei|đồng',
  'kr|zł|złotych|Kč|korun|forint|TL|руб(?:л[ьяие]й?)?|грн|лв|долл?ар(?:а|ов|ів)?|евро|ευρώ',
].join('|');
/** In these scripts the next word, or an ending, may follow without a space. */
const UNSPACED_NAMES =
  '[美欧歐日港]?元(?!素)|[円圓]|块钱|人民币|英镑|米?ドル|ユーロ|원|달러|유로|บาท|ดอลลาร์|ريال|دولار|درهم|دينار|يورو|रुप[यए]|डॉलर';
const CENTS = '¢|[Cc]ents?|centimes?|centavos?|céntimos?|pence';
/** Spaces, and the emphasis of Markdown and HTML. */
const GAP = String.raw`(?:[\p{Zs}\t*_\x60]|&nbsp;|</?[a-z]{1,6}>){0,4}`;

const before = (currency: string): RegExp => new RegExp(`(?<=((?:${currency})${GAP}[-−+(]?))`, 'uy');
const after = (currency: string): RegExp => new RegExp(`${GAP}(?:${currency})`, 'uy');

const BEFORE = before(String.raw`${SIGN}|\b(?:${CODES}|R[sp]\.?|kr\.?)`);
// In "2 $50 vouchers" the sign belongs to the next number.
const AFTER = after(String.raw`(?:${SIGN})(?!\d)|${UNSPACED_NAMES}|(?:${CODES}|-?(?:${NAMES}))(?![\p{L}\d])`);
const CENTS_AFTER = after(String.raw`(?:${CENTS})(?!\p{L})`);

// These may mean something else, so they count only beside a number that is written like a price.
const DOUBTFUL_BEFORE = before(String.raw`\b(?:${ANY_CODE}|Euro|RM|Fr\.|S/)|(?:\p{Sc}|\b(?:${CODES}))(?:\)?${GAP}:)`);
const DOUBTFUL_AFTER = after(String.raw`(?:${ANY_CODE}|Ft|(?:in |\()(?:${CODES}))(?![\p{L}\d])`);
const LIKE_A_PRICE = /[.,]\d\d$|\d\D\d{3}$/;

/** The currency that ends at an offset, with the gap after it, or nothing. */
export function currencyBefore(text: string, offset: number, digits: string): string {
  const doubtful = LIKE_A_PRICE.test(digits) ? matchAt(DOUBTFUL_BEFORE, text, offset) : null;
  return (matchAt(BEFORE, text, offset) ?? doubtful)?.[1] ?? '';
}

/** The currency that starts at an offset, with the gap before it, or nothing. */
export function currencyAfter(text: string, offset: number, digits: string): string {
  const doubtful = LIKE_A_PRICE.test(digits) ? matchAt(DOUBTFUL_AFTER, text, offset) : null;
  return (matchAt(AFTER, text, offset) ?? doubtful)?.[0] ?? '';
}

export function centsAfter(text: string, offset: number): string {
  return matchAt(CENTS_AFTER, text, offset)?.[0] ?? '';
}
