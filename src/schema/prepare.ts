import type { Limits } from '../core/config.ts';
import type { JsonSchema } from '../core/tool.ts';
import { excerpt, isObject, type JsonObject } from '../core/values.ts';
import { parseStrict } from '../json/parse-strict.ts';
import { bounded, TIMED_OUT } from './budget.ts';
import { NumberTooLong } from './exact-number.ts';
import { exactValue } from './exact-value.ts';
import { inPlace, subschemas } from './navigate.ts';
import { type Ignored, normalizeSchema } from './normalize.ts';
import { isPattern } from './pattern.ts';

export interface Prepared {
  /** With doubles for numbers, as other modules expect. */
  readonly normalized: JsonSchema;
  /** The same object, unless the schema has a number that a double cannot hold. */
  readonly exact: JsonSchema;
  readonly ignored: readonly Ignored[];
  readonly unusable: string | undefined;
}

/** Reading costs by the part, not by the byte. A part that says anything is longer than this. */
const BYTES_PER_PART = 12;

/** Reads and normalizes a schema, and finds out whether calls can be checked against it. */
export function prepareSchema(text: string, limits: Limits): Prepared {
  if (Buffer.byteLength(text) > limits.schemaBytes) return unusable(`The schema is over ${limits.schemaBytes} bytes.`);
  const mostParts = Math.ceil(limits.schemaBytes / BYTES_PER_PART);
  if (text.length > mostParts && occurrences(text, '{') > mostParts) {
    return unusable(`The schema has over ${mostParts} parts. Simplify it, or raise limits.schemaBytes.`);
  }
  const parsed = parseStrict(text, { depth: limits.schemaDepth, values: limits.schemaBytes });
  if (!parsed.ok)
    return unusable(`The schema cannot be read: ${parsed.message}${parsed.path && ` at ${excerpt(parsed.path)}`}.`);
  const raw = parsed.value;
  const noParameters = raw === null || (Array.isArray(raw) && raw.length === 0);
  if (!isObject(raw) && typeof raw !== 'boolean' && !noParameters) return unusable('The schema must be an object.');
  try {
    const exactRaw = parsed.exact ? raw : exactValue(text, raw);
    const { schema: exact, ignored } = normalizeSchema(exactRaw);
    const all = allSubschemas(exact);
    // A bound may also be written as a string of digits.
    const normalized =
      exactRaw !== raw || /"-?[\d.]{16}/.test(text) ? (withDoubles(exact, new Map()) as JsonSchema) : exact;
    return { normalized, exact, ignored, unusable: findBadPattern(all) ?? findLoop(exact, all) };
  } catch (error) {
    if (error instanceof NumberTooLong) return unusable(error.message);
    if (error instanceof RangeError) return unusable('The references of the schema are too intricate. Simplify them.');
    throw error;
  }
}

export function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

function unusable(reason: string): Prepared {
  return { normalized: false, exact: false, ignored: [], unusable: reason };
}

function allSubschemas(root: JsonSchema): Set<JsonObject> {
  const all = new Set([root].filter(isObject));
  for (const schema of all) for (const child of subschemas(schema)) if (isObject(child.schema)) all.add(child.schema);
  return all;
}

function findBadPattern(all: ReadonlySet<JsonObject>): string | undefined {
  const sources = new Set<string>();
  for (const { pattern, patternProperties } of all) {
    if (typeof pattern === 'string') sources.add(pattern);
    if (patternProperties) for (const source of Object.keys(patternProperties)) sources.add(source);
  }
  const bad = bounded(() => [...sources].find((source) => !isPattern(source)));
  if (bad === TIMED_OUT) return 'The patterns of the schema take too long to compile. Use fewer or simpler ones.';
  return bad && `The pattern ${excerpt(bad)} is invalid or too large. Rewrite it as a JavaScript regular expression.`;
}

/** A reference that comes back to itself without entering a member or an item can never be evaluated. */
function findLoop(root: JsonSchema, all: ReadonlySet<JsonObject>): string | undefined {
  const finished = new Map<JsonObject, boolean>();
  const loops = (schema: JsonObject): boolean => {
    if (finished.has(schema)) return !finished.get(schema);
    finished.set(schema, false);
    if (inPlace(root, schema).some(loops) || [schema.not, schema.if].filter(isObject).some(loops)) return true;
    finished.set(schema, true);
    return false;
  };
  const found = [...all].some((schema) => schema.$ref && loops(schema));
  return found ? 'A $ref in the schema leads back to itself without entering a property or an item.' : undefined;
}

/** `copies` keeps shared subschemas shared. */
function withDoubles(value: unknown, copies: Map<object, unknown>): unknown {
  if (typeof value === 'symbol') return Number(value.description);
  if (typeof value !== 'object' || value === null) return value;
  if (!copies.has(value)) {
    const copy = (Array.isArray(value) ? [...value] : { ...value }) as JsonObject;
    for (const key of Object.keys(copy)) copy[key] = withDoubles(copy[key], copies);
    copies.set(value, copy);
  }
  return copies.get(value);
}
