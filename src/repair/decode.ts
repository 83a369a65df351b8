import type { Budget } from './budget.ts';
import type { Layer } from './reading.ts';
import { withoutRepeatedKeys } from './repeats.ts';
import { readLenient } from './syntax.ts';

/** The array or object that a string holds, however many times it was encoded. */
export function decodeContainer(value: unknown, budget: Budget): Layer | undefined {
  if (typeof value !== 'string' || !/[[{(]/.test(value)) return undefined;
  budget.spendOnText(value.length);
  const read = readLenient(value);
  if (!read || read.droppedEmpty) return undefined;
  if (/^[[{]/.test(read.text)) return withoutRepeatedKeys(read);
  const inner = decodeContainer(JSON.parse(read.text), budget);
  return inner && { node: inner.node, repairs: [...read.repairs, 'double_encoding', ...inner.repairs] };
}
