import { Decimal } from 'decimal.js';
import { SCALE, worthsOf } from './scales.ts';

/** How LaTeX groups thousands. */
const MATH_COMMA = /\{,\}|\\,|,\\!/g;

/** Digits with the separators of any usual notation: 1,320.56, 1.320,56, 1 320.56, 1'320.56, 1,32,000 and .99. */
export const NUMBER: string = [
  String.raw`[1-9]\d{0,2}(?:(?:,\d\d){0,4}(?:,\d{3}){1,9}(?:\.\d+)?`,
  String.raw`(?:\.\d{3}){1,9}(?:,\d+)?`,
  String.raw`(?:(?:${MATH_COMMA.source})\d{3}){1,9}(?:\.\d+)?`,
  String.raw`(?:[ \u00a0\u202f\u2009'’]\d{3}){1,9}(?:[.,]\d+)?)(?!\d)`,
  String.raw`0,\d+`,
  String.raw`\d+(?:\.\d+|,\d\d?(?!\d))?`,
  String.raw`\.\d+`,
].join('|');

/** A number that is not part of a word, an id, a date or a time. A currency code or a short unit may touch it. */
const STANDALONE = new RegExp(
  String.raw`(?<![\w.]|\w-|\d[:/])(?:USD|EUR|GBP)?(${NUMBER})(?![\d_]|[-:/.]\d|[A-Za-z]+\d)`,
  'g',
);

const SCALE_AFTER = new RegExp(SCALE, 'uy');

/** What a written number can mean, as plain decimals, likeliest first. Only the form 1.320 has two readings. */
export function readings(original: string): string[] {
  const written = original.replace(MATH_COMMA, ',');
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(written)) return [written, written.replace('.', '')];
  if (/^\d+(?:\.\d+)?$/.test(written)) return [written];
  const grouped = /^[1-9][\d,]*,\d{3}$|^\d+(?:\.\d{3}){2,}$/.test(written);
  const point = grouped ? -1 : Math.max(written.lastIndexOf('.'), written.lastIndexOf(','));
  if (point < 0) return [written.replace(/\D/g, '')];
  return [`${written.slice(0, point).replace(/\D/g, '') || '0'}.${written.slice(point + 1)}`];
}

/** Every reading of every number that stands alone in a text. 1.5k is both 1.5 and 1500. */
export function numbersIn(text: string): string[] {
  const numbers: string[] = [];
  for (const match of text.matchAll(STANDALONE)) {
    const sign = text[match.index - 1] === '-' ? '-' : '';
    const scale = matchAt(SCALE_AFTER, text, match.index + match[0].length)?.[0];
    for (const reading of readings(match[1] as string)) {
      numbers.push(sign + reading);
      if (scale) numbers.push(...worthsOf(scale).map((worth) => sign + Decimal.mul(reading, worth).toFixed()));
    }
  }
  return numbers;
}

/** What a sticky pattern matches at an offset. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
