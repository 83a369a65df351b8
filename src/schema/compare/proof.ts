import { isNumeric, isWhole } from '../exact-number.ts';
import { exactText } from '../exact-text.ts';
import type { SchemaNode } from '../graph.ts';
import { asserts, declarations, type Kind, keyOf, listedValues, parts, typeAllows } from '../graph-parts.ts';
import { type Case, type Gap, gap, type Prover, split } from './cases.ts';
import { arrayGaps, dependencyGaps, objectGaps, propertySchemas, provided } from './containers.ts';
import type { Context } from './context.ts';
import { boundsCross, scalarGaps } from './scalars.ts';

/** A shared definition can sit at exponentially many paths. */
const MAX_GAPS = 1000;
/** How far inside an object a contradiction is looked for. */
const LOOK_INSIDE = 3;

export const KIND_WORDS: Record<Kind, string> = {
  object: 'objects',
  array: 'arrays',
  string: 'strings',
  integer: 'whole numbers',
  fraction: 'fractional numbers',
  boolean: 'booleans',
  null: 'null',
};

/**
 * Tries to prove that every value that passes one schema passes another. What is given is only ever
 * over-estimated and what is wanted under-estimated, so finding no gap is a proof.
 */
export class Proof implements Prover {
  readonly context: Context;
  readonly #gaps = new Map<string, Gap[]>();
  readonly #assumed = new Set<string>();
  readonly #proved: string[] = [];
  readonly #tags = new Map<SchemaNode, Map<string, string>>();

  constructor(context: Context) {
    this.context = context;
  }

