import { Ajv2020 } from 'ajv/dist/2020.js';
import type { JsonSchema } from '../core/tool.ts';
import { isObject, type JsonObject } from '../core/values.ts';
import { ASSERTIONS, isSimple } from './assertions.ts';
import { spend } from './budget.ts';
import { BOUND_KEYWORDS, COUNT_KEYWORDS } from './keywords.ts';
import { resolveRef, subschemas } from './navigate.ts';

export interface Compiled {
  /** An estimate of the heap that its code takes once it has run often. */
  readonly bytes: number;
  /** Call it inside `bounded`. `length` is that of the value's JSON text. */
  accepts(value: unknown, length: number): boolean;
}

/** Compiling cannot be spread out or safely stopped, so only schemas up to this weight are compiled. */
const HEAVIEST = 100;
const STEPS_PER_WEIGHT_AND_CHARACTER = 10;
const BYTES_PER_WEIGHT = 3000;

/** Ajv's own versions of these are inexact, quadratic or unbounded. */
const REPLACED = ['pattern', 'format', 'multipleOf', 'uniqueItems'] as const;
const COPIED = new Set([
  'type',
  'const',
  'enum',
  'required',
  'dependentRequired',
  ...BOUND_KEYWORDS,
  ...COUNT_KEYWORDS,
]);
/** Ajv gets the first three wrong in places, and would match the patterns of the last with no limit. */
const UNSUITED = ['unevaluatedProperties', 'unevaluatedItems', 'contains', 'patternProperties'];

/**
 * Compiles a normalized schema with Ajv. Undefined for one that is large or recursive, or that Ajv would not judge
 * exactly: `findProblems` alone decides on those.
 */
export function compileSchema(root: JsonSchema): Compiled | undefined {
  let weight = 0;
  const unsuited = (): true => {
    weight = Number.POSITIVE_INFINITY;
    return true;
  };

  /** The constraints alone, with references written out. */
  const expand = (schema: JsonSchema): JsonSchema => {
    if (++weight > HEAVIEST || !isObject(schema)) return schema;
    if (!suitsAjv(schema)) return unsuited();
    const plain: JsonObject = {};
    for (const keyword of COPIED) if (keyword in schema) plain[keyword] = schema[keyword];
    weight += JSON.stringify(plain).length / 100;
    for (const keyword of REPLACED) if (keyword in schema) plain[`exact_${keyword}`] = schema[keyword];
    for (const { keyword, key, schema: child } of subschemas({ ...schema, $defs: {} })) {
      if (key === '__proto__') return unsuited();
      if (weight > HEAVIEST) break;
      weight += String(key).length / 100;
      if (key === undefined) plain[keyword] = expand(child);
      else
        plain[keyword] = Object.assign(plain[keyword] ?? (typeof key === 'number' ? [] : {}), { [key]: expand(child) });
    }
    if (typeof schema.$ref !== 'string') return plain;
    return { allOf: [plain, expand(resolveRef(root, schema.$ref) ?? false)] };
  };

  const expanded = expand(root);
  if (weight > HEAVIEST) return undefined;
  // An instance never frees what it compiled, so each schema gets its own, without the costly meta-schema.
  const validate = new Ajv2020({
    meta: false,
    validateSchema: false,
    strict: false,
    strictNumbers: true,
    ownProperties: true,
    messages: false,
    logger: false,
    // Otherwise the code hands the instance to our keywords, and so keeps all of it alive.
    passContext: true,
    code: { optimize: false },
    keywords: REPLACED.map((keyword) => ({
      keyword: `exact_${keyword}`,
      errors: false,
      validate: ASSERTIONS[keyword],
    })),
  }).compile(expanded);
  return {
    bytes: Math.ceil(4096 + weight * BYTES_PER_WEIGHT),
    accepts(value, length) {
      spend(weight * length * STEPS_PER_WEIGHT_AND_CHARACTER);
      return validate(value);
    },
  };
}

function suitsAjv(schema: JsonObject): boolean {
  const choices = (schema.enum ?? [null]) as unknown[];
  // Ajv's deep equality is fooled by keys such as `valueOf`.
  if (choices.length === 0 || !choices.every(isSimple) || !isSimple(schema.const)) return false;
  return !UNSUITED.some((keyword) => keyword in schema) && !Object.hasOwn(schema.dependentRequired ?? {}, '__proto__');
}
