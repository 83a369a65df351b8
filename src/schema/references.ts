import { unescape as decode } from 'node:querystring';
import { childPointer, pointerKeys } from '../core/pointer.ts';
import { isObject, type JsonObject } from '../core/values.ts';

/** A schema with an `$id`, or the root: what `#` means inside it. */
export interface Resource {
  readonly uri: string;
  readonly schema: unknown;
  readonly anchors: Map<string, JsonObject>;
  /** `$recursiveAnchor` counts as the dynamic anchor with no name. */
  readonly dynamicAnchors: Map<string, JsonObject>;
}

export interface Located {
  readonly schema: unknown;
  /** Where it stands in the document as written. */
  readonly path: string;
  readonly resource: Resource;
}

const DATA_KEYWORDS = new Set(['const', 'enum', 'default', 'examples', 'example']);
const NAME_MAPS = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  '$defs',
  'definitions',
]);

/** Resolves references inside one schema document, in any dialect. Nothing is ever fetched. */
export class References {
  readonly root: Located;
  readonly #resources = new Map<string, Resource>();
  readonly #located = new Map<unknown, Located>();
  /** NaN unless the document names one of the numbered drafts. */
  readonly #draft: number;

  constructor(document: unknown) {
    const dialect = isObject(document) && typeof document.$schema === 'string' ? document.$schema : '';
    this.#draft = Number(/draft-0?(\d)\b/.exec(dialect)?.[1]);
    const resource = this.#addResource('schema:/root', document);
    if (mayRefer(document)) this.#index(document, '', resource);
    this.root = this.#located.get(document) ?? { schema: document, path: '', resource };
  }

  resourceOf(schema: JsonObject): Resource {
    return (this.#located.get(schema) ?? this.root).resource;
  }

  locate(schema: unknown): Located | undefined {
    return this.#located.get(schema);
  }

  resolve(ref: string, from: Resource): Located | undefined {
    const [address, fragment] = splitFragment(ref);
    if (address) return this.#find(this.#resources.get(absolute(address, from.uri) ?? ''), fragment);
    // Generators put an `$id` on a subschema and still mean the document by "#".
    return this.#find(from, fragment) ?? this.#find(this.root.resource, fragment);
  }

  #find(resource: Resource | undefined, fragment: string): Located | undefined {
    if (!resource) return undefined;
    if (fragment && !fragment.startsWith('/')) return this.locate(resource.anchors.get(fragment));
    let schema = resource.schema;
    for (const key of pointerKeys(fragment)) {
      if (typeof schema !== 'object' || schema === null || !Object.hasOwn(schema, key)) return undefined;
      schema = (schema as JsonObject)[key];
    }
    if (!isObject(schema) && typeof schema !== 'boolean') return undefined;
    return this.locate(schema) ?? { schema, path: fragment, resource };
  }

  #addResource(uri: string, schema: unknown): Resource {
    const resource = { uri, schema, anchors: new Map(), dynamicAnchors: new Map() };
    if (!this.#resources.has(uri)) this.#resources.set(uri, resource);
    return resource;
  }

  #index(schema: unknown, path: string, outer: Resource): void {
    if (Array.isArray(schema)) schema.forEach((item, index) => void this.#index(item, `${path}/${index}`, outer));
    if (!isObject(schema)) return;
    const resource = this.#identify(schema, outer);
    this.#located.set(schema, { schema, path, resource });
    for (const keyword of Object.keys(schema)) {
      const value = schema[keyword];
      if (typeof value !== 'object' || DATA_KEYWORDS.has(keyword)) continue;
      const here = childPointer(path, keyword);
      if (!NAME_MAPS.has(keyword) || !isObject(value)) this.#index(value, here, resource);
      else for (const name of Object.keys(value)) this.#index(value[name], childPointer(here, name), resource);
    }
  }

  #identify(schema: JsonObject, outer: Resource): Resource {
    let resource = outer;
    const id = schema.$id ?? (this.#draft > 4 ? undefined : schema.id);
    // Up to draft 7, an id beside `$ref` does not change what the reference means.
    if (typeof id === 'string' && !(this.#draft <= 7 && '$ref' in schema && schema !== outer.schema)) {
      const [address, fragment] = splitFragment(id);
      const uri = address && absolute(address, outer.uri);
      if (uri) resource = this.#addResource(uri, schema);
      if (fragment) resource.anchors.set(fragment, schema);
    }
    for (const name of [schema.$anchor, schema.$dynamicAnchor]) {
      if (typeof name === 'string') resource.anchors.set(name, schema);
    }
    if (typeof schema.$dynamicAnchor === 'string') resource.dynamicAnchors.set(schema.$dynamicAnchor, schema);
    if (schema.$recursiveAnchor === true) resource.dynamicAnchors.set('', schema);
    return resource;
  }
}

/** Most schemas have no references, definitions or anchors, and so need no index. */
function mayRefer(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(mayRefer);
  for (const key in value) {
    if ((key[0] === '$' && key !== '$schema') || key === 'definitions') return true;
    if (mayRefer((value as JsonObject)[key])) return true;
  }
  return false;
}

export function splitFragment(ref: string): [address: string, fragment: string] {
  const hash = ref.indexOf('#');
  return hash < 0 ? [ref, ''] : [ref.slice(0, hash), decode(ref.slice(hash + 1))];
}

const LONGEST_URI = 2048;

function absolute(address: string, base: string): string | undefined {
  if (address.length + base.length > LONGEST_URI) return undefined;
  return URL.canParse(address, base) ? new URL(address, base).href : undefined;
}
