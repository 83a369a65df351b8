import { isTag, mayBecomeTag, tagName } from './tags.ts';

const SPACE = /\s*/y;
const TAG = /<(?![ \t])[^<>\n]{0,300}/y;

/** A position in a text that may still grow, which notes whether more text could have changed any answer it gave. */
export class Cursor {
  readonly text: string;
  at: number;
  /** While this is false, every longer text would have been read in the same way. */
  sawEnd = false;
  /** Every format asks about the same tag in turn. */
  #lastTag: { at: number; end: number; name: string } | undefined;

  constructor(text: string, at: number) {
    this.text = text;
    this.at = at;
  }

  /** The next character; empty at the end. */
  peek(): string {
    if (this.at >= this.text.length) this.sawEnd = true;
    return this.text.charAt(this.at);
  }

  /** Skips white space and returns the character after it. */
  skipSpace(): string {
    this.take(SPACE);
    return this.peek();
  }

  skipToEnd(): void {
    this.at = this.text.length;
    this.sawEnd = true;
  }

  eat(literal: string): boolean {
    if (this.text.startsWith(literal, this.at)) {
      this.at += literal.length;
      return true;
    }
    if (this.text.length - this.at < literal.length && literal.startsWith(this.text.slice(this.at))) this.sawEnd = true;
    return false;
  }

  eatAny(literals: readonly string[]): boolean {
    return literals.some((literal) => this.eat(literal));
  }

  /** Takes a run of characters. `pattern` is sticky, and matches every prefix of what it matches. */
  take(pattern: RegExp): string {
    const run = this.look(pattern);
    this.at += run.length;
    this.peek();
    return run;
  }

  /** What `take` would return. A caller that depends on where the run ends must go on to take it. */
  look(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.text.slice(this.at, pattern.lastIndex) : '';
  }

  /** Takes the next tag if it is one of `tags`, and returns its name. */
  tag(tags: readonly string[]): string | undefined {
    if (this.peek() !== '<') return undefined;
    if (this.#lastTag?.at !== this.at) {
      const head = this.look(TAG);
      this.#lastTag = { at: this.at, end: this.at + head.length, name: tagName(head.slice(1)) };
    }
    const { end, name } = this.#lastTag;
    if (end === this.text.length) this.sawEnd ||= mayBecomeTag(name, tags);
    if (this.text[end] !== '>' || !isTag(name, tags)) return undefined;
    this.at = end + 1;
    return name;
  }

  /** `tag`, without moving. */
  peekTag(tags: readonly string[]): string | undefined {
    const from = this.at;
    const name = this.tag(tags);
    this.at = from;
    return name;
  }

  /** Moves up to the next of `tags` and returns its name, or moves to the end. */
  seekTag(tags: readonly string[]): string | undefined {
    for (this.at = this.text.indexOf('<', this.at); this.at >= 0; this.at = this.text.indexOf('<', this.at + 1)) {
      const name = this.peekTag(tags);
      if (name !== undefined) return name;
    }
    this.skipToEnd();
    return undefined;
  }
}
