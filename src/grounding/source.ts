import type { Message } from '../core/history.ts';
import type { JsonNode } from '../json/node.ts';
import { QUOTE } from '../json/scanner.ts';
import { moneyInJson, moneyInProse } from './figures.ts';
import { isRounding } from './money.ts';
import { numbersIn } from './numbers.ts';
import { plainText } from './plain-text.ts';
import { embeddedIn, isScalar, parseJson, select, valuesIn } from './select.ts';
import { Digits, type Sought } from './traces.ts';

/** Normalizing sorts a letter's marks, in quadratic time. No script needs this many. */
const PILED_MARKS = /\p{M}{32}/u;

/** A user, system or tool message, as far as the model sees it. Each view is worked out once, when it is needed. */
export class Source {
  readonly #message: Message;
  #documents: readonly JsonNode[] | undefined;
  #text: string | undefined;
  #digits: Digits | undefined;
  #numbers: readonly string[] | undefined;
  #money: readonly number[] | undefined;

  constructor(message: Message) {
    this.#message = message;
  }

  /**
   * For searching. JSON is spelt out where an escape, or a list such as [10,20], would mislead. Text with other digits
   * or look-alike punctuation is followed by its plain form.
   */
  get text(): string {
    if (this.#text === undefined) {
      const documents = /\\|\d,\d/.test(this.shown) ? this.documents : [];
      const spelt = documents.length > 0 ? documents.map(spellOut).join(' | ') : this.shown;
      const plain = plainText(PILED_MARKS.test(spelt) ? spelt : spelt.normalize());
      this.#text = plain === spelt ? spelt : `${spelt} | ${plain}`;
    }
    return this.#text;
  }

  get numbers(): readonly string[] {
    this.#numbers ??= numbersIn(this.text);
    return this.#numbers;
  }

  /** A hint that costs no decoding, and no proof: the word may be hidden, or part of a longer one. */
  wasSentWith(word: string): boolean {
    return this.#sent().includes(word);
  }

  /** Whether it holds this amount, or a figure that rounds to it. */
  states(amount: Sought): boolean {
    if (!this.mayState(amount)) return false;
    this.#money ??= this.documents.length > 0 ? this.documents.flatMap(moneyInJson) : moneyInProse(this.shown);
    return this.#money.some((value) => isRounding(amount, value));
  }

  protected mayState(amount: Sought): boolean {
    this.#digits ??= new Digits(this.#sent().toString());
    return this.#digits.mayState(amount);
  }

  protected get shown(): string {
    return this.#message.text;
  }

  /** Its JSON, and any JSON inside that. None for prose. */
  protected get documents(): readonly JsonNode[] {
    if (!this.#documents) {
      // Trimming also takes a byte order mark off.
      const text = this.shown.trimStart();
      const root = /^["[{\d-]/.test(text) ? parseJson(text) : undefined;
      this.#documents = root ? [root, ...embeddedIn(root)] : [];
    }
    return this.#documents;
  }

  /** A list of parts is decoded, because it may hold megabytes of images beside its text. */
  #sent(): Buffer | string {
    const { written } = this.#message;
    return written?.[0] === QUOTE ? written : this.#message.text;
  }
}

function spellOut(root: JsonNode): string {
  const words: string[] = [];
  for (const place of select(root, '').flatMap(valuesIn)) {
    const { node } = place;
    if (node.key !== undefined) words.push(node.key);
    if (isScalar(place)) words.push(node.string() ?? node.text());
  }
  return words.join(' | ');
}
