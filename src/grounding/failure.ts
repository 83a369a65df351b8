import type { ResultEntry } from '../core/history.ts';
import { isObject } from '../core/values.ts';
import { readLenient } from '../repair/syntax.ts';
import { compileExpression } from '../schema/expression/expression.ts';
import { expressionValue } from '../schema/expression/values.ts';

/** Every result that fails by the default signs matches this, so the others need no parsing. */
const MAY_HAVE_FAILED = /^[\s"]*(?:err|\\)|["'](?:is_?)?error["']|["']success["']\s*:\s*["']?f|\\u00[4-7]/i;
/** The same for a result that is still inside its JSON, where any letter may be escaped. */
const WRITTEN_SIGNS = /error|success|\\u00[4-7]/i;
/** Prose, which fails only by starting with "Error". */
const HARMLESS_START = /^"[^eE{\\\s\x80-\xff]/;
/** What Python's `str` makes of a dictionary. */
const PYTHON_DICTIONARY = /^\s*\{'/;

/** A tool's result as expressions see it: its JSON, or else its text. */
export function resultValue(text: string): unknown {
  try {
    return expressionValue((PYTHON_DICTIONARY.test(text) && readLenient(text)?.text) || text);
  } catch {
    return text;
  }
}

/** False where a result surely shows none of the default signs of failure. It is not decoded. */
export function mayHaveFailed({ written, isError }: ResultEntry): boolean {
  if (isError || !written) return true;
  return (
    !HARMLESS_START.test(String.fromCharCode(written[0] ?? 0, written[1] ?? 0)) &&
    WRITTEN_SIGNS.test(written.toString('latin1'))
  );
}

/** Undefined if the tool's own `failedWhen` cannot tell. */
export function reportsFailure(text: string, failedWhen?: string): boolean | undefined {
  if (failedWhen === undefined) return MAY_HAVE_FAILED.test(text) && looksFailed(resultValue(text));
  const result = resultValue(text);
  const evaluated = compileExpression(failedWhen).evaluate({ result });
  if (evaluated.ok && typeof evaluated.value === 'boolean') return evaluated.value;
  return looksFailed(result) || undefined;
}

function looksFailed(result: unknown): boolean {
  if (typeof result === 'string') return /^\s*error\b/i.test(result);
  return isObject(result) && Object.entries(result).some(([key, value]) => isSign(key.toLowerCase(), value));
}

function isSign(key: string, value: unknown): boolean {
  const word = typeof value === 'string' ? value.toLowerCase() : value;
  if (key === 'success') return word === false || word === 'false';
  if (key === 'is_error' || key === 'iserror') return word === true || word === 'true';
  // An empty list means that there were none, but `{}` is what JSON makes of a thrown Error.
  return key === 'error' && (Array.isArray(value) ? value.length > 0 : Boolean(value));
}
