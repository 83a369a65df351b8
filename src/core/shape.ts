import { closest, distance } from 'fastest-levenshtein';
import type { TSchema } from 'typebox';
import { Check, Compile, Errors } from 'typebox/schema';
import { childPointer, pointerKeys } from './pointer.ts';
import { isObject, type JsonObject } from './values.ts';
import { quoteKey } from './yaml-tree.ts';

export interface ShapeProblem {
  /** A JSON Pointer. */
  readonly path: string;
  /** A sentence that names the place. It quotes no value, since a value may be a secret. */
  readonly message: string;
}

/** The keywords of TypeBox's output that are explained here. */
export interface Shape {
  readonly type?: string;
  readonly properties?: Record<string, Shape>;
  readonly patternProperties?: Record<string, Shape>;
  readonly additionalProperties?: boolean | Shape;
  readonly required?: string[];
  readonly items?: Shape;
  readonly anyOf?: Shape[];
  readonly allOf?: Shape[];
  readonly enum?: unknown[];
  readonly const?: unknown;
}

const validators = new WeakMap<TSchema, { Check(value: unknown): boolean }>();

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of keys to values',
  null: 'empty',
};

/** The first thing that is wrong with `value`, in words for the person who wrote it. */
export function checkShape(schema: TSchema, value: unknown): ShapeProblem | undefined {
  const validator = validators.get(schema) ?? Compile(schema);
  validators.set(schema, validator);
  return validator.Check(value) ? undefined : explain(schema, value, '');
}

/** `/upstreams/0/url` as `upstreams[0].url`. */
export function placeName(path: string): string {
  const keys = pointerKeys(path).map((key) => (/^\d+$/.test(key) ? `[${key}]` : `.${quoteKey(key).slice(1, -1)}`));
  return keys.join('').replace(/^\./, '') || 'the top level';
}

export function memberShape(shape: Shape, key: string): Shape | undefined {
  if (shape.properties && Object.hasOwn(shape.properties, key)) return shape.properties[key];
  const match = Object.entries(shape.patternProperties ?? {}).find(([pattern]) => new RegExp(pattern).test(key));
  return match?.[1] ?? (typeof shape.additionalProperties === 'object' ? shape.additionalProperties : undefined);
}

function explain(shape: Shape, value: unknown, path: string): ShapeProblem {
  const problem = (words: string): ShapeProblem => ({ path, message: `${placeName(path)} ${words}` });
  const part = shape.allOf?.find((each) => !Check(each, value));
  if (part) return explain(part, value, path);
  if (shape.anyOf) {
    const alike = shape.anyOf.filter((branch) => fitsKind(branch, value));
    const meant = alike.find((branch) => !wrongTag(branch, value));
    if (meant) return explain(meant, value, path);
    const tag = alike[0] && wrongTag(alike[0], value);
    if (tag && isObject(value)) {
      const anyOf = alike.flatMap((branch) => memberShape(branch, tag) ?? []);
      if (!Check({ anyOf }, value[tag])) return explain({ anyOf }, value[tag], childPointer(path, tag));
    }
    return problem(`must be ${allowed(shape)}`);
  }
  if (!fitsKind(shape, value)) return problem(`must be ${allowed(shape)}${instead(shape, value)}`);
  if (Array.isArray(value) && shape.items) {
    const { items } = shape;
    const index = value.findIndex((item) => !Check(items, item));
    if (index >= 0) return explain(items, value[index], childPointer(path, index));
  }
  const inner = isObject(value) ? explainMembers(shape, value, path) : undefined;
  return inner ?? problem(Errors(shape, value)[1][0]?.message ?? 'is not valid');
}

function explainMembers(shape: Shape, value: JsonObject, path: string): ShapeProblem | undefined {
  for (const [key, member] of Object.entries(value)) {
    const inner = memberShape(shape, key);
    if (inner && member !== undefined && !Check(inner, member)) return explain(inner, member, childPointer(path, key));
    if (!inner && shape.additionalProperties === false) {
      const message = `unknown key ${quoteKey(key)}${path && ` in ${placeName(path)}`}${suggestion(shape, key)}`;
      return { path: childPointer(path, key), message };
    }
  }
  const missing = shape.required?.find((key) => value[key] === undefined);
  if (missing === undefined) return undefined;
  return { path: childPointer(path, missing), message: `${placeName(childPointer(path, missing))} is required` };
}

function suggestion(shape: Shape, key: string): string {
  const known = Object.keys(shape.properties ?? {});
  if (known.length === 0) return `; keys must match ${Object.keys(shape.patternProperties ?? {}).join(' or ')}`;
  // What a caller is stands in its key's context, however near "role" is to "mode".
  if (known.includes('context') && /^(?:role|user|tenant)$/.test(key)) return `; write context: { ${key}: … }`;
  const typed = key.slice(0, 100);
  const nearest = closest(typed, known);
  const near = distance(typed.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, typed.length / 3);
  return near ? `; did you mean "${nearest}"?` : `; the keys are ${known.join(', ')}`;
}

/** The member by which a union tells its branches apart, if it rules this branch out. */
function wrongTag(branch: Shape, value: unknown): string | undefined {
  if (!isObject(value)) return undefined;
  return Object.entries(branch.properties ?? {}).find(([key, tag]) => 'const' in tag && tag.const !== value[key])?.[0];
}

function fitsKind(shape: Shape, value: unknown): boolean {
  const values = choices(shape);
  if (values) return values.includes(value);
  return shape.type === 'integer' ? Number.isInteger(value) : !shape.type || shape.type === typeOf(value);
}

function choices(shape: Shape): unknown[] | undefined {
  return 'const' in shape ? [shape.const] : shape.enum;
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function instead(shape: Shape, value: unknown): string {
  if (value === null || value === undefined) return ', but has no value';
  const sameKind = choices(shape) || (shape.type === 'integer' && typeof value === 'number');
  return sameKind ? '' : `, not ${TYPE_WORDS[typeOf(value)]}`;
}

function allowed(shape: Shape): string {
  const words = shape.anyOf?.map(allowed) ?? choices(shape)?.map((choice) => JSON.stringify(choice));
  return words ? [...new Set(words)].join(' or ') : (TYPE_WORDS[shape.type ?? ''] ?? 'something else');
}
