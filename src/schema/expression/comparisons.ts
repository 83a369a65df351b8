import { distance } from 'fastest-levenshtein';
import type { JsonSchema } from '../../core/tool.ts';
import { excerpt } from '../../core/values.ts';
import { looseKey } from '../../json/loose-key.ts';
import { SchemaGraph, type SchemaNode } from '../graph.ts';
import { KINDS, type Kind, keyOf, kindOf, listedValues, readings, typeAllows } from '../graph-parts.ts';
import { type Comparison, type Operand, type Read, readText } from './reads.ts';

/** Never less than an operand can be, so that what it rules out is proved. */
interface Possible {
  readonly text: string;
  readonly types: ReadonlySet<string>;
  /** The types of which it can be any value. Of the others, it can be only what is `listed`. */
  readonly unlisted: ReadonlySet<string>;
  readonly listed: readonly unknown[];
}

/** The nodes that all apply in one way through a schema's unions. With none, any value passes. */
type Way = SchemaNode[];

const MOST_WAYS = 1024;
const LONGEST_CODE = 4;

/** The first comparison whose outcome no valid data can change. It would switch a rule off, or on, without a sign. */
export function futileComparison(
  comparisons: readonly Comparison[],
  variables: ReadonlyMap<string, JsonSchema>,
): string | undefined {
  const graph = new SchemaGraph();
  const possible = (operand: Operand): Possible =>
    'read' in operand
      ? ofRead(graph.link(variables.get(operand.read[0]) ?? true), operand.read)
      : ofLiteral(operand.literal);
  for (const { read, others, ordered } of comparisons) {
    const subject = possible({ read });
    for (const other of others) {
      const clash = typeClash(subject, possible(other));
      if (clash) return clash;
      const miss = !ordered && 'literal' in other && enumMiss(subject, other.literal);
      if (miss) return miss;
    }
  }
  return undefined;
}

function typeClash(left: Possible, right: Possible): string | undefined {
  if (left.types.size === 0 || right.types.size === 0) return undefined;
  if ([...left.types].some((type) => right.types.has(type))) return undefined;
  const [first, second] = [left, right].map(({ text, types }) => `${text} (${[...types].join(' or ')})`);
  const cure = 'Give both sides one type: add or drop the quotes, or convert with double() or string().';
  return `${first} is compared with ${second}, which it can never match. ${cure}`;
}

/** Only a slip of the pen counts, since a rule may well name values that this version's `enum` lacks. */
function enumMiss({ text, unlisted, listed }: Possible, literal: unknown): string | undefined {
  if (typeof literal !== 'string' || unlisted.has('string') || listed.includes(literal)) return undefined;
  // Short codes, such as USD and USN, are one letter apart by design.
  const mostEdits = literal.length > LONGEST_CODE ? 1 : 0;
  const meant = listed.find(
    (name) => typeof name === 'string' && distance(looseKey(name), looseKey(literal)) <= mostEdits,
  );
  if (meant === undefined) return undefined;
  const cure = `Use ${quote(meant)}, or write dyn(${text}) if that is meant.`;
  return `The schema never lets ${text} be ${quote(literal)}. ${cure}`;
}

function ofLiteral(literal: unknown): Possible {
  return { text: quote(literal), types: new Set([typeOf(kindOf(literal))]), unlisted: new Set(), listed: [literal] };
}

function ofRead(root: SchemaNode, read: Read): Possible {
  const unlisted = new Set<string>();
  const listed = waysTo(root, read).flatMap((way) => {
    const values = listedValues(way)?.map(([, value]) => value);
    if (!values) for (const kind of KINDS) if (allows(way, kind)) unlisted.add(typeOf(kind));
    return values?.filter((value) => allows(way, kindOf(value))) ?? [];
  });
  const types = new Set([...unlisted, ...listed.map((value) => typeOf(kindOf(value)))]);
  return { text: readText(read), types, unlisted, listed };
}

function waysTo(root: SchemaNode, [, ...keys]: Read): Way[] {
  let ways = readings([root]) ?? [[]];
  for (const key of keys) {
    const inner = new Map(ways.flatMap((way) => waysInto(way, key)).map((way) => [keyOf(way), way]));
    ways = [];
    for (const way of inner.values()) if (ways.push(...(readings(way) ?? [[]])) > MOST_WAYS) return [[]];
  }
  return ways;
}

/** None if the value cannot have this key. */
function waysInto(way: Way, key: string | number): Way[] {
  if (typeof key === 'string') {
    const member = (node: SchemaNode): SchemaNode | undefined =>
      node.properties?.get(key) ?? (node.patternProperties ? undefined : node.additionalProperties);
    return allows(way, 'object') ? [way.flatMap((node) => member(node) ?? [])] : [];
  }
  // A number stands for any item of a list, and for any key of a map.
  if (allows(way, 'object') || way.some((node) => node.prefixItems)) return [[]];
  return allows(way, 'array') ? [way.flatMap((node) => node.items ?? [])] : [];
}

function allows(way: Way, kind: Kind): boolean {
  return way.every((node) => typeAllows(node, kind));
}

function typeOf(kind: Kind): string {
  return kind === 'integer' || kind === 'fraction' ? 'number' : kind;
}

function quote(value: unknown): string {
  return excerpt(JSON.stringify(value));
}
