import type { Dispatcher } from 'undici';
import type { AnswerHead, AnswerReader, Backpressure } from '../core/answer-reader.ts';
import type { Cancellation } from '../core/cancellation.ts';
import { type Expiring, unwatch, watch } from '../core/deadlines.ts';
import type { Headers } from '../core/errors.ts';
import { nextBatch } from '../core/next-batch.ts';
import { errorBody } from './body-readers.ts';
import { DECODERS, type Decoder, type OpenDecoder } from './decoders.ts';
import { incurable, pastDeadline, transportFailure } from './failures.ts';
import { answerHeaders } from './headers.ts';
import type { Peer } from './peer.ts';

export interface Outgoing {
  readonly method: string;
  readonly path: string;
  readonly headers: Headers;
  readonly body: Buffer | readonly Buffer[] | undefined;
  /** Close the connection afterwards. */
  readonly reset?: boolean;
}

export interface Bounds {
  readonly backpressure?: Backpressure;
  readonly cancellation?: Cancellation | undefined;
  /** Epoch milliseconds. */
  readonly deadline: number;
}

type Controller = Dispatcher.DispatchController;

/** How long a connection may take to finish after the terminal event, so that it can be reused. */
const LINGER_MS = 500;
const BATCH_BYTES = 64 * 1024;
const ABANDONED = new Error('The answer is no longer wanted.');

/**
 * One HTTP request and its answer. A 2xx body goes to the reader, decompressed. Any other ending rejects:
 * with ProviderError for an error status, GateError for a failure of transport, or what was thrown or cancelled with.
 */
export class RoundTrip<Result> implements Dispatcher.DispatchHandler, Expiring {
  readonly result: Promise<Result>;
  /** False while no byte of the request can have left. */
  sent = false;
  deadline: number;
  slot = -1;
  readonly #label: string;
  readonly #read: (head: AnswerHead) => AnswerReader<Result>;
  readonly #backpressure: Backpressure | undefined;
  #resolve!: (result: Result) => void;
  #reject!: (error: unknown) => void;
  #stopListening: (() => void) | undefined;
  #controller: Controller | undefined;
  #reader: AnswerReader<Result> | undefined;
  #openDecoder: OpenDecoder | undefined;
  #decoder: Decoder | undefined;
  #isError = false;
  /** One read of the socket may hold hundreds of HTTP chunks. They reach the reader as one, in the next batch. */
  readonly #arrived: Buffer[] = [];
  #bytesLeft = Number.POSITIVE_INFINITY;
  #arrivedBytes = 0;
  #behind = false;
  #settled = false;
  #received = false;

  constructor(peer: Peer, outgoing: Outgoing, bounds: Bounds, read: (head: AnswerHead) => AnswerReader<Result>) {
    this.#label = peer.label;
    this.#read = read;
    this.#backpressure = bounds.backpressure;
    this.deadline = bounds.deadline;
    this.result = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    if (bounds.cancellation?.reason) this.#fail(bounds.cancellation.reason);
    else if (Date.now() >= this.deadline) this.expire();
    else this.#send(peer, outgoing, bounds.cancellation);
  }

