import { Decimal } from 'decimal.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { canonicalJson } from '../../src/json/canonical-json.ts';
import { schemaOf } from './verdicts.ts';

/** The values are JSON texts. */
type Case = [title: string, schema: unknown, valid: string[], invalid: string[]];

function judge(cases: Case[]) {
  it.each(cases)('%s', (_, written, valid, invalid) => {
    const schema = schemaOf(written);
    expect(schema.ignored).toEqual([]);
    for (const text of valid) expect([text, schema.check(text).status]).toEqual([text, 'valid']);
    for (const text of invalid) expect([text, schema.check(text).status]).toEqual([text, 'invalid']);
    expect([...valid, ...invalid].filter((text) => schema.accepts(text))).toEqual(valid);
  });
}

const text = { type: 'string' };
const whole = { type: 'integer' };

describe('dialects', () => {
  const spellings = [
    undefined,
    'http://json-schema.org/draft-04/schema#',
    'http://json-schema.org/draft-06/schema',
    'https://json-schema.org/draft-07/schema',
    'https://json-schema.org/draft/2019-09/schema',
    'http://json-schema.org/draft/2020-12/schema#',
    'https://spec.openapis.org/oas/3.1/dialect/base',
  ];
  judge(spellings.map(($schema) => [`$schema ${$schema}`, { $schema, ...whole }, ['1', '1.0'], ['1.5', '"1"']]));
  judge([
    ['a draft 4 exclusive bound', { minimum: 0, exclusiveMinimum: true }, ['1'], ['0']],
    ['a draft 4 inclusive bound', { maximum: 5, exclusiveMaximum: false }, ['5'], ['6']],
    ['a draft 7 tuple', { items: [text], additionalItems: false }, ['["a"]'], ['[1]', '["a",1]']],
    ['a 2020-12 tuple', { prefixItems: [text], items: whole }, ['["a",1]'], ['["a","b"]']],
    [
      'dependencies',
      { dependencies: { a: ['b'], c: { maxProperties: 1 } } },
      ['{"c":1}'],
      ['{"a":1}', '{"c":1,"d":1}'],
    ],
    ['required on the property', { properties: { a: { required: true } } }, ['{"a":1}'], ['{}']],
    ["Python's and Gemini's types", { type: 'dict', properties: { a: { type: 'STRING' } } }, ['{}'], ['[]', '{"a":1}']],
    ['a bound written as a string', { maximum: '10' }, ['10'], ['11']],
    ['unknown keywords and formats', { ...text, format: 'color', 'x-ui': 1, $async: true }, ['"a"'], ['1']],
    ['a known format', { format: 'date' }, ['"2028-02-29"'], ['"2027-02-29"', '"tomorrow"']],
    ['length in code points', { maxLength: 1 }, ['"😀"'], ['"ab"']],
    ['unevaluated', { allOf: [{ properties: { a: true } }], unevaluatedProperties: false }, ['{"a":1}'], ['{"b":1}']],
  ]);
});

describe('nullable', () => {
  const nullable = true;
  judge([
    ['with a type', { ...text, nullable }, ['null', '"a"'], ['1']],
    ['with an enum', { ...text, enum: ['a'], nullable }, ['null', '"a"'], ['"b"']],
    ['beside $ref', { items: { $ref: '#/$defs/a', nullable }, $defs: { a: text } }, ['[null,"a"]'], ['[1]']],
    ['beside oneOf', { oneOf: [text, whole], nullable }, ['null', '1'], ['true']],
    ['false', { ...text, nullable: false }, ['"a"'], ['null']],
    ['as the name of a property', { properties: { nullable: text } }, ['{"nullable":"a"}'], ['{"nullable":true}']],
  ]);
});

describe('references', () => {
  const twins = { a: { $id: 'urn:x:same', ...text }, b: { $id: 'urn:x:same', ...whole } };
  judge([
    ['recursion', { type: 'array', items: { $ref: '#' } }, ['[[[]]]'], ['[[[1]]]']],
    ['an escaped name', { $ref: '#/definitions/a~1b%20c', definitions: { 'a/b c': text } }, ['"a"'], ['1']],
    ['to a property', { properties: { a: text, b: { $ref: '#/properties/a' } } }, ['{"b":"a"}'], ['{"b":1}']],
    ['to components', { $ref: '#/components/schemas/A', components: { schemas: { A: text } } }, ['"a"'], ['1']],
    ['to an anchor', { $ref: '#a', $defs: { b: { $anchor: 'a', ...text } } }, ['"a"'], ['1']],
    ['keywords beside one', { $ref: '#/$defs/a', maximum: 1, $defs: { a: whole } }, ['1'], ['2', '0.5']],
    ['one $id twice in a schema', { properties: twins }, ['{"a":"a","b":1}'], ['{"a":1}', '{"b":"a"}']],
    ['one $id in this schema', twins.a, ['"a"'], ['1']],
    ['and in that', twins.b, ['1'], ['"a"']],
    ['from under an $id', { items: { $id: 'item', $ref: '#/$defs/a' }, $defs: { a: text } }, ['["a"]'], ['[1]']],
  ]);

  it.each(['#/$defs/gone', 'other.json#/a', 'http://127.0.0.1:1/a.json'])('%s constrains nothing', ($ref) => {
    const schema = schemaOf({ properties: { a: { $ref }, b: text } });
    expect(schema.ignored).toEqual([{ path: '/properties/a/$ref', message: expect.stringContaining('never fetched') }]);
    expect([schema.accepts('{"a":1}'), schema.accepts('{"b":1}')]).toEqual([true, false]);
  });
});

