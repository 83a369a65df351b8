import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/core/config.ts';
import { compileExpression } from '../../src/schema/expression/expression.ts';
import { checkToolExpressions } from '../../src/schema/expression/tool-expressions.ts';
import { exactJson, expressionValue } from '../../src/schema/expression/values.ts';
import { Schemas } from '../../src/schema/schemas.ts';
import { toolOf } from './support.ts';

const evaluate = (source: string, json = '{}') => compileExpression(source).evaluate({ args: expressionValue(json) });
const ARGS = `{"n":7,"list":[3,4.5],"s":"héllo😀","id":9007199254740993,"big":12345678901234567890.01,"tiny":1e-400,
  "edge":10000.0000000000000001,"none":null,"map":{"a":1},"at":"2026-03-01T10:00:00Z","__proto__":1,"secret":"hunter2"}`;

describe('expressions', () => {
  it.each([
    'args.n + 1 == 8 && args.n / 2 == 3.5 && args.n % 2 == 1 && args.n * 1.1 == 7.7 && -args.n < 0',
    'size(args.list) + 1 == 3 && args.list[0] == 3 && args.list[args.n - 6] == 4.5 && args.s.size() == 6',
    '0.1 + 0.2 == 0.3 && !(0.1 + 0.2 > 0.3) && 1 - 1.5 == -0.5 && .5 == 5e-1 && 0x10 == 16u',
    'args.id == 9007199254740993 && args.id != 9007199254740992 && args.id - 1 == 9007199254740992',
    'args.id in [1, 9007199254740993] && !(args.id in [9007199254740992]) && string(args.id) == "9007199254740993"',
    'args.big > 12345678901234567890 && args.big == 12345678901234567890.01 && args.big != 12345678901234567890.02',
    'args.edge > 10000 && args.tiny > 0 && 9007199254740991 + 2 == args.id && 94906267 * 94906267 == 9007199515875289',
    'int("9007199254740993") == args.id && int(-2.9) == -2 && double("1.50") == 1.5',
    'args.none == null && args.n != null && has(args.none) && !has(args.other) && "a" in args.map',
    '!has(args.constructor) && !("toString" in args) && args["__proto__"] == 1',
    'args.list.all(x, x > 2) && args.list.exists_one(x, x > 4) && args.map.exists(k, k == "a")',
    'args.list.filter(x, x > 4).map(x, x * 2) == [9] && [1] + [2] == [1, 2] && {"a": 1.0} == args.map',
    '[[1], [2]].map(x, x.map(x, x + 1)) == [[2], [3]] && {"USD": 5}["USD"] == 5',
    'args.s.matches("^h.llo") && args.s.startsWith("hé") && args.s.contains("ll") && "a" + "b" < "b"',
    '"A,b".lowerAscii().split(",")[1] == "b" && "abc".substring(1) == "bc" && "abc".indexOf("c") + 0.5 == 2.5',
    'timestamp(args.at) + duration("24h") > timestamp("2026-03-02T09:00:00Z") && timestamp(args.at).getHours() == 10',
    'timestamp(args.at) == timestamp("2026-03-01T11:00:00+01:00")',
    '(args.other > 1 || true) && !(args.other > 1 && false) && (args.n > 1 ? true : args.other)',
    'timestamp(86400) == timestamp("1970-01-02T00:00:00Z") && int(timestamp(86400)) == 86400',
    'type(args.n) == double && type(args.s) == string',
  ])('holds: %s', (source) => expect(evaluate(source, ARGS)).toEqual({ ok: true, value: true }));

  it.each([
    'args.other > 1',
    'args.other > 1 || false',
    'args.secret > 1',
    'args.n / 0 > 1',
    'args.n % 0 > 1',
    'args.list[2] > 0',
    'args.list[0.5] > 0',
    'args.list["length"] > 0',
    'args.map[args.secret] > 0',
    'int(args.secret) > 0',
    'timestamp(args.secret) > timestamp(args.at)',
    'args.list.all(x, x.y)',
    'args.n ? true : false',
    'args.secret.matches(args.secret + "(")',
  ])('fails without quoting a value: %s', (source) => {
    expect(evaluate(source, ARGS)).toEqual({ ok: false, message: expect.not.stringContaining('hunter2') });
  });

  it('never uses a number that was rounded elsewhere', () => {
    const caller = JSON.parse('{"id":9007199254740993,"ids":[9007199254740993]}');
    for (const source of ['caller.id > 0', '9007199254740992 in caller.ids', 'caller.ids.exists(id, id > 0)']) {
      expect(compileExpression(source).evaluate({ caller }).ok).toBe(false);
    }
    expect(evaluate('args.x > 0', '{"x":1e-99999999999999999999}').ok).toBe(false);
    expect(evaluate('args.x + 1 > 0', '{"x":1e999999}').ok).toBe(false);
  });

  it('computes like big integers', () => {
    const whole = fc.oneof(fc.bigInt(-(2n ** 70n), 2n ** 70n), fc.maxSafeInteger().map(BigInt), fc.bigInt(-99n, 99n));
    const agrees = fc.property(whole, whole, (a, b) => {
      const result = evaluate(
        '[args.a + args.b, args.a - args.b, args.a * args.b, args.a < args.b]',
        `{"a":${a},"b":${b}}`,
      );
      expect(result.ok && exactJson(result.value)).toBe(`[${[a + b, a - b, a * b, a < b]}]`);
    });
    fc.assert(agrees, { seed: 1, numRuns: 300 });
  });

  it('makes one pass over 100,000 values, and gives up on a pass for each', () => {
    const json = JSON.stringify({
      list: Array.from({ length: 100_000 }, (_, index) => index),
      s: `${'a'.repeat(5000)}!`,
    });
    expect(evaluate('size(args.list.filter(x, x % 2 == 0).map(x, x + 1))', json)).toEqual({ ok: true, value: 50_000 });
    expect(evaluate('args.s.matches("^(a+)+$")', json)).toEqual({ ok: true, value: false });
    for (const inner of [
      'args.list.all(y, x + y >= 0)',
      'x in args.list',
      'args.list == args.list',
      '"%s".format([args]) != ""',
    ]) {
      expect(evaluate(`args.list.all(x, ${inner}) || true`, json)).toMatchObject({
        message: expect.stringContaining('too many steps'),
        ok: false,
      });
    }
  });
});

