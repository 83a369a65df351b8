import { setImmediate } from 'node:timers/promises';
import { DAY_MS } from '../../core/durations.ts';
import { GateError } from '../../core/errors.ts';
import type { RequestRecord } from '../../core/request-record.ts';
import type { Store } from '../../store/store.ts';
import { type Filter, matcher } from './filter.ts';
import { CHANGES, type Change, candidates, type Located, readBlock, readSegments, SEGMENT_MS } from './segment.ts';

/** One answer reads about this many blocks, so that no filter can make it slow. */
const BLOCK_BUDGET = 200;
const BLOCKS_AT_ONCE = 8;
/** Sorts after every character of an id. */
const PAST = '~';
const FOLLOW_CURSOR = /^\d+(\.[\da-f]+-\d+)*$/;

export interface Paging {
  readonly limit: number;
  readonly after?: string;
}

export interface Found {
  readonly records: RequestRecord[];
  readonly more: boolean;
  readonly next?: string;
}

/** Reads what every replica has saved. */
export class AuditReader {
  readonly #store: Store;
  readonly #keepMs: number;

  constructor(store: Store, days: number) {
    this.#store = store;
    this.#keepMs = days * DAY_MS;
  }

  /** Newest first. A page ends early, with `more`, when the search has used its budget. */
  async list(filter: Filter, paging: Paging): Promise<Found> {
    const { limit } = paging;
    const after = paging.after || PAST;
    const kept = this.#kept(filter);
    const match = matcher(kept);
    const blocks = (await this.#blocks(kept)).filter(({ minId }) => minId < after);
    blocks.sort((a, b) => (a.maxId < b.maxId ? 1 : -1));
    let records: RequestRecord[] = [];
    // One record past the page shows that there is another page; nothing older than it matters.
    let floor = '';
    for (let at = 0; at < blocks.length; at += BLOCKS_AT_ONCE) {
      // Everything from here up has been read.
      const reached = (blocks[at] as Located).maxId + PAST;
      if (reached < floor) break;
      if (at >= BLOCK_BUDGET && reached < after) {
        return { records: records.filter(({ id }) => id > reached), more: true, next: reached };
      }
      for (const { id, json } of await this.#read(blocks.slice(at, at + BLOCKS_AT_ONCE))) {
        const record = id < after && id > floor && match(json);
        if (record) records.push(record);
      }
      records = records.sort((a, b) => (a.id < b.id ? 1 : -1)).slice(0, limit + 1);
      floor = records[limit]?.id ?? '';
    }
    if (records.length <= limit) return { records, more: false };
    return { records: records.slice(0, limit), more: true, next: records[limit - 1]?.id };
  }

  async get(id: string): Promise<RequestRecord | undefined> {
    const kept = this.#kept({});
    const blocks = (await this.#blocks(kept)).filter(({ minId, maxId }) => minId <= id && id <= maxId);
    for (let at = 0; at < blocks.length; at += BLOCKS_AT_ONCE) {
      const line = (await this.#read(blocks.slice(at, at + BLOCKS_AT_ONCE))).find((each) => each.id === id);
      if (line) return matcher(kept)(line.json);
    }
    return undefined;
  }

  /**
   * What was saved since the cursor was given, each record once. With no cursor, only a cursor. It holds how far each
   * writer has been read, since requests are not saved in the order of their ids, and a time before which all was read.
   */
  async follow(filter: Filter, { limit, after }: Paging): Promise<Found> {
    const sealed = Date.now() - 2 * SEGMENT_MS;
    const { floor, positions } = readCursor(after ?? String(sealed));
    const match = matcher(filter);
    const segments = await readSegments(this.#store, floor);
    const records: RequestRecord[] = [];
    const found = (more: boolean, nextFloor: number): Found => {
      const writers = new Set(segments.filter(({ opened }) => opened >= nextFloor).map(({ writer }) => writer));
      const next = [nextFloor, ...[...writers].map((writer) => `${writer}-${positions.get(writer) ?? 0}`)].join('.');
      return { records: records.sort((a, b) => a.time + a.totalMs - b.time - b.totalMs), more, next };
    };
    let budget = BLOCK_BUDGET;
    for (const segment of segments) {
      for (const block of after === undefined ? [] : candidates(segment, filter)) {
        let position = Math.max(positions.get(segment.writer) ?? 0, block.offset);
        if (position >= block.offset + block.count) continue;
        if (budget-- === 0) return found(true, floor);
        for (const { json } of (await readBlock(this.#store, block)).slice(position - block.offset)) {
          if (records.length === limit) return found(true, floor);
          const record = match(json);
          if (record) records.push(record);
          positions.set(segment.writer, ++position);
        }
      }
      const ends = segment.blocks.map(({ offset, count }) => offset + count);
      positions.set(segment.writer, Math.max(positions.get(segment.writer) ?? 0, ...ends));
    }
    return found(false, Math.max(floor, sealed));
  }

  /** Newest first. */
  async changes({ limit, after }: Paging): Promise<Change[]> {
    const stored = await this.#store.list(CHANGES, { limit, after: after && CHANGES + after, reverse: true });
    const changes = stored.map(({ value }): Change => JSON.parse(value));
    return changes.filter(({ time }) => time >= Date.now() - this.#keepMs);
  }

  #kept(filter: Filter): Filter {
    return { ...filter, since: Math.max(filter.since ?? 0, Date.now() - this.#keepMs) };
  }

  async #blocks(filter: Filter): Promise<Located[]> {
    return (await readSegments(this.#store)).flatMap((segment) => candidates(segment, filter));
  }

  async #read(blocks: readonly Located[]): Promise<{ id: string; json: string }[]> {
    // The embedded store answers without waiting, so a search would otherwise hold up the requests being served.
    await setImmediate();
    return (await Promise.all(blocks.map((block) => readBlock(this.#store, block)))).flat();
  }
}

function readCursor(cursor: string): { floor: number; positions: Map<string, number> } {
  if (!FOLLOW_CURSOR.test(cursor)) {
    const message = 'after is not a cursor of this route. Send the `next` of its last answer, or leave it out.';
    throw new GateError('invalid_request', message, { param: 'after' });
  }
  const [floor, ...entries] = cursor.split('.');
  const pairs = entries.map((entry) => entry.split('-') as [string, string]);
  return { floor: Number(floor), positions: new Map(pairs.map(([writer, count]) => [writer, Number(count)])) };
}
