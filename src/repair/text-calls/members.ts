import type { JsonSchema } from '../../core/tool.ts';
import { isObject, type JsonObject } from '../../core/values.ts';
import { allowedTypes, branches, childSchemas } from '../../schema/navigate.ts';
import type { Schema } from '../../schema/schemas.ts';
import { readLenientValue } from '../syntax.ts';
import { type Arguments, type Tool, UNREADABLE } from './reading.ts';

/** One argument of a format that writes them one by one. */
export interface Member {
  readonly key: string;
  readonly text: string;
  /** `untyped` text is a string or a literal, and only the schema can say which. */
  readonly form: 'string' | 'literal' | 'untyped';
}

const AMBIGUOUS = 'The call was written as text, in which a value could be read in more than one way.';
/** Line breaks around a single line, or CDATA marks, may be the value's own or only the model's layout. */
const LAID_OUT = /^(?:\r?\n([^\n]*)\n[ \t]*|<!\[CDATA\[(.*)\]\]>)$/s;
const TYPES: Readonly<Record<string, readonly string[]>> = {
  '{': ['object'],
  '[': ['array'],
  '"': [],
  t: ['boolean'],
  f: ['boolean'],
  n: ['null'],
};

/** The members as one JSON object. A repeated key stays repeated, for the validator to refuse. */
export function joinMembers(members: readonly Member[], tool: Tool | undefined): Arguments {
  const readings = members.map((member) => readingsOf(member, tool));
  if (readings.some((values) => values.length === 0)) return { arguments: '{}', defect: UNREADABLE };
  const join = (pick: number): string => {
    const values = readings.map((options) => options[pick] ?? options[0]);
    return `{${members.map(({ key }, index) => `${JSON.stringify(key)}:${values[index]}`).join(',')}}`;
  };

  const [open, ...moreOpen] = readings.filter((values) => values.length > 1);
  if (open === undefined) return { arguments: join(0) };
  // Where types alone leave two readings, an enum or a pattern may still rule one out.
  const candidates = moreOpen.length === 0 ? open.map((_, pick) => join(pick)) : [];
  const [only, ...others] = candidates.filter((text) => tool?.schema()?.accepts(text));
  return only !== undefined && others.length === 0 ? { arguments: only } : { arguments: join(0), defect: AMBIGUOUS };
}

/** The JSON form of a text that is one JSON or Python literal. */
export function literalOf(text: string): string | undefined {
  const trimmed = text.trim();
  const read = readLenientValue(trimmed, 0);
  return read?.end === trimmed.length ? read.text : undefined;
}

export function declares(schema: Schema | undefined, key: string): boolean {
  return schema !== undefined && propertiesOf(schema).some((properties) => Object.hasOwn(properties, key));
}

/** Whether some parameter may be an object. */
export function takesObject(schema: Schema | undefined): boolean {
  if (schema === undefined) return false;
  const parameters = propertiesOf(schema).flatMap((properties) => Object.values(properties) as JsonSchema[]);
  return allowedTypes(schema.normalized, { anyOf: parameters })?.has('object') ?? true;
}

function propertiesOf({ normalized: root }: Schema): JsonObject[] {
  return branches(root, root)
    .map(({ properties }) => properties)
    .filter(isObject);
}

function readingsOf({ key, text, form }: Member, tool: Tool | undefined): string[] {
  const string = JSON.stringify(text);
  if (form === 'string') return [string];
  const literal = literalOf(text);
  if (form === 'literal') return literal === undefined ? [] : [literal];
  // A call to an unknown tool is refused for that, whatever its values are.
  if (tool === undefined) return [string];
  const [, line, data] = LAID_OUT.exec(text) ?? [];
  const inner = line?.trim() ?? data;
  const strings = inner === undefined ? [string] : [string, JSON.stringify(inner)];
  if (literal === undefined) return strings;
  const schema = tool.schema();
  const types = schema && typesOf(key, schema);
  if (types !== undefined && !types.has('string')) return [literal];
  const fits = (TYPES[literal.charAt(0)] ?? ['number', 'integer']).some((type) => types?.has(type) ?? true);
  return fits ? [...strings, literal] : strings;
}

function typesOf(key: string, { normalized: root }: Schema): Set<string> | undefined {
  const sets = childSchemas(root, [root], key).flatMap((child) => allowedTypes(root, child) ?? []);
  return sets.length === 0 ? undefined : new Set(sets.flatMap((types) => [...types]));
}
