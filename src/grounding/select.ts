import { GateError } from '../core/errors.ts';
import { childPointer, pointerKeys } from '../core/pointer.ts';
import { JsonNode } from '../json/node.ts';
import { JsonSyntaxError } from '../json/scanner.ts';

export interface Selected {
  readonly node: JsonNode;
  readonly parent?: Selected;
  /** Its position among the parent's children. */
  readonly index: number;
  readonly depth: number;
}

type Fold = (key: string) => string;

/** Deeper levels would be scanned again for each level above them. */
const DEEPEST = 256;
/** So would further layers of JSON inside strings. */
const MOST_LAYERS = 8;

/** Undefined for text that is not JSON. */
export function parseJson(text: string): JsonNode | undefined {
  try {
    return JsonNode.parse(text, DEEPEST);
  } catch (error) {
    if (error instanceof JsonSyntaxError) return undefined;
    throw error;
  }
}

export function mayEmbed(json: string): boolean {
  return /\\(?:"|u0022)/.test(json);
}

/** JSON that is written inside the strings of other JSON, as in an MCP result or an HTTP body. */
export function embeddedIn(root: JsonNode, layers = MOST_LAYERS): JsonNode[] {
  if (layers === 0 || !mayEmbed(root.text())) return [];
  return scalarsIn({ node: root, index: 0, depth: 0 }).flatMap(({ node }) => {
    const text = node.string() ?? '';
    const inner = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
    return inner ? [inner, ...embeddedIn(inner, layers - 1)] : [];
  });
}

/**
 * Every value that a pointer names, repeated keys included. `*` is every item or member. A name that meets an array
 * applies to each item, so that a forgotten `*` switches no protection off. Keys are compared after `fold`.
 */
export function select(root: JsonNode, pointer: string, fold: Fold = (key) => key): Selected[] {
  let found: Selected[] = [{ node: root, index: 0, depth: 0 }];
  for (const key of pointerKeys(pointer)) {
    const next: Selected[] = [];
    for (const parent of found) step(parent, key, fold, next);
    found = next;
  }
  return found;
}

function step(parent: Selected, key: string, fold: Fold, found: Selected[]): void {
  const isList = parent.node.kind === 'array';
  const wanted = isList && /^\d+$/.test(key) ? Number(key) : undefined;
  const name = fold(key);
  for (const child of childrenOf(parent)) {
    const named = child.node.key !== undefined && fold(child.node.key) === name;
    if (key === '*' || named || child.index === wanted) found.push(child);
    else if (isList && wanted === undefined && child.node.kind === 'object') step(child, key, fold, found);
  }
}

/** A value and everything under it, in the order written. */
export function valuesIn(start: Selected): Selected[] {
  const values: Selected[] = [];
  const waiting = [start];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    values.push(next);
    if (next.node.children().length > 0) for (const child of childrenOf(next).reverse()) waiting.push(child);
  }
  return values;
}

export function isScalar({ node }: Selected): boolean {
  return node.kind === 'string' || node.kind === 'number';
}

export function scalarsIn(start: Selected): Selected[] {
  return valuesIn(start).filter(isScalar);
}

export function pointerTo({ node, parent, index }: Selected): string {
  return parent ? childPointer(pointerTo(parent), node.key ?? index) : '';
}

function childrenOf(parent: Selected): Selected[] {
  const depth = parent.depth + 1;
  if (depth > DEEPEST) {
    throw new GateError('check_failed', `JSON nested over ${DEEPEST} deep cannot be checked. Send flatter JSON.`);
  }
  return parent.node.children().map((node, index) => ({ node, parent, index, depth }));
}
