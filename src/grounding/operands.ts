import type { JsonNode } from '../json/node.ts';
import type { Operands } from './arithmetic.ts';
import type { Conversation } from './conversation.ts';
import { distinctValues, type Figure, stringsBeside } from './figures.ts';
import type { Amount } from './money.ts';
import { numbersIn } from './numbers.ts';
import { figuresOf, type PastResult } from './past-result.ts';

const MOST_DECLARED = 200;
const MOST_COLUMNS = 16;
const MOST_COUNTS = 8;
/** With more ids than this, parsing every result costs less than searching it for each. */
const FEW_IDS = 64;
/** How the escape of a character of an id starts. */
const ID_ESCAPE = '\\u00';
const LATEST_CALLS = 2;
const COUNT_WORDS = ['two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten', 'eleven', 'twelve'];
const COUNT_WORD = new RegExp(String.raw`\b(?:${COUNT_WORDS.join('|')}|both|twice|half)\b`, 'gi');
const PERCENTAGE = /(?<![\d.,])\d{1,3}(?:[.,]\d{1,4})?(?=\s?(?:%|percent))/g;
/** Ids have a digit in them. */
const ID = /(?<![\w-])(?=[\w-]{0,63}\d)[\w-]{4,64}/g;

export interface Reply {
  readonly text: string;
  readonly amounts: readonly Amount[];
}

type SharedOperands = Omit<Operands, 'stated' | 'before' | 'around' | 'earlier'>;

/** The operands that are the same for every amount of one reply. */
export function operandsFor(reply: Reply, conversation: Conversation): SharedOperands {
  const results = conversation.newestResults();
  const { question, calls } = latestTurn(conversation);
  const words = `${withoutAmounts(reply)}\n${question}`;
  const ids = new Set(`${reply.text}\n${calls}`.match(ID));
  const percentages = words.match(PERCENTAGE)?.map((written) => Number(written.replace(',', '.'))) ?? [];
  return {
    declared: once(() => distinctValues(figuresOf(results), MOST_DECLARED)),
    named: once(() => byKind(figuresNamed(ids, results))),
    columns: once(() => columnsOf(figuresOf(results))),
    counts: [...new Set(countsIn(words))].slice(0, MOST_COUNTS),
    percentages: [...new Set(percentages)].slice(0, MOST_COUNTS),
  };
}

function once<T extends object>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

function latestTurn({ history }: Conversation): { question: string; calls: string } {
  const calls: string[] = [];
  let question: string | undefined;
  for (const entry of history.backwards()) {
    if (entry.role === 'user') question ??= entry.text;
    if (entry.role === 'assistant' && entry.calls.length > 0 && calls.length < LATEST_CALLS) {
      calls.push(entry.calls.map((call) => call.arguments).join('\n'));
    }
    if (question !== undefined && calls.length === LATEST_CALLS) break;
  }
  return { question: question ?? '', calls: calls.join('\n') };
}

function withoutAmounts({ text, amounts }: Reply): string {
  const between = amounts.map(({ end }, index) => text.slice(end, amounts[index + 1]?.start));
  return [text.slice(0, amounts[0]?.start), ...between].join('|');
}

function countsIn(text: string): number[] {
  const spelt = text.match(COUNT_WORD)?.map((word) => Math.max(0, COUNT_WORDS.indexOf(word.toLowerCase())) + 2) ?? [];
  // A list's own numbering counts nothing.
  const written = numbersIn(text.replace(/(?:^|\\n) {0,8}\d\d?[.)] /gm, '')).map(Number);
  return [...spelt, ...written].filter((count) => count > 0 && count !== 1 && count <= 1e6);
}

function figuresNamed(ids: ReadonlySet<string>, results: readonly PastResult[]): Figure[] {
  if (ids.size === 0) return [];
  const signs = [...ids, ID_ESCAPE];
  const mayName = (result: PastResult): boolean => signs.some((sign) => result.wasSentWith(sign));
  const likely = ids.size > FEW_IDS ? results : results.filter(mayName);
  return [...figuresOf(likely)].filter(({ place }) => stringsBeside(place).some((id) => ids.has(id)));
}

/** Prices of one kind go together: economy with economy. */
function byKind(figures: readonly Figure[]): number[][] {
  const kinds = new Map<string | undefined, Set<number>>();
  for (const { value, place } of figures) {
    kinds.set(place.node.key, (kinds.get(place.node.key) ?? new Set<number>()).add(value));
  }
  return [...kinds.values()].slice(0, MOST_COLUMNS).map((values) => [...values]);
}

function columnsOf(figures: Iterable<Figure>): number[][] {
  const lists = new Map<JsonNode, Map<string | undefined, number[]>>();
  for (const { value, place } of figures) {
    let list = place.parent;
    while (list && list.node.kind !== 'array') list = list.parent;
    if (!list) continue;
    if (!lists.has(list.node) && lists.size === MOST_COLUMNS) break;
    const columns = lists.get(list.node) ?? new Map<string | undefined, number[]>();
    const column = columns.get(place.node.key) ?? [];
    column.push(value);
    lists.set(list.node, columns.set(place.node.key, column));
  }
  return [...lists.values()].flatMap((columns) => [...columns.values()].slice(0, MOST_COLUMNS));
}
