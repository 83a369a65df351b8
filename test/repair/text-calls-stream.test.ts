import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findTextCalls } from '../../src/repair/text-calls/find.ts';
import { TextCallWatcher } from '../../src/repair/text-calls/watcher.ts';
import { BARE, NATIVE, tools } from './text-calls-samples.ts';

const RUNS = { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 1500) };
const writers = [...Object.values(NATIVE), ...Object.values(BARE)];

/** What the watcher has released after each delta. */
function watch(text: string, sizes = [1]): number[] {
  const watcher = new TextCallWatcher(tools);
  const released: number[] = [];
  for (let at = 0; at < text.length; ) {
    const size = sizes[released.length % sizes.length] ?? 1;
    released.push(watcher.push(text.slice(at, at + size)));
    at += size;
  }
  return released;
}

const host = fc.string({ unit: fc.constantFrom(...'a1 \n"\'\\{}[](),:=#/<>`é😀'), maxLength: 12 });
const sample = fc.record({ write: fc.constantFrom(...writers), host, count: fc.integer() });
const written = sample.map(({ write, host, count }) => write(host, count));
const token = fc.constantFrom(
  ...new Set(writers.flatMap((write) => write('a', 1).split(/(<[^<>]*>|\W)/))),
  ...['<tool_response>', '[END_TOOL_REQUEST]', '#'],
  ...['<think>', '</think>', '```', '~~~', '\n', '\n\n', '\n> ', '    ', 'Hello. ', '[TOOL_CALLS]', "'''", '/*', '//'],
);
const fragment = fc
  .tuple(written, fc.nat(200), fc.nat(20))
  .map(([text, at, gap]) => text.slice(0, at) + text.slice(at + gap));
const soup = fc.array(fc.oneof(token, token, written, fragment), { maxLength: 6 }).map((parts) => parts.join(''));
const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 4 });

it('reads back whatever was written', () => {
  fc.assert(
    fc.property(sample, ({ write, host, count }) => {
      // Between tags, one line with a break on each side has two readings.
      fc.pre(!/^\n.*\n *$/.test(host));
      const calls = findTextCalls(write(host, count), tools)?.calls;
      expect(calls?.map((call) => call.defect ?? JSON.parse(call.arguments))).toEqual([{ host, count }]);
    }),
    RUNS,
  );
});

it('never makes a different call of a prefix', () => {
  fc.assert(
    fc.property(written, (text) => {
      const whole = findTextCalls(text, tools)?.calls[0];
      for (let length = 0; length < text.length; length++) {
        const calls = findTextCalls(text.slice(0, length), tools)?.calls ?? [];
        for (const call of calls) if (!call.defect) expect(call, text.slice(0, length)).toEqual(whole);
      }
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 5 },
  );
});

it('never releases a part of a call, however the text is cut', () => {
  fc.assert(
    fc.property(soup, sizes, (text, cuts) => {
      const found = findTextCalls(text, tools);
      const released = watch(text, cuts);
      expect(released).toEqual(released.toSorted((a, b) => a - b));
      expect(released.at(-1) ?? 0).toBeLessThanOrEqual(found?.start ?? text.length);
      expect(found?.calls.length).not.toBe(0);
    }),
    RUNS,
  );
});

it('releases the prose before a call, and nothing else', () => {
  for (const write of writers) expect(watch(write('a', 1)).at(-1), write('a', 1)).toBe(0);
  for (const write of Object.values(NATIVE)) expect(watch(`On it.\n${write('a', 1)}`).at(-1)).toBe(7);
});

it.each([
  'H',
  'pint',
  'ping m',
  'get_ti.x',
  '```python\nd = ',
  '```python\nim',
  '```ts',
  '[l',
  '[ping]',
  '[1',
  '{"h',
  '{"name": "Bean"',
  '{"id": 7, "price',
  '{"type": "object"',
  'Is a < ',
  'A <di',
  'A <table',
  'Not `<tool_call>{"name":',
  'Use <tool_call> tags to',
  '<tool_call>{"name":"ping"}</tool_call> Sh',
])('holds nothing once it has seen %j', (text) => {
  expect(watch(text).at(-1)).toBe(text.length);
});

it('lets go of a long example soon after prose follows it', () => {
  const example = NATIVE.hermes?.('a'.repeat(1000), 1);
  const text = `${example}${' More prose.'.repeat(25)}`;
  expect(watch(text, [4]).at(-1)).toBe(text.length);
});
