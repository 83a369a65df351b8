import { childPointer } from '../../core/pointer.ts';
import { canonical } from '../exact-text.ts';
import type { SchemaNode } from '../graph.ts';
import { declarations, keyOf, possibleParts, propertyNames } from '../graph-parts.ts';
import type { Context } from './context.ts';

const ANNOTATIONS = ['description', 'title', 'default', 'examples', 'deprecated'];

/** The annotations that differ at places that both schemas have. A shared definition is named at its first path. */
export function changedAnnotations(
  context: Context,
  before: SchemaNode,
  after: SchemaNode,
): { path: string; keyword: string }[] {
  const changed: { path: string; keyword: string }[] = [];
  const places = new Map<string, { path: string; sides: SchemaNode[][] }>([
    ['', { path: '', sides: [[before], [after]] }],
  ]);
  for (const { path, sides } of places.values()) {
    const [old = [], current = []] = sides.map(possibleParts);
    context.spend(old.length + current.length);
    for (const keyword of ANNOTATIONS) {
      const said = (nodes: SchemaNode[]): string =>
        [...new Set(nodes.flatMap(({ source }) => (keyword in source ? canonical(source[keyword]) : [])))]
          .sort()
          .join();
      if (said(old) !== said(current)) changed.push({ path, keyword });
    }
    const descend = (key: string | number, children: (nodes: SchemaNode[]) => SchemaNode[]): void => {
      context.spend(1 + ((old.length + current.length) >> 3));
      const next = [old, current].map((nodes) => [...new Set(children(nodes))]);
      const id = next.map(keyOf).join('>');
      if (next.every((nodes) => nodes.length > 0) && !places.has(id))
        places.set(id, { path: childPointer(path, key), sides: next });
    };
    for (const name of propertyNames(current)) descend(name, (nodes) => declarations(nodes, name));
    descend('*', (nodes) =>
      nodes.flatMap((node) => [node.items ?? [], node.prefixItems ?? [], node.additionalProperties ?? []].flat()),
    );
  }
  return changed;
}
