import { childPointer } from '../core/pointer.ts';
import type { JsonSchema } from '../core/tool.ts';
import { excerpt, isObject, type JsonObject } from '../core/values.ts';
import { LIST_KEYWORDS, MAP_KEYWORDS, SINGLE_KEYWORDS } from './keywords.ts';
import { allowNull, modernize, VALUE_READERS } from './modernize.ts';
import { type Located, References, type Resource, splitFragment } from './references.ts';

/** A part of a schema that has no meaning, and so constrains nothing. `path` points into the schema as written. */
export interface Ignored {
  readonly path: string;
  readonly message: string;
}

/**
 * Turns a schema of any dialect into 2020-12, in which every keyword's value is well formed and every `$ref` is
 * `#` or `#/$defs/name` and resolves. Annotations and unknown keywords stay. `raw` is not changed.
 */
export function normalizeSchema(raw: unknown): { schema: JsonSchema; ignored: Ignored[] } {
  return new Normalizer(raw).run();
}

const REFERENCES = new Set(['$ref', '$dynamicRef', '$recursiveRef']);
const SPENT = new Set([
  ...['$schema', '$id', 'id', '$anchor', '$dynamicAnchor', '$recursiveAnchor', '$vocabulary', '$async'],
  ...['$defs', 'definitions', 'nullable', 'x-nullable', '__proto__'],
]);
const MOST_IGNORED = 50;
const MOST_SCOPES = 32;

/** What the dynamic anchors mean on one route through the schema. Nearly every schema has just one scope. */
class Scope {
  readonly anchors: ReadonlyMap<string, JsonObject>;
  readonly inner = new Map<Resource, Scope>();
  readonly refs = new Map<unknown, string>();
  readonly done = new Map<JsonObject, JsonObject>();

  constructor(anchors: ReadonlyMap<string, JsonObject>) {
    this.anchors = anchors;
  }
}

class Normalizer {
  readonly #references: References;
  readonly #ignored: Ignored[] = [];
  readonly #definitions = new Map<string, { target: Located; scope: Scope }>();
  #scopes = 0;
  /** The place being read: a pointer and the keys below it, which are joined only for a report. */
  #base = '';
  readonly #keys: (string | number)[] = [];

  constructor(raw: unknown) {
    this.#references = new References(raw);
  }

