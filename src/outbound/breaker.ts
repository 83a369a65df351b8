import type { Config } from '../core/config.ts';

/** Opens after some failures in a row. While open, it lets one request through each period to see what happens. */
export class Breaker {
  readonly #settings: Config['breaker'];
  #failures = 0;
  #nextProbeAt = 0;

  constructor(settings: Config['breaker']) {
    this.#settings = settings;
  }

  get open(): boolean {
    return this.#failures >= this.#settings.failures && Date.now() < this.#nextProbeAt;
  }

  trying(): void {
    if (this.#failures >= this.#settings.failures) this.#nextProbeAt = Date.now() + this.#settings.openSeconds * 1000;
  }

  /** A probe's stream may run for minutes, so others need not wait for its end. One more failure opens it again. */
  answering(): void {
    if (this.open) this.#failures = this.#settings.failures - 1;
  }

  answered(): void {
    this.#failures = 0;
  }

  failed(): void {
    this.#failures++;
    this.trying();
  }
}
