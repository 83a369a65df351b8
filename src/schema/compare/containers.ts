import { childPointer } from '../../core/pointer.ts';
import type { SchemaNode } from '../graph.ts';
import { declarations, isClosed, isNever, keyOf, parts, possibleParts, propertyNames } from '../graph-parts.ts';
import { type Case, type Gap, gap, type Prover, split } from './cases.ts';
import type { Context } from './context.ts';
import { largestSize } from './scalars.ts';

const under = (key: string | number, gaps: Gap[]): Gap[] =>
  gaps.map((each) => ({ ...each, path: childPointer('', key) + each.path }));

const patternsOf = (node: SchemaNode): [string, SchemaNode][] => [...(node.patternProperties ?? [])];

/**
 * The nodes whose properties and items hide a value from the node's `unevaluated*`. Which ones do depends on
 * the value, so what is given assumes all that may, and what is wanted only those that must.
 */
function evaluators(node: SchemaNode, side: 'given' | 'wanted'): SchemaNode[] {
  if (side === 'wanted') return parts([node]);
  const found = new Set(possibleParts([node]));
  for (const each of found) for (const test of each.if ? possibleParts([each.if]) : []) found.add(test);
  return [...found];
}

function ownPropertySchemas(context: Context, node: SchemaNode, name: string): SchemaNode[] {
  const matching = patternsOf(node).filter(([pattern]) => context.passes('pattern', pattern, name));
  const named = [...declarations([node], name), ...matching.map(([, schema]) => schema)];
  return named.length === 0 && node.additionalProperties ? [node.additionalProperties] : named;
}

/** What the node asks of the property with this name. */
export function propertySchemas(
  context: Context,
  node: SchemaNode,
  name: string,
  side: 'given' | 'wanted',
): SchemaNode[] {
  const rest = node.unevaluatedProperties;
  if (!rest) return ownPropertySchemas(context, node, name);
  const others = evaluators(node, side);
  context.spend(others.length);
  const evaluated = others.some(
    (each) => (each !== node && each.unevaluatedProperties) || ownPropertySchemas(context, each, name).length > 0,
  );
  return evaluated ? ownPropertySchemas(context, node, name) : [rest];
}

/** What the node asks of a property that nothing names or matches, and the patterns that exempt one. */
function restOf(node: SchemaNode, side: 'given' | 'wanted'): { rest?: SchemaNode; patterns: [string, SchemaNode][] } {
  if (node.additionalProperties || !node.unevaluatedProperties) {
    return { rest: node.additionalProperties, patterns: patternsOf(node) };
  }
  const others = evaluators(node, side);
  const taken = others.some((each) => each.additionalProperties || (each !== node && each.unevaluatedProperties));
  return { rest: taken ? undefined : node.unevaluatedProperties, patterns: others.flatMap(patternsOf) };
}

/** What the case says of a property that nothing names, whose name matches `hit` and none of `misses`. */
function givenUnnamed(context: Context, one: Case, hit: string | undefined, misses: string[]): SchemaNode[] {
  return one.nodes.flatMap((node) => {
    const direct = hit === undefined ? undefined : node.patternProperties?.get(hit);
    const { rest, patterns } = restOf(node, 'given');
    if (direct || !rest) return direct ?? [];
    const options = [rest, ...patterns.flatMap(([pattern, schema]) => (misses.includes(pattern) ? [] : schema))];
    if (options.length === 1) return rest;
    return context.make({ anyOf: options.map((option) => option.source) }, keyOf(options));
  });
}

function namedPropertyGaps(prover: Prover, one: Case, node: SchemaNode, name: string): Gap[] {
  const { context } = prover;
  const wanted = propertySchemas(context, node, name, 'wanted');
  const given = one.nodes.flatMap((each) => propertySchemas(context, each, name, 'given'));
  context.spend(one.nodes.length);
  const gaps = wanted.flatMap((schema) => prover.gapsInside(given, schema));
  if (gaps.length === 0) return gaps;
  if (wanted.some(isNever))
    return [gap({ lost: 'This property is no longer allowed.', gained: 'This property is new.' })];
  if (given.length > 0 || declarations(possibleParts(one.nodes), name).length > 0) return gaps;
  const lost =
    'This property is newly declared, but the object was open, so any value was valid here. ' +
    'Objects with additionalProperties: false can gain optional properties safely.';
  return [gap({ lost, gained: 'This property is no longer declared, so it accepts any value.' })];
}

