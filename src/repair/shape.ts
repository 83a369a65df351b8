import type { JsonSchema } from '../core/tool.ts';
import { isObject, type JsonObject } from '../core/values.ts';

/** How TypeBox and others write the keys of a record. */
const ANY_KEY = /^\^?(?:\.[*+]|\(\.[*+]\))\$?$/;

/**
 * One way through a schema's unions: the subschemas that all hold at one place.
 * It reads only types, enums and keys, so what it refuses is surely invalid and what it admits may still be.
 */
export class Shape {
  readonly required: ReadonlySet<string>;
  readonly declared: ReadonlySet<string>;
  /** Keys outside `declared` are an error. */
  readonly closed: boolean;
  /** Keys outside `declared` may have a meaning that only a pattern knows. */
  readonly patterned: boolean;
  /** The strings of its enums. */
  readonly words: readonly string[];
  /** A string fits whatever it says, so it need not be decoded. */
  readonly admitsAnyString: boolean;
  readonly #parts: readonly JsonObject[];
  readonly #types: readonly unknown[][];
  readonly #enums: readonly ReadonlySet<unknown>[];
  readonly #tupleLength: number;
  readonly #children = new Map<string | number | undefined, JsonSchema>();

  constructor(parts: readonly JsonObject[]) {
    this.#parts = parts;
    this.required = new Set(parts.flatMap((part) => list(part.required) as string[]));
    this.declared = new Set([...parts.flatMap((part) => Object.keys(part.properties ?? {})), ...this.required]);
    this.closed = parts.some((part) => part.additionalProperties === false || part.unevaluatedProperties === false);
    this.patterned = parts.some((part) => part.patternProperties !== undefined);
    const enums = parts.flatMap((part) => ('const' in part ? [[part.const]] : part.enum ? [list(part.enum)] : []));
    const types = parts.filter((part) => part.type !== undefined).map((part) => [part.type].flat());
    this.#types = [...types, ...enums.map((members) => [...new Set(members.map(typeOf))])];
    this.#enums = enums.map((members) => new Set(members));
    this.words = enums.flat().filter((member) => typeof member === 'string');
    this.admitsAnyString = enums.length === 0 && this.admitsType('string');
    this.#tupleLength = Math.max(0, ...parts.map((part) => list(part.prefixItems).length));
  }

  admitsType(type: string): boolean {
    return this.#types.every((types) => types.includes(type) || (type === 'integer' && types.includes('number')));
  }

  admitsScalar(value: unknown): boolean {
    return this.admitsType(typeOf(value)) && this.#enums.every((members) => members.has(value));
  }

  /** The schema of a member or an item. The same place gives the same object, so that it can key a cache. */
  child(key: string | number): JsonSchema {
    const place = typeof key === 'number' ? Math.min(key, this.#tupleLength) : this.declared.has(key) ? key : undefined;
    let schema = this.#children.get(place);
    if (schema === undefined) {
      const all = this.#parts.map((part) => childOf(part, key)).filter((child) => child !== undefined);
      schema = all.length > 1 ? { allOf: all } : ((all[0] ?? true) as JsonSchema);
      this.#children.set(place, schema);
    }
    return schema;
  }
}

function childOf(part: JsonObject, key: string | number): unknown {
  if (typeof key === 'number') return list(part.prefixItems)[key] ?? part.items;
  if (isObject(part.properties) && Object.hasOwn(part.properties, key)) return part.properties[key];
  if (!isObject(part.patternProperties)) return part.additionalProperties;
  // No pattern is run here, so the key may be under any of them, or under none.
  const matched = Object.keys(part.patternProperties).some((pattern) => ANY_KEY.test(pattern));
  const unmatched = matched ? false : (part.additionalProperties ?? true);
  return { anyOf: [...Object.values(part.patternProperties), unmatched] };
}

function typeOf(value: unknown): string {
  if (Number.isInteger(value)) return 'integer';
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

export function admitted(value: unknown, shapes: readonly Shape[]): boolean {
  return shapes.some((shape) => shape.admitsScalar(value));
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
