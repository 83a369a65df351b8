import { isRounding, type Reading } from './money.ts';

/** What one amount may be worked out from. Every list is short, which bounds the search. */
export interface Operands {
  /** The grounded amounts that stand near it in the reply, in order. */
  readonly stated: readonly number[];
  /** Those of them that come before it. */
  readonly before: readonly number[];
  /** Those in a wider stretch, where the base of a table of differences may stand. */
  readonly around: readonly number[];
  /** The grounded amounts of the replies before. */
  readonly earlier: readonly number[];
  /** Declared figures, newest first. This and the next two parse results, so they wait until a method needs them. */
  declared(): readonly number[];
  /** Declared figures that fill one column of a list, such as the prices of an order's items. */
  columns(): readonly (readonly number[])[];
  /** Declared figures of the things that the reply or the latest calls name, by kind. */
  named(): readonly (readonly number[])[];
  /** Quantities and rates that the reply or the user gave. */
  readonly counts: readonly number[];
  readonly percentages: readonly number[];
}

type Offer = (candidate: number) => void;
type Method = (operands: Operands, offer: Offer) => void;

const SMALL_COUNTS = [2, 3, 4, 5, 6];
const LARGEST_SQUARED = 100;
const LONGEST_SUBSET = 10;
const LONGEST_SIGNED_SUBSET = 8;
/** How far an amount's neighbours reach, in whole units or in its last digit if that is coarser. */
const REACH = 20;
/** How many neighbours a method may reach and still count. With cents, the same cents are evidence in themselves. */
const MOST_NEIGHBOURS = { whole: 1, sameCents: 3, shareOfOtherCents: 0.03 };

/** From the narrowest to the widest. */
const METHODS: readonly Method[] = [
  ({ before }, offer) => {
    for (const first of before.keys()) offer(sum(before.slice(first)));
  },
  ({ stated, before }, offer) => pairs(before.slice(-1), stated, offer),
  ({ around, before }, offer) => pairs(before.slice(-1), around, offer),
  ({ around }, offer) => runs(around, offer),
  ({ stated }, offer) => runs(stated, offer),
  ({ stated }, offer) => pairs(stated, stated, offer),
  ({ stated, counts, percentages }, offer) => {
    for (const value of stated) scale(value, counts, percentages, offer);
  },
  ({ columns, counts }, offer) => {
    for (const column of columns()) times([1, ...counts], offer)(sum(column));
  },
  ({ columns }, offer) => {
    for (const column of columns()) runs(column.slice(0, LONGEST_SUBSET), offer);
  },
  ({ named }, offer) => {
    for (const kind of named()) runs(kind.slice(0, LONGEST_SUBSET), offer);
  },
  ({ named }, offer) => {
    for (const kind of named()) subsets(kind.slice(0, LONGEST_SIGNED_SUBSET), [1], offer);
  },
  ({ stated }, offer) => stated.forEach(times(SMALL_COUNTS, offer)),
  ({ stated }, offer) => subsets(stated.slice(-LONGEST_SUBSET), [1], offer),
  ({ stated, counts }, offer) => pairs(stated, stated, times(counts, offer)),
  ({ stated, earlier }, offer) => pairs([...stated, ...earlier], earlier, offer),
  ({ stated, counts }, offer) => {
    for (const count of counts) pairs(stated, multiples(stated, count), offer);
  },
  ({ declared, counts, percentages }, offer) => {
    for (const value of declared()) scale(value, counts, percentages, offer);
  },
  ({ named }, offer) => {
    for (const kind of named()) subsets(kind.slice(0, LONGEST_SIGNED_SUBSET), [1, -1], offer);
  },
  ({ columns }, offer) => {
    for (const column of columns()) subsets(column.slice(0, LONGEST_SIGNED_SUBSET), [1], offer);
  },
  ({ before, declared }, offer) => pairs(before.slice(-1), declared(), offer),
  ({ stated, declared }, offer) => pairs(stated, declared(), offer),
  ({ stated }, offer) => subsets(stated.slice(-LONGEST_SIGNED_SUBSET), [1, -1], offer),
  ({ declared }, offer) => pairs(declared(), declared(), offer),
  ({ declared }, offer) => subsets(declared().slice(0, LONGEST_SIGNED_SUBSET), [1, -1], offer),
  ({ stated, declared }, offer) => products([...stated, ...declared()], declared().slice(0, LONGEST_SUBSET), offer),
];

/**
 * Whether arithmetic gives this amount, and not by chance. Given enough figures, some sum reaches any whole number, so
 * a method that also reaches many of the amount's neighbours proves nothing.
 */
export function isDerived(amount: Reading, operands: Operands): boolean {
  const { value, step } = amount;
  const stepsInUnit = step < 1 ? Math.round(1 / step) : 1;
  const reach = REACH * stepsInUnit;
  const mostUnitsAway = step < 1 ? MOST_NEIGHBOURS.sameCents : MOST_NEIGHBOURS.whole;
  const unitsAway = new Set<number>();
  const centsAway = new Set<number>();
  let reached = false;
  const offer: Offer = (candidate) => {
    const steps = (Math.abs(candidate) - value) / step;
    if (!(Math.abs(steps) <= reach)) return;
    if (isRounding(amount, Math.abs(candidate))) reached = true;
    else (Math.round(steps) % stepsInUnit === 0 ? unitsAway : centsAway).add(Math.round(steps));
  };
  return METHODS.some((method) => {
    unitsAway.clear();
    centsAway.clear();
    reached = false;
    method(operands, offer);
    return (
      reached && unitsAway.size <= mostUnitsAway && centsAway.size <= 2 * reach * MOST_NEIGHBOURS.shareOfOtherCents
    );
  });
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function multiples(values: readonly number[], count: number): number[] {
  return values.map((value) => value * count);
}

function times(counts: readonly number[], offer: Offer): Offer {
  return (value) => {
    for (const count of counts) offer(value * count);
  };
}

/** A figure is multiplied by its equal only if one of them could be a quantity. */
function products(values: readonly number[], factors: readonly number[], offer: Offer): void {
  for (const value of values) {
    const mayBeQuantity = Number.isInteger(value) && value <= LARGEST_SQUARED;
    for (const factor of factors) if (factor !== value || mayBeQuantity) offer(value * factor);
  }
}

function scale(value: number, counts: readonly number[], percentages: readonly number[], offer: Offer): void {
  for (const count of counts) {
    offer(value * count);
    offer(value / count);
  }
  for (const percentage of percentages) {
    const share = (value * percentage) / 100;
    offer(share);
    offer(value + share);
    offer(value - share);
  }
}

function runs(values: readonly number[], offer: Offer): void {
  for (let first = 0; first < values.length; first++) {
    let total = 0;
    for (const value of values.slice(first)) {
      total += value;
      offer(total);
    }
  }
}

/** Within one list, no value is paired with itself. */
function pairs(left: readonly number[], right: readonly number[], offer: Offer): void {
  for (const [index, one] of left.entries()) {
    for (let at = left === right ? index + 1 : 0; at < right.length; at++) {
      offer(one + (right[at] as number));
      offer(one - (right[at] as number));
    }
  }
}

function subsets(values: readonly number[], signs: readonly number[], offer: Offer, first = 0, total = 0): void {
  for (let at = first; at < values.length; at++) {
    // An amount's own sign is ignored, so the first value need not be subtracted.
    for (const sign of first === 0 ? [1] : signs) {
      const next = total + sign * (values[at] as number);
      offer(next);
      subsets(values, signs, offer, at + 1, next);
    }
  }
}
