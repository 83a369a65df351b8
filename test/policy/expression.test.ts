import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileExpression } from '../../src/schema/expression/expression.ts';
import { checkToolExpressions } from '../../src/schema/expression/tool-expressions.ts';
import { exactJson, expressionValue } from '../../src/schema/expression/values.ts';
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
    fc.assert(agrees, { seed: 1, numRuns: 500 });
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
