import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reportsFailure } from '../../src/grounding/failure.ts';
import { judgeResult } from '../../src/grounding/judge-result.ts';
import { reviewResults } from '../../src/grounding/results.ts';
import { exchange } from '../support/history.ts';
import { conversationOf, schemas, tool } from './support.ts';

const hiding = tool({ answer: { hide: ['/cost', '/items/*/cost', '/pair/0'] } });
const typed = tool({ result: { type: 'object', required: ['total'], properties: { total: { type: 'number' } } } });
const both = tool({
  result: { type: 'object', required: ['cost'] },
  answer: { ...hiding.answer, failedWhen: 'result.cost == 0' },
});
const judge = (definition = tool({}), text = '', isError = false) => judgeResult(definition, text, isError, schemas);

test.each([
  ['{"id":9007199254740993, "cost":7}', '{"id":9007199254740993}'],
  ['{"cost":7,"c\\u006fst":8,"a":1}', '{"a":1}'],
  ['\uFEFF{"items":[{"cost":7,"a":1},{"cost":8}]}', '{"items":[{"a":1},{}]}'],
  ['[{"cost":7}]', '[{}]'],
  ['{"pair":[7,1]}', '{"pair":[null,1]}'],
])('hides fields of %s and keeps every other byte', (text, shown) => expect(judge(hiding, text).text).toBe(shown));

test.each(['cost: 777', '{"cost":777', JSON.stringify('{"cost":777}'), 'Error: cost 777'])('withholds %s', (text) => {
  const judged = judge(hiding, text);
  expect(judged.text).toContain('withheld');
  expect(judged.text).not.toContain('777');
  expect(judged.failed).toBe(text.startsWith('Error'));
});

test('a hidden field in JSON inside a string withholds the result', () => {
  const inBody = tool({ answer: { hide: ['/body/cost'] } });
  expect(judge(inBody, JSON.stringify({ body: '{"cost":777}' })).text).toContain('withheld');
  expect(judge(hiding, JSON.stringify([{ type: 'text', text: '{"cost":777}' }])).text).toContain('withheld');
  expect(judge(hiding, String.raw`{"a":"{\u0022cost\u0022:777}"}`).text).toContain('withheld');
  const harmless = JSON.stringify({ body: '["a",{"total":1}]' });
  expect(judge(hiding, harmless).text).toBe(harmless);
});

test('a result that breaks its schema is drift and a failure; an error is only a failure', () => {
  expect(judge(typed, '{"total":5}')).toEqual({ text: '{"total":5}', failed: false, drifted: false });
  expect(judge(typed, '{"sum":5}')).toEqual({ text: expect.stringMatching(/^Error\D+$/), failed: true, drifted: true });
  expect(judge(typed, '{"error":"down"}')).toMatchObject({ failed: true, drifted: false });
  expect(judge(tool({ result: { type: 'string' } }), 'Done.').failed).toBe(false);
});

test.each([
  ['{"isError":true}', true],
  ['{"is_error":true}', true],
  ['{"Error":"down"}', true],
  ['{"error":{}}', true],
  ['{"success":"false"}', true],
  ["{'error': 'timeout'}", true],
  ["{'id': 1, 'success': False}", true],
  ['{"isError":false,"error":[]}', false],
  ["{'error': None, 'success': True}", false],
  ["{'last': {'error': 'timeout'}}", false],
])('%s reports a failure: %s', (text, failed) => expect(judge(tool({}), text).failed).toBe(failed));

test('a failedWhen that cannot tell confirms no success', () => {
  const definition = tool({ answer: { failedWhen: "result.status != 'ok'" } });
  const failed = ['{"status":"ok"}', '{"status":"late"}', '{}'].map((text) => judge(definition, text).failed);
  expect(failed).toEqual([false, true, true]);
});

const key = fc.constantFrom('cost', 'items', 'pair', 'total', 'error', 'Error', 'isError', 'success');
const results = fc.oneof(
  fc.dictionary(key, fc.jsonValue({ maxDepth: 1 })).map((value) => JSON.stringify(value)),
  fc.json({ maxDepth: 2 }),
  fc.string(),
  fc.constantFrom(' ERROR 5', '"error: x"', '"\\nError"', '{"\\u0065rror":1}', '{"cost":0}', '{"cost":1,"pair":[1,2]}'),
);

test('judging twice equals judging once', () => {
  const tools = fc.constantFrom(tool({}), hiding, typed, both);
  const property = fc.property(tools, results, fc.boolean(), (definition, text, isError) => {
    const once = judge(definition, text, isError);
    expect(judge(definition, once.text)).toEqual(once);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test('the quick look for a failure agrees with the full one', () => {
  // A `failedWhen` that is no condition leaves the default signs, read with no shortcut.
  const agrees = (text: string) => reportsFailure(text) === (reportsFailure(text, '1') ?? false);
  fc.assert(fc.property(results, agrees), { seed: 2, numRuns: 1000 });
});

test('only registered results are rewritten, each by the call that it answers', () => {
  const messages = [
    ...exchange(['other', '{}', 'Error: x']),
    ...exchange(['lookup', '{}', '{}'], ['lookup', '{}', '{"total":1}']),
  ];
  expect(reviewResults(conversationOf(messages, [typed]), [])).toEqual(['lookup']);
  const shown = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  expect(shown).toEqual(['Error: x', expect.stringContaining('failed'), '{"total":1}']);
});

test('a result without its call fails closed if an offered tool hides fields', () => {
  const partial = conversationOf([{ role: 'tool', tool_call_id: 'gone', content: '{"cost":7}' }], [hiding], false);
  expect(reviewResults(partial, [typed])).toEqual([]);
  expect(() => reviewResults(partial, [hiding])).toThrow(expect.objectContaining({ code: 'check_failed' }));
});
