import type { Scanner } from './scanner.ts';

interface Quoting {
  readonly open: string;
  readonly close: string;
  /** A run of characters that are copied as they are. */
  readonly plain: RegExp;
  /** The same with control characters, which are escaped a run at a time. */
  readonly raw: RegExp;
  /** Escapes that JSON and Python share, and the plain runs after them. The bound keeps the pattern's stack small. */
  readonly escapes: RegExp;
  /** Only Python writes these quotes, so its escapes apply. */
  readonly python: boolean;
}

function quoting(open: string, close: string, python: boolean): Quoting {
  const special = String.raw`"\\${open}${close}`;
  const plain = String.raw`[^${special}\x00-\x1f]`;
  return {
    open,
    close,
    python,
    plain: new RegExp(`${plain}+`, 'y'),
    raw: new RegExp(`[^${special}]+`, 'y'),
    escapes: new RegExp(String.raw`(?:\\(?:["\\bfnrt]|u[\da-fA-F]{4})${plain}*){1,256}`, 'y'),
  };
}

const QUOTINGS = [
  quoting('"""', '"""', true),
  quoting('"', '"', false),
  quoting("'''", "'''", true),
  quoting("'", "'", true),
  quoting('“', '”', false),
  quoting('‘', '’', false),
];

/** Most strings hold no quote, backslash or control character. The lookahead leaves triple quotes alone. */
const SIMPLE = /"[ !#-[\]-\uffff]*"(?!")/y;
/** As likely a string of one quote mark, unescaped, as the start of a long one: `{"open": """, "close": """}`. */
const LONE_QUOTE = /(?:"""|''')\s*[,:}\])]/y;

const PYTHON_PREFIX = /[ru](?=["'])/y;
const PYTHON_CODE_POINT = /\\(?:x[\da-fA-F]{2}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})/y;
/** As likely another language's escape, a damaged `\u` or Markdown's `\_` and `\$5` as a backslash that was meant. */
const DOUBTFUL_ESCAPE = /\\(?:x[\da-fA-F]{2}|U[\da-fA-F]{8}|u[\da-fA-F{]|[0_\r\n]|\$\d|$)/y;
const DOUBTFUL_IN_PYTHON = /\\[avN0-7/]/y;

export const BAD_BACKSLASH = 'a backslash that is part of the text must be doubled';

/** Transcribes the string at the cursor. False when none starts there. */
export function readString(scanner: Scanner): boolean {
  if (scanner.skip(SIMPLE)) return true;
  const { text } = scanner;
  const prefix = scanner.peek(PYTHON_PREFIX);
  if (prefix) scanner.rewrite(1, '', 'python_literal');
  const quotes = QUOTINGS.find(({ open }) => text.startsWith(open, scanner.at));
  if (!quotes) return false;
  if (scanner.peek(LONE_QUOTE)) scanner.fail('a quote inside a string must be escaped');
  if (prefix === 'r') return readRawString(scanner, quotes);
  writeQuote(scanner, quotes.open);
  for (scanner.skip(quotes.plain); !text.startsWith(quotes.close, scanner.at); scanner.skip(quotes.plain)) {
    const char = text[scanner.at] ?? scanner.fail('the string is not closed');
    if (char === '\\') readEscape(scanner, quotes);
    else if (char < ' ') escapeRun(scanner, scanner.peek(quotes.raw) ?? char);
    // Curly quotes are often closed by a straight one, so either could be the end.
    else if (!quotes.python) scanner.fail('strings take straight double quotes');
    else scanner.rewrite(1, escaped(char), 'quotes');
  }
  writeQuote(scanner, quotes.close);
  return true;
}

/** Python's `r"\d+"`, in which a backslash is itself. */
function readRawString(scanner: Scanner, { open, close }: Quoting): true {
  const from = scanner.at + open.length;
  const to = scanner.text.indexOf(close, from);
  if (to < 0) scanner.fail('the string is not closed');
  // Python would read on, but the writer of `r"C:\dir\"` meant to stop.
  if (scanner.text[to - 1] === '\\') scanner.fail(BAD_BACKSLASH);
  scanner.rewrite(to + close.length - scanner.at, JSON.stringify(scanner.text.slice(from, to)), 'python_literal');
  return true;
}

function writeQuote(scanner: Scanner, quote: string): void {
  if (quote === '"') scanner.at++;
  else scanner.rewrite(quote.length, '"', 'quotes');
}

function escapeRun(scanner: Scanner, run: string): void {
  scanner.rewrite(run.length, escaped(run), 'control_character');
}

function readEscape(scanner: Scanner, { escapes, python }: Quoting): void {
  if (scanner.skip(escapes) || readOwnEscape(scanner, python)) {
    scanner.sawEscape = true;
    return;
  }
  if (scanner.peek(DOUBTFUL_ESCAPE) || (python && scanner.peek(DOUBTFUL_IN_PYTHON))) scanner.fail(BAD_BACKSLASH);
  scanner.literalBackslashAt ??= scanner.at;
  scanner.rewrite(1, '\\\\', 'escape');
}

/** An escape that only one of the two languages has. */
function readOwnEscape(scanner: Scanner, python: boolean): boolean {
  const letter = scanner.text[scanner.at + 1];
  const codePoint = python ? scanner.peek(PYTHON_CODE_POINT) : undefined;
  if (codePoint) {
    const char = String.fromCodePoint(Number.parseInt(codePoint.slice(2), 16));
    scanner.rewrite(codePoint.length, escaped(char), 'python_literal');
  } else if (letter === "'") scanner.rewrite(2, "'", python ? 'quotes' : 'escape');
  else if (letter === '/' && !python) scanner.at += 2;
  else return false;
  return true;
}

export function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
