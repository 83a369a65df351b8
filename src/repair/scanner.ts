import type { RepairKind } from '../core/verdict.ts';

/** Why a text has no single reading. It is thrown, but is no Error: a stack trace costs more than a whole repair. */
export class Unreadable {
  readonly reason: string;
  readonly at: number;

  constructor(reason: string, at: number) {
    this.reason = reason;
    this.at = at;
  }
}

const SPACE = /[ \t\r\n]+/y;
const BETWEEN_TOKENS: readonly (readonly [RepairKind, RegExp])[] = [
  ['comment', /(?:\/\/|#)[^\r\n]*|\/\*[\s\S]*?\*\//y],
  ['escape', /\\[nrt]/y],
  ['control_character', /[\v\f\u00a0\u200b\ufeff]+/y],
];
const DOUBTFUL_COMMENTS = [
  // Values left out.
  /\.\.\.|…|\b(?:etc(?!\/)|and so on)\b/i,
  // The rest of a string with a quote in it: `"in "#fff" please"`.
  /["'][\s,}\]]*$/,
  // A value without its quotes: `[#W123, #W456]`, `[//cdn.example/a]`.
  /^#[\p{L}\p{N}]|^\/\/[\w-]+\.\w/u,
  // Python's `10 // 2 + 1`, but not a date.
  /^\/\/(?!.*\d-\d)[\s,(]*\d[\d\s.,()+*/%-]*$/,
];
/** Values and rewrites together. Python's spelling of the largest permitted call takes 500,000. */
const MAX_STEPS = 900_000;

/** Whether what looks like a comment may be a part of the call, or stand for one. */
export function isDoubtfulComment(comment: string): boolean {
  return DOUBTFUL_COMMENTS.some((doubt) => doubt.test(comment));
}

/** A cursor over lenient text that copies it to strict JSON. Only what is rewritten changes. */
export class Scanner {
  readonly text: string;
  readonly repairs = new Set<RepairKind>();
  at: number;
  /** Where a backslash was first kept as a character, and whether another was read as an escape. */
  literalBackslashAt: number | undefined;
  sawEscape = false;
  #steps = 0;
  #output = '';
  #copied: number;

  constructor(text: string, start: number) {
    this.text = text;
    this.at = start;
    this.#copied = start;
  }

  /** What a sticky pattern matches at the cursor, which stays where it is. */
  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.text.slice(this.at, pattern.lastIndex) : undefined;
  }

  /** Moves past what a sticky pattern matches at the cursor. */
  skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  /** Writes `replacement` in place of the next `length` characters. */
  rewrite(length: number, replacement: string, kind: RepairKind): void {
    this.step();
    this.#output += this.text.slice(this.#copied, this.at) + replacement;
    this.at += length;
    this.#copied = this.at;
    this.repairs.add(kind);
  }

  /** Moves past white space and comments, and gives the character after them. */
  next(): string | undefined {
    for (;;) {
      const char = this.text[this.at];
      if (char === undefined || (char > '#' && char <= '~' && char !== '/' && char !== '\\')) return char;
      if (char === '"' || !(this.skip(SPACE) || this.#dropFiller())) return char;
    }
  }

  /** What `next` would give after `length` more characters. Nothing moves and nothing is written. */
  charAfter(length: number): string | undefined {
    const [at, output, copied] = [this.at, this.#output, this.#copied];
    this.at += length;
    const char = this.next();
    this.at = at;
    this.#output = output;
    this.#copied = copied;
    return char;
  }

  /** The strict JSON for everything up to the cursor. */
  output(): string {
    return this.#output + this.text.slice(this.#copied, this.at);
  }

  step(): void {
    if (++this.#steps > MAX_STEPS) this.fail('the text is too large to repair');
  }

  fail(reason: string): never {
    throw new Unreadable(this.at < this.text.length ? reason : 'the text ends before the value is complete', this.at);
  }

  #dropFiller(): boolean {
    for (const [kind, pattern] of BETWEEN_TOKENS) {
      const filler = this.peek(pattern);
      if (filler === undefined) continue;
      if (isDoubtfulComment(filler)) this.fail('JSON has no comments');
      this.rewrite(filler.length, '', kind);
      return true;
    }
    return false;
  }
}
