import type { Document } from '../../core/document.ts';
import { valueAt } from '../../core/pointer.ts';
import { isObject } from '../../core/values.ts';
import { readOperation } from './openapi-operation.ts';
import { dereference } from './references.ts';
import { type Entry, exactDocument, nameable, type Source, textOf, Unimportable } from './source.ts';

export interface OpenApiSource extends Source {
  /** The document's `servers`, which are compared with the configured services and never called. */
  readonly servers: readonly string[];
}

const METHOD = /^(get|put|post|delete|patch|head|options|trace|query)$/i;

/** Each operation of an OpenAPI 3 document is an entry. */
export function readOpenApi(document: Document): OpenApiSource {
  const root = exactDocument(document);
  if (!isObject(root) || !/^3(\.|$)/.test(document.sourceAt('/openapi') ?? '')) {
    const cure = valueAt(root, '/swagger')
      ? 'Convert this Swagger 2 document to it'
      : 'It needs "openapi: 3.0.x" or 3.1.x';
    throw document.error('/openapi', `this is not OpenAPI 3. ${cure}.`);
  }
  const paths = Object.entries(isObject(root.paths) ? root.paths : {}).filter(([path]) => !path.startsWith('x-'));
  return {
    title: textOf(valueAt(root, '/info/title')) ?? 'api',
    servers: [root.servers].flat().flatMap((server) => textOf(valueAt(server, '/url')) ?? []),
    entries: paths.flatMap(([path, item]) => entriesOf(root, path, item)),
  };
}

function entriesOf(root: unknown, path: string, written: unknown): Entry[] {
  try {
    const item = dereference(root, written);
    return Object.entries(item).flatMap(([key, definition]) => {
      if (!METHOD.test(key) || !isObject(definition)) return [];
      const method = key.toUpperCase();
      return {
        origin: `${method} ${path}`,
        name: nameable(definition.operationId) ?? `${key} ${path}`,
        read: () => readOperation(root, { method, path, definition, shared: item.parameters }),
      };
    });
  } catch (error) {
    if (!(error instanceof Unimportable)) throw error;
    const read = (): never => {
      throw error;
    };
    return [{ origin: path, name: path, read }];
  }
}
