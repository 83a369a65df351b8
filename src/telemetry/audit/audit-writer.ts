import type { Config } from '../../core/config.ts';
import { DAY_MS } from '../../core/durations.ts';
import type { RequestRecord } from '../../core/request-record.ts';
import { excerpt } from '../../core/values.ts';
import type { Store } from '../../store/store.ts';
import { blockKey, CHANGES, type Change, readSegments, SEGMENTS, toLine } from './segment.ts';
import { SegmentWriter } from './segment-writer.ts';

const MAX_UNSAVED_BYTES = 32 * 2 ** 20;
const MAX_UNSAVED_CHANGES = 10_000;
const LONGEST_RECORD = 256 * 1024;
const SLOW_MS = 10_000;
const PRUNE_MS = 60_000;

/** Holds what is yet to be written, and keeps the trail within its age and size. */
export class AuditWriter {
  readonly #store: Store;
  readonly #keepMs: number;
  readonly #maxBytes: number;
  /** Slow requests are kept apart: one of them would make a block span minutes, and be read by every query in those. */
  readonly #slow: SegmentWriter;
  readonly #quick: SegmentWriter;
  readonly #changes = new Set<Change>();
  #prunedAt = 0;
  #bytesSincePrune = 0;

  constructor(store: Store, { days, maxBytes }: Config['audit']) {
    this.#store = store;
    this.#keepMs = days * DAY_MS;
    this.#maxBytes = maxBytes;
    this.#slow = new SegmentWriter(store, this.#keepMs, maxBytes);
    this.#quick = new SegmentWriter(store, this.#keepMs, maxBytes);
  }

  get unsavedRecords(): number {
    return this.#slow.unsavedRecords + this.#quick.unsavedRecords + this.#changes.size;
  }

  get unsavedBytes(): number {
    return this.#slow.unsavedBytes + this.#quick.unsavedBytes;
  }

  /** False when the record is dropped. */
  append(record: RequestRecord): boolean {
    if (this.#keepMs === 0) return true;
    if (this.unsavedBytes >= MAX_UNSAVED_BYTES) return false;
    let json = JSON.stringify(record);
    if (json.length > LONGEST_RECORD) json = JSON.stringify(record, abridge);
    (record.totalMs > SLOW_MS ? this.#slow : this.#quick).append(record, toLine(record.id, json));
    return true;
  }

  /** False when the change is dropped. */
  appendChange(change: Change): boolean {
    if (this.#changes.size >= MAX_UNSAVED_CHANGES) return false;
    if (this.#keepMs > 0) this.#changes.add(change);
    return true;
  }

  /** One call at a time. */
  async save(): Promise<void> {
    if (Date.now() - this.#prunedAt > PRUNE_MS) await this.#prune();
    for (const change of [...this.#changes]) {
      await this.#store.put(CHANGES + change.id, JSON.stringify(change), { ttlMs: this.#keepMs });
      this.#changes.delete(change);
    }
    for (const writer of [this.#quick, this.#slow]) this.#bytesSincePrune += await writer.save();
    if (this.#bytesSincePrune > this.#maxBytes / 16) await this.#prune();
  }

  /** Expiry removes old segments too, but by the `audit.days` that was in force when they were written. */
  async #prune(): Promise<void> {
    const segments = (await readSegments(this.#store)).sort((a, b) => a.updated - b.updated);
    let total = segments.reduce((sum, { bytes }) => sum + bytes, 0);
    for (const { id, blocks, bytes, updated } of segments) {
      if (total <= this.#maxBytes && updated > Date.now() - this.#keepMs) break;
      await Promise.all(blocks.map((_, position) => this.#store.put(blockKey(id, position), null)));
      await this.#store.put(SEGMENTS + id, null);
      total -= bytes;
    }
    this.#prunedAt = Date.now();
    this.#bytesSincePrune = 0;
  }
}

function abridge(name: string, value: unknown): unknown {
  if (name === 'arguments') return undefined;
  if (Array.isArray(value)) return value.slice(0, 100);
  return typeof value === 'string' ? excerpt(value) : value;
}
