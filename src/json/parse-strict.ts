import { childPointer } from '../core/pointer.ts';
import { JsonNode } from './node.ts';
import { BACKSLASH, COMMA, JsonSyntaxError, OPEN_ARRAY, OPEN_OBJECT, QUOTE, TO_CLOSER } from './scanner.ts';

export interface ParseLimits {
  readonly depth: number;
  readonly values: number;
}

export type StrictParse =
  /** `exact` is false when a number may not survive as a double: it has over 15 digits, or an exponent. */
  | { readonly ok: true; readonly value: unknown; readonly exact: boolean }
  | {
      readonly ok: false;
      readonly problem: 'syntax' | 'repeated_key' | 'too_large';
      /** Never quotes the text. */
      readonly message: string;
      /** The pointer of a repeated key; otherwise "". */
      readonly path: string;
    };

const WIDE_LIMITS: ParseLimits = { depth: 512, values: 900_000 };
const DOUBLE_DIGITS = 15;
/** Outside a string, these start a Python literal, a fence or a template token. Saying so at once costs no exception. */
const [APOSTROPHE, BACKTICK, LESS_THAN] = [0x27, 0x60, 0x3c];

/** JSON.parse that refuses what parsers disagree on, and measures the text before it builds anything. */
export function parseStrict(text: string, limits: ParseLimits = WIDE_LIMITS): StrictParse {
  let keys = 0;
  let depth = 0;
  let values = 1;
  let digits = 0;
  let exact = true;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x30 && code <= 0x39) {
      if (++digits > DOUBLE_DIGITS) exact = false;
      continue;
    }
    if (code === QUOTE) at = closingQuote(text, at);
    else if (code === 0x3a) keys++;
    else if (code === COMMA) values++;
    else if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
      if (text.charCodeAt(at + 1) !== code + TO_CLOSER) values++;
      if (++depth > limits.depth) return failure('too_large', `nested more than ${limits.depth} deep`);
    } else if (code === OPEN_OBJECT + TO_CLOSER || code === OPEN_ARRAY + TO_CLOSER) depth--;
    else if (code === APOSTROPHE || code === BACKTICK || code === LESS_THAN) {
      return failure('syntax', `unexpected ${text[at]} at character ${at + 1}`);
    } else if (digits > 0 && (code | 0x20) === 0x65) exact = false;
    if (values > limits.values) return failure('too_large', `more than ${limits.values} values`);
    if (code !== 0x2e) digits = 0;
  }

  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return failure('syntax', describeSyntaxError(text));
  }
  if (countKeys(value) === keys) return { ok: true, value, exact };
  return failure('repeated_key', 'a key is repeated', findRepeatedKey(JsonNode.parse(text), ''));
}

function failure(problem: 'syntax' | 'repeated_key' | 'too_large', message: string, path = ''): StrictParse {
  return { ok: false, problem, message, path };
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const children = Array.isArray(value) ? value : Object.values(value);
  let keys = children === value ? 0 : children.length;
  for (const child of children) keys += countKeys(child);
  return keys;
}

function findRepeatedKey(node: JsonNode, path: string): string | undefined {
  const key = node.repeatedKey();
  if (key !== undefined) return childPointer(path, key);
  for (const [index, child] of node.children().entries()) {
    const found = child.children().length > 0 && findRepeatedKey(child, childPointer(path, child.key ?? index));
    if (found) return found;
  }
  return undefined;
}

/** The engine's own message quotes the text, which must stay out of logs. */
function describeSyntaxError(text: string): string {
  try {
    JsonNode.parse(text, 0);
  } catch (error) {
    if (error instanceof JsonSyntaxError) return error.message;
  }
  return 'not valid JSON';
}
