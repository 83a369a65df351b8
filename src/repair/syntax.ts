import type { RepairKind } from '../core/verdict.ts';
import { JsonNode } from '../json/node.ts';
import { parseStrict } from '../json/parse-strict.ts';
import { type Literal, readLiteral } from './literal.ts';
import { sameJson } from './repeats.ts';
import { isDoubtfulComment, Scanner, Unreadable } from './scanner.ts';
import { SPECIAL_TOKEN } from './special-tokens.ts';

export interface Lenient {
  /** Strict JSON. Repeated keys are still there. */
  readonly text: string;
  readonly repairs: RepairKind[];
  /** An `{}` beside the object was dropped, which is safe only where `{}` could not be a call of its own. */
  readonly droppedEmpty: boolean;
}

type Debris = readonly (readonly [RepairKind, RegExp])[];

const SPACE = /\s*/y;
/** Encoded twice, and then stripped of the outer quotes. */
const ESCAPED_OBJECT = /^\s*\{(?:\s|\\[nrt]){0,64}\\"/;
const TOKEN = new RegExp(SPECIAL_TOKEN, 'y');
const BEFORE: Debris = [
  ['special_token', TOKEN],
  ['code_fence', /(?:`{3,}|~{3,})(?:json[5c]?|javascript|js|python|py|tool_code|tool_call|text)?|`/iy],
];
const AFTER: Debris = [
  ['special_token', TOKEN],
  ['code_fence', /`+|~{3,}/y],
  ['stray_brace', /[}\]]+/y],
  ['escape', /\\[nrt]/y],
  ['comment', /\/\/[^\r\n{]*|\/\*[^{]*?\*\//y],
];
// Past these the model is looping, and what it wrote first is no safer than the rest.
const MAX_COPIES = 8;
const MAX_DEBRIS = 32;

/** Reads a text that is one value, apart from fences, template tokens, stray closing braces and copies of itself. */
export function readWhole(text: string): Lenient | Unreadable {
  const decoded = ESCAPED_OBJECT.test(text) ? parseStrict(`"${text.trim()}"`) : undefined;
  if (!decoded?.ok) return readCopies(text);
  const read = readCopies(decoded.value as string);
  return read instanceof Unreadable ? readCopies(text) : { ...read, repairs: ['double_encoding', ...read.repairs] };
}

function readCopies(text: string): Lenient | Unreadable {
  const scanner = new Scanner(text, 0);
  skipDebris(scanner, BEFORE);
  const copies: string[] = [];
  do {
    const literal = readLiteral(text, scanner.at);
    if (literal instanceof Unreadable) return literal;
    for (const kind of literal.repairs) scanner.repairs.add(kind);
    copies.push(literal.text);
    scanner.at = literal.end;
    scanner.skip(SPACE);
  } while (text[scanner.at] === '{' && copies[0]?.startsWith('{') && copies.length < MAX_COPIES);
  skipDebris(scanner, AFTER);
  if (scanner.at < text.length) return new Unreadable('nothing may follow the value', scanner.at);

  const filled = copies.filter((copy) => !/^\{\s*\}$/.test(copy));
  if (filled.length === 0 && scanner.repairs.has('comment')) return new Unreadable('JSON has no comments', 0);
  const [value = '{}', ...others] = filled;
  if (others.some((other) => !sameJson(JsonNode.parse(value), JsonNode.parse(other)))) {
    return new Unreadable('there are several different objects; send one call for each', 0);
  }
  if (copies.length > 1) scanner.repairs.add('repeated_object');
  return { text: value, repairs: [...scanner.repairs], droppedEmpty: value !== '{}' && filled.length < copies.length };
}

/** The one reading of a whole text as strict JSON, or none. Text that was cut short has none. */
export function readLenient(text: string): Lenient | undefined {
  const read = readWhole(text);
  return read instanceof Unreadable ? undefined : read;
}

/** The one reading of the JSON or Python literal that starts at `start`, or none. */
export function readLenientValue(text: string, start: number): Literal | undefined {
  const read = readLiteral(text, start);
  return read instanceof Unreadable ? undefined : read;
}

function skipDebris(scanner: Scanner, debris: Debris): void {
  for (let count = 0; count < MAX_DEBRIS; count++) {
    scanner.skip(SPACE);
    const from = scanner.at;
    const found = debris.find(([, pattern]) => scanner.skip(pattern));
    if (!found || isDoubtfulComment(scanner.text.slice(from, scanner.at))) {
      scanner.at = from;
      return;
    }
    scanner.repairs.add(found[0]);
  }
}
