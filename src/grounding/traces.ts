// Rules a message out as the source of an amount by its digits alone, so that most are never decoded or parsed.
// A mistake here could stop a true amount, but never pass a false one.
import type { Reading } from './money.ts';

/** An amount, and digits of which a message that states it must show at least one run. */
export interface Sought extends Reading {
  readonly traces: readonly string[];
}

/** What may move the decimal point: an exponent, a scale, or cents. As one pattern they take twice as long. */
const SCALES = [/\d(?:[eE][-+]?\d+|[kKmMBT]|[mb]n)\b/, /housand|illion|[cC]ent[s\W]|cent$|pence|inor|u00[aA]2/, /¢/];
/** A figure up to half a step below an amount is rounded up to it. */
const STEPS_BELOW = [0.1, 0.2, 0.3, 0.4, 0.5];

export function sought(amount: Reading): Sought {
  const { value, step } = amount;
  if (step > 1 || step < 1e-8 || !(value / step < 1e12)) return { ...amount, traces: [''] };
  const decimals = Math.round(-Math.log10(step));
  const below = STEPS_BELOW.map((steps) => (value - steps * step).toFixed(decimals + 1));
  return { ...amount, traces: [value.toFixed(decimals), ...below].map(traceOf) };
}

/** The runs of digits in a text or its JSON, each followed by a space. Null where they say nothing. */
export function digitRuns(text: string): string | null {
  if (SCALES.some((scale) => scale.test(text))) return null;
  return `${text.replace(/\\u[\da-fA-F]{4}/g, ' ')} `.replace(/\D+/g, ' ');
}

/** However its thousands are grouped, a number's last three whole digits stand together, and then its fraction. */
function traceOf(decimal: string): string {
  const [whole = '', fraction = ''] = decimal.split('.');
  return `${whole === '0' ? '' : whole.slice(-3)} ${fraction.replace(/0+$/, '')}`;
}
