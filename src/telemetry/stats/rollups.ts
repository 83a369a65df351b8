import { randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../core/durations.ts';
import type { Store } from '../../store/store.ts';
import { boundedSum, type Row } from './tally.ts';

const MOST_STEPS = 75;
const MOST_UNSAVED_MINUTES = 24 * 60;

const DAYS = { stepMs: DAY_MS, keepMs: Number.POSITIVE_INFINITY };
/** Each count is kept at every step, so that a range of any length is a few dozen reads. */
const TIERS = [
  { stepMs: MINUTE_MS, keepMs: 3 * HOUR_MS },
  { stepMs: 10 * MINUTE_MS, keepMs: DAY_MS },
  { stepMs: HOUR_MS, keepMs: 31 * DAY_MS },
  { stepMs: 6 * HOUR_MS, keepMs: 93 * DAY_MS },
  DAYS,
];

interface Rollup {
  readonly rows: readonly Row[];
  /** Each writer's latest addition. A write that timed out may have been made, and must not count twice. */
  readonly rounds: Readonly<Record<string, number>>;
}

export interface Steps {
  readonly stepMs: number;
  /** Every step of the range, oldest first. */
  readonly steps: { readonly time: number; readonly rows: readonly Row[] }[];
}

/** Counts over time, which all replicas add to. */
export class Rollups {
  readonly #id = randomBytes(5).toString('hex');
  readonly #store: Store;
  readonly #keepMs: number;
  readonly #minutes = new Map<number, Row[]>();
  /** What is left of the round being written. It does not change until all of it is. */
  readonly #additions = new Map<string, { rows: Row[][]; expires: number }>();
  #round = 0;

  constructor(store: Store, days: number) {
    this.#store = store;
    this.#keepMs = days * DAY_MS;
  }

  add(minute: number, rows: readonly Row[]): void {
    if (this.#keepMs === 0 || this.#minutes.size > MOST_UNSAVED_MINUTES) return;
    this.#minutes.set(minute, boundedSum(this.#minutes.get(minute) ?? [], rows));
  }

  /** One call at a time. */
  async save(): Promise<void> {
    await this.#finishRound();
    this.#round++;
    for (const [minute, rows] of this.#minutes) {
      for (const { stepMs, keepMs } of TIERS) {
        const time = floorTo(minute, stepMs);
        const key = keyOf(stepMs, time);
        const addition = this.#additions.get(key) ?? {
          rows: [],
          expires: time + stepMs + Math.min(keepMs, this.#keepMs),
        };
        addition.rows.push(rows);
        if (addition.expires > Date.now()) this.#additions.set(key, addition);
      }
    }
    this.#minutes.clear();
    await this.#finishRound();
  }

  /** The range is widened to whole steps, and narrowed to what is kept. */
  async read(since: number, until: number): Promise<Steps> {
    const now = Date.now();
    const [from, to] = [Math.max(since, now - this.#keepMs), Math.min(until, now + 1)];
    const { stepMs } = TIERS.find((tier) => to - from <= MOST_STEPS * tier.stepMs && from >= now - tier.keepMs) ?? DAYS;
    const steps: Steps['steps'] = [];
    for (let time = floorTo(from, stepMs); time < to; time += stepMs) {
      steps.push({ time, rows: (await this.#get(keyOf(stepMs, time))).rows });
      await setImmediate();
    }
    return { stepMs, steps };
  }

  async #finishRound(): Promise<void> {
    for (const [key, { rows, expires }] of this.#additions) {
      for (let old = await this.#get(key); old.rounds[this.#id] !== this.#round; old = await this.#get(key)) {
        const sum: Rollup = { rows: boundedSum(old.rows, ...rows), rounds: { ...old.rounds, [this.#id]: this.#round } };
        const options = { expectedVersion: old.version, ttlMs: expires - Date.now() };
        if (await this.#store.put(key, JSON.stringify(sum), options)) break;
      }
      this.#additions.delete(key);
    }
  }

  async #get(key: string): Promise<Rollup & { version: number }> {
    const stored = await this.#store.get(key);
    return stored ? { ...JSON.parse(stored.value), version: stored.version } : { rows: [], rounds: {}, version: 0 };
  }
}

export function floorTo(time: number, stepMs: number): number {
  return time - (time % stepMs);
}

function keyOf(stepMs: number, time: number): string {
  return `audit/stats/${stepMs / MINUTE_MS}/${time / MINUTE_MS}`;
}
