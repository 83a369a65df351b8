import { valueAt } from '../core/pointer.ts';
import type { JsonSchema } from '../core/tool.ts';
import { isObject, type JsonObject } from '../core/values.ts';
import { bounded, TIMED_OUT } from './budget.ts';
import { LIST_KEYWORDS, MAP_KEYWORDS, SINGLE_KEYWORDS } from './keywords.ts';
import { compilePattern } from './pattern.ts';

// Everything here takes normalized schemas.

export function resolveRef(root: JsonSchema, ref: string): JsonSchema | undefined {
  const target = ref.startsWith('#') ? valueAt(root, ref.slice(1)) : undefined;
  return isObject(target) || typeof target === 'boolean' ? target : undefined;
}

export interface Subschema {
  readonly schema: JsonSchema;
  readonly keyword: string;
  /** Its name or index, under a keyword that holds several. */
  readonly key: string | number | undefined;
}

/** The direct children, `$defs` among them. References are not followed. */
export function subschemas(schema: JsonSchema): Subschema[] {
  const found: Subschema[] = [];
  if (!isObject(schema)) return found;
  for (const keyword of Object.keys(schema)) {
    const value = schema[keyword];
    if (SINGLE_KEYWORDS.includes(keyword)) found.push({ schema: value as JsonSchema, keyword, key: undefined });
    else if (LIST_KEYWORDS.includes(keyword) || MAP_KEYWORDS.includes(keyword)) {
      const children = value as Record<string | number, JsonSchema>;
      for (const key of Array.isArray(value) ? value.keys() : Object.keys(children)) {
        found.push({ schema: children[key] as JsonSchema, keyword, key });
      }
    }
  }
  return found;
}

/** The subschemas that describe the same value as `schema` does, one step away. `not` and `if` describe nothing. */
export function inPlace(root: JsonSchema, schema: JsonObject): JsonObject[] {
  const { $ref, allOf, anyOf, oneOf, dependentSchemas } = schema;
  const target = typeof $ref === 'string' && resolveRef(root, $ref);
  const conditional = 'if' in schema && [schema.then, schema.else];
  const dependent = isObject(dependentSchemas) && Object.values(dependentSchemas);
  // Several times as fast as `flat`, and this runs for every subschema.
  return ([] as unknown[]).concat(target, allOf, anyOf, oneOf, conditional, dependent).filter(isObject);
}

/** Every subschema that may apply at this place, `schema` first. */
export function branches(root: JsonSchema, schema: JsonSchema): JsonObject[] {
  return branchesOfAll(root, [schema]);
}

function branchesOfAll(root: JsonSchema, schemas: readonly JsonSchema[]): JsonObject[] {
  const found = new Set(schemas.filter(isObject));
  for (const schema of found) for (const next of inPlace(root, schema)) found.add(next);
  return [...found];
}

/** The schemas that may apply to one member or item of a value that `schemas` describe. */
export function childSchemas(root: JsonSchema, schemas: readonly JsonSchema[], key: string | number): JsonSchema[] {
  const all = branchesOfAll(root, schemas);
  const children = all.flatMap((schema) =>
    typeof key === 'number'
      ? [(schema.prefixItems as unknown[] | undefined)?.[key] ?? schema.items ?? []].flat()
      : memberSchemas(schema, key),
  );
  const rest = typeof key === 'number' ? 'unevaluatedItems' : 'unevaluatedProperties';
  return [...new Set(children.length > 0 ? children : all.flatMap((schema) => schema[rest] ?? []))] as JsonSchema[];
}

/** The schema that `properties` gives for this key. */
export function propertyOf({ properties }: JsonObject, key: string): JsonSchema | undefined {
  return isObject(properties) && Object.hasOwn(properties, key) ? (properties[key] as JsonSchema) : undefined;
}

function memberSchemas(schema: JsonObject, key: string): unknown[] {
  const { patternProperties, additionalProperties } = schema;
  const declared = propertyOf(schema, key);
  const found: unknown[] = declared === undefined ? [] : [declared];
  if (isObject(patternProperties)) {
    const matching = bounded(() =>
      Object.keys(patternProperties).filter((source) => compilePattern(source)?.test(key)),
    );
    if (matching === TIMED_OUT) return [false];
    found.push(...matching.map((source) => patternProperties[source]));
  }
  return found.length > 0 || additionalProperties === undefined ? found : [additionalProperties];
}

/** Zod writes `false` as `{"not": {}}`, and an optional value as a union with that. */
export function admitsNothing(schema: unknown): boolean {
  return schema === false || (isObject(schema) && isObject(schema.not) && Object.keys(schema.not).length === 0);
}

type Types = Set<string> | undefined;

/** The JSON types that a value may have, or undefined for any. "number" includes the integers. */
export function allowedTypes(root: JsonSchema, schema: JsonSchema): Types {
  const known = new Map<JsonObject, Types>();
  const typesOf = (current: unknown): Types => {
    if (admitsNothing(current)) return new Set();
    if (!isObject(current)) return undefined;
    if (known.has(current)) return known.get(current);
    known.set(current, undefined);
    const limits: Types[] = ((current.allOf ?? []) as unknown[]).map(typesOf);
    if (current.type) limits.push(new Set(Array.isArray(current.type) ? current.type : [current.type]));
    if ('const' in current) limits.push(new Set([jsonType(current.const)]));
    if (Array.isArray(current.enum)) limits.push(new Set(current.enum.map(jsonType)));
    if (typeof current.$ref === 'string') limits.push(typesOf(resolveRef(root, current.$ref)));
    for (const union of [current.anyOf, current.oneOf])
      if (Array.isArray(union)) limits.push(unite(union.map(typesOf)));
    const types = limits.reduce(intersect, undefined);
    known.set(current, types);
    return types;
  };
  return typesOf(schema);
}

function jsonType(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  if (Number.isInteger(value)) return 'integer';
  return typeof value === 'symbol' ? 'number' : typeof value;
}

function unite(options: Types[]): Types {
  return options.includes(undefined) ? undefined : new Set(options.flatMap((types) => [...(types ?? [])]));
}

function intersect(left: Types, right: Types): Types {
  if (!left || !right) return left ?? right;
  const has = (types: Set<string>, type: string): boolean =>
    types.has(type) || (type === 'integer' && types.has('number'));
  return new Set([...left, ...right].filter((type) => has(left, type) && has(right, type)));
}
