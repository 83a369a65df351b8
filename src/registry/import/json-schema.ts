import type { Document } from '../../core/document.ts';
import { childPointer } from '../../core/pointer.ts';
import { isObject, type JsonObject } from '../../core/values.ts';
import { bundle } from './bundle.ts';
import { dereference } from './references.ts';
import { type Draft, type Entry, exactDocument, nameable, textOf, Unimportable } from './source.ts';

/**
 * Reads what Pydantic writes: one model from `model_json_schema()`, a list of those, or the `$defs` of
 * `models_json_schema()`. A schema with no title is called `defaultName`.
 */
export function readJsonSchemas(document: Document, origin: string, defaultName: string): Entry[] {
  const root = exactDocument(document);
  const schemas: unknown[] = [root].flat();
  if (!schemas.every(isObject)) throw document.error('', 'this is neither a JSON Schema nor a list of them.');
  return schemas.flatMap((schema, index) => {
    const place = Array.isArray(root) ? `${origin}#/${index}` : origin;
    const entry = (model: JsonObject, name: string, pointer = ''): Entry => ({
      origin: place + pointer,
      name,
      read: () => readModel(schema, model),
    });
    const holder = ['$defs', 'definitions'].find((keyword) => isObject(schema[keyword]));
    if (!holder || ['type', 'properties', '$ref', 'allOf', 'anyOf', 'oneOf'].some((keyword) => keyword in schema)) {
      const referred = textOf(unwrapped(schema).$ref)?.split('/').at(-1);
      return entry(schema, nameable(schema.title) ?? nameable(referred) ?? defaultName);
    }
    return Object.keys(schema[holder] as JsonObject).map((name) => {
      const $ref = childPointer(`#/${holder}`, name);
      return entry({ $ref }, name, $ref);
    });
  });
}

/** The schema of an object, whose title and description belong to the tool. */
export function readModel(document: unknown, model: JsonObject): Draft {
  // Providers want `type: object` at the root, where a recursive model has only a reference.
  const { title: _title, description, ...schema } = dereference(document, unwrapped(model));
  if (schema.type !== 'object' && !isObject(schema.properties)) {
    throw new Unimportable('It does not describe one object, as arguments are. Make it a property of an object.');
  }
  return { description: textOf(description), parameters: bundle(document, { type: 'object', ...schema }) };
}

/** Pydantic before 2.9 wraps a reference in an `allOf` of one. */
function unwrapped(schema: JsonObject): JsonObject {
  const { allOf, ...rest } = schema;
  const only = Array.isArray(allOf) && allOf.length === 1 ? allOf[0] : undefined;
  return isObject(only) && Object.keys(only).join() === '$ref' && !rest.$ref ? { ...rest, ...only } : schema;
}
