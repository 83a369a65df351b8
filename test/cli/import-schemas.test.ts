import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/core/config.ts';
import { parseDocument } from '../../src/core/document.ts';
import { readOpenApi } from '../../src/registry/import/openapi.ts';
import { toTools } from '../../src/registry/import/to-tools.ts';
import { toolYaml } from '../../src/registry/import/tool-yaml.ts';

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const posting = (schema: unknown) => ({ post: { requestBody: { content: { 'application/json': { schema } } } } });

function imported(paths: object, schemas: object = {}) {
  const text = JSON.stringify({ openapi: '3.1.0', paths, components: { schemas } });
  const naming = { toolset: 'api', serviceOf: () => 'api' };
  return [...toTools(readOpenApi(parseDocument(text, 'api.json')).entries, naming, { limits: DEFAULT_LIMITS })];
}

function propertiesOf(schema: unknown, schemas?: object) {
  const [only] = imported({ '/a': posting(schema) }, schemas);
  if (!only.tool) throw new Error(only.reason);
  return only.tool.definition.parameters.properties;
}

test('the parts of an allOf stand side by side, and a free-form body stays whole', () => {
  const Base = { type: 'object', properties: { a: { type: 'string' } } };
  const body = { allOf: [ref('Base'), { properties: { b: { type: 'number' } } }] };
  expect(propertiesOf(body, { Base })).toEqual({ a: { type: 'string' }, b: { type: 'number' } });
  const open = { ...Base, additionalProperties: true };
  expect(propertiesOf(open)).toEqual({ body: open });
});

test('a nullable reference allows null, and a discriminated union may overlap', () => {
  const properties = {
    a: { ...ref('Word'), nullable: true },
    b: { oneOf: [{ type: 'object' }, { type: 'object' }], discriminator: { propertyName: 'kind' } },
    example: { const: { $ref: 'data, not a reference' } },
  };
  expect(propertiesOf({ properties }, { Word: { type: 'string' } })).toEqual({
    a: { anyOf: [{ type: 'string' }, { type: 'null' }] },
    b: { anyOf: properties.b.oneOf },
    example: properties.example,
  });
});

test('a read-only property is not asked for, in whichever part of an allOf that is said', () => {
  const Id = { type: 'string', readOnly: true };
  const Base = { properties: { id: { allOf: [ref('Id')] }, name: { type: 'string' } } };
  const pet = { allOf: [ref('Base'), { required: ['id', 'name'] }], required: ['id'] };
  expect(propertiesOf({ properties: { pet } }, { Id, Base })).toEqual({
    pet: { allOf: [{ properties: { name: { type: 'string' } } }, { required: ['name'] }], required: [] },
  });
});

test('an operationId in another script gives way to the method and path', () => {
  expect(imported({ '/pets': { get: { operationId: '一覧' } } })[0].tool?.definition.name).toBe('get_pets');
});

test('whole numbers and booleans in an enum of strings are quoted, but 1.10 may not be 1.1', () => {
  const code = (values: unknown[]) => ({ properties: { code: { type: 'string', enum: values } } });
  expect(propertiesOf(code([200, true, 'ok']))).toEqual(code(['200', 'true', 'ok']).properties);
  expect(() => propertiesOf(code([1.1]))).toThrow('in quotes');
});

test('a misspelt keyword is left out, with a note', () => {
  const [only] = imported({ '/a': posting({ properties: { a: { type: 'array', min_items: 1 } } }) });
  expect(only).toMatchObject({ notes: [expect.stringContaining('"min_items"')] });
  expect(only.tool?.schemaText).not.toContain('min_items');
});

test('a loose value is rewritten and a misspelt format left out, each with a note', () => {
  const properties = { a: { type: 'int', minimum: '1' }, b: { type: 'string', format: 'dateTime' } };
  const [only] = imported({ '/a': posting({ properties }) });
  expect(only.notes).toHaveLength(3);
  expect(only.tool?.definition.parameters.properties).toEqual({
    a: { type: 'integer', minimum: 1 },
    b: { type: 'string' },
  });
});

test.each([{ in: 'Query' }, { required: 'yes' }])('a parameter with %o is not quietly lost', (flaw) => {
  const [only] = imported({ '/a': { get: { parameters: [{ name: 'n', in: 'query', ...flaw }] } } });
  expect(only).toMatchObject({ reason: expect.stringContaining('The parameter "n" needs') });
});

test('names stay within 64 characters and apart, and a twin is skipped', () => {
  const get = (operationId: string) => ({ get: { operationId } });
  const long = 'x'.repeat(70);
  const all = imported({ '/a': get(`${long}a`), '/b': get(`${long}b`), '/c': get('../é.f'), '/d': get('E_F') });
  expect(all.map(({ tool }) => tool?.definition.name.length)).toEqual([64, 64, 3, undefined]);
  expect(all[3]).toMatchObject({ reason: expect.stringContaining('GET /c has the same name') });
});

test('a reference that loops or leads nowhere skips only its operation', () => {
  const all = imported({ '/a': posting(ref('A')), '/b': posting(ref('Gone')), '/c': posting({}) }, { A: ref('A') });
  expect(all).toMatchObject([
    { reason: expect.stringContaining('back to itself') },
    { reason: expect.stringContaining('leads nowhere') },
    { tool: {} },
  ]);
});

test('any operation gives a reason, or a tool whose YAML reads back the same', () => {
  const word = fc.constantFrom(
    ...['$ref', '#/components/schemas/A', 'type', 'object', 'properties', 'required', 'allOf', 'items', 'enum'],
    ...['nullable', 'name', 'in', 'query', 'path', 'schema', 'content', '<<', '007', '1e3', '~', '__proto__'],
  );
  const key = fc.oneof({ arbitrary: word, weight: 5 }, fc.string({ unit: 'grapheme' }));
  const value = fc.anything({ key, values: [key, fc.boolean(), fc.double(), fc.constant(null)], maxDepth: 4 });
  let tools = 0;
  fc.assert(
    fc.property(value, value, fc.option(value, { freq: 2 }), (schema, A, parameters) => {
      const body = { properties: { a: schema, b: { default: A } } };
      const [{ tool }] = imported({ '/a': { ...posting(body), parameters } }, { A });
      if (!tool) return;
      tools += 1;
      expect(JSON.stringify(parseDocument(toolYaml(tool), 'a.yaml').value)).toBe(JSON.stringify(tool.definition));
    }),
    { seed: 4, numRuns: 500 },
  );
  expect(tools).toBeGreaterThan(20);
});
