import { childPointer } from '../../core/pointer.ts';
import { isObject, type JsonObject } from '../../core/values.ts';
import { exactText } from '../exact-text.ts';
import { CONSTRAINTS, type SchemaNode } from '../graph.ts';
import {
  acceptsNull,
  asserts,
  conditionals,
  declarations,
  descriptionOf,
  isClosed,
  isNever,
  keyOf,
  kindOf,
  listedValues,
  parts,
  possibleParts,
  propertyNames,
  typeAllows,
  typeNames,
  typesOf,
  unionsOf,
} from '../graph-parts.ts';
import { type Dialect, Inexpressible, OBSTACLES, orNull, TALLY_WORDS, type Tally, unite } from './dialects.ts';
import { described, note, unionNotes } from './notes.ts';

const MAX_PLACES = 20_000;
const MAX_NESTING = 200;
/** Keywords that hold subschemas and that no strict mode has. */
export const UNSUPPORTED = [
  'not',
  'if',
  'then',
  'else',
  'dependentSchemas',
  'propertyNames',
  'prefixItems',
  'contains',
];

interface Place {
  readonly path: string;
  readonly depth: number;
  /** Nodes that apply here only under some condition. The properties that they declare must stay possible. */
  readonly maybe: readonly SchemaNode[];
  /** Unions of which one branch has been taken. */
  readonly decided: readonly SchemaNode[][];
}

/** Writes one schema in a provider's strict dialect. References are inlined, unless they recur. */
export class StrictWriter {
  nullMeansAbsent = false;
  readonly #dialect: Dialect;
  readonly #tally: Partial<Tally> = {};
  readonly #open = new Set<string>();
  readonly #names = new Map<string, string>();
  readonly #definitions: JsonObject = {};
  #places = 0;

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  write(root: SchemaNode): JsonObject {
    const nodes = parts([root]);
    if (!nodes.every((node) => typeAllows(node, 'object'))) throw new Inexpressible('', OBSTACLES.root);
    const notes = unionNotes(nodes, []);
    const schema = this.#typed(nodes, ['object'], { path: '', depth: 0, maybe: [], decided: [] }, notes);
    const $defs = this.#names.size > 0 ? this.#definitions : undefined;
    return { ...described(schema, descriptionOf(nodes)), $defs };
  }

  /** Undefined when no value passes. */
  #value(given: readonly SchemaNode[], place: Place, describing = given): JsonObject | undefined {
    const nodes = parts(given).filter(asserts);
    if (++this.#places > MAX_PLACES || this.#open.size > MAX_NESTING) {
      throw new Inexpressible(place.path, OBSTACLES.size);
    }
    const key = `${keyOf(nodes)}|${keyOf(place.maybe)}|${place.decided.length}`;
    let schema: JsonObject | undefined;
    if (this.#open.has(key)) {
      if (!this.#dialect.recursion) throw new Inexpressible(place.path, OBSTACLES.recursion);
      if (!this.#names.has(key)) this.#names.set(key, `node${this.#names.size + 1}`);
    } else if (!this.#names.has(key)) {
      this.#open.add(key);
      schema = this.#body(nodes, place);
      this.#open.delete(key);
    }
    const name = this.#names.get(key);
    if (name) {
      if (schema) this.#definitions[name] = schema;
      schema = { $ref: `#/$defs/${name}` };
    }
    const own = parts(describing);
    const initial = own.find(({ source }) => source.default !== undefined && source.default !== null)?.source.default;
    const hint = initial === undefined ? undefined : `(default: ${exactText(initial)})`;
    return schema && described(described(schema, hint), descriptionOf(own));
  }

  #body(nodes: SchemaNode[], place: Place): JsonObject | undefined {
    const types = typesOf(nodes);
    const union = nodes.flatMap(unionsOf).find((each) => !place.decided.includes(each));
    const values = listedValues(nodes);
    // A union beside an object's own properties adds rules to that object, and is not spread over its branches.
    if (union && !values && !(propertyNames(nodes).size > 0 && types?.join() === 'object')) {
      const inside = { ...place, decided: [...place.decided, union] };
      const options = union.flatMap<JsonObject>((branch) => this.#value([...nodes, branch], inside, [branch]) ?? []);
      if (place.decided.length === 0) this.#count('unions', 1, place);
      return options.length > 0 ? unite(options) : undefined;
    }
    if (values)
      return this.#listed(
        nodes,
        values.map(([, value]) => value),
        place,
      );
    if (!types) throw new Inexpressible(place.path, OBSTACLES.untyped);
    if (types.length > 1) this.#count('unions', 1, place);
    return types.length > 0 ? this.#typed(nodes, types, place, unionNotes(nodes, place.decided)) : undefined;
  }

