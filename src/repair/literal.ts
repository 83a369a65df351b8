import type { RepairKind } from '../core/verdict.ts';
import { Scanner, Unreadable } from './scanner.ts';
import { BAD_BACKSLASH, escaped, readString } from './string-literal.ts';

export interface Literal {
  /** Strict JSON, with the digits and the key order that were written. */
  readonly text: string;
  readonly repairs: RepairKind[];
  /** The offset just past the literal. */
  readonly end: number;
}

/** Bounds the reader's recursion. The configured depth limit is the validator's to apply. */
export const MAX_DEPTH = 512;

// The lookaheads refuse `010`, `1.`, `1_000`, `0x1F` and `Nonesuch` whole, instead of reading their start.
const JSON_SCALAR = /(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)(?![\w.])/y;
const PYTHON_WORD = /(?:True|False|None)(?![\w.])/y;
const BARE_KEY = /[\p{L}_$][\p{L}\p{N}_$-]{0,255}|0|[1-9]\d*/uy;
const COMMENT_MARK = /[#/]/;
const SURROGATES = /[\ud800-\udfff]+/g;

/** Reads the one JSON or Python literal that starts at `start`, after any white space, in linear time. */
export function readLiteral(text: string, start: number): Literal | Unreadable {
  const scanner = new Scanner(text, start);
  try {
    readValue(scanner, 0);
  } catch (thrown) {
    if (thrown instanceof Unreadable) return thrown;
    throw thrown;
  }
  // A writer who left the backslash of `\Garden` single may have done the same in `\new`.
  if (scanner.literalBackslashAt !== undefined && scanner.sawEscape) {
    return new Unreadable(BAD_BACKSLASH, scanner.literalBackslashAt);
  }
  // Half a surrogate pair would not survive the UTF-8 that later edits work on. Whole pairs stay as they are.
  const json = scanner.output().trimStart().replace(SURROGATES, escaped);
  return { text: json, repairs: [...scanner.repairs], end: scanner.at };
}

function readValue(scanner: Scanner, depth: number): void {
  const char = scanner.next();
  scanner.step();
  if (depth > MAX_DEPTH) scanner.fail('the value is nested too deeply');
  if (char === '{' || char === '[') {
    scanner.at++;
    readEntries(scanner, char === '{' ? '}' : ']', depth);
    scanner.at++;
  } else if (char === '(') {
    scanner.rewrite(1, '[', 'python_literal');
    readEntries(scanner, ')', depth);
    scanner.rewrite(1, ']', 'python_literal');
  } else if (!scanner.skip(JSON_SCALAR) && !readString(scanner)) {
    const word = scanner.peek(PYTHON_WORD) ?? scanner.fail('expected a JSON value');
    scanner.rewrite(word.length, word === 'None' ? 'null' : word.toLowerCase(), 'python_literal');
  }
}

/** Stops on the closing bracket. */
function readEntries(scanner: Scanner, close: string, depth: number): void {
  const start = scanner.at;
  if (scanner.next() === close && COMMENT_MARK.test(scanner.text.slice(start, scanner.at))) {
    scanner.fail('a comment stands in place of the values');
  }
  for (let count = 1; scanner.next() !== close; count++) {
    if (close === '}') readKey(scanner);
    readValue(scanner, depth + 1);
    const char = scanner.next();
    if (char === ',') readComma(scanner, close);
    else if (char !== close) scanner.fail(`expected "," or "${close}"; a quote inside a string must be escaped`);
    // In Python `(1)` is 1, but a model may have meant a list.
    else if (close === ')' && count === 1) scanner.fail('a list takes square brackets');
  }
}

function readKey(scanner: Scanner): void {
  if (!readString(scanner)) {
    const key = scanner.peek(BARE_KEY) ?? scanner.fail('expected a key in double quotes');
    scanner.rewrite(key.length, `"${key}"`, 'quotes');
  }
  if (scanner.next() !== ':') scanner.fail('expected ":" after the key');
  scanner.at++;
}

function readComma(scanner: Scanner, close: string): void {
  if (scanner.charAfter(1) === close) scanner.rewrite(1, '', 'trailing_comma');
  else scanner.at++;
}
