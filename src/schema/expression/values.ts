import { Decimal } from 'decimal.js';
import type { JsonObject } from '../../core/values.ts';
import { JsonNode } from '../../json/node.ts';

/** CEL's errors are values, since `&&` and `||` may absorb them. The message never holds data. */
export class Failure {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

/** Counts the work of one evaluation. Running out is thrown, so that nothing absorbs it. */
export class Meter {
  #steps = 5_000_000;

  spend(steps: number): void {
    this.#steps -= steps;
    if (this.#steps < 0) throw new Failure('it needs too many steps for data of this size');
  }
}

/** The one number type: a double where its shortest form is the exact value, and a Decimal otherwise. */
export type Numeric = number | Decimal;

/** Precise enough for any sum, product or remainder of operands within `isComputable`. */
export const Exact = Decimal.clone({ precision: 1100, toExpNeg: -100, toExpPos: 100 });

export const ROUNDED = new Failure('a number was too long to be read exactly; write it as a string');
const MAY_ROUND = /\d[\d.]{15}|\d[eE][-+]?\d/;

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === 'number' || value instanceof Exact;
}

export function isComputable(value: Decimal): boolean {
  return value.sd() <= 200 && Math.abs(value.e) <= 400;
}

/** A double this large never comes from `numeric`, so whoever parsed it may have rounded it. */
export function isRounded(value: unknown): boolean {
  return typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
}

export function numeric(source: string | Decimal): Numeric | Failure {
  // Decimal itself would turn such an exponent into zero or infinity.
  if (typeof source === 'string' && (source.length > 1000 || /[eE][-+]?0*[1-9]\d{9}/.test(source))) return ROUNDED;
  const exact = new Exact(source);
  const double = exact.toNumber();
  return !isRounded(double) && exact.eq(double) ? double : exact;
}

export function isMap(value: unknown): value is JsonObject {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** JSON text as expressions should see it, with every digit kept. Pass `parsed` if `JSON.parse` has already run. */
export function expressionValue(text: string, parsed: unknown = JSON.parse(text)): unknown {
  return MAY_ROUND.test(text) ? readExactly(JsonNode.parse(text)) : parsed;
}

function readExactly(node: JsonNode): unknown {
  if (node.kind === 'array') return node.children().map(readExactly);
  if (node.kind === 'object')
    return Object.fromEntries(node.children().map((child) => [child.key, readExactly(child)]));
  return node.kind === 'number' && MAY_ROUND.test(node.text()) ? numeric(node.text()) : node.value();
}

/** The JSON text of an expression's value, or undefined if it has no exact one. */
export function exactJson(value: unknown): string | undefined {
  if (value instanceof Exact) return value.toString();
  if (typeof value !== 'object' || value === null) return isRounded(value) ? undefined : JSON.stringify(value);
  const isList = Array.isArray(value);
  if (!isList && !isMap(value)) return undefined;
  const parts: string[] = [];
  for (const [key, member] of Object.entries(value)) {
    const text = exactJson(member);
    if (text === undefined) return undefined;
    parts.push(isList ? text : `${JSON.stringify(key)}:${text}`);
  }
  return isList ? `[${parts.join(',')}]` : `{${parts.join(',')}}`;
}

/** The name of a value's CEL type. `other` is the library's: timestamps, durations and bytes. */
export function typeName(value: unknown): string {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'symbol') return 'type';
  if (value === null) return 'null_type';
  if (isNumeric(value)) return 'double';
  if (Array.isArray(value)) return 'list';
  return isMap(value) ? 'map' : 'other';
}
