import { Decimal } from 'decimal.js';
import { matchAt } from './numbers.ts';
import { hasScale } from './scales.ts';
import type { Source } from './source.ts';

export type Search = (source: Source) => boolean;

/** Longer values are compared without regard to case, but with their spacing. */
const LONGEST_PATTERN = 256;
const SPACING = /[\s_-]/;
const PHONE_NUMBER = /^\+?[\d ()-]{9,20}$/;
const PHONE_SPACING = /[\s_()-]/;
/** 00123456 is another account than 123456, though 05 is the month 5. */
const PADDED_ID = /^0\d{3}/;
// Scripts without spaces have no token edges to respect.
const WORD = String.raw`[\p{N}\p{M}\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}]`;
// An escaped line break, or a label such as "No.", is no part of what follows it.
const AT_START = new RegExp(String.raw`(?<!${WORD}[-_.@+]?)|(?<=\b[Nn][or]\.)(?=\d)|(?<=\\[nrt])`, 'uy');
// A date may go on with its time.
const AT_END = new RegExp(String.raw`(?![-_.@+]?${WORD})|T\d\d:`, 'uy');
/** The comma of 1,500, but not those of a row such as 7,101,Alice. */
const THOUSANDS_COMMA = /(?<=(?<![\w,])\d{1,3}(?:,\d{3}){0,8})(?:,\d{3}){1,9}(?!\w|,\S)/y;
const LAST_GROUPS = /\d{3} \d{3,4}$/;
const NEXT_GROUP = / \d{1,4}(?!\w|[-.,:/]\d)/y;

/** An equal number, to the last digit. A positive one is also found after a minus sign. */
export function numberSearch(literal: string, unlike?: RegExp): Search {
  const wanted = new Decimal(literal);
  const size = Math.abs(Number(literal));
  const equals = (found: string): boolean =>
    Math.abs(Number(found)) === size && !unlike?.test(found) && (wanted.eq(found) || wanted.eq(found.replace('-', '')));
  // However its thousands are grouped, these digits stand together.
  const lastDigits = Number.isSafeInteger(Math.trunc(size)) && size >= 1 ? String(Math.trunc(size)).slice(-3) : '';
  return (source) => (source.text.includes(lastDigits) || hasScale(source.text)) && source.numbers.some(equals);
}

/** A string as a whole token. The ways to find it are tried cheapest first. */
export function textSearch(value: string): Search {
  let others: Search[] | undefined;
  return (source) => {
    if (holdsToken(source.text, value)) return true;
    others ??= otherSpellings(value);
    return others.some((search) => search(source));
  };
}

function otherSpellings(value: string): Search[] {
  // A hyphen more or less makes another mailbox.
  if (value.length > LONGEST_PATTERN || /^\S+@\S+$/.test(value)) {
    return [({ text }) => holdsToken(text.toLowerCase(), value.toLowerCase())];
  }
  const bare = value.replace(/^[#№@]\s*/, '');
  const searches = bare === '' ? [] : [looseSearch(bare)];
  if (/^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.test(value)) searches.push(numberSearch(value, PADDED_ID));
  // People leave the letter out of a number such as #W9502127.
  if (/^#[a-z]\d{5,}$/i.test(value)) searches.push(({ text }) => holdsToken(text, bare.slice(1)));
  return searches;
}

function holdsToken(text: string, token: string): boolean {
  for (let at = text.indexOf(token); at >= 0; at = text.indexOf(token, at + token.length)) {
    if (isWhole(text, at, at + token.length)) return true;
  }
  return false;
}

/** In any case, and with spaces, hyphens and underscores anywhere. A leading minus sign stays. */
function looseSearch(value: string): Search {
  const spacing = PHONE_NUMBER.test(value) && /\d/.test(value) ? PHONE_SPACING : SPACING;
  const characters = [...value].filter((one, index) => (index === 0 && one !== '(') || !spacing.test(one));
  const escaped = characters.map((character) => character.replace(/[$()*+.?[\\\]^{|}]/, '\\$&'));
  const pattern = new RegExp(escaped.join(`${spacing.source}{0,3}`), 'gi');
  return ({ text }) => {
    for (const { 0: found, index } of text.matchAll(pattern)) {
      if (isWhole(text, index, index + found.length)) return true;
    }
    return false;
  };
}

function isWhole(text: string, start: number, end: number): boolean {
  if (!matchAt(AT_START, text, start) || !matchAt(AT_END, text, end)) return false;
  if (matchAt(THOUSANDS_COMMA, text, start - 1) || matchAt(THOUSANDS_COMMA, text, end)) return false;
  // An account or card number that is written in groups goes on for as long as the groups do.
  return !(LAST_GROUPS.test(text.slice(start, end)) && matchAt(NEXT_GROUP, text, end));
}
