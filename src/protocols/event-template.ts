import type { JsonNode } from '../json/node.ts';
import { BACKSLASH, QUOTE } from '../json/scanner.ts';
import { fromWire } from './wire-text.ts';

/** A string of plain ASCII, or a whole number. */
const FILLER = /"[ !#-[\]-~]*"|0|[1-9]\d*/y;
/** The inside of a string literal that needs no decoding. */
const PLAIN = /^[ -[\]-~]*$/;
const NO_FIT = -1;

/**
 * Proves that an event equals one that was fully parsed, but for one string literal and some fillers (a sequence
 * number, random padding). Such an event can hide no call, so it needs no parsing of its own.
 */
export class EventTemplate {
  /** The fixed text around the holes. */
  readonly #parts: string[] = [];
  readonly #textHole: number;
  /** Where the inside of the string literal stood, in the text that last fitted. */
  #from = 0;
  #to = 0;

  /** `data` is the wire text that the nodes were parsed from. */
  constructor(data: string, text: JsonNode, fillers: readonly (JsonNode | undefined)[]) {
    const holes = [text, ...fillers.filter((node) => node !== undefined)].sort((a, b) => a.start - b.start);
    let at = 0;
    for (const hole of holes) {
      this.#parts.push(data.slice(at, hole.start));
      at = hole.end;
    }
    this.#parts.push(data.slice(at));
    this.#textHole = holes.indexOf(text);
  }

  /** The event's string, if the event fits. */
  match(data: string): string | undefined {
    if (this.#fit(this.#parts, data, 0) !== data.length) return undefined;
    const inside = data.slice(this.#from, this.#to);
    return PLAIN.test(inside) ? inside : decoded(inside);
  }

  /**
   * Makes one event of all those that fit, from `start` on, by joining their strings. In `wire` each stands between
   * `before` and `after`. The result is still to be matched.
   */
  join(wire: string, start: number, before: string, after: string): { data: string; end: number } | undefined {
    if (this.#parts.some((part) => /[\r\n]/.test(part))) return undefined;
    const [first, ...middle] = this.#parts;
    const closing = middle.pop() + after;
    // Comparing is most of the work, so one comparison takes in the end of an event and the start of the next.
    const following = [closing + before + first, ...middle, ''];
    let [data, rest, end] = ['', '', start];
    for (let at = this.#fit([before + first, ...middle, ''], wire, start); at !== NO_FIT; ) {
      const from = end === start ? start + before.length : this.#from;
      const to = this.#to;
      const next = this.#fit(following, wire, at);
      if (next === NO_FIT && !wire.startsWith(closing, at)) break;
      if (end === start) rest = wire.slice(to, at + closing.length - after.length);
      data += wire.slice(from, to);
      end = at + closing.length;
      at = next;
    }
    return end === start ? undefined : { data: data + rest, end };
  }

  /** Returns where the event ends. */
  #fit(parts: readonly string[], text: string, start: number): number {
    let at = start;
    for (let hole = 0; ; hole++) {
      const part = parts[hole] as string;
      if (text.slice(at, at + part.length) !== part) return NO_FIT;
      at += part.length;
      if (hole === parts.length - 1) return at;
      at = hole === this.#textHole ? this.#skipString(text, at) : skipFiller(text, at);
      if (at === NO_FIT) return NO_FIT;
    }
  }

  #skipString(text: string, start: number): number {
    if (text.charCodeAt(start) !== QUOTE) return NO_FIT;
    let at = start + 1;
    for (let code = text.charCodeAt(at); code !== QUOTE; code = text.charCodeAt(at)) {
      // Past the end of the text there is no code, which fails this test too.
      if (!(code >= 0x20)) return NO_FIT;
      at += code === BACKSLASH ? 2 : 1;
    }
    this.#from = start + 1;
    this.#to = at;
    return at + 1;
  }
}

function skipFiller(text: string, start: number): number {
  FILLER.lastIndex = start;
  return FILLER.test(text) ? FILLER.lastIndex : NO_FIT;
}

function decoded(inside: string): string | undefined {
  try {
    return JSON.parse(`"${fromWire(inside).toString()}"`);
  } catch {
    return undefined;
  }
}
