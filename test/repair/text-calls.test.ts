import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { findTextCalls } from '../../src/repair/text-calls/find.ts';
import { BARE, NATIVE, tools, toolsOf } from './text-calls-samples.ts';

const PING = { id: '', name: 'ping', kind: 'function', arguments: '{"host":"7","count":2}' };
const CALL = '{"name":"ping","arguments":{"host":"a"}}';
const HERMES = `<tool_call>${CALL}</tool_call>`;

const find = (text: string) => findTextCalls(text, tools);
const summary = (text: string) =>
  find(text)?.calls.map((call) => (call.defect ? 'defect' : call.name + call.arguments));
const qwen = (key: string, value: string, name = 'ping') =>
  `<function=${name}>\n<parameter=${key}>\n${value}\n</parameter>\n</function>`;

const endsCut = (text: string) =>
  find(text)
    ?.calls.slice(-1)
    .some(({ defect }) => defect?.includes('cut off'));

describe.each(Object.entries(NATIVE))('%s', (_, write) => {
  const text = write('7', 2);

  it('is a call alone, after prose and twice over', () => {
    expect(find(text)).toEqual({ calls: [PING], start: 0 });
    expect(find(`On it.\n${text}\n`)).toEqual({ calls: [PING], start: 7 });
    expect(find(`${text}\n${text}`)?.calls).toEqual([PING, PING]);
  });

  it('is left alone when quoted', () => {
    const quotes = [
      `Write \`${text}\``,
      `Like this:\n\`\`\`\`\n${text}\n\`\`\`\``,
      `Like this:\n~~~\n${text}\n~~~`,
      `Like this:\n\n${text.replace(/^/gm, '    ')}`,
      text.replace(/^/gm, '> '),
      `${text}\nShall I send that?`,
      `<think>Perhaps ${text}`,
      `<think>${text}</think>`,
    ];
    for (const quote of quotes) expect(find(quote), quote).toBeUndefined();
  });

  it('is still a call when it names an unknown tool', () => {
    expect(find(text.replace('ping', 'wire'))?.calls).toMatchObject([{ name: 'wire' }]);
  });

  it('is truncated when cut inside its arguments', () => {
    const found = find(text.slice(0, text.lastIndexOf('count')));
    expect(found).toMatchObject({ calls: [{ name: 'ping', defect: expect.stringContaining('cut off') }] });
  });
});

describe.each(Object.entries(BARE))('%s, with no marker', (_, write) => {
  const text = write('7', 2);

  it('is a call as the whole reply', () => {
    expect(find(text)).toEqual({ calls: [PING], start: 0 });
    expect(find(`<think>Hm.</think>\n${text}`)).toEqual({ calls: [PING], start: 18 });
  });

  it('is no call beside prose, or to an unknown tool', () => {
    for (const other of [`For example:\n${text}`, `${text}\nis an example.`, text.replace('ping', 'wire')]) {
      expect(find(other), other).toBeUndefined();
    }
  });
});

it.each([
  [`${CALL}\n${CALL};${CALL}`, Array(3).fill('ping{"host":"a"}')],
  ["[ping(host='it\\'s)', quiet=True,), get_time()]", ['ping{"host":"it\'s)","quiet":true}', 'get_time{}']],
  ['[ping(), wire(to=1)]', ['ping{}', 'wire{"to":1}']],
  ['```python\n[get_time())]\n```', ['get_time{}']],
  [`<?xml ?>\n${CALL}\n<?xml ?>`, ['ping{"host":"a"}']],
  ['ping(\n  host=r"\\n",  # where\n  count=2  # how often\n)', ['ping{"host":"\\\\n","count":2}']],
  ['get_time({"zone":"UTC"})', ['get_time{"zone":"UTC"}']],
  [`${HERMES}<|observation|>\n`, ['ping{"host":"a"}']],
  ['<invoke name="ping"><parameter name="size">\nauto\n</parameter></invoke>', ['ping{"size":"auto"}']],
  ['GetTime()', ['GetTime{}']],
  ['ping(count=12345678901234567890)', ['ping{"count":12345678901234567890}']],
  ['ping(count=1, count=2)', ['ping{"count":1,"count":2}']],
  ['<tool_call>{"name":"get_time"}</tool_call>', ['get_time{}']],
  ['<tool_call>get_time</tool_call>', ['get_time{}']],
  ['<function=get_time></function>', ['get_time{}']],
  [`<tool_call>${CALL}}</tool_call>`, ['ping{"host":"a"}']],
  [`<tool_call>[${CALL}}]</tool_call>`, ['ping{"host":"a"}']],
  [`<tool_call>[${CALL}]}]`, ['ping{"host":"a"}']],
  ['<tool_call>[{"name":"ping","arguments":{"host":"a"}]}]</tool_call>', ['ping{"host":"a"}']],
  ['<tool_call>[{"name":"ping","arguments":{"host":"a"}]}]', ['ping{"host":"a"}']],
  [`\`\`\`xml\n${HERMES}\n\`\`\``, ['ping{"host":"a"}']],
  [`It's a \`ping\`. ${HERMES}`, ['ping{"host":"a"}']],
  [`A stray \` mark.\n${HERMES}`, ['ping{"host":"a"}']],
  [`\`\`\`sh\nls\n\`\`\`\n${HERMES}`, ['ping{"host":"a"}']],
  [`Maybe ${HERMES} would do.</think>${HERMES}`, ['ping{"host":"a"}']],
  [`<|channel|>analysis<|message|>Go.<|end|>${NATIVE.harmony?.('a', 1)}`, ['ping{"host":"a","count":1}']],
  ["<tool_call>{'name': 'ping', 'arguments': {'count': 1/6}}</tool_call>", ["ping{'count': 1/6}"]],
  ['<|tool_call>call:ping{via:{to:<|"|>a,b:}<|"|>,n:[1]}}<tool_call|>', ['ping{"via":{"to":"a,b:}","n":[1]}}']],
  ['call:ping{host:7,count:2}', ['ping{"host":"7","count":2}']],
])('reads %s', (text, calls) => {
  expect(summary(text)).toEqual(calls);
});

