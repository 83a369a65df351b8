/** Enough to visit each value of the largest permitted call several times. */
const STEPS = 600_000;

export class BudgetSpent extends Error {}

/** Bounds one repair's work, which unions and strings nested in strings could otherwise multiply. */
export class Budget {
  #left = STEPS;

  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw new BudgetSpent();
  }

  /** For a text that is about to be read once more. */
  spendOnText(length: number): void {
    this.spend(4 + length / 64);
  }
}