  run(): { schema: JsonSchema; ignored: Ignored[] } {
    const { schema: raw, resource } = this.#references.root;
    const scope = new Scope(resource.dynamicAnchors);
    scope.refs.set(raw, '#');
    for (const keyword of ['$defs', 'definitions']) {
      const definitions = isObject(raw) && raw[keyword];
      for (const definition of isObject(definitions) ? Object.values(definitions) : []) {
        const target = this.#references.locate(definition);
        if (target) this.#hoist(target, scope);
      }
    }
    const schema = this.#schema(raw, scope);
    // The map grows while it is read, so a long chain of references needs no deep recursion.
    const $defs: [string, JsonSchema][] = [];
    for (const [name, { target, scope }] of this.#definitions) {
      this.#base = target.path;
      $defs.push([name, this.#schema(target.schema, scope)]);
    }
    if ($defs.length > 0 && isObject(schema)) schema.$defs = Object.fromEntries($defs);
    return { schema, ignored: this.#ignored };
  }

  #schema(raw: unknown, outer: Scope): JsonSchema {
    if (typeof raw === 'boolean') return raw;
    if (!isObject(raw)) {
      if (!isEmpty(raw)) this.#ignore('A schema must be an object or a boolean.');
      return {};
    }
    const resource = this.#references.resourceOf(raw);
    const scope = this.#enter(outer, resource);
    const known = scope.done.get(raw);
    if (known) return known;

    const modern = modernize(raw);
    let schema: JsonObject = {};
    const moreRefs: JsonObject[] = [];
    for (const keyword of Object.keys(modern)) {
      const written = modern[keyword];
      if (SPENT.has(keyword) || written === undefined) continue;
      this.#keys.push(keyword);
      if (REFERENCES.has(keyword)) {
        const $ref = this.#reference(keyword, written, resource, scope);
        if (!$ref) this.#ignore(`${describe(written)} is not in this schema, and is never fetched.`);
        else if (schema.$ref) moreRefs.push({ $ref });
        else schema.$ref = $ref;
      } else {
        const value = this.#value(keyword, written, scope);
        if (value !== undefined) schema[keyword] = value;
        else if (!isEmpty(written)) this.#ignore(`"${keyword}" cannot be ${describe(written)}.`);
      }
      this.#keys.pop();
    }
    if (moreRefs.length > 0) schema.allOf = [schema.allOf ?? [], moreRefs].flat();
    if (raw.nullable === true || raw['x-nullable'] === true) schema = allowNull(schema);
    scope.done.set(raw, schema);
    return schema;
  }

  #value(keyword: string, value: unknown, scope: Scope): unknown {
    const read = VALUE_READERS.get(keyword);
    if (read) return read(value);
    if (SINGLE_KEYWORDS.includes(keyword)) {
      if (value === 'false' || value === 'true') return value === 'true';
      return isObject(value) || typeof value === 'boolean' ? this.#schema(value, scope) : undefined;
    }
    if (LIST_KEYWORDS.includes(keyword)) {
      if (!Array.isArray(value) || value.length === 0) return undefined;
      return value.map((item, index) => this.#child(index, item, scope));
    }
    if (!MAP_KEYWORDS.includes(keyword)) return value;
    if (!isObject(value)) return undefined;
    // The copy already owns every name, so `__proto__` is assigned like any other.
    const members = { ...value };
    for (const name of Object.keys(value)) members[name] = this.#child(name, value[name], scope);
    return members;
  }

  #child(key: string | number, raw: unknown, scope: Scope): JsonSchema {
    this.#keys.push(key);
    const schema = this.#schema(raw, scope);
    this.#keys.pop();
    return schema;
  }

  #reference(keyword: string, ref: unknown, resource: Resource, scope: Scope): string | undefined {
    if (typeof ref !== 'string') return undefined;
    const target = this.#references.resolve(ref, resource);
    if (!target) return undefined;
    const [, anchor] = splitFragment(ref);
    const dynamic = keyword !== '$ref' && target.resource.dynamicAnchors.get(anchor) === target.schema;
    return this.#hoist((dynamic && this.#references.locate(scope.anchors.get(anchor))) || target, scope);
  }

  #hoist(target: Located, scope: Scope): string {
    const known = scope.refs.get(target.schema);
    if (known) return known;
    let name = target.path
      .slice(target.path.lastIndexOf('/') + 1)
      .slice(0, 100)
      .replace(/[^\w.-]/g, '_');
    while (!name || this.#definitions.has(name)) name += `_${this.#definitions.size}`;
    this.#definitions.set(name, { target, scope });
    scope.refs.set(target.schema, `#/$defs/${name}`);
    return `#/$defs/${name}`;
  }

  #enter(outer: Scope, resource: Resource): Scope {
    if (resource.dynamicAnchors.size === 0) return outer;
    let scope = outer.inner.get(resource);
    if (!scope) {
      const anchors = new Map([...resource.dynamicAnchors, ...outer.anchors]);
      scope = anchors.size === outer.anchors.size ? outer : new Scope(anchors);
      if (scope !== outer && ++this.#scopes > MOST_SCOPES) throw new RangeError('It has too many dynamic anchors.');
      outer.inner.set(resource, scope);
    }
    return scope;
  }

  #ignore(message: string): void {
    if (this.#ignored.length >= MOST_IGNORED) return;
    const path = this.#keys.reduce<string>(childPointer, this.#base);
    this.#ignored.push({ path: excerpt(path, 500), message });
  }
}

/** Serializers write an unset keyword as null, and PHP confuses `[]` with `{}`. Neither is worth a report. */
function isEmpty(value: unknown): boolean {
  return value === null || (typeof value === 'object' && Object.keys(value).length === 0);
}

function describe(value: unknown): string {
  return excerpt(JSON.stringify(value) ?? 'this number', 100);
}
