import { setImmediate } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Config } from '../core/config.ts';
import { DAY_MS } from '../core/durations.ts';
import { GateError, UsageError } from '../core/errors.ts';
import { type Backend, FORMAT, type KeyRange } from './backend.ts';
import type { ListOptions, PutOptions, Store, Stored } from './store.ts';

const MAX_KEY_BYTES = 1024;
// A century, which both back ends can add to the time.
const MAX_TTL_MS = 100 * 365 * DAY_MS;
const BATCH = 500;
const SWEEP_MS = 1000;

export interface OpenStore extends Store {
  /** The store's own connection, for a library that talks to Redis itself. Absent with the embedded store. */
  readonly redis: Redis | undefined;
  /** For the operator, at start-up. */
  readonly warnings: readonly string[];
}

/** Throws a UsageError when the store cannot be reached: without its keys, a gateway would be open to anyone. */
export async function openStore(config: Pick<Config, 'dataFolder' | 'redisUrl'>): Promise<OpenStore> {
  const backend = config.redisUrl
    ? await (await import('./redis-backend.ts')).openRedis(config.redisUrl)
    : await (await import('./embedded-backend.ts')).openEmbedded(config.dataFolder);
  if (backend.format === FORMAT) return new BackedStore(backend);
  await backend.close();
  throw new UsageError(
    `The store ${config.redisUrl ? 'in Redis' : `in ${config.dataFolder}`} has format ${backend.format}, and this ` +
      `Callgate reads format ${FORMAT}. Upgrade Callgate, or restore a backup that this version made.`,
  );
}

/** All that the two back ends do alike. */
class BackedStore implements OpenStore {
  readonly redis: Redis | undefined;
  readonly warnings: readonly string[];
  readonly #backend: Backend;
  readonly #sweeper = setTimeout(() => this.#sweep(), SWEEP_MS).unref();
  #closing: Promise<void> | undefined;

  constructor(backend: Backend) {
    this.#backend = backend;
    this.redis = backend.redis;
    this.warnings = backend.warnings;
  }

  async get(key: string): Promise<Stored | undefined> {
    return storable(key) ? this.#use((backend) => backend.get(key)) : undefined;
  }

  async put(key: string, value: string | null, { expectedVersion, ttlMs }: PutOptions = {}): Promise<boolean> {
    checkKey(key);
    const options = { expectedVersion, ttlMs: wholeTtl(ttlMs) };
    return this.#use((backend) => backend.put(key, value, options));
  }

  async add(key: string, amount: number, ttlMs?: number): Promise<number> {
    checkKey(key);
    if (!Number.isFinite(amount)) throw new RangeError('A counter takes finite numbers only.');
    const ttl = wholeTtl(ttlMs);
    return this.#use((backend) => backend.add(key, amount, ttl));
  }

  async list(
    prefix: string,
    { after, limit = Number.POSITIVE_INFINITY, reverse = false }: ListOptions = {},
  ): Promise<Stored[]> {
    if (!storable(prefix)) return [];
    if (after !== undefined) checkKey(after);
    const found: Stored[] = [];
    // After the first scan, only expired keys leave a short list short, and there may be many.
    for (let count = Math.min(limit, BATCH); found.length < limit; count = BATCH) {
      const range = keyRange(prefix, after, reverse);
      if (range.low.compare(range.high) >= 0) break;
      const { live, last } = await this.#use((backend) => backend.scan(range, count));
      found.push(...live.slice(0, limit - found.length));
      if (last === undefined) break;
      after = last;
      await setImmediate();
    }
    return found;
  }

  close(): Promise<void> {
    clearTimeout(this.#sweeper);
    this.#closing ??= this.#backend.close();
    return this.#closing;
  }

  async #use<Result>(action: (backend: Backend) => Promise<Result>): Promise<Result> {
    try {
      if (this.#closing) throw new Error('The store is closed.');
      return await action(this.#backend);
    } catch (error) {
      // The message alone: ioredis attaches the command, with the value being written, to its errors.
      const cause = error instanceof Error ? new Error(error.message) : undefined;
      const message = 'The store is unavailable, and a write may or may not have been made. Try again shortly.';
      throw new GateError('store_unavailable', message, { cause });
    }
  }

  async #sweep(): Promise<void> {
    // Expired keys are already invisible, so a sweep that fails can wait for the next.
    const sweepBatch = (): Promise<number> => this.#use((backend) => backend.sweep(BATCH)).catch(() => 0);
    while ((await sweepBatch()) === BATCH);
    if (!this.#closing) this.#sweeper.refresh();
  }
}

function keyRange(prefix: string, after: string | undefined, reverse: boolean): KeyRange {
  let low = Buffer.from(prefix);
  // No UTF-8 text holds the byte 0xff.
  let high = Buffer.concat([low, Buffer.of(0xff)]);
  if (after !== undefined) {
    const bound = Buffer.from(reverse ? after : `${after}\0`);
    if (reverse && bound.compare(high) < 0) high = bound;
    if (!reverse && bound.compare(low) > 0) low = bound;
  }
  return { low, high, reverse };
}

/** Every lone surrogate becomes the same bytes in UTF-8, so two keys would share one value. */
function storable(key: string): boolean {
  return Buffer.byteLength(key) <= MAX_KEY_BYTES && !/\p{Surrogate}/u.test(key);
}

function checkKey(key: string): void {
  if (storable(key)) return;
  throw new GateError('invalid_request', `A name or id is not valid Unicode, or is over ${MAX_KEY_BYTES} bytes long.`);
}

function wholeTtl(ttlMs: number | undefined): number | undefined {
  if (Number.isNaN(ttlMs)) throw new RangeError('An expiry must be a number.');
  return ttlMs === undefined ? undefined : Math.min(Math.max(Math.ceil(ttlMs), 1), MAX_TTL_MS);
}