  gapsInside(given: readonly SchemaNode[], wanted: SchemaNode): Gap[] {
    const sides = [given, [wanted]].map((nodes) => parts(nodes));
    this.context.spend(sides.flat().length);
    const key = sides.map((nodes) => keyOf(nodes.filter(asserts))).join('>');
    const known = this.#gaps.get(key);
    if (known) {
      this.#assumed.add(key);
      this.context.spend(known.length);
      return known;
    }
    if (given.some((node) => this.context.same(node, wanted))) return [];

    // Meeting this question again means meeting it for a smaller value, so by induction it may be assumed.
    this.#gaps.set(key, []);
    const mark = this.#proved.length;
    const gaps = distinct(split(this.context, given).flatMap((one) => this.gapsOfCase(one, wanted)));
    this.#gaps.set(key, gaps);
    if (gaps.length === 0) this.#proved.push(key);
    else if (this.#assumed.has(key)) for (const tainted of this.#proved.splice(mark)) this.#gaps.delete(tainted);
    this.context.spend(gaps.length);
    return gaps;
  }

  gapsOfCase(one: Case, wanted: SchemaNode): Gap[] {
    const gaps = this.#unmet(one, wanted);
    return gaps.length > 0 && this.#isEmpty(one) ? [] : gaps;
  }

  #unmet(one: Case, wanted: SchemaNode): Gap[] {
    const { context } = this;
    return context.nested(() => {
      const nodes = parts([wanted]).filter(asserts);
      context.spend(nodes.length);
      if (!nodes.every((node) => typeAllows(node, one.kind))) return [gap(this.#describe(one))];
      return nodes.flatMap((node) => {
        if (one.nodes.some((each) => context.same(each, node))) return [];
        if (node.values && !(one.only && node.values.has(one.only.key))) {
          const listed = exactText([...node.values.values()].slice(0, 10)).slice(1, -1);
          const others = `${KIND_WORDS[one.kind]} other than ${listed}${node.values.size > 10 ? ', …' : ''}`;
          return [gap(one.only ? this.#describe(one) : others)];
        }
        return [
          ...scalarGaps(context, one, node),
          ...(one.kind === 'object' ? [...objectGaps(this, one, node), ...dependencyGaps(this, one, node)] : []),
          ...(one.kind === 'array' ? arrayGaps(this, one, node) : []),
          ...(node.anyOf ? this.#unionGaps(one, node.anyOf, false) : []),
          ...(node.oneOf ? this.#unionGaps(one, node.oneOf, true) : []),
          ...(node.if ? this.#conditionGaps(one, node, node.if) : []),
          ...(node.not && !this.#disjoint(one, node.not) ? [gap('values that match the "not" schema', false)] : []),
        ];
      });
    });
  }

  #unionGaps(one: Case, union: readonly SchemaNode[], exclusive: boolean): Gap[] {
    const tags = this.#tagsOfCase(one);
    this.context.spend(union.length >> 3);
    const candidates = union.filter((branch) => !this.#clashes(tags, branch));
    const misses: Gap[][] = [];
    for (const [index, branch] of candidates.entries()) {
      const gaps = this.#unmet(one, branch);
      misses.push(gaps);
      if (gaps.length > 0) continue;
      const alone = !exclusive || candidates.every((other, at) => at === index || this.#disjoint(one, other));
      return alone ? [] : [gap('values that match more than one oneOf branch', false)];
    }
    const fitting = misses.filter((_, index) =>
      parts([candidates[index] as SchemaNode]).every((node) => typeAllows(node, one.kind)),
    );
    const [nearest, ...others] = fitting.sort((a, b) => a.length - b.length);
    if (!nearest) return [gap(this.#describe(one))];
    // Several branches may share out a case that none of them holds alone.
    const certain = others.length === 0 || (one.only !== undefined && typeof one.only.value !== 'object');
    return certain ? nearest : nearest.map((each) => ({ ...each, certain: false }));
  }

  #conditionGaps(one: Case, node: SchemaNode, test: SchemaNode): Gap[] {
    const { context } = this;
    const twins = one.nodes.filter((each) => each.if && context.same(each.if, test));
    const outcome = (keyword: 'then' | 'else', within: Case, holds: SchemaNode[]): Gap[] => {
      const wanted = node[keyword];
      if (!wanted) return [];
      const cases = split(context, [...holds, ...twins.flatMap((twin) => twin[keyword] ?? [])], [within]);
      return provided(
        `under if/${keyword}`,
        cases.flatMap((each) => this.gapsOfCase(each, wanted)),
      );
    };
    return [...outcome('then', one, [test]), ...outcome('else', { ...one, excluded: [...one.excluded, test] }, [])];
  }

  #disjoint(one: Case, other: SchemaNode): boolean {
    if (one.excluded.some((node) => this.context.same(node, other))) return true;
    return split(this.context, [other], [one]).every((both) => this.#isEmpty(both));
  }

  /** True only when the case surely holds no value. */
  #isEmpty(one: Case, depth = LOOK_INSIDE): boolean {
    const { context } = this;
    if (boundsCross(context, one)) return true;
    const isFraction = one.kind === 'fraction';
    for (const { source } of one.nodes) {
      if (isFraction && isNumeric(source.multipleOf) && isWhole(source.multipleOf)) return true;
      if (one.only && source.pattern !== undefined && !context.passes('pattern', source.pattern, one.only.value))
        return true;
    }
    for (const name of one.kind === 'object' && depth > 0 ? new Set(one.nodes.flatMap((node) => node.required)) : []) {
      const given = one.nodes.flatMap((node) => propertySchemas(context, node, name, 'given'));
      if (split(context, given).every((inner) => this.#isEmpty(inner, depth - 1))) return true;
    }
    if (depth < LOOK_INSIDE) return false;
    const tags = this.#tagsOfCase(one);
    const plain = { ...one, excluded: [] };
    return one.excluded.some((node) => !this.#clashes(tags, node) && this.#unmet(plain, node).length === 0);
  }

  /** The properties that the node pins to one value, as JSON. They tell a union's branches apart at little cost. */
  #tagsOf(node: SchemaNode): Map<string, string> {
    let tags = this.#tags.get(node);
    if (tags) return tags;
    tags = new Map();
    for (const part of parts([node])) {
      for (const name of part.properties?.keys() ?? []) {
        const [only, second] = listedValues(parts(declarations([part], name))) ?? [];
        if (only && !second) tags.set(name, only[0]);
      }
    }
    this.#tags.set(node, tags);
    return tags;
  }

  #tagsOfCase({ kind, nodes }: Case): [string, string][] {
    const tags = kind === 'object' ? nodes.flatMap((node) => [...this.#tagsOf(node)]) : [];
    return tags.filter(([name]) => nodes.some((node) => node.required.includes(name)));
  }

  #clashes(tags: [string, string][], branch: SchemaNode): boolean {
    return tags.some(([name, value]) => (this.#tagsOf(branch).get(name) ?? value) !== value);
  }

  #describe(one: Case): string {
    if (one.only && one.kind !== 'boolean') return exactText(one.only.value);
    if (one.only && one.nodes.some((node) => node.values)) return one.only.key;
    const [tag] = this.#tagsOfCase(one);
    return tag ? `objects whose ${JSON.stringify(tag[0])} is ${tag[1]}` : KIND_WORDS[one.kind];
  }
}

function distinct(gaps: Gap[]): Gap[] {
  const key = ({ path, certain, words }: Gap): string =>
    `${path}\n${certain}${typeof words === 'string' ? words : words.lost}`;
  return [...new Map(gaps.map((each) => [key(each), each])).values()].slice(0, MAX_GAPS);
}
