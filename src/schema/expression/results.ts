import { isObject } from '../../core/values.ts';
import { compileExpression } from './expression.ts';
import { expressionValue } from './values.ts';

/** A tool's result as expressions see it: its JSON, or else its text. */
export function resultValue(text: string): unknown {
  try {
    return expressionValue(text);
  } catch {
    return text;
  }
}

/** Whether a result reports a failure. Undefined if the tool's own `failedWhen` cannot tell. */
export function hasFailed(result: unknown, isError: boolean, failedWhen: string | undefined): boolean | undefined {
  if (isError) return true;
  if (failedWhen !== undefined) {
    const evaluated = compileExpression(failedWhen).evaluate({ result });
    if (evaluated.ok && typeof evaluated.value === 'boolean') return evaluated.value;
  }
  const looksFailed = isObject(result)
    ? Boolean(result.error) || result.success === false
    : typeof result === 'string' && /^\s*error\b/i.test(result);
  return looksFailed || (failedWhen === undefined ? false : undefined);
}
