import { isDerived, type Operands } from './arithmetic.ts';
import type { Conversation } from './conversation.ts';
import { type Amount, amountsIn } from './money.ts';
import { operandsFor, type Reply } from './operands.ts';
import { sought } from './traces.ts';

/** The value of each amount in a reply; undefined where it is not grounded. */
type Values = (number | undefined)[];

/** Each costs a look through the conversation. Further ones count as wrong. */
const MOST_AMOUNTS = 2000;
/** Searches that find nothing cost the most. After this many, the reply is wrong enough. */
const MOST_MISSES = 200;
const AMOUNTS_BEFORE = 12;
const AMOUNTS_AFTER = 6;
const AMOUNTS_AROUND = 40;
const EARLIER_REPLIES = 6;
const EARLIER_OPERANDS = 12;

/** The amounts in a reply that the conversation does not support. */
export function wrongAmounts(text: string, conversation: Conversation): Amount[] {
  const amounts = amountsIn(text);
  if (amounts.length === 0) return [];
  const values = quotedValues(amounts, conversation);
  derive({ text, amounts }, values, [], conversation);
  const earlier = values.includes(undefined) ? earlierAmounts(conversation) : [];
  if (earlier.length > 0) derive({ text, amounts }, values, earlier, conversation);
  return amounts.filter((_, index) => values[index] === undefined);
}

function neighboursOf(values: Values, index: number): Pick<Operands, 'before' | 'stated' | 'around'> {
  const grounded = (back: number, ahead: number): number[] =>
    values.slice(Math.max(0, index - back), index + ahead + 1).filter((value) => value !== undefined);
  return {
    before: grounded(AMOUNTS_BEFORE, 0),
    stated: grounded(AMOUNTS_BEFORE, AMOUNTS_AFTER),
    around: grounded(AMOUNTS_AROUND, AMOUNTS_AROUND),
  };
}

function quotedValues(amounts: readonly Amount[], conversation: Conversation): Values {
  const sources = [...conversation.newestResults(), ...conversation.newestPrompts()];
  return amounts.map(({ readings }, index) => {
    if (index >= MOST_AMOUNTS) return undefined;
    return readings.map(sought).find((reading) => sources.some((source) => source.states(reading)))?.value;
  });
}

/** Fills in the value of each amount that is worked out from others that are grounded. */
function derive(reply: Reply, values: Values, earlier: readonly number[], conversation: Conversation): void {
  if (!values.includes(undefined)) return;
  const shared = { ...operandsFor(reply, conversation), earlier: [...new Set(earlier)].slice(-EARLIER_OPERANDS) };
  const known = new Set([...earlier, ...values]);
  let misses = 0;
  // A total may stand before the subtotals that it needs.
  for (let progress = true; progress; ) {
    progress = false;
    for (const [index, { readings }] of reply.amounts.slice(0, MOST_AMOUNTS).entries()) {
      if (values[index] !== undefined || misses >= MOST_MISSES) continue;
      const operands = { ...shared, ...neighboursOf(values, index) };
      const value = readings.find((reading) => known.has(reading.value) || isDerived(reading, operands))?.value;
      values[index] = value;
      known.add(value);
      if (value === undefined) misses++;
      else progress = true;
    }
  }
}

/** The model's own words are no source, so an amount from an earlier reply counts only if it was grounded there. */
function earlierAmounts(conversation: Conversation): number[] {
  const replies: Reply[] = [];
  for (const entry of conversation.history.backwards()) {
    const amounts = entry.role === 'assistant' ? amountsIn(entry.text) : [];
    if (amounts.length > 0 && replies.unshift({ text: entry.text, amounts }) === EARLIER_REPLIES) break;
  }
  const grounded: number[] = [];
  for (const reply of replies) {
    const values = quotedValues(reply.amounts, conversation);
    derive(reply, values, grounded, conversation);
    grounded.push(...values.filter((value) => value !== undefined));
  }
  return grounded;
}
