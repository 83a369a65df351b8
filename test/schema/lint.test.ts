import { expect, test } from 'vitest';
import { lintTool } from '../../src/schema/lint/lint.ts';

const description = 'What it is.';
const closed = (properties: object) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const found = (parameters: unknown, strict = false) =>
  lintTool({ description, parameters, strict }).map(({ rule, path }) => `${rule} ${path}`);
const text = { type: 'string', description };

test.each([
  ['memo', { type: 'string' }, ['no-description /memo']],
  ['data', { description }, ['no-type /data']],
  ['list', { type: 'array', description }, ['no-items /list']],
  ['meta', { type: 'object', description }, ['open-object /meta']],
  ['amount', { type: 'number', minimum: 0, description }, ['unbounded-number /amount']],
  ['amount', { anyOf: [{ type: 'integer' }, { type: 'null' }], description }, ['unbounded-number /amount']],
  ['accountId', text, ['free-id /accountId']],
  ['order_ids', { type: 'array', items: { type: 'string' }, description }, ['free-id /order_ids/*']],
  ['created_at', text, ['free-date /created_at']],
  ['start', { ...text, description: 'As YYYY-MM-DD.' }, ['free-date /start']],
  ['status', text, ['free-enum /status']],
  ['side', { ...text, description: "Either 'buy' or 'sell'." }, ['free-enum /side']],
  ['amount', { type: 'number', minimum: 9, maximum: 1, description }, ['impossible /amount']],
  ['to', { ...closed({}), required: ['ibna'], description }, ['impossible /to']],
  ['paid', text, []],
  ['update', text, []],
  ['user_id', { ...text, format: 'uuid' }, []],
  ['kind', { const: 'card' }, []],
  ['level', { type: 'integer', enum: [1, 2], description }, []],
  ['amount', { allOf: [{ type: 'number', minimum: 0 }, { maximum: 9 }], description }, []],
  ['labels', { type: 'object', additionalProperties: { type: 'string' }, description }, []],
])('%s: %j', (name, schema, findings) => {
  expect(found(closed({ [name]: schema }))).toEqual(findings);
});

test('a finding has its fix', () => {
  expect(lintTool({ parameters: { type: 'object' } })).toMatchObject([
    { rule: 'no-description', path: '' },
    { rule: 'open-object', path: '', fix: 'Set "additionalProperties": false.' },
  ]);
});

test('references are followed, and recursion is reported once', () => {
  const node = { ...closed({ id: text, next: { $ref: '#/$defs/node' } }), description };
  expect(found({ ...closed({ head: { $ref: '#/$defs/node' } }), $defs: { node } })).toEqual(['free-id /head/id']);
});

test("one branch's bound does not excuse another's lack of one", () => {
  const amount = { type: 'number', description };
  const oneOf = [closed({ amount: { ...amount, minimum: 0, maximum: 9 } }), closed({ amount })];
  expect(found({ oneOf })).toEqual(['unbounded-number /amount']);
});

test('a condition that refines a property is not held to its duties', () => {
  const base = closed({ amount: { type: 'number', minimum: 0, maximum: 9, description } });
  expect(
    found({ ...base, anyOf: [{ properties: { amount: { type: 'integer' } } }, { required: ['amount'] }] }),
  ).toEqual([]);
});

test('strict rules apply to strict tools only', () => {
  const tags = { type: 'array', items: text, uniqueItems: true, description };
  const parameters = { ...closed({ tags, next: { $ref: '#', description } }), required: ['tags'] };
  expect(found(parameters)).toEqual([]);
  expect(found(parameters, true).sort()).toEqual([
    'strict-inexpressible /next/next',
    'strict-keyword /tags',
    'strict-optional /next',
  ]);
});

test('says nothing of a bound property, which the model never sees', () => {
  const parameters = { type: 'object', additionalProperties: false, properties: { user_id: { type: 'string' } } };
  expect(lintTool({ description: 'Pay.', parameters })).not.toEqual([]);
  expect(lintTool({ description: 'Pay.', parameters, bind: { user_id: 'caller.user' } })).toEqual([]);
});
