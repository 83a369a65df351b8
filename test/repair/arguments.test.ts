import { readFileSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { checkArguments } from '../../src/repair/arguments.ts';
import { matchToolName } from '../../src/repair/names.ts';
import { check, closed, repaired, schemas } from './check.ts';

const bed = closed({ bed: { type: 'string' }, litres: { type: 'integer' } });
const good = '{"bed":"north","litres":12}';

describe('field cases with one structured call', () => {
  const cases = readFileSync(new URL('../fixtures/field-cases.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ kind }) => !['call-id', 'envelope', 'multi-tool-use'].includes(kind))
    .filter(({ message }) => message.tool_calls?.length === 1);

  it.each(cases)('$id: $expect', ({ tools, message, calls, expect: outcome }) => {
    const sent = message.tool_calls[0].function;
    const offered = new Map(tools.map((tool) => [tool.function.name, tool.function.parameters]));
    const name = matchToolName(sent.name, offered.keys());
    const result = name && check(sent.arguments, offered.get(name), name);
    if (outcome === 'pass') expect(result).toMatchObject({ text: sent.arguments, repairs: [] });
    else if (outcome === 'repair') expect([{ name, arguments: result.value }]).toEqual(calls);
    else expect(result?.ok).toBeFalsy();
  });
});

describe('wrappers', () => {
  it.each([
    `{"input":${good}}`,
    `{"water_bed":${good}}`,
    `[${good}]`,
    `{"type":"object","properties":${good}}`,
    `{"parameters":${JSON.stringify(good)}}`,
    `{"type":"function","function":{"name":"water_bed","arguments":${JSON.stringify(good)}}}`,
    JSON.stringify(JSON.stringify(good)),
  ])('unwraps %s', (text) => {
    expect(repaired(text, bed)).toBe(good);
  });

  it.each([
    `{"dry_run":${good}}`,
    `{"drain_bed":${good}}`,
    `{"name":"water-bed","arguments":${good}}`,
    `{"arguments":${good},"dry_run":true}`,
    `{"arguments":${good},"litres":5}`,
    `[${good},${good}]`,
  ])('would lose something from %s', (text) => {
    expect(repaired(text, bed)).toBeUndefined();
  });

  it('never takes a parameter for a wrapper or its label', () => {
    const schema = { ...bed, properties: { ...bed.properties, input: { type: 'object' }, name: { type: 'string' } } };
    expect(repaired(`{"input":${good}}`, schema)).toBeUndefined();
    expect(repaired(`{"name":"water_bed","arguments":${good}}`, schema)).toBeUndefined();
  });
});

describe('checkArguments', () => {
  it('records every kind of repair once', () => {
    const result = check("```\n{'args': {'Bed': 7, 'litres': '12', 'litres': '12',}}\n```", bed);
    expect(result.value).toEqual({ bed: '7', litres: 12 });
    expect(result.repairs.toSorted().join(' ')).toBe(
      'code_fence key_name number_for_string quotes repeated_key trailing_comma value_as_string wrapper',
    );
  });

  it('checks valid text once for each schema', () => {
    const schema = schemas.get(JSON.stringify(bed));
    const spy = vi.spyOn(schema, 'check');
    expect(checkArguments(good, { toolName: 'a', schemas: [schema], repair: true }).ok).toBe(true);
    expect(spy).toHaveBeenCalledTimes(1);
    spy.mockRestore();
  });

  it('repairs nothing when told not to', () => {
    const options = { toolName: 'a', schemas: [schemas.get(JSON.stringify(bed))], repair: false };
    expect(checkArguments(`${good}}`, options).ok).toBe(false);
  });

  it('satisfies every schema or none', () => {
    const both = (other) => {
      const all = [bed, { properties: { litres: other } }].map((schema) => schemas.get(JSON.stringify(schema)));
      return checkArguments('{"bed":"north","litres":"12"}', { toolName: 'a', schemas: all, repair: true });
    };
    expect(both({ maximum: 20 }).text).toBe(good);
    expect(both({ maximum: 10 }).ok).toBe(false);
    expect(both({ type: 'string' }).ok).toBe(false);
  });

  it('gives only objects, whatever the schema allows', () => {
    expect(check('[1,2]', {})).toMatchObject({ ok: false, faults: [{ keyword: 'type' }] });
  });

  it('keeps a leading {} that could be a call of its own', () => {
    expect(repaired(`{}${good}`, { ...bed, required: [] })).toBeUndefined();
  });

  it('refuses a key with two values behind a byte order mark', () => {
    expect(repaired('\uFEFF{"litres":null,"litres":1}', { ...bed, required: [] })).toBeUndefined();
  });

  it('keeps every character of a long string with raw and escaped line breaks', () => {
    const text = 'a "b"\t😀\n'.repeat(1000);
    const sent = `{"bed":${JSON.stringify(text).replaceAll('\\t', '\t')},"litres":"1",}`;
    expect(check(sent, bed).value).toEqual({ bed: text, litres: 1 });
  });

  it('tries no repair past a limit', () => {
    const result = check(`{"bed":[${'1,'.repeat(100_001)}]}`, {});
    expect(result).toMatchObject({ ok: false, faults: [{ keyword: 'too_large' }] });
  });

  it.each(["{'bed': 'north', 'litres': 'lots'}", JSON.stringify('{"bed":"north","litres":"lots"}')])(
    'reports what is still wrong once %s is read',
    (text) => {
      expect(check(text, bed).faults).toMatchObject([{ path: '/litres', sent: expect.stringContaining('lots') }]);
    },
  );

  it('points at the syntax error that it could not repair, and quotes it only in `sent`', () => {
    const [fault] = check(`{'bed': '${'x'.repeat(500)}', 'litres': secret}`, bed).faults;
    expect(fault.message).toContain('At character 523, expected a JSON value');
    expect(fault.message).not.toContain('secret');
    expect(fault.sent).toMatch(/^….*secret}$/);
  });
});
