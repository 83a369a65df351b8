import { parse } from '@bufbuild/cel';
import { LRUCache } from 'lru-cache';
import { GateError, messageOf } from '../../core/errors.ts';
import { excerpt, type JsonObject } from '../../core/values.ts';
import { Compiler } from './compiler.ts';
import type { Comparison, Read } from './reads.ts';
import { Failure, Meter } from './values.ts';

export type Evaluated = { ok: true; value: unknown } | { ok: false; message: string };

export interface Expression {
  readonly reads: readonly Read[];
  readonly comparisons: readonly Comparison[];
  /**
   * Never throws, does bounded work, and quotes no value. Read JSON text with `expressionValue`: a plain number past 2^53
   * may have been rounded, so using one fails.
   */
  evaluate(variables: JsonObject): Evaluated;
}

const MAX_LENGTH = 16_384;
const compiled = new LRUCache<string, Expression>({
  maxSize: 2 ** 20,
  sizeCalculation: (_, source) => source.length + 32,
});

/** Compiles CEL, or finds it compiled. Throws `invalid_request`. */
export function compileExpression(source: string): Expression {
  let expression = compiled.get(source);
  if (expression) return expression;
  try {
    expression = build(source);
  } catch (error) {
    throw new GateError('invalid_request', `The expression is not usable CEL: ${excerpt(messageOf(error))}`);
  }
  compiled.set(source, expression);
  return expression;
}

function build(source: string): Expression {
  if (source.length > MAX_LENGTH) throw new Error(`it is longer than ${MAX_LENGTH} characters`);
  const parsed = parse(source);
  const compiler = new Compiler(source, parsed);
  const run = compiler.compile(parsed.expr, new Map());
  return {
    reads: compiler.reads,
    comparisons: compiler.comparisons,
    evaluate(variables) {
      try {
        const value = run({ variables, slots: [], meter: new Meter() });
        return value instanceof Failure ? { ok: false, message: value.message } : { ok: true, value };
      } catch (error) {
        return { ok: false, message: error instanceof Failure ? error.message : 'its data could not be read' };
      }
    },
  };
}
