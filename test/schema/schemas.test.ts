import { expect, it } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/core/config.ts';
import { Schemas } from '../../src/schema/schemas.ts';
import { schemaOf } from './verdicts.ts';

it('keeps a schema that recurs, however many others are seen once', () => {
  const schemas = new Schemas(DEFAULT_LIMITS);
  let serial = 0;
  const seeOthers = (count: number) => Array.from({ length: count }, () => schemas.get(`{"maximum":${serial++}}`));
  const text = '{"type":"object"}';
  expect(schemas.get(text)).toBe(schemas.get(text));
  seeOthers(100);
  const recurring = schemas.get(text);
  seeOthers(20_000);
  expect(schemas.get(text)).toBe(recurring);
});

it('names the place of each ignored part as it was written', () => {
  const { ignored } = schemaOf({
    properties: { 'a/b': { anyOf: [true, { minimum: 'low' }] }, c: 5 },
    definitions: { d: { items: { pattern: 1 } } },
    maxItems: -1,
  });
  expect(ignored.map(({ path }) => path)).toEqual([
    '/properties/a~1b/anyOf/1/minimum',
    '/properties/c',
    '/maxItems',
    '/definitions/d/items/pattern',
  ]);
});
