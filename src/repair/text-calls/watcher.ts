import { ProseWalker } from './prose.ts';
import type { TextCallTools } from './tools.ts';

/** Held text up to this length is looked at again on every delta. */
const SHORT = 128;
/** Longer text waits until it has grown by this factor, which keeps the total work linear. */
const GROWTH = 1.25;

/** Tells how much of a streamed reply is surely prose. */
export class TextCallWatcher {
  readonly #walker: ProseWalker;
  #released = 0;
  #held = '';
  #nextLook = 0;

  constructor(tools: TextCallTools) {
    this.#walker = new ProseWalker(tools);
  }

  /** How many characters of all the text so far may be sent. It never passes the `start` of `findTextCalls`. */
  push(delta: string): number {
    this.#held += delta;
    if (this.#held.length < this.#nextLook) return this.#released;
    const prose = this.#walker.walk(this.#held, false);
    this.#released += prose;
    this.#held = prose === this.#held.length ? '' : this.#held.slice(prose);
    this.#nextLook = this.#held.length > SHORT ? this.#held.length * GROWTH : 0;
    return this.#released;
  }
}
