import { HOUR_MS } from '../core/durations.ts';
import type { Store } from '../store/store.ts';

export interface Account {
  /** Names the count of tokens spent. */
  readonly counter: string;
  readonly ttlMs: number;
}

/** Replicas' clocks may differ by about this much. */
const WINDOW_MS = 30_000;
const TICK_MS = 1000;

/**
 * One attempt's tokens in one budget. They are counted in the present time window and the next, and carried forward
 * while the attempt runs. So a claim that a crash or an outage leaves behind lapses within two windows.
 */
export class BudgetClaim {
  readonly #store: Store;
  readonly #account: Account;
  readonly #amount: number;
  readonly #windows = new Set<number>();
  #timer: NodeJS.Timeout | undefined;
  #ticking: Promise<void> | undefined;
  #owed: number | undefined;

  constructor(store: Store, account: Account, amount: number) {
    this.#store = store;
    this.#account = account;
    this.#amount = amount;
  }

  /** Enters the windows that it is not yet counted in, and returns what others hold there. */
  async extend(): Promise<number> {
    const now = presentWindow();
    const missing = [now, now + 1].filter((window) => !this.#windows.has(window));
    const others = missing.map(async (window) => {
      const held = await this.#hold(window, this.#amount);
      this.#windows.add(window);
      return held - this.#amount;
    });
    return Math.max(0, ...(await Promise.all(others)));
  }

  /** Keeps the claim in force until it is settled. The store has until an hour past `deadline` to take the charge. */
  keep(deadline: number): void {
    this.#timer = setInterval(() => {
      if (Date.now() > deadline + HOUR_MS) clearInterval(this.#timer);
      else this.#ticking ??= this.#tick();
    }, TICK_MS).unref();
  }

  /** Charges the tokens and ends the claim. If the store fails, both are left for when it is back: then false. */
  async settle(used: number): Promise<boolean> {
    try {
      await this.#charge(used);
    } catch {
      this.#owed = used;
      return false;
    }
    clearInterval(this.#timer);
    await this.#ticking;
    await this.release();
    return true;
  }

  /** Never rejects, and is never tried again: a release made twice would free the tokens of others. */
  async release(): Promise<void> {
    const stillRead = [...this.#windows].filter((window) => window >= presentWindow() - 1);
    await Promise.allSettled(stillRead.map((window) => this.#hold(window, -this.#amount)));
  }

  async #tick(): Promise<void> {
    try {
      await this.extend();
      if (this.#owed === undefined) return;
      // A write that times out may still be made, so none is sent until the store answers again.
      await this.#charge(0);
      await this.#charge(this.#owed);
      clearInterval(this.#timer);
      await this.release();
    } catch {
      // The next tick tries again.
    } finally {
      this.#ticking = undefined;
    }
  }

  #charge(tokens: number): Promise<number> {
    return this.#store.add(this.#account.counter, tokens, this.#account.ttlMs);
  }

  #hold(window: number, amount: number): Promise<number> {
    return this.#store.add(`${this.#account.counter}/held/${window}`, amount, 5 * WINDOW_MS);
  }
}

function presentWindow(): number {
  return Math.floor(Date.now() / WINDOW_MS);
}
