// Where a value ends, even one that cannot be read: a broken call must still be told from the prose after it.
import { isDoubtfulComment } from '../scanner.ts';
import type { Cursor } from './cursor.ts';
import { BOUNDARIES } from './tags.ts';

/** Gemma's string delimiters, between which nothing is escaped. */
export const GEMMA_QUOTES: readonly string[] = ['<|"|>', '<escape>'];

const QUOTES = ['"""', "'''", '"', "'"];
const PLAIN = /[^"'<,()[\]{}/#]*/y;
const LINE = /[^\n]*/y;
const QUOTE_OR_ESCAPE = /["'\\]/g;

/** Takes the value that ends before the next comma or closing bracket of its parent. */
export function takeValue(cursor: Cursor): string | undefined {
  const from = cursor.at;
  return skip(cursor, false) ? cursor.text.slice(from, cursor.at).trim() : undefined;
}

/** Takes everything up to the bracket that closes the first one opened. */
export function takeGroup(cursor: Cursor): string | undefined {
  const from = cursor.at;
  return skip(cursor, true) ? cursor.text.slice(from, cursor.at) : undefined;
}

/** Takes a quoted string, with its quotes. */
export function takeString(cursor: Cursor): string | undefined {
  const from = cursor.at;
  const quote = QUOTES.find((candidate) => cursor.eat(candidate));
  if (quote === undefined) return undefined;
  for (QUOTE_OR_ESCAPE.lastIndex = cursor.at; QUOTE_OR_ESCAPE.test(cursor.text); ) {
    cursor.at = QUOTE_OR_ESCAPE.lastIndex - 1;
    if (cursor.eat(quote)) return cursor.text.slice(from, cursor.at);
    if (cursor.peek() === '\\') QUOTE_OR_ESCAPE.lastIndex++;
  }
  cursor.skipToEnd();
  return undefined;
}

/** Skips white space and comments, and returns the character after them. A doubtful comment stays in the way. */
export function skipGap(cursor: Cursor): string {
  while (cursor.skipSpace() !== '') {
    const from = cursor.at;
    if (skipComment(cursor) && !isDoubtfulComment(cursor.text.slice(from, cursor.at))) continue;
    cursor.at = from;
    break;
  }
  return cursor.peek();
}

/** Just inside a bracket: whether a comment stands in place of the values. Moves past the gap. */
export function holdsOnlyComment(cursor: Cursor, close: string): boolean {
  return cursor.skipSpace() !== close && skipGap(cursor) === close;
}

/** False when the end of the text, or a marker, comes first. */
function skip(cursor: Cursor, group: boolean): boolean {
  for (let depth = 0; ; ) {
    cursor.take(PLAIN);
    const next = cursor.peek();
    if (next === '' || (next === '<' && cursor.peekTag(BOUNDARIES))) return false;
    if (next === '"' || next === "'") takeString(cursor);
    else if ('([{'.includes(next)) {
      depth++;
      cursor.at++;
    } else if (')]},'.includes(next)) {
      if (depth === 0 && !group) return true;
      cursor.at++;
      if (next !== ',' && --depth <= 0 && group) return true;
    } else if (!(next === '<' ? skipGemmaString(cursor) : skipComment(cursor))) cursor.at++;
  }
}

function skipGemmaString(cursor: Cursor): boolean {
  return GEMMA_QUOTES.some((quote) => skipBetween(cursor, quote, quote));
}

function skipComment(cursor: Cursor): boolean {
  // Not the marks in an unquoted `https://host` or `id:#7`.
  if (cursor.text[cursor.at - 1] === ':') return false;
  if (!cursor.eat('//') && !cursor.eat('#')) return skipBetween(cursor, '/*', '*/');
  cursor.take(LINE);
  return true;
}

function skipBetween(cursor: Cursor, open: string, close: string): boolean {
  if (!cursor.eat(open)) return false;
  const end = cursor.text.indexOf(close, cursor.at);
  if (end < 0) cursor.skipToEnd();
  else cursor.at = end + close.length;
  return true;
}