describe('patterns from other languages', () => {
  const rows: [pattern: string, match: string, miss: string][] = [
    ['\\A\\d+\\Z', '12', 'A12Z'],
    ['^(?P<x>[ab])(?P=x)$', 'aa', 'ab'],
    ['(?i)^abc$', 'ABC', 'abd'],
    ['(?x)^ a \\d  # a digit\n$', 'a1', 'a 1'],
    ['^[\\w-.]+\\@x\\_y$', 'a-b.c@x_y', 'a b@x_y'],
    ['^a{,2}$', 'aa', 'aaa'],
    ['^[[:alpha:]]+$', 'abc', 'a1'],
    ['^\\pL+$', 'été', 'p1'],
    ['^(?i:a[b-d1]|(x))e$', 'ACe', 'ACE'],
    ['^(?i:[^a])$', 'b', 'A'],
    ['^(?s:a.).$', 'a\\nb', 'ab\\n'],
    ['^\\Qa.b\\E+$', 'a.bb', 'axb'],
    ['^\\\\Q.$', '\\\\Qa', 'a'],
    ['^\\p{Han}\\p{IsLatin}\\p{IsAlphabetic}\\p{Letter}$', '漢aéb', 'aaéb'],
    ['^\\p{Alnum}[\\p{Punct}x]$', 'a!', 'é!'],
    ['/^[a-z]+$/i', 'Ab', '/a/'],
    ['/a/', '/a/', 'a'],
    ['^{a}$', '{a}', 'a'],
    ['^(?!\\.)[a-z.]+$', 'a.b', '.ab'],
  ];
  judge(rows.map(([pattern, match, miss]) => [pattern, { pattern }, [`"${match}"`], [`"${miss}"`]]));
});

describe('numbers', () => {
  judge([
    ['cents', { multipleOf: 0.01 }, ['19.99', '0.07', '1e2', '1234567890123.45'], ['19.999', '0.0100000000000000001']],
    ['a bound past 2^53', '{"maximum":9007199254740992}', ['9007199254740992'], ['9007199254740993']],
    ['a constant past 2^53', '{"enum":[9007199254740993]}', ['9007199254740993'], ['9007199254740992']],
    ['a long integer', whole, ['123456789012345678901234567890'], ['9007199254740992.5']],
    ['int64', { format: 'int64' }, ['9223372036854775807'], ['9223372036854775808']],
    ['long items', { uniqueItems: true }, ['[9007199254740992,9007199254740993]'], ['[1e30,10e29]', '[1,1.0]']],
    ['infinity', { type: 'number' }, ['1e308'], ['1e999']],
  ]);

  it('agrees with decimal arithmetic on order and equality', () => {
    const tail = fc.stringMatching(/^[019]{1,6}(e-?[0-2])?$/);
    const head = fc.constantFrom('0.', '-1.', '0.000000000000000', '1.00000000000000', '9007199254740992.');
    const property = fc.property(head, tail, tail, (start, a, b) => {
      const order = new Decimal(start + a).comparedTo(start + b);
      expect(schemaOf(`{"minimum":${start}${b}}`).accepts(start + a)).toBe(order >= 0);
      expect(schemaOf(`{"const":${start}${b}}`).accepts(start + a)).toBe(order === 0);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('agrees with decimal arithmetic on multipleOf', () => {
    const Exact = Decimal.clone({ precision: 100 });
    const power = fc.integer({ min: -9, max: 9 });
    const property = fc.property(fc.integer({ min: 1, max: 999 }), power, fc.integer(), power, (a, b, times, c) => {
      const divisor = new Exact(`${a}e${b}`);
      const value = divisor.times(`${times}e${c}`);
      expect(schemaOf(`{"multipleOf":${divisor}}`).accepts(`${value}`)).toBe(value.mod(divisor).isZero());
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('uniqueItems', () => {
  judge([
    ['key order', { uniqueItems: true }, ['[{"a":1},{"a":"1"}]'], ['[{"a":1,"b":2},{"b":2,"a":1}]']],
    ['strings that look like structure', { uniqueItems: true }, ['[["a","b"],["a,1\\"b"],["null"],[null]]'], []],
  ]);

  it('tells two values apart exactly when their canonical texts differ', () => {
    const value = fc.json({ maxDepth: 2, stringUnit: fc.constantFrom('1', '"', ',') });
    const property = fc.property(value, value, (a, b) => {
      expect(schemaOf({ uniqueItems: true }).accepts(`[[${a}],[${b}]]`)).toBe(canonicalJson(a) !== canonicalJson(b));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe.each(['constructor', '__proto__', 'toString', 'valueOf'])('a property named %s', (name) => {
  const [right, wrong] = [`{"${name}":"a"}`, `{"${name}":1}`];
  judge([
    ['optional', `{"properties":{"${name}":{"type":"string"}}}`, ['{}', right], [wrong]],
    ['required', { required: [name] }, [right], ['{}']],
    ['undeclared', { properties: { a: true }, additionalProperties: false }, ['{}'], [right]],
    ['in a constant', `{"const":${right}}`, [right], [wrong, '{}']],
    ['with a dependent', `{"dependentRequired":{"${name}":["a"]}}`, ['{}'], [right]],
    ['with a long number', `{"properties":{"${name}":{"maximum":1}}}`, [wrong], [`{"${name}":1.00000000000000000001}`]],
  ]);
});
