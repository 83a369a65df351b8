import { isObject, type JsonObject } from '../../core/values.ts';
import { LIST_KEYWORDS, MAP_KEYWORDS, SINGLE_KEYWORDS } from '../../schema/keywords.ts';
import { allowNull, modernize } from '../../schema/modernize.ts';
import { dereference, targetOf } from './references.ts';
import { toName } from './source.ts';

/** These would cost tokens in every request and check nothing, or have no meaning away from their document. */
const DROPPED = new Set([
  ...['example', 'xml', 'externalDocs', 'discriminator', 'nullable', 'writeOnly', 'readOnly'],
  ...['$schema', '$id', '$defs', 'definitions', '$recursiveAnchor', '$recursiveRef'],
]);
const ANNOTATIONS = new Set(['title', 'description', 'default', 'examples', 'deprecated']);

interface Definition {
  readonly name: string;
  /** The objects that hold a `$ref` to it. */
  readonly uses: JsonObject[];
}

/** Whether a keyword leaves the set of valid values as it is. */
export function isAnnotation(keyword: string): boolean {
  return ANNOTATIONS.has(keyword) || DROPPED.has(keyword) || keyword.startsWith('x-');
}

/** Cuts a request's schema out of `document`, as JSON Schema 2020-12 with all that it refers to under `$defs`. */
export function bundle(document: unknown, schema: JsonObject): JsonObject {
  return new Bundler(document).run(schema);
}

class Bundler {
  readonly #document: unknown;
  readonly #definitions = new Map<string, Definition>();
  readonly #names = new Set<string>();
  #references = 0;

  constructor(document: unknown) {
    this.#document = document;
  }

  run(schema: JsonObject): JsonObject {
    const root = this.#convert(schema, '#') as JsonObject;
    // The map grows while it is read, so neither a cycle nor a long chain of references recurses.
    const converted = [];
    for (const [reference, definition] of this.#definitions) {
      const before = this.#references;
      const body = this.#convert(targetOf(this.#document, reference), reference);
      converted.push({ ...definition, body, isLeaf: before === this.#references });
    }
    const $defs: [string, unknown][] = [];
    for (const { name, uses, body, isLeaf } of converted) {
      if (!(isLeaf && inline(body, uses))) $defs.push([name, body]);
    }
    return $defs.length > 0 ? { ...root, $defs: Object.fromEntries($defs) } : root;
  }

  /** `home` is the reference to the definition that `raw` stands in. An `allOf` passes on its read-only names. */
  #convert(raw: unknown, home: string, inherited: readonly string[] = []): unknown {
    if (!isObject(raw)) return raw;
    const modern = modernize(raw);
    const readOnly = [...inherited, ...this.#readOnlyNames(modern)];
    const written = withoutProperties(modern, new Set(readOnly));
    const members = Object.entries(written)
      .filter(([keyword]) => !DROPPED.has(keyword) && !keyword.startsWith('x-'))
      .map(([keyword, value]) => [
        // The discriminator picks the branch, so the branches may overlap, which oneOf would refuse.
        keyword === 'oneOf' && written.discriminator && !written.anyOf ? 'anyOf' : keyword,
        this.#convertMember(keyword, value, home, keyword === 'allOf' ? readOnly : []),
      ]);
    const schema: JsonObject = Object.fromEntries(members);
    const reference = written.$recursiveRef === '#' ? home : written.$ref;
    const definition = typeof reference === 'string' ? this.#define(reference) : undefined;
    if (definition) schema.$ref = `#/$defs/${definition.name}`;
    definition?.uses.push(schema);
    if (raw.nullable !== true && raw['x-nullable'] !== true) return schema;
    const nullable = allowNull(schema);
    // allowNull moves a `$ref` into a new branch.
    definition?.uses.splice(-1, 1, (nullable.anyOf as JsonObject[])[0] as JsonObject);
    return nullable;
  }

  #convertMember(keyword: string, value: unknown, home: string, readOnly: readonly string[]): unknown {
    if (SINGLE_KEYWORDS.includes(keyword)) return this.#convert(value, home);
    if (LIST_KEYWORDS.includes(keyword) && Array.isArray(value))
      return value.map((one) => this.#convert(one, home, readOnly));
    if (!MAP_KEYWORDS.includes(keyword) || !isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, one]) => [name, this.#convert(one, home)]));
  }

  /** The properties that the server sets, for which a request has no place. */
  #readOnlyNames(schema: JsonObject): string[] {
    const isReadOnly = (property: unknown): boolean =>
      this.#partsOf(property).find((part) => 'readOnly' in part)?.readOnly === true;
    return this.#partsOf(schema).flatMap(({ properties }) =>
      isObject(properties) ? Object.keys(properties).filter((name) => isReadOnly(properties[name])) : [],
    );
  }

  /** A schema, and all that `$ref` and `allOf` add to it. */
  #partsOf(schema: unknown): JsonObject[] {
    const written = new Set([schema]);
    const parts: JsonObject[] = [];
    for (const each of written) {
      const part = dereference(this.#document, each);
      parts.push(part);
      for (const inner of Array.isArray(part.allOf) ? part.allOf : []) written.add(inner);
    }
    return parts;
  }

  #define(reference: string): Definition {
    this.#references += 1;
    let definition = this.#definitions.get(reference);
    if (!definition) {
      let name = toName(reference.slice(reference.lastIndexOf('/') + 1)) || 'Root';
      while (this.#names.has(name)) name += `_${this.#names.size}`;
      this.#names.add(name);
      definition = { name, uses: [] };
      this.#definitions.set(reference, definition);
    }
    return definition;
  }
}

function withoutProperties(schema: JsonObject, names: ReadonlySet<string>): JsonObject {
  const { properties, required } = schema;
  const kept = isObject(properties) && Object.entries(properties).filter(([name]) => !names.has(name));
  return {
    ...schema,
    ...(kept && { properties: Object.fromEntries(kept) }),
    ...(Array.isArray(required) && { required: required.filter((name) => !names.has(name)) }),
  };
}

/** A definition that is used once reads better in its place. Says whether it was put there. */
function inline(body: unknown, [use, ...others]: readonly JsonObject[]): boolean {
  if (!use || others.length > 0 || !isObject(body)) return false;
  if (!Object.keys(use).every((keyword) => keyword === '$ref' || isAnnotation(keyword))) return false;
  delete use.$ref;
  Object.assign(use, { ...body, ...use });
  return true;
}
