import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { JsonNode } from '../../src/json/node.ts';
import { parseStrict } from '../../src/json/parse-strict.ts';
import { Patch } from '../../src/json/patch.ts';
import { JsonSyntaxError } from '../../src/json/scanner.ts';

const seeded = { seed: 20270102, numRuns: 2000 };
const documents = fc
  .tuple(fc.jsonValue({ stringUnit: 'binary', maxDepth: 4 }), fc.constantFrom('', ' ', '\t'))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

function rebuild(node) {
  if (node.kind === 'array') return node.children().map(rebuild);
  if (node.kind === 'object') return Object.fromEntries(node.children().map((child) => [child.key, rebuild(child)]));
  return node.string() ?? node.number() ?? node.boolean() ?? node.value();
}

function outcome(read, errorType) {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof errorType) return 'refused';
    throw error;
  }
}

describe('the body index', () => {
  test('agrees with JSON.parse at every indexing depth', () => {
    fc.assert(
      fc.property(documents, fc.nat(4), (text, depth) => {
        expect(rebuild(JsonNode.parse(text, depth))).toEqual(JSON.parse(text));
      }),
      seeded,
    );
  });

  test('finds long strings again below the indexed depth', () => {
    const long = fc.string({ unit: fc.constantFrom(...'a"\\é\n'), minLength: 1 }).map((text) => text.repeat(200));
    const nested = fc.array(
      fc.dictionary(long, fc.array(fc.oneof(long, fc.string()), { maxLength: 3 }), { maxKeys: 2 }),
    );
    fc.assert(
      fc.property(nested, fc.nat(3), (value, depth) => {
        expect(rebuild(JsonNode.parse(JSON.stringify(value), depth))).toEqual(value);
      }),
      { ...seeded, numRuns: 100 },
    );
  });

  test('gives the same verdict when it compares a known member instead of scanning it', () => {
    fc.assert(
      fc.property(documents, fc.nat(), fc.constantFrom('', ' ', ']', '"', '1'), (text, place, inserted) => {
        const known = Buffer.from(`[${text}]`);
        const body = `{"tools":${known},"n":1}`;
        const bytes = Buffer.from(body.slice(0, place % body.length) + inserted + body.slice(place % body.length));
        expect(outcome(() => rebuild(JsonNode.parse(bytes, 3, { known })), JsonSyntaxError)).toEqual(
          outcome(() => JSON.parse(bytes.toString()), SyntaxError),
        );
      }),
      seeded,
    );
  });

  test('refuses exactly what JSON.parse refuses', () => {
    const noise = fc.string({ unit: fc.constantFrom(...'"\\{}[],:-+.eE01u tn\n\u0001!#]é'), maxLength: 2 });
    fc.assert(
      fc.property(documents, fc.nat(), fc.nat(2), noise, fc.nat(3), (text, place, cut, inserted, depth) => {
        const at = place % (text.length + 1);
        const bytes = Buffer.from(text.slice(0, at) + inserted + text.slice(at + cut));
        expect(outcome(() => rebuild(JsonNode.parse(bytes, depth)), JsonSyntaxError)).toEqual(
          outcome(() => JSON.parse(bytes.toString()), SyntaxError),
        );
      }),
      { ...seeded, numRuns: 10_000 },
    );
  });

  test('finds a repeated key after unescaping', () => {
    expect(JsonNode.parse('{"a":1,"\\u0061":2}').repeatedKey()).toBe('a');
    const many = Array.from({ length: 30 }, (_, n) => `"k${n}":0`).join();
    expect(JsonNode.parse(`{${many}}`).repeatedKey()).toBeUndefined();
    expect(JsonNode.parse(`{${many},"k7":1}`).repeatedKey()).toBe('k7');
  });

  test('refuses endless nesting and endless members without exhausting the process', () => {
    expect(() => JsonNode.parse('['.repeat(1e6), 2)).toThrow(/levels of nesting/);
    expect(() => JsonNode.parse(`[${'0,'.repeat(1.1e6)}0]`, 2)).toThrow(/members to read/);
  });
});

describe('a patch', () => {
  test('removes, replaces and appends in any mix', () => {
    const edits = fc.array(fc.tuple(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom('keep', 'remove', 'replace')));
    fc.assert(
      fc.property(edits, fc.array(fc.nat(), { maxLength: 2 }), fc.nat(1), (items, appended, indent) => {
        const source = items.map(([value]) => value);
        const root = JsonNode.parse(JSON.stringify(source, null, indent));
        const patch = new Patch(root);
        items.forEach(([, edit], index) => {
          if (edit !== 'keep')
            patch.replace(root.children()[index], '"first"').replace(root.children()[index], '"new"');
          if (edit === 'remove') patch.remove(root, root.children()[index]);
        });
        for (const value of appended) patch.append(root, String(value));
        const kept = items.flatMap(([value, edit]) => ({ keep: [value], remove: [], replace: ['new'] })[edit]);
        expect(JSON.stringify(JSON.parse(patch.text()))).toBe(JSON.stringify([...kept, ...appended]));
        expect(Buffer.concat(patch.buffers()).toString()).toBe(patch.text());
      }),
      seeded,
    );
  });

  test('keeps digits, spacing and key order', () => {
    const root = JsonNode.parse('{"b": 9007199254740993, "2": 1.50, "x": "a", "Y": {}}');
    const patch = new Patch(root).rename(root.get('Y'), 'y').set(root.get('Y'), 'k', '1').set(root, 'z', 'null');
    expect(patch.extendString(root.get('x'), '"b').text()).toBe(
      '{"b": 9007199254740993, "2": 1.50, "x": "a\\"b", "y":{"k":1},"z":null}',
    );
  });
});

describe('parseStrict', () => {
  test('agrees with JSON.parse', () => {
    fc.assert(
      fc.property(documents, (text) => {
        expect(parseStrict(text)).toMatchObject({ ok: true });
        expect(parseStrict(text).value).toEqual(JSON.parse(text));
      }),
      seeded,
    );
  });

  test.each([
    ['{"a":[{"x\\\\":1,"x\\u005c":2}]}', { problem: 'repeated_key', path: '/a/0/x\\' }],
    ['{"__proto__":1,"__proto__":1}', { problem: 'repeated_key' }],
    ['{"secret":tru}', { problem: 'syntax', message: 'expected a value at byte 10' }],
    ['[[[[1]]]]', { problem: 'too_large' }],
    ['[1,2,3,4,5,6,7,8,9,10]', { problem: 'too_large' }],
    ['[9007199254740993]', { exact: false }],
    ['[1e999]', { exact: false }],
    ['[0.1000000000000000001]', { exact: false }],
    ['[12.5,true,false,"1e9 12345678901234567"]', { exact: true }],
  ])('%s', (text, expected) => {
    expect(parseStrict(text, { depth: 3, values: 10 })).toMatchObject(expected);
  });
});
