import { Decimal } from 'decimal.js';
import { isMultiple, isNumeric, type Numeric, numberText } from '../exact-number.ts';
import { exactText } from '../exact-text.ts';
import { formatNamed } from '../formats.ts';
import type { SchemaNode } from '../graph.ts';
import { isClosed, isNever, type Kind, propertyNames } from '../graph-parts.ts';
import { type Case, type Gap, gap } from './cases.ts';
import type { Context } from './context.ts';

const Exact = Decimal.clone({ precision: 1000 });

/** One end of a range, of a number's value or of anything else's size. Upper ends are negated, so more is tighter. */
interface Limit {
  readonly at: Decimal;
  readonly open: boolean;
}

interface Bound {
  readonly keyword: string;
  readonly sign: 1 | -1;
  readonly open?: boolean;
  /** The values beyond the bound, with # for its number. */
  readonly beyond: string;
}

const NUMBER_BOUNDS: Bound[] = [
  { keyword: 'minimum', sign: 1, beyond: 'numbers below #' },
  { keyword: 'exclusiveMinimum', sign: 1, open: true, beyond: 'numbers of # or less' },
  { keyword: 'maximum', sign: -1, beyond: 'numbers above #' },
  { keyword: 'exclusiveMaximum', sign: -1, open: true, beyond: 'numbers of # or more' },
];

const sizeBounds = (suffix: string, things: string, unit: string): Bound[] => [
  { keyword: `min${suffix}`, sign: 1, beyond: `${things} of fewer than # ${unit}` },
  { keyword: `max${suffix}`, sign: -1, beyond: `${things} of more than # ${unit}` },
];

const BOUNDS: Record<Kind, Bound[]> = {
  integer: NUMBER_BOUNDS,
  fraction: NUMBER_BOUNDS,
  string: sizeBounds('Length', 'strings', 'characters'),
  array: sizeBounds('Items', 'arrays', 'items'),
  object: sizeBounds('Properties', 'objects', 'properties'),
  boolean: [],
  null: [],
};

function limitOf(kind: Kind, setting: Numeric, { sign, open = false }: Pick<Bound, 'sign' | 'open'>): Limit {
  const stated = new Exact(numberText(setting));
  const at = sign === 1 ? stated : stated.neg();
  if (kind === 'fraction') return { at, open: open || at.isInt() };
  if (at.e >= Exact.precision - 1) return { at, open };
  return { at: open ? at.floor().plus(1) : at.ceil(), open: false };
}

function reaches(limit: Limit, wanted: Limit): boolean {
  return limit.at.gt(wanted.at) || (limit.at.eq(wanted.at) && (limit.open || !wanted.open));
}

/** Limits that no keyword states: a constant's own measure, a closed object's or tuple's size. */
function impliedLimits({ kind, nodes, only }: Case, sign: 1 | -1): Numeric[] {
  if (only) {
    const { value } = only;
    return [isNumeric(value) ? value : (typeof value === 'string' ? [...value] : Object.keys(value ?? {})).length];
  }
  if (kind === 'integer' || kind === 'fraction') return [];
  if (sign === 1) return [kind === 'object' ? new Set(nodes.flatMap((node) => node.required)).size : 0];
  return nodes.flatMap((node) => {
    if (kind === 'array' && isNever(node.items)) return node.prefixItems?.length ?? 0;
    const closed = kind === 'object' && node.additionalProperties && isClosed(node) && !node.patternProperties?.size;
    return closed ? propertyNames([node]).size : [];
  });
}

function limits(context: Context, one: Case, sign: 1 | -1): Limit[] {
  const found = impliedLimits(one, sign).map((setting) => limitOf(one.kind, setting, { sign }));
  for (const bound of BOUNDS[one.kind]) {
    for (const { source } of bound.sign === sign ? one.nodes : []) {
      const setting = source[bound.keyword];
      if (isNumeric(setting)) found.push(limitOf(one.kind, setting, bound));
    }
  }
  context.spend(found.length);
  return found;
}

/** The most items, properties or characters that a value of the case can have. */
export function largestSize(context: Context, one: Case): number {
  return Math.min(...limits(context, one, -1).map((limit) => -limit.at.toNumber()));
}

/** Whether the case's bounds leave no room for any value. */
export function boundsCross(context: Context, one: Case): boolean {
  if (!one.nodes.some(({ source }) => BOUNDS[one.kind].some(({ keyword }) => keyword in source))) return false;
  const uppers = limits(context, one, -1);
  return limits(context, one, 1).some((lower) =>
    uppers.some((upper) => reaches(lower, { at: upper.at.neg(), open: !upper.open })),
  );
}

/** The gaps that the node's bounds, `multipleOf`, `pattern` and `format` leave. */
export function scalarGaps(context: Context, one: Case, { source }: SchemaNode): Gap[] {
  const gaps: Gap[] = [];
  const given = (keyword: string): unknown[] => one.nodes.flatMap((node) => node.source[keyword] ?? []);
  const add = (keyword: string, values: string, certain = true): void => {
    const words = values.replace('#', () => exactText(source[keyword]));
    gaps.push(gap(one.only ? exactText(one.only.value) : words, certain || !!one.only));
  };

  for (const bound of BOUNDS[one.kind]) {
    const setting = source[bound.keyword];
    if (!isNumeric(setting)) continue;
    const wanted = limitOf(one.kind, setting, bound);
    if (!limits(context, one, bound.sign).some((limit) => reaches(limit, wanted))) add(bound.keyword, bound.beyond);
  }

  const isNumber = one.kind === 'integer' || one.kind === 'fraction';
  const { multipleOf } = source;
  if (isNumber && isNumeric(multipleOf)) {
    const steps = [...given('multipleOf'), one.only?.value, one.kind === 'integer' ? 1 : undefined];
    const fits = steps.some((step) => isNumeric(step) && isMultiple(step, multipleOf));
    if (!fits) add('multipleOf', 'numbers that are not multiples of #');
  }

  for (const keyword of ['pattern', 'format'] as const) {
    const setting = source[keyword];
    if (setting === undefined || given(keyword).includes(setting)) continue;
    if (one.kind !== 'string' && !(isNumber && keyword === 'format')) continue;
    if (one.only ? context.passes(keyword, setting, one.only.value) : keyword === 'format' && idleFormat(one, setting))
      continue;
    add(keyword, `${isNumber ? 'numbers' : 'strings'} outside the ${keyword} #`, given(keyword).length === 0);
  }
  return gaps;
}

/** Whether a format refuses nothing in the case, because it is unknown, for another kind, or implied. */
function idleFormat({ kind, nodes }: Case, name: unknown): boolean {
  const format = formatNamed(name);
  if (!format || format.test(0.5) !== (kind === 'string')) return true;
  return name === 'int64' && nodes.some((node) => node.source.format === 'int32');
}
