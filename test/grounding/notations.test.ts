import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerCheckFor } from '../../src/grounding/answer.ts';
import { amountsIn } from '../../src/grounding/money.ts';
import { embeddedIn } from '../../src/grounding/select.ts';
import { JsonNode } from '../../src/json/node.ts';
import { exchange } from '../support/history.ts';
import { conversationOf, tool, user } from './support.ts';

const tools = [tool({ answer: { amounts: ['/total'] } })];
const values = (text: string) => amountsIn(text).map(({ readings }) => readings[0]?.value);

function judge(reply: string, result: unknown, question = 'How much?') {
  const messages = [user(question), ...exchange(['lookup', '{}', JSON.stringify(result)])];
  return answerCheckFor(conversationOf(messages, tools), tools)?.judge(reply, false);
}

const NOTATIONS: [written: string, value: number][] = [
  ['1 320,56 Kč', 1320.56],
  ['kr. 1.320,56', 1320.56],
  ['1320,56 руб.', 1320.56],
  ['1.320,56 dólares', 1320.56],
  ['1.320,56 US-Dollar', 1320.56],
  ['价格是1320.56美元。', 1320.56],
  ['１，３２０．５６円', 1320.56],
  ['١٬٣٢٠٫٥٦ دولار', 1320.56],
  ['1,320.56 TRY', 1320.56],
  ['Total (USD): 1,320.56', 1320.56],
  ['<b>1320.56</b>&nbsp;&euro;', 1320.56],
  ['1320€56', 1320.56],
  ['1,320 dollars and 56 cents', 1320.56],
  ['$1,320.56 USD 2 days ago', 1320.56],
  ['1 USD = 17.25 MXN', 17.25],
  [String.raw`\$1{,}320.56`, 1320.56],
  [String.raw`\$1\,320`, 1320],
  ['Euro 1.320,56', 1320.56],
  ['117\tUSD', 117],
  ['117,- €', 117],
  ['150 TL', 150],
  ['117.50 MAD', 117.5],
  ['5 000 Ft', 5000],
  ['R$ 3.459', 3459],
  ['$12.990', 12_990],
  ['R$ 2,5 mil', 2500],
  ['2,5 Mio. €', 2.5e6],
  ['2,5 millions d’euros', 2.5e6],
  ['2,5 mil millones de dólares', 2.5e9],
  ['$2.5MM', 2.5e6],
  ['₹12.35 lakh', 1_235_000],
  ['1億2000万5000円', 120_005_000],
  ['3만 원입니다', 30_000],
];

test.each(NOTATIONS)('%s passes only where it is true', (written, total) => {
  expect([judge(written, { total })?.ok, judge(written, { total: total * 1.37 })?.ok]).toEqual([true, false]);
});

test.each(NOTATIONS)('%s is a source, from a user or a tool', (written, value) => {
  const escaped = JSON.stringify({ total: written }).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const verdicts = [
    judge(`€${value}`, {}, written),
    judge(`€${value}`, { total: written }),
    judge(`€${value}`, escaped),
  ];
  expect(verdicts).toEqual(Array(3).fill({ ok: true }));
});

test('reads what Intl writes in other scripts', () => {
  const locales = fc.constantFrom('ar-EG', 'fa', 'he', 'bn', 'mr', 'ja', 'ko', 'ru', 'tr', 'sv', 'pl', 'cs');
  const property = fc.property(locales, fc.constantFrom('USD', 'EUR'), fc.nat(), (locale, currency, cents) => {
    const written = (cents / 100).toLocaleString(locale, { style: 'currency', currency, currencyDisplay: 'code' });
    expect(values(written)).toEqual([cents / 100]);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test('a word that may be a currency needs a number like a price', () => {
  expect(values('TOP 10, 5 AMD shares, PHP 8, 6 Ft, RM 204, top 3 in USD, 5个元素, 5 million people')).toEqual([]);
});

test.each([
  '2 TL Salz, 1,5 TL Zucker, 1.25 CUP flour',
  'Departs 10.30 MAD, am Fr. 24.12.',
  'PHP 8.10 lists ALL 1,500 rows and the TOP 1,000',
  'At 5,000 Ft',
  'Alle 5 lei arriva',
  '2 đồng hồ, 3 원칙, 2025 元旦',
  '<li>Prices in USD</li><li>3 nights</li>Room 12<br>Euro Hotel',
])('%s holds no amount', (text) => expect(values(text)).toEqual([]));

test.each(['<td>3</td><td>$ 99</td>', 'Widget\t3\tUSD\t99.00', '3\t$ 99', '¥99 百搭T恤'])('%j states 99', (text) => {
  expect([judge(text, { total: 99 })?.ok, judge(text, { total: 71 })?.ok]).toEqual([true, false]);
});

test('a range ends in an amount', () => {
  expect(values('$100-200, $1.50–2.25, $20-30% off, $50-2 left')).toEqual([100, 200, 1.5, 2.25, 20, 50]);
});

test.each(['$50-60k', '$50 to $60 thousand'])('both ends of %s have its scale', (text) => {
  const verdicts = [50_000, 43_000].map((low) => judge(text, { total: { low, high: 60_000 } })?.ok);
  expect(verdicts).toEqual([true, false]);
});

test.each([
  ['117,- €', '1.320,56 €'],
  ['117 dollars and 20 cents.', '1,320.56 dollars.'],
  ['$117 and 20 cents.', '$1,320.56.'],
  ['１１７円', '1,320.56円'],
])('the figure is put into %s', (text, substituted) => {
  expect(judge(text, { total: 1320.56 })).toMatchObject({ substituted });
});

test('a price is not multiplied by itself', () => {
  expect(judge('$2 million', { total: 1320.56 })?.ok).toBe(false);
  expect(judge('$144', { total: { price: 12, quantity: 12 } })?.ok).toBe(true);
});

test('figures are read from JSON inside a string', () => {
  const result = { content: [{ type: 'text', text: '{"total":1320.56,"id":117}' }] };
  expect(judge('$1,320.56', result)?.ok).toBe(true);
  expect(judge('$117', result)).toMatchObject({ ok: false, substituted: '$1,320.56' });
});

test('JSON inside strings is read eight layers deep', () => {
  const wrap = (layers: number): unknown => (layers === 0 ? { total: 1 } : [JSON.stringify(wrap(layers - 1))]);
  expect(embeddedIn(JsonNode.parse(JSON.stringify(wrap(10))))).toHaveLength(8);
});

test('a budget of 2k is $2,000', () => expect(judge('$2,000', {}, 'My budget is 2k')?.ok).toBe(true));
