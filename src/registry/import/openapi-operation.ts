import type { HttpBinding } from '../../core/tool.ts';
import { isObject, type JsonObject } from '../../core/values.ts';
import { exactText } from '../../schema/exact-text.ts';
import { bundle } from './bundle.ts';
import { type Body, type Fields, fieldsOf, readBody } from './openapi-body.ts';
import { dereference } from './references.ts';
import { type Draft, textOf, Unimportable } from './source.ts';

export interface Operation {
  readonly method: string;
  readonly path: string;
  readonly definition: JsonObject;
  /** The path item's `parameters`. */
  readonly shared: unknown;
}

type Method = NonNullable<HttpBinding['method']>;

const METHODS: readonly Method[] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
const PLACES: readonly unknown[] = ['path', 'query', 'header', 'cookie'];

/** One flat object of arguments from the path, the query and the body, and the binding that sends each back there. */
export function readOperation(document: unknown, operation: Operation): Draft {
  const { definition } = operation;
  const method = METHODS.find((known) => known === operation.method);
  if (!method) throw new Unimportable(`A tool's method is one of ${METHODS.join(', ')}.`);
  // Some documents tell two operations of one route apart by a fragment.
  const path = operation.path.replace(/#.*/s, '');

  const fields: Fields = { properties: new Map(), required: new Set() };
  for (const [, name = ''] of path.matchAll(/\{([^{}]*)\}/g)) {
    fields.properties.set(name, { type: 'string' });
    fields.required.add(name);
  }
  const query: string[] = [];
  const notes: string[] = [];
  for (const parameter of parametersOf(document, operation)) {
    const name = String(parameter.name);
    if (parameter.in === 'query') {
      if (path.includes(`{${name}}`)) throw new Unimportable(`"${name}" is in both the path and the query.`);
      query.push(name);
      if (parameter.required === true) fields.required.add(name);
      if (hasOwnSpelling(document, parameter))
        notes.push(`"${name}" has a style in the query that "http" cannot state.`);
    } else if (parameter.in !== 'path' || !fields.required.has(name)) {
      if (parameter.required === true && parameter.in !== 'path') {
        notes.push(`The ${parameter.in} "${name}" is required, but is no argument. Set it in the service's "headers".`);
      }
      continue;
    }
    fields.properties.set(name, schemaOf(parameter));
  }

  const body = method === 'GET' ? undefined : readBody(document, definition.requestBody);
  if (method === 'GET' && definition.requestBody) throw new Unimportable('It has a body, which GET cannot carry.');
  const bodyArgument = body && addBody(document, body, fields);
  const parameters = bundle(document, {
    type: 'object',
    additionalProperties: false,
    ...(fields.required.size > 0 && { required: [...fields.required] }),
    properties: Object.fromEntries(fields.properties),
  });
  const http = {
    method,
    path,
    query: query.length > 0 ? query : undefined,
    body: bodyArgument,
    encoding: body?.encoding === 'form' ? body.encoding : undefined,
  };
  return { description: describe(definition), parameters, http, notes };
}

/** An operation's own parameter replaces the path item's of the same name and place. */
function parametersOf(document: unknown, { shared, definition }: Operation): Iterable<JsonObject> {
  const all = [shared ?? [], definition.parameters ?? []].flat().map((one) => dereference(document, one));
  for (const { name, in: place, required } of all) {
    if (name === undefined) throw new Unimportable('One of its parameters has no "name".');
    const subject = `The parameter ${exactText(name)}`;
    if (!PLACES.includes(place)) throw new Unimportable(`${subject} needs "in": one of ${PLACES.join(', ')}.`);
    if (typeof (required ?? false) !== 'boolean') throw new Unimportable(`${subject} needs "required": true or false.`);
  }
  return new Map(all.map((one) => [`${one.in} ${String(one.name)}`, one])).values();
}

function schemaOf({ schema, content, description }: JsonObject): unknown {
  const media = Object.values(isObject(content) ? content : {}).find(isObject);
  const found = schema ?? media?.schema ?? { type: 'string' };
  return isObject(found) && textOf(description) ? { ...found, description } : found;
}

/** The gateway repeats a list's name for each item, and writes an object as `name[key]=value`. */
function hasOwnSpelling(document: unknown, { schema, content, style = 'form', explode }: JsonObject): boolean {
  const { type } = dereference(document, schema);
  if (type === 'object') return style !== 'deepObject';
  return content !== undefined || (type === 'array' && !(explode ?? style === 'form'));
}

/** Returns the name of the one argument that holds the body, if its members cannot stand among the others. */
function addBody(document: unknown, body: Body, fields: Fields): string | undefined {
  const own = fieldsOf(document, body.schema);
  if (own && ![...own.properties.keys()].some((name) => fields.properties.has(name))) {
    for (const [name, property] of own.properties) fields.properties.set(name, property);
    for (const name of own.required) fields.required.add(name);
    return undefined;
  }
  let name = 'body';
  while (fields.properties.has(name)) name = `request_${name}`;
  fields.properties.set(name, body.schema);
  if (body.required) fields.required.add(name);
  return name;
}

function describe({ summary, description, deprecated }: JsonObject): string | undefined {
  const parts = [deprecated === true ? 'Deprecated.' : undefined, textOf(summary), textOf(description)];
  return [...new Set(parts)].filter(Boolean).join('\n\n') || undefined;
}
