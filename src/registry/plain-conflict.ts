import { childPointer } from '../core/pointer.ts';
import type { JsonSchema } from '../core/tool.ts';
import { excerpt, isObject, type JsonObject } from '../core/values.ts';
import { allowedTypes, propertyOf, resolveRef } from '../schema/navigate.ts';

/** Recursive schemas can ask for more comparisons than any plain conflict needs. */
const MAX_PLACES = 2000;

/**
 * Says why no value can pass both normalized schemas, where that is plain. It follows required properties only, and
 * is silent about whatever it cannot tell, since every call is checked against both anyway.
 */
export function plainConflict(rootA: JsonSchema, rootB: JsonSchema): string | undefined {
  const places = [{ path: '', a: [rootA], b: [rootB] }];
  for (const { path, a, b } of places) {
    const parts = [...conjuncts(rootA, a), ...conjuncts(rootB, b)];
    const schemas = parts.filter(isObject);
    const types = [...a.map((one) => allowedTypes(rootA, one)), ...b.map((one) => allowedTypes(rootB, one))];
    const shared = ['object', 'array', 'string', 'integer', 'number', 'boolean', 'null'].filter((type) =>
      types.every((set) => !set || set.has(type) || (type === 'integer' && set.has('number'))),
    );
    const place = excerpt(path, 120) || 'the arguments';
    if (parts.includes(false)) return `one requires ${place}, which the other does not allow`;
    if (shared.length === 0) return `they give ${place} different types`;
    if (!shareValue(schemas)) return `they allow no common value for ${place}`;
    if (shared.every((type) => type === 'integer' || type === 'number') && !shareRange(schemas)) {
      return `their ranges for ${place} do not overlap`;
    }
    if (path !== '' && shared.join() !== 'object') continue;
    const required = new Set(schemas.flatMap(({ required }) => (Array.isArray(required) ? required : [])));
    for (const key of required) {
      if (places.length >= MAX_PLACES) break;
      places.push({ path: childPointer(path, key), a: property(rootA, a, key), b: property(rootB, b, key) });
    }
  }
  return undefined;
}

/** The schemas that all apply for certain, unlike the branches of a union. */
function conjuncts(root: JsonSchema, schemas: readonly JsonSchema[]): JsonSchema[] {
  const found = new Set(schemas);
  for (const schema of found) {
    if (!isObject(schema)) continue;
    if (typeof schema.$ref === 'string') found.add(resolveRef(root, schema.$ref) ?? true);
    if (Array.isArray(schema.allOf)) for (const part of schema.allOf) found.add(part);
  }
  return [...found];
}

function property(root: JsonSchema, schemas: readonly JsonSchema[], key: string): JsonSchema[] {
  return conjuncts(root, schemas)
    .filter(isObject)
    .map((schema) => {
      const others = schema.patternProperties ? true : ((schema.additionalProperties ?? true) as JsonSchema);
      return propertyOf(schema, key) ?? others;
    });
}

function shareValue(schemas: readonly JsonObject[]): boolean {
  const lists = schemas.map((schema) => ('const' in schema ? [schema.const] : schema.enum)).filter(Array.isArray);
  // Objects and arrays all count as one value, which can hide a conflict but never invent one.
  const [first, ...others] = lists.map(
    (list) => new Set(list.map((value) => (value instanceof Object ? Object : value))),
  );
  return !first || [...first].some((value) => others.every((other) => other.has(value)));
}

function shareRange(schemas: readonly JsonObject[]): boolean {
  const bounds = (...keywords: string[]): number[] =>
    schemas
      .flatMap((schema) => keywords.map((keyword) => schema[keyword]))
      .filter((bound) => typeof bound === 'number');
  return Math.max(...bounds('minimum', 'exclusiveMinimum')) <= Math.min(...bounds('maximum', 'exclusiveMaximum'));
}
