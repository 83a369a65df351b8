export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const OPEN_ARRAY = 0x5b;
export const OPEN_OBJECT = 0x7b;
export const BACKSLASH = 0x5c;
const COLON = 0x3a;
const MINUS = 0x2d;
const ZERO = 0x30;
/** Both closing brackets are two past their opening ones. */
export const TO_CLOSER = 2;

const LONG_STRING = 512;
const MAX_NESTING = 100_000;

const SHORT_ESCAPES = new Uint8Array(256);
for (const byte of Buffer.from('"\\/bfnrt')) SHORT_ESCAPES[byte] = 1;
const HEX_DIGITS = new Uint8Array(256);
for (const byte of Buffer.from('0123456789abcdefABCDEF')) HEX_DIGITS[byte] = 1;

/** The message gives a position and never quotes the text. */
export class JsonSyntaxError extends Error {}

/**
 * Checks JSON bytes against the grammar without building anything.
 * Each method takes the offset where a token starts and returns the offset after it.
 */
export class Scanner {
  readonly bytes: Buffer;
  readonly #view: DataView;
  /** Where each long string ends, by its start, so that reading deeper into a value does not scan them again. */
  #longStrings: Map<number, number> | undefined;
  #lastLongStart = -1;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  fail(expected: string, at: number): never {
    const place = at < this.bytes.length ? `at byte ${at}` : 'but the text ends';
    throw new JsonSyntaxError(`expected ${expected} ${place}`);
  }

  space(start: number): number {
    const { bytes } = this;
    let at = start;
    for (; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (byte > 0x20 || (byte !== 0x20 && byte !== 0x0a && byte !== 0x0d && byte !== 0x09)) break;
    }
    return at;
  }

  string(start: number): number {
    const known = start <= this.#lastLongStart ? this.#longStrings?.get(start) : undefined;
    if (known !== undefined) return known;
    const end = this.#scanString(start);
    if (end - start > LONG_STRING) {
      this.#longStrings ??= new Map();
      this.#longStrings.set(start, end);
      this.#lastLongStart = Math.max(this.#lastLongStart, start);
    }
    return end;
  }

  #scanString(start: number): number {
    const { bytes } = this;
    const view = this.#view;
    const lastWord = bytes.length - 4;
    let at = start + 1;
    for (;;) {
      // Most of a request is prose, so four bytes are tested at once. Flipping bit 1 puts the quote just above the
      // control characters; a subtraction then borrows into the top bit of each byte that needs a closer look.
      while (at <= lastWord) {
        const word = view.getInt32(at, true);
        const marks = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
        if (marks !== 0) {
          at += (31 - Math.clz32(marks & -marks)) >> 3;
          break;
        }
        at += 4;
      }
      if (at >= bytes.length) this.fail('a closing quote', at);
      const byte = bytes[at] as number;
      if (byte === QUOTE) return at + 1;
      if (byte === BACKSLASH) at = SHORT_ESCAPES[bytes[at + 1] ?? 0] === 1 ? at + 2 : this.#unicodeEscape(at);
      else if (byte < 0x20) this.fail('an escape in place of the control character', at);
      else at++;
    }
  }

  /** Returns where the member's value starts. */
  colon(keyEnd: number): number {
    const at = this.space(keyEnd);
    if (this.bytes[at] !== COLON) this.fail('a colon', at);
    return this.space(at + 1);
  }

  key(start: number): number {
    if (this.bytes[start] !== QUOTE) this.fail('a quoted key', start);
    return this.string(start);
  }

  /** Skips one value of any depth; a loop, so that nesting cannot overflow the stack. */
  value(start: number): number {
    const { bytes } = this;
    if (bytes[start] === QUOTE) return this.string(start);
    const openers: number[] = [];
    let opener = 0;
    let at = start;
    for (;;) {
      if (opener === OPEN_OBJECT) at = this.colon(this.key(at));
      const byte = bytes[at];
      if (byte === QUOTE) at = this.string(at);
      else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        at = this.space(at + 1);
        if (bytes[at] !== byte + TO_CLOSER) {
          if (openers.push(opener) > MAX_NESTING) this.fail(`at most ${MAX_NESTING} levels of nesting`, at);
          opener = byte;
          continue;
        }
        at++;
      } else if (byte === 0x74) at = this.#word(at, 'true');
      else if (byte === 0x66) at = this.#word(at, 'false');
      else if (byte === 0x6e) at = this.#word(at, 'null');
      else at = this.#number(at);

      for (;;) {
        if (opener === 0) return at;
        at = this.space(at);
        if (bytes[at] === COMMA) break;
        at = this.closer(at, opener);
        opener = openers.pop() as number;
      }
      at = this.space(at + 1);
    }
  }

  closer(at: number, opener: number): number {
    if (this.bytes[at] !== opener + TO_CLOSER) this.fail(`a comma or ${opener === OPEN_OBJECT ? '}' : ']'}`, at);
    return at + 1;
  }

  #unicodeEscape(start: number): number {
    let valid = this.bytes[start + 1] === 0x75;
    for (let at = start + 2; at < start + 6; at++) valid &&= HEX_DIGITS[this.bytes[at] ?? 0] === 1;
    return valid ? start + 6 : this.fail('a valid escape', start);
  }

  #word(start: number, word: string): number {
    for (let offset = 1; offset < word.length; offset++) {
      if (this.bytes[start + offset] !== word.charCodeAt(offset)) this.fail('a value', start);
    }
    return start + word.length;
  }

  #number(start: number): number {
    const { bytes } = this;
    let at = bytes[start] === MINUS ? start + 1 : start;
    at = bytes[at] === ZERO ? at + 1 : this.#digits(at, 'a value');
    if (bytes[at] === 0x2e) at = this.#digits(at + 1, 'a digit');
    if (bytes[at] !== 0x65 && bytes[at] !== 0x45) return at;
    return this.#digits(bytes[at + 1] === 0x2b || bytes[at + 1] === MINUS ? at + 2 : at + 1, 'a digit');
  }

  #digits(start: number, expected: string): number {
    const { bytes } = this;
    let at = start;
    while (at < bytes.length && (bytes[at] as number) >= ZERO && (bytes[at] as number) <= ZERO + 9) at++;
    return at > start ? at : this.fail(expected, start);
  }
}
