import { isObject } from '../core/values.ts';
import { numberKey, numberText } from './exact-number.ts';

/** JSON text in which long numbers keep their digits. `swap` may replace each value first. */
export function exactText(given: unknown, swap = (value: unknown): unknown => value): string {
  const value = swap(given);
  if (Array.isArray(value)) return `[${value.map((item) => exactText(item, swap)).join()}]`;
  if (!isObject(value)) return typeof value === 'symbol' ? numberText(value) : JSON.stringify(value ?? null);
  const members = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return `{${members.map(([key, inner]) => `${JSON.stringify(key)}:${exactText(inner, swap)}`).join()}}`;
}

/** Text that is equal for equal values, whatever their key order. */
export function canonical(value: unknown): string {
  return exactText(value, (inner) => {
    if (typeof inner === 'symbol') return Symbol(numberKey(inner));
    return isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  });
}
