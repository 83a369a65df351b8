import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { AnswerChecks } from '../../src/core/tool.ts';
import { answerCheckFor } from '../../src/grounding/answer.ts';
import { amountsIn } from '../../src/grounding/money.ts';
import { type ChatMessage, exchange } from '../support/history.ts';
import { conversationOf, tool, user } from './support.ts';

function checkAfter(messages: ChatMessage[], answer: AnswerChecks, complete = true) {
  const tools = [tool({ answer })];
  return answerCheckFor(conversationOf(messages, tools, complete), tools);
}
const returned = (result: unknown) => exchange(['lookup', '{}', JSON.stringify(result)]);
const values = (text: string) => amountsIn(text).map(({ readings }) => readings[0]?.value);

describe('notations', () => {
  test.each([
    '$1,320.56',
    '1.320,56 €',
    'USD 1 320.56',
    "CHF 1'320.56",
    '1320.56 dollars',
    'US$1320.56.',
    '€1320,56',
    '$**1,320.56**',
    '-$1,320.56',
    '1320.56USD',
    '1,320.56 Canadian dollars',
    '1,320.56 U.S. Dollars',
    '1,320.56 British pounds',
    '1320.56 EUROS',
  ])('%s', (text) => expect(values(`It is ${text}`)).toEqual([1320.56]));

  test('scales, cents and neighbours', () => {
    expect(values('$1.5 million, $2k, 99 cents, ₹1,32,000, $.50')).toEqual([1.5e6, 2000, 0.99, 132_000, 0.5]);
    expect(values('2 $50 vouchers, 3 USD 20 notes, and $5 monthly')).toEqual([50, 20, 5]);
    expect(values('1,320.56 USD 3 days ago, 5 € 2 Tage, $4 thousand')).toEqual([1320.56, 5, 4000]);
    expect(values('On 2026-05-20 at 10:30, 3 bags of 50 pounds, order #1234, 12.5%')).toEqual([]);
  });

  test('reads what Intl writes', () => {
    const locales = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'nl-NL', 'pt-BR');
    const property = fc.property(locales, fc.constantFrom('USD', 'EUR', 'CHF'), fc.nat(), (locale, currency, cents) => {
      expect(values((cents / 100).toLocaleString(locale, { style: 'currency', currency }))).toEqual([cents / 100]);
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe('amounts', () => {
  const quote = [
    user('Order 117: 12 shares on May 23. My budget is 9000.'),
    ...returned({ price: 1320.56, fee: 4.95, volume: 310, cost: 801.17 }),
  ];
  const answer = { amounts: ['/price'], hide: ['/cost'] };
  const judge = (text: string, messages = quote) => checkAfter(messages, answer)?.judge(text, false);

  test.each([
    'No money here, just 117 things.',
    '$1,320.56, or $1,321, or $1.3k, or about $1,300',
    'Your budget is $9,000 and the fee $4.95',
    '$1,320.56 plus $4.95 is $1,325.51',
    'With the $4.95 fee it is $1,325.51',
    'They cost $15,846.72',
    'A total of $15,851.67: $15,846.72 and a fee of $4.95',
    'With 8% tax it is $1,426.20',
  ])('passes: %s', (text) => expect(judge(text)).toEqual({ ok: true }));

  test.each(['$117.00', '$12', '$23', '$310', '$801.17', '$1,320.65', '$1,320', '$1,300', '$132,056', '$1.32 million'])(
    'stops %s',
    (text) => expect(judge(text)?.ok).toBe(false),
  );

  test('the feedback holds the true figures, and neither it nor a fault a hidden one', () => {
    const verdict = judge('It is $117.00');
    expect(verdict).toMatchObject({ feedback: expect.stringMatching(/\$117\.00.*lookup\/price = 1320\.56/s) });
    expect(verdict).toMatchObject({ faults: [{ message: expect.not.stringMatching(/\d/) }] });
    expect(JSON.stringify(verdict)).not.toContain('801');
  });

  test.each([
    ['It is $117.00. Yes, $117.', 'It is $1,320.56. Yes, $1,320.56.'],
    ['Es kostet 117,00 €.', 'Es kostet 1.320,56 €.'],
    ['$117.00 or $118.00', undefined],
  ])('substitutes in %s', (text, substituted) => expect(judge(text)).toMatchObject({ ok: false, substituted }));

  test('a later reply is checked too, but nothing is put into it', () => {
    const later = [...quote, { role: 'assistant', content: 'It is $118.00' }, user('Again?')];
    expect(judge('$118.00', later)).toMatchObject({ ok: false, substituted: undefined });
  });

  test('an amount that an earlier reply worked out may be repeated', () => {
    const later = [...quote, { role: 'assistant', content: 'With 8% tax: $1,426.20' }, user('Again?')];
    expect(judge('$1,426.20', later)?.ok).toBe(true);
  });

  test('absurd input fails closed', () => {
    expect(judge(`$${'9'.repeat(400)}`)?.ok).toBe(false);
    const deep = exchange(['lookup', '{}', `${'['.repeat(5000)}5${']'.repeat(5000)}`]);
    expect(() => judge('$5', deep)).toThrow(expect.objectContaining({ code: 'check_failed' }));
  });

  test('tolerance widens the declared figures', () => {
    const check = checkAfter(quote, { amounts: ['/price'], tolerance: 0.02 });
    expect(['$1,300', '$1,290'].map((text) => check?.judge(text, false).ok)).toEqual([true, false]);
  });

  test('figures may be strings, or cents by name', () => {
    const check = checkAfter(returned({ total: '1,320.56', tax_cents: 1999, zip: '77034' }), { amounts: [''] });
    const verdicts = ['$1,320.56', '$19.99', '$1,999', '$77,034'].map((text) => check?.judge(text, false).ok);
    expect(verdicts).toEqual([true, true, false, false]);
  });

  test('a byte order mark does not turn the ids of a result into money', () => {
    const check = checkAfter(exchange(['lookup', '{}', '\uFEFF{"total":20.5,"id":117}']), { amounts: ['/total'] });
    expect(check?.judge('$117', false)).toMatchObject({ ok: false, substituted: '$20.50' });
  });

  test('a figure is found in any notation, however a reply rounds it', () => {
    const notations = fc.constantFrom<(value: number) => unknown>(
      (value) => ({ total: value }),
      (value) => ({ total_cents: Math.round(value * 100) }),
      (value) => ({ total: value.toLocaleString('fr-FR', { style: 'currency', currency: 'EUR' }) }),
      (value) => ({ note: `${Math.round(value * 100)} cents` }),
      (value) => ({ total: `\u00a3${value}` }),
      (value) => ({ note: `$${(value / 1000).toFixed(5)}k` }),
    );
    const cents = fc.oneof(fc.nat(), fc.constantFrom(9996, 99_950, 100_004, 5));
    const property = fc.property(cents, notations, fc.nat(2), (count, write, digits) => {
      const json = JSON.stringify(write(count / 100))
        .replaceAll('\u202f', '\\u202f')
        .replace('\u00a3', '\\u00a3');
      const check = checkAfter(exchange(['lookup', '{}', json]), { amounts: ['/other'] });
      return check?.judge(`$${(count / 100).toFixed(digits)}`, false).ok;
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test.each([
    ['_$5M_', '$5,000,000'],
    ['__$25k__', '$25,000'],
    ['_125 cent_', '$1.25'],
    [String.raw`{"fee":"\u0031\u0037.25"}`, '$17.25'],
    [String.raw`{"fee":"$3\u006b"}`, '$3,000'],
    [String.raw`{"fee":"125\u00a2"}`, '$1.25'],
  ])('emphasis and escapes hide no figure: %s', (result, reply) => {
    const check = checkAfter(exchange(['lookup', '{}', result]), { amounts: ['/other'] });
    expect(check?.judge(reply, false).ok).toBe(true);
  });

  test('the prices of things named by id add up, though the ids were sent with escapes', () => {
    const fares = Array.from({ length: 60 }, (_, at) => ({ id: `FL-${at}`, fare: 100 + ((at * 37) % 101) }));
    for (const hyphen of ['-', String.raw`\u002d`]) {
      const result = JSON.stringify(fares).replaceAll('-', hyphen);
      const check = checkAfter(exchange(['lookup', '{}', result]), { amounts: ['/fare'] });
      expect(check?.judge('FL-21 and FL-43 cost $346', false).ok).toBe(true);
    }
  });

  test('a sum that many figures reach by chance counts only with its working', () => {
    const fares = Array.from({ length: 60 }, (_, index) => ({ fare: 100 + ((index * 37) % 101) }));
    const check = checkAfter(returned(fares), { amounts: [''] });
    expect(check?.judge('$100 + $137 = $237', false).ok).toBe(true);
    expect(check?.judge('$100 + $137 = $251', false).ok).toBe(false);
  });
});

describe('onFailure', () => {
  const answer = { onFailure: 'Not created.' };
  const failure = [user('Book it'), ...returned({ error: 'timeout' })];

  test('replaces text, and leaves a retry alone', () => {
    expect(checkAfter(failure, answer)?.judge('Created!', false)).toEqual({ ok: true, replacement: 'Not created.' });
    expect(checkAfter(failure, answer)?.judge('Retrying.', true)).toEqual({ ok: true });
  });

  test("outlasts another tool's success, a parallel success, and text sent with the result", () => {
    const parallel = exchange(['lookup', '{}', 'Error'], ['lookup', '{}', '{}']);
    for (const messages of [[...failure, ...exchange(['other', '{}', '{}'])], parallel, [...failure, user('Well?')]]) {
      expect(checkAfter(messages, answer)?.judge('Created!', false)).toHaveProperty('replacement');
    }
  });

  test('ends with a successful retry, or the next turn', () => {
    expect(checkAfter([...failure, ...returned({ id: 1 })], answer)).toBeUndefined();
    expect(checkAfter([...failure, { role: 'assistant', content: 'No.' }, user('Hi')], answer)).toBeUndefined();
  });
});

test('nothing is held before a result, and missing turns fail closed', () => {
  const failsClosed = expect.objectContaining({ code: 'check_failed' });
  expect(checkAfter([user('Hi')], { amounts: [''] })).toBeUndefined();
  expect(checkAfter([user('Hi')], { onFailure: 'No.' }, false)).toBeUndefined();
  expect(() => checkAfter([user('Hi')], { amounts: [''] }, false)).toThrow(failsClosed);
  expect(() => checkAfter([{ role: 'tool', content: '{}' }], { onFailure: 'No.' }, false)).toThrow(failsClosed);
});
