import type { IncomingMessage } from 'node:http';
import type { FastifyRequest } from 'fastify';
import type { Config } from '../core/config.ts';
import { type Expiring, unwatch, watch } from '../core/deadlines.ts';
import { GateError } from '../core/errors.ts';
import { freeBuffer } from './free-buffer.ts';
import type { Lease } from './held-bytes.ts';

/** The chunks of a smaller body cost more to free than to collect. */
const FREE_FROM_BYTES = 256 * 1024;

export type BodyDone = (error: Error | null, body?: Buffer) => void;

/** Reads a body into one buffer, within the limits on its size, on all held bytes and on a client's silence. */
export function readBody({ raw, lease }: FastifyRequest, config: Config, done: BodyDone): void {
  new BodyReader(raw, lease, config, done).start();
}

class BodyReader implements Expiring {
  deadline = 0;
  slot = -1;
  readonly #raw: IncomingMessage;
  readonly #lease: Lease;
  readonly #config: Config;
  readonly #declared: number;
  readonly #chunks: Buffer[] = [];
  /** Undefined once it has been called. */
  #done: BodyDone | undefined;
  #whole: Buffer | undefined;
  #size = 0;

  constructor(raw: IncomingMessage, lease: Lease, config: Config, done: BodyDone) {
    this.#raw = raw;
    this.#lease = lease;
    this.#config = config;
    this.#declared = Number(raw.headers['content-length'] ?? 0);
    this.#done = done;
  }

  start(): void {
    if (!this.#admit(this.#declared)) return;
    this.#expectMore();
    watch(this);
    this.#raw
      .on('data', (chunk) => this.#take(chunk))
      .on('end', () => this.#finish(null, this.#whole ?? Buffer.concat(this.#chunks, this.#size)))
      .on('error', () => this.#finish(new GateError('invalid_request', 'The body stopped before its end.')));
  }

  expire(): void {
    unwatch(this);
    this.#raw.destroy();
  }

  #expectMore(): void {
    this.deadline = Date.now() + this.#config.timeouts.readStallSeconds * 1000;
  }

  #take(chunk: Buffer): void {
    if (!this.#done) return;
    const { length } = chunk;
    if (length === this.#declared) this.#whole = chunk;
    else if (this.#declared > 0) {
      // Copied as it comes, a large body is never in memory twice.
      this.#whole ??= Buffer.allocUnsafe(this.#declared);
      chunk.copy(this.#whole, this.#size);
      if (this.#declared >= FREE_FROM_BYTES) freeBuffer(chunk);
    } else if (this.#admit(length)) this.#chunks.push(chunk);
    else return;
    this.#size += length;
    if (this.#size !== this.#declared) this.#expectMore();
  }

  #admit(bytes: number): boolean {
    const { requestBytes } = this.#config.limits;
    try {
      if (this.#size + bytes > requestBytes) {
        throw new GateError('too_large', `The body is over ${requestBytes} bytes (limits.requestBytes). Send less.`);
      }
      this.#lease.hold(bytes);
      return true;
    } catch (error) {
      this.#finish(error as GateError);
      return false;
    }
  }

  #finish(error: Error | null, body?: Buffer): void {
    const done = this.#done;
    unwatch(this);
    this.#done = undefined;
    this.#whole = undefined;
    this.#chunks.length = 0;
    this.#size = 0;
    done?.(error, body);
  }
}
