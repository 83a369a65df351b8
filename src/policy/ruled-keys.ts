import type { JsonSchema } from '../core/tool.ts';
import { isObject } from '../core/values.ts';
import { looseKey } from '../json/loose-key.ts';
import type { Read } from '../schema/expression/reads.ts';
import { isMap } from '../schema/expression/values.ts';
import { branches, childSchemas } from '../schema/navigate.ts';

/**
 * The keys that rules read at one place in the arguments. An open schema lets "Amount" pass, which a rule on `amount`
 * does not see, and which many apps' parsers take for it.
 */
export class RuledKeys {
  readonly #root: JsonSchema;
  readonly #schemas: readonly JsonSchema[];
  readonly #declared: ReadonlySet<string>;
  /** Whether the schema takes undeclared keys as data, whose spelling is not ours to judge. */
  readonly #isDictionary: boolean;
  readonly #byFolded = new Map<string, string>();
  /** All the items of a list are under 0. */
  readonly #inner = new Map<string | 0, RuledKeys>();

  /** Takes a normalized schema. */
  static of(parameters: JsonSchema, reads: readonly Read[]): RuledKeys {
    const top = new RuledKeys(parameters, [parameters]);
    for (const [variable, ...keys] of reads) {
      if (variable !== 'args') continue;
      let place = top;
      for (const key of keys) place = place.#enter(typeof key === 'string' ? key : 0);
    }
    return top;
  }

  private constructor(root: JsonSchema, schemas: readonly JsonSchema[]) {
    const here = schemas.flatMap((schema) => branches(root, schema));
    this.#root = root;
    this.#schemas = schemas;
    this.#declared = new Set(here.flatMap(({ properties }) => Object.keys(properties ?? {})));
    this.#isDictionary = here.some((schema) => [schema.additionalProperties, schema.patternProperties].some(isObject));
  }

  /** A key that a rule reads, and that `value` holds in another spelling. */
  misspeltIn(value: unknown): string | undefined {
    if (Array.isArray(value)) {
      const items = this.#inner.get(0);
      for (const item of items ? value : []) {
        const meant = items?.misspeltIn(item);
        if (meant !== undefined) return meant;
      }
    } else if (this.#inner.size > 0 && isMap(value)) {
      for (const key of Object.keys(value)) {
        const inner = this.#inner.get(key);
        const meant = inner ? inner.misspeltIn(value[key]) : this.#mistakenFor(key);
        if (meant !== undefined) return meant;
      }
    }
    return undefined;
  }

  #mistakenFor(key: string): string | undefined {
    return this.#declared.has(key) ? undefined : this.#byFolded.get(looseKey(key));
  }

  #enter(key: string | 0): RuledKeys {
    if (key !== 0 && (this.#declared.has(key) || !this.#isDictionary)) this.#byFolded.set(looseKey(key), key);
    const inner = this.#inner.get(key) ?? new RuledKeys(this.#root, childSchemas(this.#root, this.#schemas, key));
    this.#inner.set(key, inner);
    return inner;
  }
}
