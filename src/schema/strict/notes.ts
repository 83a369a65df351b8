import { excerpt, type JsonObject } from '../../core/values.ts';
import { exactText } from '../exact-text.ts';
import type { SchemaNode } from '../graph.ts';
import { unionsOf } from '../graph-parts.ts';

/** Puts text before the schema's description. A `$ref` may have nothing beside it. */
export function described(schema: JsonObject, text: string | undefined): JsonObject {
  if (!text || String(schema.description).startsWith(text)) return schema;
  const description = schema.description ? `${text} ${schema.description}` : text;
  return schema.$ref ? { anyOf: [schema], description } : { ...schema, description };
}

export function unionNotes(nodes: SchemaNode[], decided: readonly SchemaNode[][]): string[] {
  return nodes.flatMap((node) =>
    unionsOf(node).flatMap((union) =>
      decided.includes(union) ? [] : note(node, union === node.anyOf ? 'anyOf' : 'oneOf'),
    ),
  );
}

/** A keyword as the model reads it in a description, with what its references point at. */
export function note(node: SchemaNode, keyword: string): string {
  const targets = new Map<unknown, SchemaNode>();
  const inside = new Set([...node.edges].flatMap(([label, child]) => (label.split('/')[0] === keyword ? child : [])));
  for (const each of inside) {
    if (each.$ref) targets.set(each.source, each.$ref);
    if (inside.size < 500) for (const child of each.edges.values()) inside.add(child);
  }
  const text = exactText(node.source[keyword], (value) => {
    const target = targets.get(value);
    targets.delete(value);
    return target ? { ...target.source, ...(value as JsonObject), $ref: undefined, $defs: undefined } : value;
  });
  return `${keyword}: ${excerpt(text, 4000)}`;
}
