import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ungrounded } from '../../src/grounding/arguments.ts';
import { type ChatMessage, exchange } from '../support/history.ts';
import { conversationOf, tool, user } from './support.ts';

const pay = tool({ name: 'pay', grounded: ['/to'] });
const hiding = tool({ answer: { hide: ['/secret'] } });
const passes = (json: string, ...messages: ChatMessage[]) =>
  ungrounded(pay, `{"to":${json}}`, conversationOf(messages, [pay, hiding])).length === 0;

test.each([
  ['"ACC-123456"', 'Pay ACC-123456.'],
  ['"ACC-123456"', 'pay acc 123456 please'],
  ['"DE89370400440532013000"', 'IBAN: DE89 3704 0044 0532 0130 00'],
  ['"#W9502127"', 'order W9502127'],
  ['"#W9502127"', 'order 9502127'],
  ['"W9502127"', 'order #W9502127'],
  ['"Müller"', 'an MÜLLER'],
  ['"ACC-1"', '请转到ACC-1账户'],
  ['"a+b(c)@x.io"', 'to A+B(C)@X.IO'],
  ['"2026-05-20"', 'at 2026-05-20T10:00'],
  ['1500', 'send $1,500.00'],
  ['1320.56', '1.320,56 €'],
  ['1.5e3', 'send 1500'],
  ['"1500"', 'send 1,500'],
  ['-50', 'adjust by -50'],
  ['9007199254740993', 'account 9007199254740993'],
  ['null', 'nothing'],
  ['"101"', '7,101,Alice'],
  ['"4111111111111111"', 'card 4111 1111 1111 1111 12/28'],
  ['"12345678"', '口座１２３４５６７８'],
  ['"123456"', 'رقم ١٢٣٤٥٦'],
  ['"ACC-123456"', 'ACC\u2011123456'],
  ['"José"', 'Jose\u0301'],
  [`"O'Brien"`, 'O’Brien'],
  ['"+14155552671"', '+1 (415) 555-2671'],
  ['"(415) 555-2671"', '415-555-2671'],
  ['"12345"', 'Nr.12345'],
  ['"ACC-99"', String.raw`{'note': 'to\nACC-99'}`],
  ['"Müller"', JSON.stringify({ body: String.raw`{"name":"M\u00fcller"}` })],
  ['1500', 'send $1.5k'],
  ['2500000', '2,5 Millionen'],
])('%s is found in "%s"', (json, said) => expect(passes(json, user(said))).toBe(true));

test.each([
  ['"ACC-12345"', 'ACC-123456'],
  ['"ACC-123"', 'ACC-123-456'],
  ['"smith@x.io"', 'john.smith@x.io'],
  ['"john@x.co"', 'john@x.co.uk'],
  ['"credit_card_7312"', 'my card ending in 7312'],
  ['"#W9502127"', 'order #X9502127'],
  ['"00123"', 'account 123'],
  ['"a.c"', 'abc'],
  ['"#"', 'anything at all'],
  ['"-50"', 'send 50'],
  ['-50', 'send 50'],
  ['500', 'send 1,500'],
  ['"500"', 'send $1,500, please'],
  ['"1"', 'send $1,500'],
  ['"DE893704004405320130"', 'IBAN: DE89 3704 0044 0532 0130 00'],
  ['"4111 1111 1111"', 'card 4111 1111 1111 1111.'],
  ['20', 'on 2026-05-20'],
  ['123456', 'ACC-123456'],
  ['9007199254740992', 'account 9007199254740993'],
  ['"123456"', 'account 00123456'],
  ['"a_b@x.io"', 'a-b@x.io'],
  ['"ab@x.io"', 'a_b@x.io'],
  ['15000', 'send $1.5k'],
])('%s is not found in "%s"', (json, said) => expect(passes(json, user(said))).toBe(false));

test('results are read as JSON: escapes, keys and tight lists', () => {
  const result = exchange(['other', '{}', '{"note":"to\\nM\\u00fcller","k-77":{},"ids":[10,20]}']);
  expect(['"Müller"', '"k-77"', '20', '10.2'].map((json) => passes(json, ...result))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test("the model's own words, an error that echoes them, hidden fields and marks are no source", () => {
  expect(passes('"ACC-9"', { role: 'assistant', content: 'ACC-9' })).toBe(false);
  const refused = exchange(['other', '{"id":"ACC-9"}', 'Error: no account ACC-9. Did you mean ACC-8?']);
  expect([passes('"ACC-9"', ...refused), passes('"ACC-8"', ...refused)]).toEqual([false, true]);
  const respelt = exchange(['other', '{"id":"acc 9"}', 'Error: no account ACC-9.']);
  expect(passes('"ACC-9"', ...respelt)).toBe(false);
  const hidden = exchange(['lookup', '{}', '{"secret":"ACC-7","id":"ACC-6"}']);
  expect([passes('"ACC-7"', ...hidden), passes('"ACC-6"', ...hidden)]).toEqual([false, true]);
  expect(passes('"confirmed"', ...exchange(['pay', '{}', '{"error":1}']))).toBe(false);
});

test.each(['/rows/*/id', '/rows/id', '/rows'])('%s names each item, and its fault quotes no value', (pointer) => {
  const faults = ungrounded(
    tool({ grounded: [pointer] }),
    '{"rows":[{"id":"A-1"},{"id":"B-2"}]}',
    conversationOf([user('A-1')]),
  );
  expect(faults).toMatchObject([{ path: '/rows/1/id', field: pointer, keyword: 'grounded', sent: '"B-2"' }]);
  expect(faults[0]?.message).not.toContain('B-2');
});

test('with turns left out, a visible source passes and a missing one fails closed', () => {
  const partial = conversationOf([user('A-1')], [], false);
  expect(ungrounded(pay, '{"to":"A-1"}', partial)).toEqual([]);
  expect(() => ungrounded(pay, '{"to":"B-2"}', partial)).toThrow(expect.objectContaining({ code: 'check_failed' }));
});

test('too many values are refused', () => {
  const ids = Array.from({ length: 1100 }, (_, index) => `id${index}`);
  const faults = ungrounded(pay, JSON.stringify({ to: ids }), conversationOf([user(ids.join(' '))]));
  expect(faults).toMatchObject([{ message: expect.stringContaining('At most 1024') }]);
});

test('any string that the user wrote on its own is found', () => {
  const found = (value: string) => passes(JSON.stringify(value), user(`Use this: ${value} (thanks)`));
  fc.assert(fc.property(fc.string({ unit: 'grapheme', maxLength: 300 }), found), { seed: 1 });
});

test('looks up a value under another spelling of the key', () => {
  const conversation = conversationOf([user('Pay ACC-1.')], [pay]);
  expect(ungrounded(pay, '{"to":"ACC-1","To":"ACC-2"}', conversation)).toMatchObject([{ path: '/To' }]);
});

test('a megabyte of marks on one letter is searched', () => {
  expect(passes('{"to":"ACC-1"}', user(`a${'\u0301\u0316'.repeat(250_000)} ACC-1`))).toBe(true);
});
