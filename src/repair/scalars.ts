import type { RepairKind } from '../core/verdict.ts';
import type { JsonNode } from '../json/node.ts';
import type { Budget } from './budget.ts';
import { spellings } from './names.ts';
import type { Reading } from './reading.ts';
import { admitted, type Shape } from './shape.ts';

const DECIMAL = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const EXPONENT = /(?<=\d)[eE][+-]?\d+$/;
/** Where only a whole number will do, this is as likely a thousand as it is one. */
const THOUSANDS = /^-?\d{1,3}\.000$/;
const WORD = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.@-]{0,255}$/u;
/** These stand for no item or for many: "none", "1-5", "a..z". */
const NOT_ONE_ITEM = /^(?:null|none|nil|undefined|nan|unknown|empty|false|\d+-\d+)$|\.\./i;

/** A value that is no container, decoded once. */
export interface Scalar {
  readonly node: JsonNode;
  readonly value: unknown;
}

/** The readings of a string or a number that fits none of `shapes` as another scalar that does. */
export function scalarReadings({ node, value }: Scalar, shapes: readonly Shape[], budget: Budget): Reading[] {
  if (typeof value !== 'string')
    return DECIMAL.test(node.text()) ? [ifFitting(node, shapes, `"${node.text()}"`, 'number_for_string')] : [];

  const readings = [ifFitting(node, shapes, scalarIn(value.trim(), shapes), 'value_as_string')];
  if (shapes.every((shape) => shape.words.length === 0)) return readings;
  const words = shapes.flatMap((shape) => shape.words);
  budget.spend(4 + words.length);
  return [
    ...readings,
    ...spellings(value, words).map((word) => ifFitting(node, shapes, JSON.stringify(word), 'enum_value')),
  ];
}

/** Whether a value, sent where a list belongs, can only be its one item. */
export function isOneItem(value: unknown): boolean {
  return typeof value === 'string' ? WORD.test(value) && !NOT_ONE_ITEM.test(value) : typeof value === 'number';
}

function ifFitting(node: JsonNode, shapes: readonly Shape[], json: string | undefined, kind: RepairKind): Reading {
  return json !== undefined && admitted(JSON.parse(json), shapes) ? [{ node, json, repairs: [kind] }] : 'impossible';
}

function scalarIn(text: string, shapes: readonly Shape[]): string | undefined {
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase();
  if (text === 'null' || text === 'None') return 'null';
  if (shapes.some((shape) => shape.admitsType('number'))) {
    return DECIMAL.test(text.replace(EXPONENT, '')) ? text : undefined;
  }
  // For an integer, "12e3" looks as much like a code as "007" does.
  return DECIMAL.test(text) && !THOUSANDS.test(text) ? text : undefined;
}
