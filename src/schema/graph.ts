import type { JsonSchema } from '../core/tool.ts';
import { isObject, type JsonObject } from '../core/values.ts';
import { canonical } from './exact-text.ts';
import { exactValue } from './exact-value.ts';
import { BOUND_KEYWORDS, COUNT_KEYWORDS } from './keywords.ts';
import { resolveRef } from './navigate.ts';
import { normalizeSchema } from './normalize.ts';

const SINGLE = [
  'not',
  'if',
  'then',
  'else',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'items',
  'unevaluatedItems',
  'contains',
] as const;
const LISTS = ['allOf', 'anyOf', 'oneOf', 'prefixItems'] as const;
const MAPS = ['properties', 'patternProperties', 'dependentSchemas'] as const;

/** The keywords that judge a value without a subschema, apart from `type`, `enum`, `const` and `required`. */
export const CONSTRAINTS: readonly string[] = [
  ...BOUND_KEYWORDS,
  ...COUNT_KEYWORDS,
  ...['multipleOf', 'pattern', 'format', 'uniqueItems', 'dependentRequired'],
];

type Links = { [K in (typeof SINGLE)[number] | '$ref']?: SchemaNode } & {
  [K in (typeof LISTS)[number]]?: SchemaNode[];
} & { [K in (typeof MAPS)[number]]?: Map<string, SchemaNode> };

/** A subschema whose `$ref` and children are linked, so that it means the same away from its document. */
export interface SchemaNode extends Links {
  readonly id: number;
  readonly source: JsonObject;
  /** Empty for the schema `false`. */
  readonly types: readonly string[] | undefined;
  /** `enum` and `const`, keyed by canonical JSON. */
  readonly values: ReadonlyMap<string, unknown> | undefined;
  readonly required: readonly string[];
  /** Every child, named by where it hangs. */
  readonly edges: Map<string, SchemaNode>;
}

/** Reads schemas into linked nodes, whose ids are unique within the graph. */
export class SchemaGraph {
  readonly #nodes = new Map<JsonSchema, SchemaNode>();

  /** Takes a schema in any dialect, as a value or as JSON text. Only text can keep long numbers. */
  read(schema: unknown): SchemaNode {
    return this.link(
      normalizeSchema(typeof schema === 'string' ? exactValue(schema, JSON.parse(schema)) : schema).schema,
    );
  }

  /** Takes a normalized schema. It may embed the `source` of nodes that are already linked. */
  link(root: JsonSchema): SchemaNode {
    const fresh: SchemaNode[] = [];
    const nodeOf = (schema: unknown): SchemaNode => {
      const key = isObject(schema) ? schema : schema !== false;
      let node = this.#nodes.get(key);
      if (!node) {
        node = this.#create(isObject(key) ? key : key ? {} : { type: [] });
        this.#nodes.set(key, node).set(node.source, node);
        fresh.push(node);
      }
      return node;
    };
    const top = nodeOf(root);
    for (const node of fresh) {
      const edge = (label: string, schema: unknown): SchemaNode => {
        const child = nodeOf(schema);
        node.edges.set(label, child);
        return child;
      };
      const { source } = node;
      if (typeof source.$ref === 'string') node.$ref = edge('$ref', resolveRef(root, source.$ref));
      for (const word of SINGLE) if (source[word] !== undefined) node[word] = edge(word, source[word]);
      for (const word of LISTS) {
        const list = source[word];
        if (Array.isArray(list)) node[word] = list.map((child, index) => edge(`${word}/${index}`, child));
      }
      for (const word of MAPS) {
        const map = source[word];
        if (!isObject(map)) continue;
        node[word] = new Map(Object.entries(map).map(([key, child]) => [key, edge(`${word}/${key}`, child)]));
      }
    }
    return top;
  }

  #create(source: JsonObject): SchemaNode {
    let values = Array.isArray(source.enum) ? new Map(source.enum.map((one) => [canonical(one), one])) : undefined;
    if (source.const !== undefined) {
      const key = canonical(source.const);
      values = new Map(values?.has(key) === false ? [] : [[key, source.const]]);
    }
    return {
      id: this.#nodes.size,
      source,
      types: source.type === undefined ? undefined : [source.type].flat().map(String),
      values,
      required: Array.isArray(source.required) ? source.required.map(String) : [],
      edges: new Map(),
    };
  }
}
