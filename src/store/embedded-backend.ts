import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { open, type RootDatabase } from 'lmdb';
import { messageOf, UsageError } from '../core/errors.ts';
import { type Backend, FORMAT } from './backend.ts';
import { makeDataFolder } from './data-folder.ts';
import type { Stored } from './store.ts';

// The first byte of a key says what it is. EXPIRY is followed by a time and then by the whole key that expires.
const [VALUE, COUNTER, EXPIRY] = [Buffer.from('v'), Buffer.from('c'), Buffer.from('x')];
const [FORMAT_KEY, SEQUENCE_KEY] = [Buffer.from('format'), Buffer.from('sequence')];
const VERSION_BYTES = 6;
const TIME_BYTES = 6;
// A record is its version, its expiry time (0 for never), then its text.
const HEAD_BYTES = VERSION_BYTES + TIME_BYTES;

type Database = RootDatabase<Buffer, Buffer>;

export async function openEmbedded(dataFolder: string): Promise<Backend> {
  // A folder of its own, so that it is private even inside a data folder that existed before.
  const path = join(dataFolder, 'store');
  try {
    makeDataFolder(dataFolder);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const db: Database = open({
      path,
      noSubdir: false,
      keyEncoding: 'binary',
      encoding: 'binary',
      // Otherwise a commit resolves before it is flushed.
      overlappingSync: false,
      // Otherwise a failed commit also rejects a promise that nobody holds, which ends the process.
      eventTurnBatching: false,
    });
    await transact(db, () => db.doesExist(FORMAT_KEY) || db.putSync(FORMAT_KEY, Buffer.from(String(FORMAT))));
    return embedded(db);
  } catch (error) {
    throw new UsageError(`Cannot open the store in ${path} (${messageOf(error)}). Check CALLGATE_DATA.`);
  }
}

function embedded(db: Database): Backend {
  /** Reads otherwise share a snapshot, which may predate a write that another process has acknowledged. */
  function latest(): Database {
    db.resetReadTxn();
    return db;
  }

  function write(id: Buffer, old: Buffer | undefined, text: string | null, expires: number): void {
    const oldExpiry = old ? expiryOf(old) : 0;
    if (oldExpiry && oldExpiry !== expires) db.removeSync(expiryKey(oldExpiry, id));
    if (text === null) return void db.removeSync(id);
    const version = Number(db.get(SEQUENCE_KEY) ?? 0) + 1;
    db.putSync(SEQUENCE_KEY, Buffer.from(String(version)));
    const record = Buffer.allocUnsafe(HEAD_BYTES + Buffer.byteLength(text));
    record.writeUIntBE(version, 0, VERSION_BYTES);
    record.writeUIntBE(expires, VERSION_BYTES, TIME_BYTES);
    record.write(text, HEAD_BYTES);
    db.putSync(id, record);
    if (expires && oldExpiry !== expires) db.putSync(expiryKey(expires, id), Buffer.alloc(0));
  }

  return {
    format: Number(db.get(FORMAT_KEY)),
    warnings: [],
    get: async (key) => live(key, latest().get(tagged(VALUE, key))),
    put: (key, value, { expectedVersion, ttlMs } = {}) =>
      transact(db, () => {
        const id = tagged(VALUE, key);
        const old = db.get(id);
        if (expectedVersion !== undefined && expectedVersion !== (live(key, old)?.version ?? 0)) return false;
        write(id, old, value, value === null ? 0 : expiryIn(ttlMs));
        return true;
      }),
    async add(key, amount, ttlMs) {
      const id = tagged(COUNTER, key);
      if (amount === 0) return Number(live(key, latest().get(id))?.value ?? 0);
      return transact(db, () => {
        const old = db.get(id);
        const counter = live(key, old);
        const sum = Number(counter?.value ?? 0) + amount;
        write(id, old, String(sum), old && counter ? expiryOf(old) : expiryIn(ttlMs));
        return sum;
      });
    },
    async scan(range, limit) {
      const [low, high] = [tagged(VALUE, range.low), tagged(VALUE, range.high)];
      const bounds = range.reverse
        ? { start: high, exclusiveStart: true, end: low, inclusiveEnd: true, reverse: true }
        : { start: low, end: high };
      const found: Stored[] = [];
      const keys: string[] = [];
      for (const entry of latest().getRange({ ...bounds, limit })) {
        const key = entry.key.toString('utf8', 1);
        const stored = live(key, entry.value);
        keys.push(key);
        if (stored) found.push(stored);
      }
      return { live: found, last: keys[limit - 1] };
    },
    async sweep(limit) {
      // A killed process leaves its snapshot behind, and that keeps freed pages from being used again.
      db.readerCheck();
      const due = (count: number): Buffer[] => [
        ...db.getKeys({ start: EXPIRY, end: expiryKey(Date.now(), Buffer.alloc(0)), limit: count }),
      ];
      if (due(1).length === 0) return 0;
      return transact(db, () => {
        const keys = due(limit);
        for (const key of keys) {
          db.removeSync(key.subarray(1 + TIME_BYTES));
          db.removeSync(key);
        }
        return keys.length;
      });
    },
    async close() {
      // Queued transactions would otherwise fail. Those that wait for them hear how they ended.
      await transact(db, () => {}).catch(() => {});
      await db.close();
    },
  };
}

async function transact<Result>(db: Database, work: () => Result): Promise<Result> {
  try {
    return await db.transaction(work);
  } catch (error) {
    // lmdb prints the cause, such as a full disk, and rejects this promise too, which would end the process.
    (error as { commitError?: Promise<never> }).commitError?.catch(() => {});
    throw error;
  }
}

function live(key: string, record: Buffer | undefined): Stored | undefined {
  if (!record || (expiryOf(record) || Number.POSITIVE_INFINITY) <= Date.now()) return undefined;
  return { key, value: record.toString('utf8', HEAD_BYTES), version: record.readUIntBE(0, VERSION_BYTES) };
}

function tagged(tag: Buffer, key: string | Buffer): Buffer {
  return Buffer.concat([tag, Buffer.from(key)]);
}

function expiryOf(record: Buffer): number {
  return record.readUIntBE(VERSION_BYTES, TIME_BYTES);
}

function expiryIn(ttlMs: number | undefined): number {
  return ttlMs === undefined ? 0 : Date.now() + ttlMs;
}

function expiryKey(time: number, id: Buffer): Buffer {
  const key = Buffer.concat([EXPIRY, Buffer.alloc(TIME_BYTES), id]);
  key.writeUIntBE(time, 1, TIME_BYTES);
  return key;
}
