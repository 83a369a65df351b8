import { JsonNode } from '../json/node.ts';
import { Patch } from '../json/patch.ts';
import type { Layer, Repaired } from './reading.ts';

/** Equal apart from white space and escapes. Numbers are compared by their digits, and members in order. */
export function sameJson(a: JsonNode, b: JsonNode): boolean {
  if (a.kind !== b.kind) return false;
  if (a.kind === 'string') return a.string() === b.string();
  if (a.kind !== 'object' && a.kind !== 'array') return a.text() === b.text();
  const [ours, theirs] = [a.children(), b.children()];
  return (
    ours.length === theirs.length &&
    ours.every((child, index) => {
      const other = theirs[index] as JsonNode;
      return child.key === other.key && sameJson(child, other);
    })
  );
}

/** The value with each key once, or undefined when a key stands for two different values. */
export function withoutRepeatedKeys({ text, repairs }: Repaired): Layer | undefined {
  const node = JsonNode.parse(text);
  const patch = new Patch(node);
  if (!dropWithin(node, patch)) return undefined;
  return patch.empty
    ? { node, repairs }
    : { node: JsonNode.parse(patch.text()), repairs: [...repairs, 'repeated_key'] };
}

function dropWithin(node: JsonNode, patch: Patch): boolean {
  if (node.repeatedKey() === undefined) {
    return node.children().every((child) => child.children().length === 0 || dropWithin(child, patch));
  }
  const seen = new Map<string | undefined, JsonNode>();
  return node.children().every((child) => {
    const first = seen.get(child.key);
    if (first) patch.remove(node, child);
    else seen.set(child.key, child);
    return first ? sameJson(first, child) : dropWithin(child, patch);
  });
}
