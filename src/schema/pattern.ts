import { spend } from './budget.ts';
import { patternCost } from './pattern-cost.ts';
import { translatePattern } from './pattern-syntax.ts';

export interface Pattern {
  /** Call it inside `bounded`, or nothing limits its backtracking. */
  test(text: string): boolean;
}

// No timer interrupts the engine while it compiles, so what it is given has to be small.
const LONGEST_PATTERN = 4096;
const MOST_PROPERTIES = 24;
const COMPILE_STEPS_PER_CHARACTER = 5000;
const LONGEST_UNTIMED_TEXT = 4096;

// Not an LRU: a timer may stop this code between any two statements, which a linked list would not survive.
const patterns = new Map<string, Pattern>();
const CACHE_BYTES = 8 * 2 ** 20;
let cachedBytes = 0;

/** Undefined if the pattern has no meaning here, or is too large. */
function toRegExp(written: string): RegExp | undefined {
  if (written.length > LONGEST_PATTERN || (written.match(/\\p/gi)?.length ?? 0) > MOST_PROPERTIES) return undefined;
  spend((written.length + 10) * COMPILE_STEPS_PER_CHARACTER);
  const { source, flags } = translatePattern(written);
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

export function isPattern(written: string): boolean {
  return patterns.has(written) || toRegExp(written) !== undefined;
}

/** Like `toRegExp`, but cached, and each match first declares its worst case. */
export function compilePattern(written: string): Pattern | undefined {
  const known = patterns.get(written);
  if (known) return known;
  const regExp = toRegExp(written);
  if (!regExp) return undefined;
  const costOf = patternCost(regExp);
  const costs: number[] = [];
  const pattern: Pattern = {
    test(text) {
      const bucket = (text.length + 3) >> 2;
      if (text.length <= LONGEST_UNTIMED_TEXT && costs[bucket] === undefined) {
        spend(regExp.source.length * 200);
        costs[bucket] = 40 + costOf(bucket << 2);
      }
      spend(costs[bucket] ?? Number.POSITIVE_INFINITY);
      return regExp.test(text);
    },
  };
  if (cachedBytes > CACHE_BYTES) {
    patterns.clear();
    cachedBytes = 0;
  }
  cachedBytes += 4096 + 256 * written.length;
  patterns.set(written, pattern);
  return pattern;
}
