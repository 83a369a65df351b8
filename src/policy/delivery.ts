import { createCipheriv, createDecipheriv, hash, randomBytes, randomUUID } from 'node:crypto';
import type { Caller } from '../core/caller.ts';
import { digest } from '../core/digest.ts';
import { DAY_MS } from '../core/durations.ts';
import { GateError } from '../core/errors.ts';
import { newCallId } from '../core/ids.ts';
import type { Call } from '../core/turn.ts';
import { canonicalJson } from '../json/canonical-json.ts';
import type { Store } from '../store/store.ts';

/** A call that the gate delivered, and how far it has run. */
export interface DeliveryState {
  /** The tool's version whose schema the call passed. */
  readonly toolVersion: string;
  readonly idempotencyKey: string;
  /** Epoch milliseconds by which a run that has begun is over. */
  readonly runsUntil?: number;
  readonly result?: string;
}

export type DeliveredCall = Pick<Call, 'id' | 'name' | 'arguments'>;

const KEPT_MS = DAY_MS;
const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** The store's record of one call to one caller. It is found by, and sealed with, the call: the store holds no value. */
export class Delivery {
  readonly #store: Store;
  readonly #key: string;
  readonly #secret: Buffer;

  /** Records a call on its way out. It gets a new id if its own is taken, since some providers reuse theirs. */
  static async record(store: Store, caller: Caller, call: Call, toolVersion: string): Promise<Call> {
    const state = { toolVersion, idempotencyKey: randomUUID() };
    // While the store is down the call still goes out, for an app that runs it itself.
    const write = (named: Call) => new Delivery(store, caller, named).write(state, 0).catch(() => false);
    if (await write(call)) return call;
    const renamed = { ...call, id: newCallId() };
    await write(renamed);
    return renamed;
  }

  constructor(store: Store, caller: Caller, call: DeliveredCall) {
    const identity = JSON.stringify([caller.identity(), call.id, call.name, canonicalJson(call.arguments)]);
    this.#store = store;
    this.#key = `delivery/${digest(identity)}`;
    this.#secret = hash('sha256', `seal:${identity}`, 'buffer');
  }

  /** Throws `forbidden` for a call that was not delivered. */
  async read(): Promise<{ state: DeliveryState; version: number }> {
    const stored = await this.#store.get(this.#key);
    if (!stored) {
      const cause =
        'The gate did not deliver this call to this caller in the last 24 hours, or its tool has no `http`.';
      throw new GateError('forbidden', `${cause} Send the call exactly as it came, with the same key and context.`);
    }
    const sealed = Buffer.from(stored.value, 'base64');
    const decipher = createDecipheriv(CIPHER, this.#secret, sealed.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
    const json = Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    return { state: JSON.parse(json.toString()), version: stored.version };
  }

  /** False if somebody else wrote first. */
  write(state: DeliveryState, expectedVersion?: number): Promise<boolean> {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#secret, nonce);
    const sealed = Buffer.concat([nonce, cipher.update(JSON.stringify(state)), cipher.final(), cipher.getAuthTag()]);
    const ttlMs = KEPT_MS + Math.max(0, (state.runsUntil ?? 0) - Date.now());
    return this.#store.put(this.#key, sealed.toString('base64'), { expectedVersion, ttlMs });
  }
}
