// Rules a message out as the source of an amount by its digits alone, so that most are never decoded or parsed.
// A mistake here could stop a true amount, but never pass a false one.
import type { Reading } from './money.ts';
import { plainText } from './plain-text.ts';
import { hasScale } from './scales.ts';

/** An amount, and digits of which a message that states it must show at least one run. */
export interface Sought extends Reading {
  readonly traces: readonly string[];
  /** Their parts before the decimal point. */
  readonly wholes: readonly string[];
}

/** What may move the decimal point, besides a scale: an exponent, or cents. As one pattern they take twice as long. */
const SHIFTS = [/\d[eE][-+]?\d+(?![A-Za-z\d])/, /[cC][eé]nt(?![b-hj-rt-z])|pence|inor/, /¢/, /\d€\d/];
/** It may spell a digit or a scale. Each layer of JSON doubles its backslash. */
const ESCAPE = /\\{1,8}u([\da-fA-F]{4})/g;
/** Setting a text's digits apart costs as much as searching all of it this many times. */
const SEARCHES_IN_FULL = 8;
/** A figure that is rounded up starts like the step below. Whole numbers are common, so there the tenths count too. */
const STEPS_BELOW = { whole: [0.1, 0.2, 0.3, 0.4, 0.5], fraction: [1] };

export function sought({ value, step }: Reading): Sought {
  if (step > 1 || step < 1e-8 || !(value / step < 1e12)) return { value, step, traces: [''], wholes: [''] };
  const decimals = Math.round(-Math.log10(step));
  const below = decimals === 0 ? STEPS_BELOW.whole : STEPS_BELOW.fraction;
  const traces = [0, ...below].map((steps) => traceOf((value - steps * step).toFixed(decimals + 1)));
  const wholes = new Set(traces.map((trace) => trace.slice(0, trace.indexOf(' '))));
  return { value, step, traces, wholes: [...wholes] };
}

/** The digits of one message, as text or as its JSON. */
export class Digits {
  readonly #text: string;
  /** Its digits say nothing. */
  readonly #scaled: boolean;
  #searches = 0;
  /** Each run of digits, followed by a space. */
  #runs: string | undefined;

  constructor(sent: string) {
    this.#text = plainText(withEscapesSpelt(sent));
    this.#scaled = hasScale(this.#text) || SHIFTS.some((shift) => shift.test(this.#text));
  }

  mayState({ traces, wholes }: Sought): boolean {
    if (this.#scaled) return true;
    if (this.#searches++ < SEARCHES_IN_FULL && !wholes.some((whole) => this.#text.includes(whole))) return false;
    this.#runs ??= `${this.#text} `.replace(/\D+/g, ' ');
    const runs = this.#runs;
    return traces.some((trace) => runs.includes(trace));
  }
}

function withEscapesSpelt(text: string): string {
  // Cheaper than the pattern, which stops at the backslash before every quote of a JSON result.
  if (!/\\u[\da-fA-F]{4}/.test(text)) return text;
  return text.replace(ESCAPE, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** However its thousands are grouped, a number's last three whole digits stand together, and then its fraction. */
function traceOf(decimal: string): string {
  const [whole = '', fraction = ''] = decimal.split('.');
  return `${whole === '0' ? '' : whole.slice(-3)} ${fraction.replace(/0+$/, '')}`;
}
