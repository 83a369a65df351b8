import { fullFormats } from 'ajv-formats/dist/formats.js';
import { closest, distance } from 'fastest-levenshtein';
import { childPointer } from '../core/pointer.ts';
import type { JsonSchema } from '../core/tool.ts';
import { excerpt, isObject, type JsonObject } from '../core/values.ts';
import { exactText } from '../schema/exact-text.ts';
import { formatNamed } from '../schema/formats.ts';
import { LIST_KEYWORDS, MAP_KEYWORDS, SINGLE_KEYWORDS } from '../schema/keywords.ts';
import { VALUE_READERS } from '../schema/modernize.ts';
import { subschemas } from '../schema/navigate.ts';

/** A keyword that was written wrongly. */
export interface Slip {
  readonly path: string;
  readonly message: string;
  /** How an import mends it, where it has one reading. With no `value`, the keyword is left out. */
  readonly remedy?: { readonly value?: unknown; readonly note: string };
}

type UnplacedSlip = Omit<Slip, 'path'>;

const KEYWORDS = new Set([...VALUE_READERS.keys(), ...SINGLE_KEYWORDS, ...LIST_KEYWORDS, ...MAP_KEYWORDS, 'const']);
/** Too many real words are one letter from `if`, `not`, `then` or `else`. */
const OFTEN_MISSPELT = [...KEYWORDS].filter((keyword) => !['if', 'not', 'then', 'else'].includes(keyword));
/** Stands for a keyword's null, which cannot be walked into. */
const BLANK = {};
const COMMON_ANNOTATIONS = new Set(['description', 'title', 'default', 'example', 'examples', 'contentSchema']);
const TYPE_NAME = /^(?:string|number|integer|boolean|array|object)$/;
const FORMATS_BY_LETTERS = new Map(
  Object.keys(fullFormats)
    .filter(formatNamed)
    .map((name) => [lettersOf(name), name]),
);

/** The keywords that would check nothing, that no value could meet, or that a provider would refuse on every request. */
export function findSlips(text: string, normalized: JsonSchema): Slip[] {
  const written = JSON.parse(text, text.includes('null') ? markBlank : undefined);
  return [
    ...findInKeywords(written, (key, value) => (value === BLANK ? blankKeyword(key) : looseValue(key, value))),
    ...findInKeywords(written, unquotedText),
    ...findInKeywords(normalized, (key, value) => strayKey(key, value) ?? misspeltFormat(key, value)),
  ];
}

function markBlank(key: string, value: unknown): unknown {
  return value === null && key !== 'const' && KEYWORDS.has(key) ? BLANK : value;
}

/** In YAML, that is what a forgotten value or a missing indent leaves. */
function blankKeyword(key: string): UnplacedSlip {
  const cause = `"${key}" has no value`;
  const message = `${cause}, and would check nothing. Give it one, indent what belongs under it, or remove it.`;
  return { message, remedy: { note: `${cause}, and was left out.` } };
}

/** What `find` gives for the members of every subschema, each with its place. */
export function findInKeywords<Found extends object>(
  root: JsonSchema,
  find: (key: string, value: unknown, schema: JsonObject) => Found | undefined,
): (Found & { path: string })[] {
  const findings: (Found & { path: string })[] = [];
  const routes = new Map<JsonSchema, (string | number)[]>([[root, []]]);
  for (const [schema, route] of routes) {
    if (!isObject(schema)) continue;
    for (const key of Object.keys(schema)) {
      const found = find(key, schema[key], schema);
      if (found) findings.push({ path: [...route, key].reduce<string>(childPointer, ''), ...found });
    }
    for (const { schema: child, keyword, key } of subschemas(schema)) {
      if (!routes.has(child)) routes.set(child, key === undefined ? [...route, keyword] : [...route, keyword, key]);
    }
  }
  return findings;
}