  #send(peer: Peer, { method, path, headers, body, reset }: Outgoing, cancellation: Cancellation | undefined): void {
    this.#stopListening = cancellation?.onCancel((reason) => this.#fail(reason));
    watch(this);
    const { origin, silenceMs } = peer;
    // undici's documentation allows an iterable of buffers as the body; its types leave that out.
    const options = { origin, method, path, headers, body, reset, headersTimeout: silenceMs, bodyTimeout: silenceMs };
    peer.dispatcher.dispatch(options as Dispatcher.DispatchOptions, this);
  }

  expire(): void {
    this.#fail(pastDeadline(this.#label));
  }

  onRequestStart(controller: Controller): void {
    this.#controller = controller;
    if (this.#settled) controller.abort(ABANDONED);
    else this.sent = true;
  }

  onResponseStart(_controller: Controller, status: number, received: Headers): void {
    if (status < 200) return;
    try {
      if (status >= 300 && status < 400) {
        throw incurable(this.#label, `answered with a redirect (${status}), which is never followed. Check its url`);
      }
      const head = { status, headers: answerHeaders(received) };
      this.#isError = status >= 400;
      if (this.#isError) this.#reader = errorBody(head);
      const encoding = received['content-encoding']?.toString().trim().toLowerCase();
      if (encoding && encoding !== 'identity') {
        this.#openDecoder = DECODERS.get(encoding);
        if (!this.#openDecoder) throw incurable(this.#label, 'used a content-encoding other than gzip, deflate or br');
      }
      if (received['content-length']) this.#bytesLeft = Number(received['content-length']);
      this.#reader ??= this.#read(head);
    } catch (error) {
      this.#unreadable(error);
    }
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    if (this.#settled || chunk.length === 0) return;
    if (this.#openDecoder) {
      this.#decoder ??= this.#startDecoding(this.#openDecoder(chunk), controller);
      if (!this.#decoder.write(chunk)) controller.pause();
    } else {
      this.#arrived.push(chunk);
      this.#arrivedBytes += chunk.length;
      // Only a pause made here stops undici at once.
      if (this.#arrivedBytes >= BATCH_BYTES || this.#backpressure?.congested) this.#deliverArrived();
      else this.#catchUpSoon();
    }
    // Paused at the last byte, undici would report a complete answer as cut if the connection then closed.
    this.#bytesLeft -= chunk.length;
    if (this.#bytesLeft === 0) controller.resume();
  }

  onResponseEnd(): void {
    this.#received = true;
    if (this.#settled) unwatch(this);
    else if (this.#decoder) this.#decoder.end();
    else this.#catchUpSoon();
  }

  onResponseError(_controller: Controller | undefined, error: Error): void {
    this.#received = true;
    this.#deliverArrived();
    if (this.#settled) {
      unwatch(this);
      return;
    }
    const failure = transportFailure(this.#label, error);
    // The terminal event may still be inside the decoder.
    if (this.#decoder) this.#decoder.flush(() => this.#unreadable(failure));
    else this.#unreadable(failure);
  }

  #catchUpSoon(): void {
    if (this.#behind) return;
    this.#behind = true;
    void nextBatch().then(() => {
      this.#behind = false;
      this.#deliverArrived();
      if (this.#received) this.#finish();
    });
  }

  #startDecoding(decoder: Decoder, controller: Controller): Decoder {
    return decoder
      .on('data', (chunk: Buffer) => this.#deliver(chunk, decoder))
      .on('drain', () => controller.resume())
      .on('end', () => this.#finish())
      .on('error', (error) => this.#unreadable(transportFailure(this.#label, error)));
  }

  #deliverArrived(): void {
    const chunks = this.#arrived.splice(0);
    this.#arrivedBytes = 0;
    if (!chunks[0] || !this.#controller) return;
    this.#deliver(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks), this.#controller);
  }

  #deliver(chunk: Buffer, source: { pause(): unknown; resume(): unknown }): void {
    const reader = this.#reader;
    if (!reader) return;
    try {
      reader.write(chunk);
    } catch (error) {
      this.#fail(error);
      return;
    }
    if (reader.done) {
      this.#finish();
    } else if (this.#backpressure?.congested && (this.#decoder || !this.#received)) {
      source.pause();
      this.#backpressure.onceDrained(() => source.resume());
    }
  }

  #finish(): void {
    if (!this.#reader) return;
    try {
      this.#resolve(this.#reader.end());
    } catch (error) {
      this.#reject(error);
    }
    this.#settle();
    if (this.#received) {
      unwatch(this);
    } else {
      this.deadline = Date.now() + LINGER_MS;
      if (this.#decoder) this.#controller?.resume();
    }
  }

  /** An error's status and headers decide what happens next, so they outlast a body that cannot be read. */
  #unreadable(failure: unknown): void {
    if (this.#isError) this.#finish();
    this.#fail(failure);
  }

  #fail(error: unknown): void {
    this.#reject(error);
    this.#settle();
    unwatch(this);
    if (!this.#received) this.#controller?.abort(ABANDONED);
  }

  #settle(): void {
    if (this.#settled) return;
    this.#settled = true;
    this.#reader = undefined;
    this.#stopListening?.();
    this.#decoder?.destroy();
  }
}
