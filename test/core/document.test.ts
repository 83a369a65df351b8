import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseDocument, readDocument } from '../../src/core/document.ts';
import { UsageError } from '../../src/core/errors.ts';

const json = (text: string, label = 'f.yaml') => parseDocument(text, label).jsonAt('');
const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join('\n');
const tower = Array.from({ length: 500 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}]`).join('\n');

describe('parseDocument', () => {
  it.each([
    ['', 'null'],
    ['# nothing yet\n', 'null'],
    ['\ufeffa: é\r\nb: |\r\n  x\r\n  y\r\n', '{"a":"é","b":"x\\ny\\n"}'],
    ['---\na: 1\n---\n', '{"a":1}'],
    ['[1e3, 0x1F, 0o17, +1, .5, -.5, 5., 1.10]', '[1e3,31,15,1,0.5,-0.5,5,1.10]'],
    ['[007, no, 2024-01-02, 1_000, 1:30, !!str 1, "1"]', '["007","no","2024-01-02","1_000","1:30","1","1"]'],
    ['[12345678901234567890, 0xFFFFFFFFFFFFFFFF]', '[12345678901234567890,18446744073709551615]'],
    ['{"b": 1,\n\t"2": 1.0, "1": "\\u00e9\\/"}', '{"b":1,"2":1.0,"1":"é/"}'],
    ['1.0: a\nnull:\n', '{"1.0":"a","null":null}'],
    ['a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}\n"<<": 4', '{"a":{"p":1,"q":2},"b":{"q":3,"p":1},"<<":4}'],
  ])('reads %j', (text, expected) => {
    expect(json(text)).toBe(expected);
    expect(parseDocument(text, 'f.yaml').value).toEqual(JSON.parse(expected));
  });

  it.each([
    ['a: 1\n"a": 2', 'f.yaml', /^f.yaml:2: the key "a" is repeated/],
    ['{"a": 1,\n"\\u0061": 2}', 'f.json', /^f.json:2: the key "a" is repeated/],
    ['a:\n\tb: 1', 'f.yaml', /^f.yaml:2: .*tab/],
    ['a: 1\n---\nb: 2', 'f.yaml', /^f.yaml:3: a second document/],
    ['a: 1\nb: *', 'f.yaml', /^f.yaml:2: .*quote/],
    ['a: [*x]', 'f.yaml', /^f.yaml:1: .*quote text that starts with \*/],
    ['a: &x [*x]', 'f.yaml', /no anchor/],
    ['when: ! has(args.memo)', 'f.yaml', /^f.yaml:1: .*quote text that starts with !/],
    ['when: !history.exists(h, h.failed)', 'f.yaml', /^f.yaml:1: .*quote text that starts with !/],
    ['a: 1\ndescription: Note: in cents', 'f.yaml', /^f.yaml:2: .*quote text that holds a colon/],
    ['a: !secret x', 'f.yaml', /tags are not supported/],
    ['a:\n  b: 1\n  \u00a0c: 2', 'f.yaml', /^f.yaml:3: .*no-break space/],
    ['```yaml\na: 1\n```', 'f.yaml', /^f.yaml:1: .*Markdown fence/],
    ['a:\u00a01 # note\nb: 2', 'f.yaml', /^f.yaml:2: .*no-break space/],
    ['a: .inf', 'f.yaml', /JSON has no .inf/],
    ['a: {{ template }}', 'f.yaml', /a key must be plain text/],
    [`a0: &a0 x\n${bomb}`, 'f.yaml', /aliases expand too far/],
    [`a0: &a0 x\n${tower}`, 'f.yaml', /aliases expand too far/],
    ['['.repeat(50_000) + ']'.repeat(50_000), 'f.json', /nesting/],
    ['{\n"a": 1,\n}', 'f.json', /^f.json:3: not valid JSON/],
    ['{\n// note\n"a": 1}', 'f.json', /^f.json:2: not valid JSON/],
    ['{"a": [\n1,\n], "key": "secret"}', 'f.json', /^f.json:3: not valid JSON.*token '\]'$/],
    ['{"a":\n[1\n', 'f.json', /^f.json:[23]: not valid JSON/],
  ])('refuses case %#', (text, label, message) => {
    expect(() => parseDocument(text, label)).toThrow(message);
  });

  it.each(['{\n"a": [\n1,\n{"b/c": 2}]}', '#\na:\n- 1\n- b/c: 2'])('finds places in %j', (text) => {
    const document = parseDocument(text, 'f');
    expect(document.error('/a/1/b~1c', 'wrong').message).toBe('f:4: wrong');
    expect(document.error('/a/missing', 'wrong').message).toBe('f:2: wrong');
    expect([document.jsonAt('/a/1'), document.sourceAt('/a/0')]).toEqual(['{"b/c":2}', '1']);
    for (const pointer of ['/constructor', '/a/2', '/a/0/x']) {
      expect([document.jsonAt(pointer), document.sourceAt(pointer)]).toEqual([undefined, undefined]);
    }
  });

  it('keeps a scalar as typed, and __proto__ as a key', () => {
    const document = parseDocument('version: 1.10\n__proto__: {admin: true}', 'f');
    expect(document.sourceAt('/version')).toBe('1.10');
    expect(Object.keys(document.value as object)).toEqual(['version', '__proto__']);
    expect(document.value).not.toHaveProperty('admin');
  });

  it.each([2 ** 21 - 10, 2 ** 23])('reads a string of %i escapes', (count) => {
    expect(parseDocument(JSON.stringify(['\n'.repeat(count)]), 'f.json').sourceAt('/0')?.length).toBe(count);
  });

  it('reads any value back from JSON or YAML', () => {
    const property = fc.property(fc.jsonValue({ stringUnit: 'binary' }), (generated) => {
      const text = JSON.stringify(generated);
      const value = JSON.parse(text);
      expect(json(JSON.stringify(value, null, '\t'), 'f.json')).toBe(text);
      // The 1.0 takes the text off the JSON.parse path.
      expect(json(`[1.0,\n${JSON.stringify(value, null, '\t')}]`, 'f.json')).toBe(`[1.0,${text}]`);
      expect(parseDocument(dump(value), 'f.yaml').value).toEqual(value);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('gives valid JSON or a located error for any text', () => {
    const unit = fc.constantFrom(
      ...'{}[],"\'\n\t |>#?1.e-'.split(''),
      ': ',
      '- ',
      'a',
      '&a ',
      '*a',
      '<<',
      '---\n',
      '!!map ',
    );
    const property = fc.property(fc.string({ unit }), fc.constantFrom('f.yaml', 'f.json'), (text, label) => {
      let document: ReturnType<typeof parseDocument>;
      try {
        document = parseDocument(text, label);
      } catch (error) {
        return error instanceof UsageError && /^f\.\w+:\d+: /.test(error.message);
      }
      expect(JSON.parse(document.jsonAt('') ?? '')).toEqual(document.value);
      return true;
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});

it('keeps the order of JSON keys that differ only by a space', () => {
  expect(parseDocument('{ "1 ": 0, "1": 0 }\n', 'f.json').jsonAt('')).toBe('{"1 ":0,"1":0}');
});

describe('readDocument', () => {
  it('reads a replacement character that was written as one', () => {
    const folder = mkdtempSync(join(tmpdir(), 'callgate-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'f.yaml'), 'a: caf\ufffd');
    expect(readDocument(join(folder, 'f.yaml')).value).toEqual({ a: 'caf\ufffd' });
  });

  it.each([
    [Buffer.from('a: 1\nb: café', 'latin1'), /f.yaml:2: the file is not UTF-8/],
    [Buffer.from('\ufeffa: 1', 'utf16le'), /f.yaml:1: the file is not UTF-8/],
    [Buffer.from('a: 1', 'utf16le'), /f.yaml:1: the file is not UTF-8/],
    [undefined, /f.yaml: cannot be read.*ENOENT/],
  ])('names what is wrong with file %#', (bytes, message) => {
    const folder = mkdtempSync(join(tmpdir(), 'callgate-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    if (bytes) writeFileSync(join(folder, 'f.yaml'), bytes);
    expect(() => readDocument(join(folder, 'f.yaml'))).toThrow(message);
  });
});
