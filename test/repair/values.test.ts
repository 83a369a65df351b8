import { describe, expect, it } from 'vitest';
import { closed, repaired } from './check.ts';

const [integer, number, string, boolean] = ['integer', 'number', 'string', 'boolean'].map((type) => ({ type }));
const listOf = (items) => ({ type: 'array', items });
const oneOf = (...values) => ({ enum: values });
const nullable = (schema) => ({ anyOf: [schema, { type: 'null' }] });
const value = (json, schema) => repaired(`{"v":${json}}`, closed({ v: schema }))?.slice(5, -1);

describe('one value', () => {
  it.each([
    ['"12"', integer, '12'],
    ['" -12 "', integer, '-12'],
    ['"9223372036854770123"', integer, '9223372036854770123'],
    ['"19.90"', number, '19.90'],
    ['"1e-7"', number, '1e-7'],
    ['"False"', boolean, 'false'],
    ['"5"', nullable(integer), '5'],
    ['"null"', nullable(integer), 'null'],
    ['"5"', { anyOf: [oneOf('auto'), integer] }, '5'],
    ['"2"', oneOf(1, 2), '2'],
    ['2', oneOf('1', '2'), '"2"'],
    ['9223372036854770123', string, '"9223372036854770123"'],
    ['1.10', string, '"1.10"'],
    ['"dry"', nullable(listOf(string)), '["dry"]'],
    ['"5"', listOf(string), '["5"]'],
    ['"5"', listOf(integer), '[5]'],
    ['5', listOf(integer), '[5]'],
    ['"DRY"', listOf(oneOf('dry', 'wet')), '["dry"]'],
    ['"(1, \'2\')"', listOf(integer), '[1, 2]'],
    [JSON.stringify(JSON.stringify('[1]')), listOf(integer), '[1]'],
    ['["1",2]', { type: 'array', prefixItems: [integer, string] }, '[1,"2"]'],
    ['{"a":"1"}', { type: 'object', additionalProperties: integer }, '{"a":1}'],
    ['{"a":"1"}', { patternProperties: { '^(.*)$': integer } }, '{"a":1}'],
    ['{"a":"1"}', { patternProperties: { '^a': integer }, additionalProperties: false }, '{"a":1}'],
    ['{"a":"1","b":"2"}', { properties: { b: integer }, patternProperties: { '^x': integer } }, '{"a":"1","b":2}'],
    ['"5"', { anyOf: [{ not: {} }, integer] }, '5'],
    ['"Slow Fire"', oneOf('off', 'slow_fire'), '"slow_fire"'],
    ['"utf8"', oneOf('utf-8', 'ascii'), '"utf-8"'],
    ['"a+"', oneOf('A+', 'A-', 'A'), '"A+"'],
    ['"OFF"', { oneOf: [{ const: 'on' }, { const: 'off' }] }, '"off"'],
  ])('%s for %j is %s', (json, schema, expected) => {
    expect(value(json, schema)).toBe(expected);
  });

  it.each([
    ...['"007"', '"2.5"', '2.5', '"1,234"', '"1.000"', '"12e3"', '"+1"', '"0x10"', '""', '"12 l"', 'true', '[1]'].map(
      (json) => [json, integer],
    ),
    ...['"NaN"', '"1e999"', '"$5"', '"5%"', '"null"'].map((json) => [json, number]),
    ...['"yes"', '"1"', '1', '""'].map((json) => [json, boolean]),
    ...['true', 'null', '["a"]', '{}', '1e3'].map((json) => [json, string]),
    ...['"a, b"', '"a b"', '"a/b"', '""', '"None"', '"unknown"', '"1-5"', '"[\\"a\\""', '"{}"'].map((json) => [
      json,
      listOf(string),
    ]),
    ['""', nullable(integer)],
    ['"5"', { type: 'array' }],
    ['"5"', { anyOf: [integer, listOf(integer)] }],
    ['"a"', listOf(listOf(string))],
    ['{"a":1}', listOf({ type: 'object' })],
    ['"9000"', { type: 'integer', maximum: 5000 }],
    ['"{\\"a\\":1,\\"a\\":2}"', { type: 'object' }],
    ['"-1"', oneOf('1', '2')],
    ['"1.5"', oneOf('15', '30')],
    ['"A-"', oneOf('A+', 'A')],
    ['"C"', oneOf('C#', 'Go')],
    ['"m/s"', oneOf('ms', 's')],
    ['"UTC 5"', oneOf('UTC-5', 'UTC+5')],
    ['"mw"', { anyOf: [oneOf('mW'), oneOf('MW')] }],
    ['"cool"', oneOf('cooling', 'off')],
  ])('%s for %j is refused', (json, schema) => {
    expect(value(json, schema)).toBeUndefined();
  });
});

describe('members', () => {
  const kiln = closed({ kiln_id: string, dry_run: boolean, label: nullable(string) }, ['kiln_id']);
  const open = { ...kiln, additionalProperties: true };

  it.each([
    ['{"kiln_id":"k","dry_run":null,"label":null}', kiln, '{"kiln_id":"k","label":null}'],
    ['{"KilnID":7,"dryRun":null}', kiln, '{"kiln_id":"7"}'],
    ['{"kilnId":"k","dryRun":true,"x":"1"}', open, '{"kiln_id":"k","dry_run":true,"x":"1"}'],
    ['{"kiln_id":"k","dryRun":true}', open, '{"kiln_id":"k","dryRun":true}'],
    ['{"kiln_id":1,"label":"\ud800"}', kiln, '{"kiln_id":"1","label":"\\ud800"}'],
    ['{"kiln_id":"k","kilnId":"k"}', kiln, undefined],
    ['{"kilnId":"a","KILN_ID":"b"}', open, undefined],
    ['{"kiln_id":"k","extra":null}', kiln, undefined],
    ['{"kiln_id":"k","dry_run":"null"}', kiln, undefined],
    ['{"kiln_id":"k","__proto__":{}}', kiln, undefined],
    ['{"type":"object","properties":{"a":{"type":"object"}}}', closed({ a: { type: 'object' } }), undefined],
    ['{"_id":"k"}', closed({ id: string }), undefined],
    ['{"Constructor":"1"}', closed({ constructor: integer }), '{"constructor":1}'],
  ])('%s', (text, schema, expected) => {
    expect(repaired(text, schema)).toBe(expected);
  });
});

describe('unions of objects', () => {
  const pay = closed({ to: integer, kind: { const: 'pay' } });
  const mail = closed({ to: string, kind: { const: 'mail' } });

  it('follows the branch that the other members allow', () => {
    expect(value('{"to":"5","kind":"pay"}', { oneOf: [pay, mail] })).toBe('{"to":5,"kind":"pay"}');
    expect(value('{"to":5,"kind":"MAIL"}', { oneOf: [pay, mail] })).toBe('{"to":"5","kind":"mail"}');
  });

  it('declines when two branches read it differently', () => {
    const branches = [closed({ a: integer, b: string }), closed({ a: string, b: integer })];
    expect(value('{"a":"1","b":"2"}', { anyOf: branches })).toBeUndefined();
  });

  it('reads a recursive union once for each value', () => {
    const node = (kind) => closed({ kind: { const: kind }, next: { $ref: '#' }, size: integer }, ['kind']);
    const chain = (size) => `${'{"kind":"b","next":'.repeat(60)}{"kind":"a","size":${size}}${'}'.repeat(60)}`;
    expect(repaired(chain('"1"'), { anyOf: [node('a'), node('b')] })).toBe(chain('1'));
  });
});