it.each([
  ['host', '007', '"007"'],
  ['host', 'true', '"true"'],
  ['host', ' two\nlines\n', '" two\\nlines\\n"'],
  ['host', 'a </parameter> b <i>', '"a </parameter> b <i>"'],
  ['count', '9007199254740993', '9007199254740993'],
  ['count', '12 or so', '"12 or so"'],
  ['quiet', 'True', 'true'],
  ['ports', '[1,2]', '[1,2]'],
  ['via', '{"a":1}', '{"a":1}'],
  ['label', '5', '"5"'],
  ['size', '5', '5'],
  ['__proto__', 'x', '"x"'],
])('gives the untyped %s %j its type from the schema', (key, value, json) => {
  expect(summary(qwen(key, value))).toEqual([`ping{"${key}":${json}}`]);
});

it('finds the schema of a misspelt tool', () => {
  expect(summary(qwen('count', '2', 'Ping'))).toEqual(['Ping{"count":2}']);
});

it.each([
  qwen('label', 'null'),
  qwen('undeclared', '1'),
  '<function=ping><parameter=host>a\n<parameter=count>2</parameter></function>',
  '<function=ping><parameter=host>a</function>',
  '<function=ping><parameter=host>a</parameter>count 2</function>',
  '<tool_call>{"name":"ping","host":"a"}</tool_call>',
  '<tool_call>{"name":"ping","arguments":{"host":"a"},"count":2}</tool_call>',
  '<tool_call>{"name":"ping","arguments":{"host":"a"}},"count":2}</tool_call>',
  '<tool_call>[{"name":"ping","arguments":{"host":"a"},"required":["host"]}}]',
  `<tool_call>[${CALL}},"count":2}]`,
  '<tool_call>[{"name":"ping","arguments":{"host":"a"}]},"count":2}]</tool_call>',
  '<tool_call>{"name":"ping","name":"get_time","arguments":{}}</tool_call>',
  '<tool_call>{"name":"ping","arguments":{},"parameters":{"host":"a"}}</tool_call>',
  '<tool_call>{"name":"ping","arguments":{"host":"a"}</tool_call>',
  "<tool_call>{'name':'ping','arguments':{'host':'it's'}}</tool_call>",
  '<tool_call>\nplease ping a\n</tool_call>',
  '<function=ping>{"host":"a"}, "count": 2}</function>',
  '[TOOL_CALLS]ping[ARGS]{"host":"a"}, "count": 2}',
  '<invoke name="ping"><parameter name="host">\na\n</parameter></invoke>',
  '<invoke name="ping"><parameter name="host"><![CDATA[a]]></parameter></invoke>',
  '<invoke name="ping"><parameter name="host">a</parameter><param name="count">2</parameter></invoke>',
  '[ping(# the host\n)]',
  '<|tool_call>call:ping{/* the host */}<tool_call|>',
  '<tool_call>{"name":"ping" /* the host */}</tool_call>',
  '[ping(count=10 // n\n)]',
  'ping({"host":"a"})',
  '[ping("a")]',
  '[ping(count=1+1)]',
  '[ping(host="a", # ...\n)]',
  '```tool_code\nping(host=name)\n```',
  'call:ping{host:milk,also:eggs}',
  `${HERMES}\nAnd then:\n${HERMES}`,
])('marks as defective %s', (text) => {
  expect(summary(text)).toEqual(['defect']);
  expect(endsCut(text)).toBe(false);
});

