import type { ToolDefinition } from '../core/tool.ts';
import type { JsonNode } from '../json/node.ts';
import { amountsIn } from './money.ts';
import { numbersIn } from './numbers.ts';
import { plainText } from './plain-text.ts';
import { pointerTo, type Selected, scalarsIn, select } from './select.ts';

/** A number that a tool's `answer.amounts` names. */
export interface Figure {
  readonly value: number;
  readonly place: Selected;
  readonly tool: ToolDefinition;
}

const MOST_SIBLINGS = 12;
const NOT_MONEY_KEY =
  /(?:^|_)(?:ids?|number|code|zip|phone|count|quantity|qty|volume|year|month|day|date|time|timestamp|page|age)$/;
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?';
/** A date, an id after its label, an ordinal, a percentage, or a count of things. */
const NOT_MONEY_WORDS = new RegExp(
  [
    String.raw`\b${MONTH}\.? \d{1,4}(?:, \d{4})?\b|\b\d\d? ${MONTH}\b(?: \d{4})?`,
    String.raw`(?:#|\b(?:order|id|number|no\.|flight|room|suite|zip|account|ending in):? )\d+`,
    String.raw`(?<![\d.,])\d[\d.,]{0,20}(?:%|st\b|nd\b|rd\b|th\b| (?!plus|less|this)[a-z]{3,20}s\b)`,
  ].join('|'),
  'gi',
);

export function declaredFigures(root: JsonNode, tool: ToolDefinition): Figure[] {
  const figures: Figure[] = [];
  const seen = new Set<JsonNode>();
  for (const pointer of tool.answer?.amounts ?? []) {
    for (const named of select(root, pointer)) {
      for (const place of scalarsIn(named)) {
        if (seen.has(place.node) || (place !== named && !looksLikePrice(place.node))) continue;
        seen.add(place.node);
        for (const value of moneyIn(place.node)) figures.push({ value, place, tool });
      }
    }
  }
  return figures;
}

/** The numbers that are not plainly dates, counts or ids, without their signs. */
export function moneyInJson(root: JsonNode): number[] {
  return select(root, '')
    .flatMap(scalarsIn)
    .flatMap(({ node }) => (mayBeMoney(node) ? moneyIn(node) : []));
}

/** Reads no further than it must. */
export function distinctValues(figures: Iterable<Figure>, most: number): number[] {
  const values = new Set<number>();
  for (const { value } of figures) if (values.add(value).size === most) break;
  return [...values];
}

export function describeFigure({ value, place, tool }: Figure): string {
  const sign = place.node.text().startsWith('-') ? '-' : '';
  return `${tool.name}${pointerTo(place)} = ${sign}${value}${isInCents(place.node) ? ' (in whole units)' : ''}`;
}

/** Other strings with digits in them are ids, sizes and postcodes. */
function looksLikePrice(node: JsonNode): boolean {
  const text = node.string();
  return text === undefined || /^-?\d[\d,. ]*[.,]\d+$/.test(text) || amountsIn(text).length > 0;
}

/**
 * Among them is the id of what a figure is the price of. An object of nothing but figures, such as the prices by class,
 * belongs to the object around it.
 */
export function stringsBeside({ parent }: Selected, levels = 2): string[] {
  if (!parent || levels === 0) return [];
  const siblings = parent.node.children().slice(0, MOST_SIBLINGS);
  const strings = siblings.flatMap((sibling) => sibling.string() ?? []);
  return strings.length > 0 ? strings : stringsBeside(parent, levels - 1);
}

function mayBeMoney(node: JsonNode): boolean {
  if (!looksLikePrice(node) && !/^-?\d+$/.test(node.string() ?? '')) return false;
  const { key = '' } = node;
  return !NOT_MONEY_KEY.test(key.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase());
}

function isInCents({ key = '' }: JsonNode): boolean {
  return /(?:^c|_c|C)ents$|[mM]inor(?:_?[uU]nits)?$/.test(key);
}

function moneyIn(node: JsonNode): number[] {
  const text = node.string() ?? node.text();
  const plain = node.kind === 'number' || /^-?\d+(?:\.\d+)?$/.test(text);
  const values = plain ? [Math.abs(Number(text)) / (isInCents(node) ? 100 : 1)] : moneyInProse(text);
  return values.filter(Number.isFinite);
}

export function moneyInProse(original: string): number[] {
  const text = plainText(original);
  if (!/\d/.test(text)) return [];
  const values: number[] = [];
  let rest = '';
  let at = 0;
  for (const { readings, start, end } of amountsIn(text)) {
    for (const { value } of readings) values.push(value);
    rest += `${text.slice(at, start)}|`;
    at = end;
  }
  const bare = numbersIn((rest + text.slice(at)).replace(NOT_MONEY_WORDS, '|'));
  return values.concat(bare.map((number) => Math.abs(Number(number))));
}
