import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, UsageError } from '../../core/errors.ts';
import { isObject, type JsonObject } from '../../core/values.ts';
import { readModel } from './json-schema.ts';
import { type Draft, type Entry, textOf, Unimportable } from './source.ts';

/** A schema converts itself, so the user's own copy of Zod does the work. */
interface ZodSchema {
  readonly '~standard': { readonly jsonSchema?: { input(options: object): JsonObject } };
}

/** Zod's own record of a schema or a check. */
interface Internals {
  readonly _zod: {
    readonly def: {
      readonly type?: string;
      readonly check?: string;
      readonly pattern?: RegExp;
      readonly checks?: readonly Internals[];
      /** A pipe's two sides. */
      readonly in?: Internals;
      readonly out?: Internals;
    };
  };
}

/** Where the OpenAI, Vercel, MCP and LangChain libraries keep a tool's schema. */
const SCHEMA_MEMBERS = ['parameters', 'inputSchema', 'schema'];

/** Runs the module. An export is a schema, a tool that holds one, or an object or array of those. */
export async function readZodModule(file: string): Promise<Entry[]> {
  let exported: JsonObject;
  try {
    exported = await import(pathToFileURL(resolve(file)).href);
  } catch (error) {
    const needsLoader = isObject(error) && error.code === 'ERR_UNKNOWN_FILE_EXTENSION';
    const cure = needsLoader ? ' For TypeScript, install tsx and set NODE_OPTIONS="--import tsx".' : '';
    throw new UsageError(`${file}: cannot be loaded (${messageOf(error)}).${cure}`);
  }
  // A default export often repeats the named ones, which have the better names.
  const { default: defaultExport, ...named } = exported;
  const found = new Map<unknown, Entry>();
  const add = (origin: string, key: string, value: unknown): boolean => {
    const entry = entryOf(origin, key, value);
    if (entry && !found.has(value)) found.set(value, entry);
    return entry !== undefined;
  };
  for (const [key, value] of Object.entries({ ...named, default: defaultExport })) {
    if (add(`export ${key}`, key, value) || typeof value !== 'object' || value === null) continue;
    for (const [inner, member] of Object.entries(value)) add(`export ${key}.${inner}`, inner, member);
  }
  return [...found.values()];
}

function isSchema(value: unknown): value is ZodSchema {
  return isObject(value) && '~standard' in value;
}

function entryOf(origin: string, key: string, value: unknown): Entry | undefined {
  if (!isObject(value)) return undefined;
  const tool = isSchema(value) ? { parameters: value } : value;
  const schema = SCHEMA_MEMBERS.map((member) => (tool as JsonObject)[member]).find(isSchema);
  const { name, description } = tool as JsonObject;
  if (!schema) return undefined;
  const read = (): Draft => {
    if (!textOf(name) && /^(default|\d+)$/.test(key)) throw new Unimportable('It has no name. Export it under one.');
    const draft = convert(schema);
    return { ...draft, description: textOf(description) ?? draft.description };
  };
  return { origin, name: textOf(name) ?? key.replace(/(?<=.)(?:Schema|_schema)$/, ''), read };
}

function convert({ '~standard': { jsonSchema } }: ZodSchema): Draft {
  if (!jsonSchema) throw new Unimportable('It cannot write JSON Schema. Use "zod" 4.2 or later, not "zod/mini".');
  const notes = new Set<string>();
  const override = (converted: { zodSchema: Internals; jsonSchema: JsonObject }): void => {
    // `readonly()` freezes the parsed value. The model must still send it.
    delete converted.jsonSchema.readOnly;
    for (const loss of lossesOf(converted.zodSchema)) notes.add(`JSON Schema cannot hold ${loss}`);
  };
  let schema: JsonObject;
  try {
    // The input side: the model writes what the schema parses, before defaults and transforms.
    schema = jsonSchema.input({ target: 'draft-2020-12', libraryOptions: { override } });
  } catch (error) {
    throw new Unimportable(`${messageOf(error)}.`);
  }
  return { ...readModel(schema, schema), notes: [...notes] };
}

function lossesOf({ _zod: { def } }: Internals): string[] {
  if (def.check === 'custom') return ['its refinements. State them as "rules".'];
  const losses = def.checks?.flatMap(lossesOf) ?? [];
  if (def.pattern && /[ims]/.test(def.pattern.flags)) {
    losses.push(`the flags of ${def.pattern}. Write the pattern so that it needs none.`);
  }
  if (def.type === 'pipe' && ![def.in, def.out].some((side) => side?._zod.def.type === 'transform')) {
    losses.push('the checks after a pipe. State them as "rules".');
  }
  return losses;
}