  #listed(nodes: SchemaNode[], all: unknown[], place: Place): JsonObject | undefined {
    const values = all.filter((value) => nodes.every((node) => typeAllows(node, kindOf(value))));
    if (values.some((value) => isObject(value) || Array.isArray(value))) {
      throw new Inexpressible(place.path, OBSTACLES.constant);
    }
    // Anthropic wants an enum's values to be of one type.
    const options = typeNames(values.map(kindOf)).map((type) =>
      type === 'null'
        ? { type }
        : { type, enum: values.filter((value) => typeAllows({ types: [type] }, kindOf(value))) },
    );
    const characters = values.filter((value) => typeof value === 'string').join('').length;
    this.#count('enumValues', values.length, place);
    this.#count('characters', characters, place);
    this.#count('unions', options.length > 1 ? 1 : 0, place);
    if (values.length > 250) this.#limit('longEnumCharacters', characters, place);
    return values.length > 0 ? unite(options) : undefined;
  }

  #typed(nodes: SchemaNode[], types: string[], place: Place, notes: string[]): JsonObject {
    const schema: JsonObject = { type: types.length === 1 ? types[0] : types };
    for (const node of nodes) {
      for (const keyword of [...CONSTRAINTS, ...UNSUPPORTED]) {
        const setting = node.source[keyword];
        if (setting === undefined || setting === schema[keyword] || (keyword === 'uniqueItems' && !setting)) continue;
        if (
          keyword in schema ||
          !this.#dialect.keeps(keyword, setting) ||
          !types.some((type) => judges(keyword, type))
        ) {
          notes.push(note(node, keyword));
        } else schema[keyword] = setting;
      }
    }
    const sure = new Set(nodes);
    const undecided = nodes
      .flatMap(conditionals)
      .filter((node) => !place.decided.some((union) => union.includes(node)));
    const maybe = possibleParts([...place.maybe, ...undecided]).filter((node) => !sure.has(node));
    const inside = { ...place, maybe, depth: place.depth + 1 };
    if (types.includes('object')) Object.assign(schema, this.#object(nodes, inside));
    if (types.includes('array')) schema.items = this.#items(nodes, inside);
    return described(schema, notes.length > 0 ? `(${notes.join('; ')})` : undefined);
  }

  #object(nodes: SchemaNode[], place: Place): JsonObject {
    const { path, depth, maybe } = place;
    this.#limit('depth', depth, place);
    const all = [...nodes, ...maybe];
    const declared = propertyNames(all);
    const isMap = all.some(({ patternProperties, additionalProperties, unevaluatedProperties }) => {
      const rest = additionalProperties ?? unevaluatedProperties;
      return (
        patternProperties?.size || (rest && !isNever(rest) && (declared.size === 0 || parts([rest]).some(asserts)))
      );
    });
    if (isMap || (declared.size === 0 && depth > 1 && !nodes.some(isClosed))) {
      throw new Inexpressible(path, OBSTACLES.map);
    }
    const tests = possibleParts(all.flatMap((node) => node.if ?? []));
    const missing = [...all.flatMap((node) => node.required), ...propertyNames(tests)].find(
      (name) => !declared.has(name),
    );
    if (missing !== undefined) throw new Inexpressible(childPointer(path, missing), OBSTACLES.undeclared);

    const required = new Set(nodes.flatMap((node) => node.required));
    const properties = new Map<string, JsonObject>();
    for (const name of declared) {
      const inner = { path: childPointer(path, name), depth, decided: [] };
      const sure = declarations(nodes, name);
      const options = this.#options(sure, declarations(maybe, name), inner);
      if (options.length === 0 && required.has(name)) throw new Inexpressible(inner.path, OBSTACLES.empty);
      if (options.length === 0) continue;
      const optional = !required.has(name);
      const filled = optional && this.#dialect.allRequired;
      this.nullMeansAbsent ||= filled;
      properties.set(name, filled && !(sure.length > 0 && acceptsNull(sure)) ? orNull(unite(options)) : unite(options));
      this.#count('properties', 1, place);
      this.#count('characters', name.length, place);
      this.#count('optional', optional ? 1 : 0, place);
    }
    return {
      properties: Object.fromEntries(properties),
      required: [...properties.keys()].filter((name) => this.#dialect.allRequired || required.has(name)),
      additionalProperties: false,
    };
  }

  #items(nodes: SchemaNode[], place: Place): JsonObject {
    const inner = { path: `${place.path}/*`, depth: place.depth, decided: [] };
    const at = (list: readonly SchemaNode[], index: number): SchemaNode[] =>
      list.flatMap((node) => node.prefixItems?.[index] ?? node.items ?? []);
    const fixed = Math.max(...nodes.map((node) => node.prefixItems?.length ?? 0));
    const ends = nodes.some(({ source }) => typeof source.maxItems === 'number' && source.maxItems <= fixed);
    const options = Array.from({ length: ends && fixed > 0 ? fixed : fixed + 1 }, (_, index) => {
      if (at(nodes, index).length === 0) throw new Inexpressible(inner.path, OBSTACLES.untyped);
      return this.#options(at(nodes, index), at(place.maybe, index), inner);
    }).flat();
    if (options.length === 0) throw new Inexpressible(inner.path, OBSTACLES.empty);
    if (options.length > 1) this.#count('unions', 1, place);
    return unite(distinct(options));
  }

  /** The forms of a value inside another: that of what surely applies, or else one for each thing that may. */
  #options(sure: SchemaNode[], maybe: SchemaNode[], place: Omit<Place, 'maybe'>): JsonObject[] {
    if (sure.length > 0) return [this.#value(sure, { ...place, maybe }) ?? []].flat();
    const options = distinct(maybe.flatMap<JsonObject>((node) => this.#value([node], { ...place, maybe: [] }) ?? []));
    if (options.length > 1) this.#count('unions', 1, place);
    return options;
  }

  #count(what: keyof Tally, more: number, place: { path: string }): void {
    this.#tally[what] = (this.#tally[what] ?? 0) + more;
    this.#limit(what, this.#tally[what], place);
  }

  #limit(what: keyof Tally, amount: number, { path }: { path: string }): void {
    const limit = this.#dialect.limits[what];
    if (limit !== undefined && amount > limit)
      throw new Inexpressible(path, [`more than ${limit} ${TALLY_WORDS[what]}`, OBSTACLES.size[1]]);
  }
}

function distinct(options: JsonObject[]): JsonObject[] {
  return [...new Map(options.map((option) => [exactText(option), option])).values()];
}

function judges(keyword: string, type: string): boolean {
  if (keyword === 'pattern' || keyword === 'format') return type === 'string';
  return keyword.endsWith('Items') ? type === 'array' : type === 'number' || type === 'integer';
}