it('drops no key of the envelope that may be an argument', () => {
  const offered = toolsOf({ cancel: { properties: { id: {} } }, list: {} });
  const read = (call: string) => findTextCalls(`<tool_call>${call}</tool_call>`, offered)?.calls[0];
  expect(read('{"name":"cancel","id":7}')?.defect).toBeDefined();
  expect(read('{"name":"cancel","id":7,"arguments":{"id":8}}')).toEqual({
    ...PING,
    name: 'cancel',
    arguments: '{"id":8}',
  });
  expect(read('{"name":"list","id":7}')).toEqual({ ...PING, name: 'list', arguments: '{}' });
});

it('lets no value swallow the next call', () => {
  expect(summary('<function=ping><parameter=host>a</function><function=get_time></parameter></function>')).toContain(
    'defect',
  );
});

it('refuses a model that loops', () => {
  expect(summary('ping()'.repeat(1024))).toHaveLength(1024);
  expect(summary('ping()'.repeat(1025))).toEqual(['defect']);
  expect(summary(`${HERMES}${'"a"<|call|>'.repeat(20_000)}`)).toEqual(['defect']);
});

it('keeps a broken or cut call beside the good ones', () => {
  expect(summary(`<tool_call>{oops}</tool_call>${HERMES}`)).toEqual(['defect', 'ping{"host":"a"}']);
  for (const text of [`${HERMES}<tool_c`, `${HERMES}<tool_call>`, `[${CALL},`, `[${CALL}`, `${CALL}\n{"na`]) {
    expect(summary(text), text).toEqual(['ping{"host":"a"}', 'defect']);
    expect(endsCut(text)).toBe(true);
  }
});

it.each([
  '',
  'ping',
  'ping is a tool',
  'ping(host)',
  'ping(# the host\n)',
  'Action: ping\nAction Input: the host',
  '```js\nget_time({})\n```',
  `<tool_response>${CALL}`,
  `${HERMES}<tool_response>${CALL}`,
  'ping(host="a").wait()',
  '[ping](https://example.com)',
  '{"name":"ping"}',
  '{"name":"ping","description":"Pings.","parameters":{}}',
  '{"type":"function","function":{"name":"ping"}}',
  '{"tool_calls":[]}',
  `{"example":${CALL}}`,
  `${CALL}\n{"answer":1}`,
  '[]',
  '```python\nping(host="a")\n```',
  '```tool_code\nprint(2 - 5)\n```',
  'The marker is <tool_call>',
  'Wrap it in <tool_call> and </tool_call>',
  'Use the <function=name> form',
  '```xml\n<function name="add">\n  <param name="a" type="int"/>\n</function>\n```',
  'Like this:\n<function name="add"></function>',
  '```js\n{ name: "ping", params: { id: 1 } }\n```',
  'ping({host})',
  '<channel><title>News</title></channel>',
])('leaves %j alone', (text) => {
  expect(find(text)).toBeUndefined();
});

it.each([
  ['<function name="ping"><parameter name="host">a</parameter></function>', 'a'],
  [qwen('host', '<function name="add">'), '<function name="add">'],
  [`${HERMES}<|observation|><|im_end|>`, 'a'],
])('reads %j', (text, host) => {
  expect(summary(text)).toEqual([`ping${JSON.stringify({ host })}`]);
});

it('takes a broken call with its bracketed closer for whole', () => {
  expect(endsCut(`[TOOL_CALL]${CALL.slice(0, -1)}[/TOOL_CALL]`)).toBe(false);
});

it.each(['x <function=ping{}x', 'x [TOOL_CALL]ping{}"'])('gets through 20,000 of %j', (piece) => {
  expect(find(`${piece.repeat(20_000)}.`)).toBeUndefined();
});

const fieldCases = readFileSync(new URL('../fixtures/field-cases.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter(({ kind }) => kind === 'call-in-content' || kind === 'quoted-call');

it.each(fieldCases)('field case $id', ({ tools: offered, message, calls }) => {
  const parameters = Object.fromEntries(offered.map(({ function: tool }) => [tool.name, tool.parameters]));
  const found = findTextCalls(message.content, toolsOf(parameters))?.calls ?? [];
  expect(
    found.map((call) => ({ name: call.name, arguments: JSON.parse(call.arguments), defect: call.defect })),
  ).toEqual(calls);
});