/** JSON Schema takes an unknown keyword for a note, so `maximun` would lift a limit without a sign. */
function strayKey(key: string, value: unknown): UnplacedSlip | undefined {
  if (KEYWORDS.has(key) || COMMON_ANNOTATIONS.has(key) || key.length > 40 || /^(x-|[$_])/.test(key)) return undefined;
  const cure = misplacedProperty(value) ?? misspeltKeyword(key);
  if (cure === undefined) return undefined;
  const message = `${JSON.stringify(key)} is no keyword, and would check nothing. ${cure} Start a note's name with "x-".`;
  return { message, remedy: { note: `"${key}" is no JSON Schema keyword, and was left out.` } };
}

function misplacedProperty(value: unknown): string | undefined {
  const isSchema = isObject(value) && typeof value.type === 'string' && TYPE_NAME.test(value.type);
  return isSchema ? 'If it is a property, put it under "properties".' : undefined;
}

function misspeltKeyword(key: string): string | undefined {
  const meant = closest(key, OFTEN_MISSPELT);
  const edits = distance(key.toLowerCase().replace(/[-_ ]/g, ''), meant.toLowerCase());
  return edits > (meant.length < 7 ? 1 : 2) ? undefined : `Did you mean "${meant}"?`;
}

/** Only a name with the very same letters counts: `uint32`, `uuid4` and `ulid` are other formats, not slips. */
function misspeltFormat(key: string, value: unknown): UnplacedSlip | undefined {
  if (key !== 'format' || typeof value !== 'string' || formatNamed(value)) return undefined;
  const meant = FORMATS_BY_LETTERS.get(lettersOf(value));
  if (meant === undefined) return undefined;
  const cause = `${JSON.stringify(excerpt(value, 40))} is no format`;
  const message = `${cause}, and would check nothing. Did you mean "${meant}"?`;
  return { message, remedy: { note: `${cause}, and was left out.` } };
}

function lettersOf(name: string): string {
  return [...name.toLowerCase().replace(/[-_ ]/g, '')].sort().join('');
}

/** Callgate can enforce `type: int` or `required: city`, but the provider gets the schema as it is written. */
function looseValue(key: string, value: unknown): UnplacedSlip | undefined {
  const meant = typeof value === 'number' ? undefined : VALUE_READERS.get(key)?.(value);
  if (meant === undefined || meant === value || exactText(meant) === exactText(value)) return undefined;
  const [given, wanted] = [value, meant].map((each) => excerpt(exactText(each), 80));
  const message = `"${key}": ${given} is not JSON Schema, and a provider may refuse it. Write ${wanted}.`;
  return { message, remedy: { value: meant, note: `"${key}": ${given} was rewritten as ${wanted}.` } };
}

/** YAML reads `enum: [200, true]` as a number and a boolean, which no string equals. */
function unquotedText(key: string, value: unknown, { type }: JsonObject): UnplacedSlip | undefined {
  if (key !== 'enum' && key !== 'const') return undefined;
  const types = [type].flat();
  if (!types.includes('string') || types.some((name) => name !== 'string' && name !== 'null')) return undefined;
  const values = key === 'enum' && Array.isArray(value) ? value : [value];
  const isUnquoted = (each: unknown): boolean => typeof each === 'number' || typeof each === 'boolean';
  const unquoted = values.filter(isUnquoted);
  if (unquoted.length === 0) return undefined;
  const cause = `"${key}" has ${unquoted[0]}, which is not a string`;
  const message = `${cause}, so no call could use it. Put each value in quotes, or change "type".`;
  // 1.10 has become 1.1, and a long number has been rounded.
  if (unquoted.some((each) => typeof each === 'number' && !Number.isSafeInteger(each))) return { message };
  const quoted = values.map((each) => (isUnquoted(each) ? String(each) : each));
  return { message, remedy: { value: key === 'enum' ? quoted : quoted[0], note: `${cause}, and was put in quotes.` } };
}