export function objectGaps(prover: Prover, one: Case, node: SchemaNode): Gap[] {
  const { context } = prover;
  const required = new Set(one.nodes.flatMap((each) => each.required));
  const missing = node.required.filter((name) => !required.has(name));
  const words = { lost: 'This property is now required.', gained: 'This property is no longer required.' };
  const gaps = missing.flatMap((name) => under(name, [gap(words)]));

  const { rest, patterns } = restOf(node, 'wanted');
  const judgesOthers = rest || patterns.length > 0;
  const named = judgesOthers
    ? one.nodes.flatMap((each) => (each.unevaluatedProperties ? evaluators(each, 'given') : each))
    : [];
  for (const name of propertyNames([node, ...named]))
    gaps.push(...under(name, namedPropertyGaps(prover, one, node, name)));

  for (const [pattern, schema] of patternsOf(node)) {
    gaps.push(...under('*', prover.gapsInside(givenUnnamed(context, one, pattern, []), schema)));
  }
  if (rest) {
    const misses = patterns.map(([pattern]) => pattern);
    const found = prover.gapsInside(givenUnnamed(context, one, undefined, misses), rest);
    const exact = !one.nodes.some((each) => each.unevaluatedProperties || each.patternProperties);
    gaps.push(...(found.length > 0 && isNever(rest) ? [gap('undeclared properties', exact)] : under('*', found)));
  }

  if (node.propertyNames) {
    const given = one.nodes.flatMap((each) => {
      const closed = each.additionalProperties && isClosed(each) && !each.patternProperties;
      return closed ? context.make({ enum: [...propertyNames([each])] }) : (each.propertyNames ?? []);
    });
    const found = prover.gapsInside([context.make({ type: 'string' }), ...given], node.propertyNames);
    const certain = found.some((each) => each.certain);
    if (found.length > 0) gaps.push(gap('some property names (propertyNames)', certain));
  }
  return gaps;
}

/** The gaps that `dependentRequired` and `dependentSchemas` leave. */
export function dependencyGaps(prover: Prover, one: Case, node: SchemaNode): Gap[] {
  const { context } = prover;
  const dependencies = ({ source, dependentSchemas }: SchemaNode): [string, SchemaNode][] => [
    ...Object.entries(source.dependentRequired ?? {}).map(([name, required]): [string, SchemaNode] => [
      name,
      context.make({ required }),
    ]),
    ...(dependentSchemas ?? []),
  ];
  return dependencies(node).flatMap(([name, wanted]) => {
    const known = one.nodes.flatMap(dependencies);
    context.spend(known.length);
    const implied = known.flatMap(([trigger, schema]) => (trigger === name ? schema : []));
    const cases = split(context, [context.make({ required: [name] }), ...implied], [one]);
    return provided(
      `when ${JSON.stringify(name)} is present`,
      cases.flatMap((each) => prover.gapsOfCase(each, wanted)),
    );
  });
}

/** Adds the condition under which the gaps hold to their words. */
export function provided(condition: string, gaps: Gap[]): Gap[] {
  const extend = (sentence: string): string => sentence.replace(/\.(?= |$)/, () => ` ${condition}.`);
  return gaps.map(({ words, ...rest }) => ({
    ...rest,
    words:
      typeof words === 'string' ? `${words} ${condition}` : { lost: extend(words.lost), gained: extend(words.gained) },
  }));
}

function itemSchemas(node: SchemaNode, index: number, side: 'given' | 'wanted'): SchemaNode[] {
  const own = node.prefixItems?.[index] ?? node.items;
  if (own || !node.unevaluatedItems) return own ? [own] : [];
  const evaluated = evaluators(node, side).some(
    (each) =>
      each.items ||
      each.prefixItems?.[index] ||
      (each !== node && each.unevaluatedItems) ||
      (side === 'given' && each.contains),
  );
  return evaluated ? [] : [node.unevaluatedItems];
}

export function arrayGaps(prover: Prover, one: Case, node: SchemaNode): Gap[] {
  const gaps: Gap[] = [];
  const size = largestSize(prover.context, one);
  const tuples = [node, ...one.nodes].flatMap((each) => (each.unevaluatedItems ? evaluators(each, 'given') : each));
  const fixed = Math.max(...tuples.map((each) => each.prefixItems?.length ?? 0));
  for (let index = 0; index <= fixed && index < size; index++) {
    const given = one.nodes.flatMap((each) => itemSchemas(each, index, 'given'));
    for (const wanted of itemSchemas(node, index, 'wanted')) {
      const found = prover.gapsInside(given, wanted);
      if (found.length > 0 && isNever(wanted)) return [...gaps, gap(`arrays of more than ${index} items`)];
      gaps.push(...under(index < fixed ? index : '*', found));
    }
  }
  if (node.source.uniqueItems === true && size > 1 && !one.nodes.some((each) => each.source.uniqueItems === true)) {
    gaps.push(gap('arrays with repeated items'));
  }
  if (node.contains && !keepsContains(prover, one, node, node.contains)) {
    gaps.push(gap('arrays that fail the "contains" rule', !one.nodes.some((each) => each.contains)));
  }
  return gaps;
}

function keepsContains(prover: Prover, one: Case, node: SchemaNode, wanted: SchemaNode): boolean {
  const least = ({ source }: SchemaNode) => Number(source.minContains ?? 1);
  const most = ({ source }: SchemaNode) => Number(source.maxContains ?? Infinity);
  const within = (inner: SchemaNode, outer: SchemaNode): boolean => prover.gapsInside([inner], outer).length === 0;
  return (
    (least(node) === 0 ||
      one.nodes.some((each) => each.contains && least(each) >= least(node) && within(each.contains, wanted))) &&
    (most(node) === Infinity ||
      one.nodes.some((each) => each.contains && most(each) <= most(node) && within(wanted, each.contains)))
  );
}
