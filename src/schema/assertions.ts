import { isObject } from '../core/values.ts';
import { spend } from './budget.ts';
import { compareNumbers, isMultiple, isNumeric, isWhole, type Numeric, numberKey } from './exact-number.ts';
import { formatNamed } from './formats.ts';
import { compilePattern } from './pattern.ts';

/** Whether a value meets one keyword. `expected` is that keyword's value in a normalized schema. */
export type Assertion = (expected: unknown, value: unknown) => boolean;

function hasType(type: unknown, value: unknown): boolean {
  if (isNumeric(value)) return type === 'number' || (type === 'integer' && isWhole(value));
  if (value === null) return type === 'null';
  return type === (Array.isArray(value) ? 'array' : typeof value);
}

/** The same text for equal JSON values, whatever their key order or the spelling of their numbers. */
function identity(value: unknown): string {
  spend(typeof value === 'string' ? 100 + value.length : 200);
  // Its length marks where a string ends, which is far cheaper than escaping it.
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (isNumeric(value)) return numberKey(value);
  if (Array.isArray(value)) return `[${value.map(identity)}]`;
  if (!isObject(value)) return String(value);
  let members = '';
  for (const key of Object.keys(value).sort()) members += `${identity(key)}${identity(value[key])},`;
  return `{${members}}`;
}

/** A set of JSON values. Most are strings and doubles, which need no identity. */
class ValueSet {
  readonly #simple = new Set<unknown>();
  readonly #identities = new Set<string>();

  constructor(values: readonly unknown[]) {
    spend(50 * values.length);
    for (const value of values) {
      if (isSimple(value)) this.#simple.add(value);
      else this.#identities.add(identity(value));
    }
  }

  get size(): number {
    return this.#simple.size + this.#identities.size;
  }

  has(value: unknown): boolean {
    return isSimple(value)
      ? this.#simple.has(value)
      : this.#identities.size > 0 && this.#identities.has(identity(value));
  }
}

export const isSimple = (value: unknown): boolean =>
  value === null || (typeof value !== 'object' && typeof value !== 'symbol');

const SHORT_ENUM = 16;
const enums = new WeakMap<unknown[], ValueSet>();

function isAmong(options: unknown[], value: unknown): boolean {
  if (options.length <= SHORT_ENUM && isSimple(value)) return options.includes(value);
  if (!enums.has(options)) enums.set(options, new ValueSet(options));
  return enums.get(options)?.has(value) === true;
}

/** Compares a string's length in code points with a limit, counting only when its length in units leaves doubt. */
function compareLength(text: string, limit: number): number {
  if (text.length < limit || text.length > 2 * limit) return text.length - limit;
  spend(text.length * 10);
  return text.replace(/[\ud800-\udbff][\udc00-\udfff]/g, '_').length - limit;
}

function countKeys(value: object): number {
  const { length } = Object.keys(value);
  spend(length * 50);
  return length;
}

function numeric(test: (value: Numeric, limit: Numeric) => boolean): Assertion {
  return (limit, value) => {
    if (!isNumeric(value)) return true;
    if (typeof value === 'symbol' || typeof limit === 'symbol') spend(Math.max(digitsOf(value), digitsOf(limit)) * 100);
    return test(value, limit as Numeric);
  };
}

const digitsOf = (value: unknown): number => (typeof value === 'symbol' ? (value.description as string).length : 0);

const ASSERTIONS_BY_KEYWORD = {
  type: (type, value) => (Array.isArray(type) ? type.some((one) => hasType(one, value)) : hasType(type, value)),
  const: (expected, value) =>
    isSimple(expected) || isSimple(value) ? expected === value : identity(expected) === identity(value),
  enum: (options, value) => isAmong(options as unknown[], value),
  minimum: numeric((value, limit) => compareNumbers(value, limit) >= 0),
  maximum: numeric((value, limit) => compareNumbers(value, limit) <= 0),
  exclusiveMinimum: numeric((value, limit) => compareNumbers(value, limit) > 0),
  exclusiveMaximum: numeric((value, limit) => compareNumbers(value, limit) < 0),
  multipleOf: numeric((value, divisor) => {
    spend(500);
    return isMultiple(value, divisor);
  }),
  minLength: (limit, value) => typeof value !== 'string' || compareLength(value, limit as number) >= 0,
  maxLength: (limit, value) =>
    typeof value !== 'string' || value.length <= (limit as number) || compareLength(value, limit as number) <= 0,
  pattern: (source, value) => typeof value !== 'string' || compilePattern(source as string)?.test(value) === true,
  format: (name, value) => formatNamed(name)?.test(value) ?? true,
  minItems: (limit, value) => !Array.isArray(value) || value.length >= (limit as number),
  maxItems: (limit, value) => !Array.isArray(value) || value.length <= (limit as number),
  uniqueItems: (unique, value) => !unique || !Array.isArray(value) || new ValueSet(value).size === value.length,
  minProperties: (limit, value) => !isObject(value) || countKeys(value) >= (limit as number),
  maxProperties: (limit, value) => !isObject(value) || countKeys(value) <= (limit as number),
} satisfies Record<string, Assertion>;

/** The keywords that judge a value without a subschema. */
export const ASSERTIONS: Readonly<Record<keyof typeof ASSERTIONS_BY_KEYWORD, Assertion>> = ASSERTIONS_BY_KEYWORD;
