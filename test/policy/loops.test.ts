import { expect, it } from 'vitest';
import type { Entry } from '../../src/core/history.ts';
import { JsonNode } from '../../src/json/node.ts';
import { Patch } from '../../src/json/patch.ts';
import { countRepeats } from '../../src/policy/loops.ts';
import { Result } from '../../src/protocols/history-entries.ts';
import { type ChatMessage, exchange, historyOf } from '../support/history.ts';

const call = (name: string, text = '{}') => ({ id: 'new', name, kind: 'function' as const, arguments: text });
const times = (count: number, turn: (index: number) => ChatMessage[]) =>
  Array.from({ length: count }, (_, index) => turn(index)).flat();
const count = (messages: ChatMessage[], ...calls: ReturnType<typeof call>[]) =>
  countRepeats(historyOf(messages), calls, 20);
const [a, b, c] = ['a', 'b', 'c'].map((name) => exchange([name, '{}', 'same'])) as [
  ChatMessage[],
  ChatMessage[],
  ChatMessage[],
];

it('counts repeats since the last user message, up to the limit', () => {
  expect(
    count(
      times(6, () => a),
      call('a'),
    ),
  ).toBe(6);
  expect(
    count(
      times(50, () => a),
      call('a'),
    ),
  ).toBe(20);
  expect(
    count(
      times(6, () => a),
      call('b'),
    ),
  ).toBe(0);
  expect(count([...times(6, () => a), { role: 'user', content: 'Again.' }, ...a], call('a'))).toBe(1);
});

it('counts the cycles that the calls continue', () => {
  expect(
    count(
      times(5, () => [...a, ...b, ...c]),
      call('a'),
    ),
  ).toBe(5);
  expect(
    count(
      times(5, () => [...a, ...a, ...b]),
      call('a'),
    ),
  ).toBe(5);
  expect(
    count(
      times(5, () => [...a, ...b, ...c]),
      call('b'),
    ),
  ).toBe(1);
});

it('ignores spacing, key order and the order of parallel calls, but no digit', () => {
  const turns = times(4, (index) =>
    index % 2
      ? exchange(['a', '{"x":1,"y":"é"}', '1'], ['b', '{}', '2'])
      : exchange(['b', '{ }', '2'], ['a', '{"y": "\\u00e9", "x": 1}', '1']),
  );
  expect(count(turns, call('b'), call('a', '{"y":"é","x":1}'))).toBe(4);
  expect(
    count(
      times(4, () => exchange(['a', '[9007199254740993]', ''])),
      call('a', '[9007199254740992]'),
    ),
  ).toBe(0);
});

it('sees no loop in polling whose results change', () => {
  expect(
    count(
      times(30, (index) => exchange(['a', '{}', `${index}%`])),
      call('a'),
    ),
  ).toBe(1);
  expect(
    count(
      times(30, (index) => [...b, ...exchange(['a', '{}', `${index}%`])]),
      call('b'),
    ),
  ).toBe(1);
});

const caption = { type: 'text', text: 'The screen.' };
const image = (data: string) => ({ type: 'image', source: { type: 'base64', data } });
const cached = (part: object) => ({ ...part, cache_control: { type: 'ephemeral' } });

it.each([
  ['images that change', [caption, image('AA')], [caption, image('AB')], 1],
  ['files that change', [{ type: 'input_file', file_id: 'f1' }], [{ type: 'input_file', file_id: 'f2' }], 1],
  ['bare data that changes', [1, 2], [1, 3], 1],
  ['the same image, with the cache mark moved on', [caption, image('AA')], [caption, cached(image('AA'))], 2],
  ['the same text, made a part for its cache mark', caption.text, [cached(caption)], 2],
])('compares all of a result: %s', (_name, older, newer, repeats) => {
  const entries = [older, newer].flatMap((content) => {
    const holder = JsonNode.parse(JSON.stringify({ content }));
    return [historyOf(a).entries()[0] as Entry, new Result('call_0', holder, 'content', new Patch(holder))];
  });
  const history = { complete: true, entries: () => entries, backwards: () => entries.toReversed() };
  expect(countRepeats(history, [call('a')], 20)).toBe(repeats);
});

it('reads only the end, and no result unless calls repeat', () => {
  let read = 0;
  const entries = historyOf(times(500, (index) => exchange(['a', `[${index}]`, '']))).backwards();
  function* backwards(): Iterable<Entry> {
    for (const entry of entries) {
      read++;
      yield Object.defineProperty(entry, 'text', { get: () => expect.unreachable() });
    }
  }
  expect(countRepeats({ complete: true, entries: () => expect.unreachable(), backwards }, [call('a')], 20)).toBe(0);
  expect(read).toBeLessThan(12);
});