describe('publishing', () => {
  const item = { type: 'object', additionalProperties: false, properties: { price: { type: 'number' } } };
  const parameters = {
    type: 'object',
    additionalProperties: false,
    properties: {
      amount: { type: 'number' },
      items: { type: 'array', items: { $ref: '#/$defs/item' } },
      extra: { type: 'object' },
    },
    $defs: { item },
  };
  const problems = (when: string, schema: object = parameters) =>
    checkToolExpressions(toolOf({ parameters: schema, rules: [{ when, then: 'reject' }] }));

  it.each([
    ['args.amout > 1', 'Use amount'],
    ['has(args.memo)', 'no memo'],
    ['"memo" in args', 'no memo'],
    ['args["memo"] == 1', 'no memo'],
    ['args.items.exists(i, i.cost > 1)', 'no cost'],
    ['args.items[0].cost > 1', 'no cost'],
    ['args.amount.value > 1', 'never an object'],
    ['history.exists(c, c.nam == "x")', 'Use name'],
    ['amount > 1', 'no variable amount'],
    ['args.amount.round() > 1', 'no function round'],
    ['args.extra.x.matches("(")', 'not usable'],
    ['args.amount >', 'not usable'],
    ['"yes"', 'true or false'],
  ])('refuses %s', (when, message) => {
    expect(problems(when)).toEqual([{ path: '/rules/0/when', message: expect.stringContaining(message) }]);
  });

  it('accepts what the schema can have', () => {
    expect(
      problems('args.items.all(i, i.price > args.extra.any.thing) && history.exists(c, c.args.x == caller.y)'),
    ).toEqual([]);
    const open = { type: 'object', properties: { amount: {} } };
    expect(problems('has(args.memo)', open)).toEqual([]);
    expect(problems('args.amont > 1', open)).toHaveLength(1);
  });

  describe('comparisons', () => {
    const [number, string] = [{ type: 'number' }, { type: 'string' }];
    const variant = (properties: object) => ({ type: 'object', additionalProperties: false, properties });
    const typed = {
      type: 'object',
      properties: {
        n: number,
        text: string,
        flag: { type: 'boolean' },
        currency: { $ref: '#/$defs/currency' },
        level: { enum: [-1, 2, 3] },
        either: { type: ['string', 'number'] },
        maybe: { anyOf: [{ $ref: '#/$defs/currency' }, { type: 'null' }] },
        loose: { anyOf: [{ const: 'USD' }, string] },
        anything: { minimum: 1 },
        tags: { type: 'array', items: { enum: ['new', 'sale'] } },
        pair: { type: 'array', prefixItems: [number, string], items: number },
        prices: { type: 'object', additionalProperties: number },
        closed: { oneOf: [variant({ id: number }), variant({ name: string })] },
        open: { anyOf: [variant({ id: number }), { type: 'object' }] },
      },
      $defs: { currency: { type: 'string', enum: ['USD', 'EUR'] } },
    };

    it.each([
      ["args.n == '1'", 'args.n (number) is compared with "1" (string)'],
      ["'1' != args.n", 'drop the quotes'],
      ['args.text > 10000', 'double()'],
      ["args.flag == 'true'", '(boolean)'],
      ["args.n in [1, '2']", '"2" (string)'],
      ['args.n == args.text', 'args.text (string)'],
      ['args.maybe == 1', '(null or string)'],
      ["args.closed.id == '1'", '(number)'],
      ["args.prices.tea == '1'", '(number)'],
      ["args.tags == 'new'", '(array)'],
      ["history.exists(h, h.failed == 'false')", 'history[].failed (boolean)'],
      ["args.n > 1 && args.currency == 'usd'", 'Use "USD", or write dyn(args.currency)'],
      ["args.maybe in ['USD', 'Eur']", 'Use "EUR"'],
      ["'Sale' in args.tags", 'Use "sale"'],
      ["args.tags.exists(tag, tag == 'sales')", 'never lets args.tags[] be "sales"'],
    ])('refuses %s', (when, message) => {
      expect(problems(when, typed)).toEqual([{ path: '/rules/0/when', message: expect.stringContaining(message) }]);
    });

    it.each([
      "args.either == '1' || args.either == 1 || args.anything == '1' || args.undeclared == 1",
      "args.maybe == null || args.text != null || args.maybe == 'EUR' || args.loose == 'usd'",
      "has(args.n) == false || ('n' in args) == true || args.n == caller.n",
      "args.level == -1 || args.level == 2.0 || args.level > 0 || args.currency < 'F'",
      "args.pair.exists(item, item == 'a') || args.prices.exists(name, name == 'tea') || 'tea' in args.prices",
      "args.currency in ['USN', 'EUR'] || args.currency != '' || args.level != 4",
      "args.open.id == '1' || args.closed.name == 'a'",
      "dyn(args.currency) == 'GBP' || string(args.n) == '1' || double(args.text) > 1",
    ])('accepts %s', (when) => {
      expect(problems(when, typed)).toEqual([]);
    });

    it('never refuses a comparison that valid arguments make true', () => {
      const leaf = fc.constantFrom(1, 2.5, 'a', 'b', true);
      const { schema } = fc.letrec<{ schema: object }>((tie) => ({
        schema: fc.oneof(
          { maxDepth: 3 },
          fc.record({ type: fc.subarray(['string', 'integer', 'number', 'boolean', 'object', 'array']) }),
          fc.record({ enum: fc.array(leaf, { minLength: 1, maxLength: 2 }) }),
          fc.dictionary(
            fc.constantFrom('anyOf', 'oneOf', 'allOf', 'prefixItems'),
            fc.tuple(tie('schema'), tie('schema')),
          ),
          fc.dictionary(fc.constantFrom('not', 'if', 'then', 'items', 'additionalProperties'), tie('schema')),
          fc.dictionary(fc.constantFrom('properties', 'patternProperties'), fc.record({ y: tie('schema') })),
        ),
      }));
      const schemas = new Schemas(DEFAULT_LIMITS);
      const property = fc.property(schema, leaf, (x, literal) => {
        const root = { type: 'object', properties: { x } };
        const text = JSON.stringify(literal);
        for (const [when, value] of [
          [`args.x == ${text}`, literal],
          [`args.x.y == ${text}`, { y: literal }],
          [`${text} in args.x`, ['a', 1, literal]],
        ] as const) {
          if (!schemas.get(JSON.stringify(root)).accepts(JSON.stringify({ x: value }))) continue;
          expect(problems(when, root).filter(({ message }) => /never (match|lets)/.test(message))).toEqual([]);
        }
      });
      fc.assert(property, { seed: 1, numRuns: 500 });
    });
  });

  it('checks bindings and failedWhen', () => {
    const tool = toolOf({
      parameters,
      bind: { user: 'caller.user', amount: 'args.amount' },
      answer: { failedWhen: 'reslt.x' },
    });
    expect(checkToolExpressions(tool).map(({ path }) => path)).toEqual([
      '/bind/user',
      '/bind/amount',
      '/answer/failedWhen',
    ]);
  });
});
