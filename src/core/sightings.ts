const SLOTS = 2 ** 16;

/** Tells what recurs from what comes once, so that a cache keeps only the former. It may forget, and may be fooled. */
export class Sightings {
  readonly #checksums = new Uint32Array(SLOTS);

  /** Notes the checksum, and returns whether it had been noted before. */
  isRepeat(checksum: number): boolean {
    const repeat = this.#checksums[checksum % SLOTS] === checksum;
    this.#checksums[checksum % SLOTS] = checksum;
    return repeat;
  }
}
