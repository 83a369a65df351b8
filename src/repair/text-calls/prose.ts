import type { Call } from '../../core/turn.ts';
import { Cursor } from './cursor.ts';
import { type Place, readStretch } from './stretch.ts';
import { LITERAL_STARTS, STARTS } from './tags.ts';
import type { TextCallTools } from './tools.ts';

export interface TextCalls {
  readonly calls: Call[];
  /** The text before this is prose. */
  readonly start: number;
}

const NOTABLE = /[\n`<[]/g;
const THINK = ['think', 'thinking', '/think', '/thinking'];
const NOTABLE_TAGS = [...STARTS, ...THINK];
const CODE_INDENT = 4;
const MIXED = 'Calls were written as text, with prose between them.';

/**
 * Walks through a reply, piece by piece or whole, keeping track of what is quoted, and tries for calls wherever they
 * could begin. Streams and whole texts share it, so they cannot disagree.
 */
export class ProseWalker {
  /** Set by `walk` when the last piece ends in calls. */
  found: TextCalls | undefined;
  readonly #tools: TextCallTools;
  /** Nothing has been said yet, so a call needs no marker. */
  #opening = true;
  #thinking = false;
  #thought = false;
  /** The width of the line's indent, or -1 once the line has something in it. */
  #indent = 0;
  /** The line is a block quote or indented code. */
  #quoted = false;
  /** The character and length of the run that opened the code span or fence; 0 outside of code. */
  #mark = '`';
  #open = 0;
  /** The code began on this line, so it may end in the middle of one. */
  #sameLine = false;
  /** Calls have been passed over because prose followed them. */
  #passedCalls = false;

  constructor(tools: TextCallTools) {
    this.#tools = tools;
  }

  /** Returns how much of `text` is prose for certain. The next piece must begin with the rest. */
  walk(text: string, last: boolean): number {
    let at = 0;
    while (at < text.length) {
      if (this.#indent < 0 && !this.#opening) {
        NOTABLE.lastIndex = at;
        if (!NOTABLE.test(text)) break;
        at = NOTABLE.lastIndex - 1;
      }
      const next = this.#opening ? this.#tryCalls(text, at, 'reply', last) : this.#step(text, at, last);
      if (next === undefined) return at;
      at = next;
    }
    return text.length;
  }

  /** Moves past what stands at `at`; undefined if that has to wait, or is a call. */
  #step(text: string, at: number, last: boolean): number | undefined {
    const char = text.charAt(at);
    if (char === '\n') {
      this.#indent = 0;
      this.#quoted = false;
      this.#sameLine = false;
      if (this.#open < 3) this.#open = 0;
      return at + 1;
    }
    if (this.#indent >= 0 && (char === ' ' || char === '\t')) {
      this.#indent += char === ' ' ? 1 : CODE_INDENT;
      return at + 1;
    }
    if (this.#indent >= 0) this.#quoted = char === '>' || this.#indent >= CODE_INDENT;
    let next: number | undefined = at + 1;
    if (char === '`' || char === '~') next = this.#stepCode(text, at, last);
    else if (char === '<' || char === '[') next = this.#stepMarker(text, at, last);
    if (next !== undefined) this.#indent = -1;
    return next;
  }

  #stepCode(text: string, at: number, last: boolean): number | undefined {
    const mark = text.charAt(at);
    let end = at + 1;
    while (text[end] === mark) end++;
    if (end === text.length && !last) return undefined;
    const length = end - at;
    const startsLine = this.#indent >= 0;
    if (this.#open > 0) {
      const closes = this.#sameLine ? length === this.#open : startsLine && length >= this.#open;
      if (closes && mark === this.#mark) this.#open = 0;
      return end;
    }
    if (length === 3 && startsLine && !this.#quoted && !this.#thinking) {
      const next = this.#tryCalls(text, at, 'line', last);
      if (next !== at) return next;
    }
    if (mark === '`' || length >= 3) this.#openCode(mark, length, true);
    return end;
  }

  #openCode(mark: string, length: number, sameLine: boolean): void {
    this.#mark = mark;
    this.#open = length;
    this.#sameLine = sameLine;
  }

  #stepMarker(text: string, at: number, last: boolean): number | undefined {
    // Reasoning often leaves a code span open, and ends all the same.
    if (!this.#thinking && (this.#open > 0 || this.#quoted)) return at + 1;
    const cursor = new Cursor(text, at);
    const tag = text[at] === '<' ? cursor.tag(this.#thinking ? THINK : NOTABLE_TAGS) : undefined;
    if (tag !== undefined && THINK.includes(tag)) {
      this.#thinking = !tag.startsWith('/');
      if (!this.#thinking) this.#endThought();
      return cursor.at;
    }
    if (tag === undefined && (this.#thinking || !cursor.eatAny(LITERAL_STARTS))) {
      return cursor.sawEnd && !last ? undefined : at + 1;
    }
    const next = this.#tryCalls(text, at, this.#indent >= 0 ? 'line' : 'sentence', last);
    return next === at ? at + 1 : next;
  }

  /** The reply proper begins here. The opening tag may have been part of the prompt. */
  #endThought(): void {
    this.#opening = !this.#thought;
    this.#thought = true;
    this.#passedCalls = false;
    this.#quoted = false;
    this.#open = 0;
  }

  #tryCalls(text: string, at: number, place: Place, last: boolean): number | undefined {
    const stretch = readStretch(text, at, place, this.#tools);
    if (!last && (stretch.calls || !stretch.final)) return undefined;
    if (stretch.calls) {
      // Running these alone would drop the earlier ones without a word.
      const calls = stretch.calls.map((call) => (this.#passedCalls ? { defect: MIXED, ...call() } : call()));
      this.found = { calls, start: at };
      return undefined;
    }
    this.#opening = false;
    this.#passedCalls ||= stretch.afterCalls;
    if (stretch.fenced) this.#openCode('`', 3, !text.slice(at, stretch.resume).includes('\n'));
    if (stretch.resume > at) this.#indent = -1;
    return stretch.resume;
  }
}
