import { isObject, type JsonObject } from '../core/values.ts';
import { compareNumbers, isNumeric, isWhole, readNumber } from './exact-number.ts';
import { BOUND_KEYWORDS, COUNT_KEYWORDS } from './keywords.ts';

const TYPE_NAMES = new Map<unknown, string>([
  ...['null', 'boolean', 'integer', 'number', 'string', 'array', 'object'].map((name) => [name, name] as const),
  ...Object.entries({ str: 'string', int: 'integer', float: 'number', double: 'number', bool: 'boolean' }),
  ...Object.entries({ dict: 'object', list: 'array', tuple: 'array', none: 'null' }),
]);

const readType = (name: unknown): unknown =>
  typeof name === 'string' ? (TYPE_NAMES.get(name) ?? TYPE_NAMES.get(name.toLowerCase())) : undefined;

function readTypes(value: unknown): unknown {
  if (!Array.isArray(value)) return readType(value);
  // YAML reads a bare null in a list of types as the value.
  const names = [...new Set(value.map((name) => readType(name ?? 'null')))];
  return names.length === 0 || names.includes(undefined) ? undefined : names;
}

function readBound(value: unknown): number | symbol | undefined {
  if (typeof value === 'string') return /^-?\d+(\.\d+)?$/.test(value) ? readNumber(value) : undefined;
  return isNumeric(value) ? value : undefined;
}

function readCount(value: unknown): number | undefined {
  const count = readBound(value);
  if (count === undefined || !isWhole(count) || compareNumbers(count, 0) < 0) return undefined;
  return typeof count === 'number' ? count : Number.MAX_SAFE_INTEGER;
}

function readDivisor(value: unknown): unknown {
  const divisor = readBound(value);
  return divisor !== undefined && compareNumbers(divisor, 0) > 0 ? divisor : undefined;
}

function readNames(value: unknown): string[] | undefined {
  const names = (Array.isArray(value) ? value : [value]).map((name) =>
    typeof name === 'number' ? String(name) : name,
  );
  return names.every((name) => typeof name === 'string') ? [...new Set(names)] : undefined;
}

function readDependents(value: unknown): unknown {
  if (!isObject(value)) return undefined;
  const entries = Object.entries(value).map(([name, names]) => [name, readNames(names)]);
  return entries.every(([, names]) => names) ? Object.fromEntries(entries) : undefined;
}

const readString = (value: unknown): unknown => (typeof value === 'string' ? value : undefined);

/** For each keyword that holds plain data: its value in 2020-12 form, or undefined if it has no meaning. */
export const VALUE_READERS: ReadonlyMap<string, (value: unknown) => unknown> = new Map([
  ['type', readTypes],
  ['enum', (value: unknown) => (Array.isArray(value) ? value : undefined)],
  ['required', readNames],
  ['dependentRequired', readDependents],
  ['multipleOf', readDivisor],
  ['pattern', readString],
  ['format', readString],
  [
    'uniqueItems',
    (value: unknown) => (value === true || value === 'true' ? true : value === false ? false : undefined),
  ],
  ...BOUND_KEYWORDS.map((keyword) => [keyword, readBound] as const),
  ...COUNT_KEYWORDS.map((keyword) => [keyword, readCount] as const),
]);

/**
 * Rewrites the older spellings in one schema object, whatever `$schema` says, since real schemas mix dialects.
 * Where an old and a new spelling meet, both apply.
 */
export function modernize(written: JsonObject): JsonObject {
  let schema = written;
  const drop = (keyword: string): void => {
    const { [keyword]: _dropped, ...rest } = schema;
    schema = rest;
  };
  const add = (part: JsonObject): void => {
    const clashes = Object.keys(part).some((keyword) => keyword in schema);
    schema = clashes ? { ...schema, allOf: [schema.allOf ?? [], part].flat() } : { ...schema, ...part };
  };

  for (const [bound, exclusive] of EXCLUSIVE_BOUNDS) {
    if (schema[exclusive] === false) drop(exclusive);
    if (schema[exclusive] !== true || !(bound in schema)) continue;
    schema = { ...schema, [exclusive]: schema[bound] };
    drop(bound);
  }

  const { items, additionalItems, dependencies, divisibleBy, properties, required, type } = written;
  if (type === 'any') drop('type');
  if (additionalItems !== undefined) drop('additionalItems');
  if (Array.isArray(items)) {
    drop('items');
    add(additionalItems === undefined ? { prefixItems: items } : { prefixItems: items, items: additionalItems });
  } else if (additionalItems !== undefined && items === undefined && 'prefixItems' in schema) {
    add({ items: additionalItems });
  }

  if (divisibleBy !== undefined) {
    drop('divisibleBy');
    add({ multipleOf: divisibleBy });
  }

  if (isObject(dependencies)) {
    drop('dependencies');
    const names = Object.entries(dependencies).filter(([, value]) => readNames(value));
    const schemas = Object.entries(dependencies).filter(([, value]) => !readNames(value));
    if (names.length > 0) add({ dependentRequired: Object.fromEntries(names) });
    if (schemas.length > 0) add({ dependentSchemas: Object.fromEntries(schemas) });
  }

  // Draft 3 marks a property as required on the property itself.
  if (typeof required === 'boolean') drop('required');
  if (isObject(properties)) {
    const marked = Object.keys(properties).filter((name) => (properties[name] as JsonObject | null)?.required === true);
    if (marked.length > 0) schema = { ...schema, required: [...(readNames(schema.required) ?? []), ...marked] };
  }
  return schema;
}

const EXCLUSIVE_BOUNDS = [
  ['minimum', 'exclusiveMinimum'],
  ['maximum', 'exclusiveMaximum'],
] as const;

/** OpenAPI's `nullable: true`, applied to a normalized schema. */
export function allowNull(schema: JsonObject): JsonObject {
  if (['$ref', 'allOf', 'anyOf', 'oneOf', 'not', 'if', 'const'].some((keyword) => keyword in schema)) {
    const outside = ([keyword]: [string, unknown]): boolean => ['title', 'description', 'default'].includes(keyword);
    const entries = Object.entries(schema);
    const inner = Object.fromEntries(entries.filter((entry) => !outside(entry)));
    return { ...Object.fromEntries(entries.filter(outside)), anyOf: [inner, { type: 'null' }] };
  }
  if (schema.type) schema.type = [...new Set([schema.type, 'null'].flat())];
  if (Array.isArray(schema.enum) && !schema.enum.includes(null)) schema.enum = [...schema.enum, null];
  return schema;
}
