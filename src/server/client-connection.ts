import type { ServerResponse } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { AnswerHead, AnswerReader } from '../core/answer-reader.ts';
import { Cancellation } from '../core/cancellation.ts';
import type { Config, Timeouts } from '../core/config.ts';
import { GateError, type Headers, type ProviderError } from '../core/errors.ts';
import type { Connection } from '../gate/visit.ts';
import type { ErrorResponse } from './error-response.ts';
import type { Lease } from './held-bytes.ts';

const CLIENT_LEFT = new GateError('invalid_request', 'The client went away.');
/** A stream's status line waits this long for its first event, so that a quick error can still be an HTTP error. */
const FIRST_KEEP_ALIVE_MS = 1000;
const STREAM_HEADERS = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache', 'x-accel-buffering': 'no' };

/** The app's side of one request, written straight to the socket. */
export class ClientConnection implements Connection {
  readonly cancellation = new Cancellation();
  written = false;
  readonly #response: ServerResponse;
  readonly #requestId: string;
  readonly #lease: Lease;
  readonly #timeouts: Timeouts;
  #streamHeaders: Headers = {};
  /** Events wait here for the end of the tick, so that those from one packet leave in one, with any verdict. */
  #pending = '';
  #keepAlive: NodeJS.Timeout | undefined;
  #stall: NodeJS.Timeout | undefined;
  #writeError: ((error: GateError | ProviderError) => void) | undefined;

  constructor({ id, lease }: FastifyRequest, { raw: response }: FastifyReply, { timeouts }: Pick<Config, 'timeouts'>) {
    this.#response = response;
    this.#requestId = id;
    this.#lease = lease;
    this.#timeouts = timeouts;
    if (response.destroyed) this.#closed();
    else response.on('close', () => this.#closed());
  }

  get started(): boolean {
    return this.written || this.#response.headersSent;
  }

  get congested(): boolean {
    return this.#response.writableNeedDrain;
  }

  onceDrained(resume: () => void): void {
    this.#watchStall();
    this.#response.once('drain', () => {
      clearTimeout(this.#stall);
      resume();
    });
  }

  onStreamError(write: (error: GateError | ProviderError) => void): void {
    this.#writeError = write;
  }

  hold(bytes: number): void {
    this.#lease.hold(bytes);
  }

  send(status: number, headers: Headers, body: readonly Buffer[]): void {
    const bytes = body.length === 1 ? (body[0] as Buffer) : Buffer.concat(body);
    const own: Headers = { 'content-length': String(bytes.length), ...headers };
    // The provider may have streamed what the client asked to have whole.
    if (status === 200) own['content-type'] = 'application/json';
    this.#writeHead(status, own);
    this.#response.end(bytes);
    this.#ended();
  }

  openStream(headers: Headers): void {
    this.#streamHeaders = headers;
    this.#keepAlive ??= setTimeout(() => this.#beat(), Math.min(FIRST_KEEP_ALIVE_MS, this.#keepAliveMs));
  }

  write(wire: string): void {
    if (this.#pending === '') process.nextTick(() => this.#flush());
    this.#pending += wire;
    this.written = true;
  }

  end(): void {
    this.#startStream();
    this.#response.end(this.#pending, 'latin1');
    this.#pending = '';
    this.#ended();
  }

  relay({ status, headers }: AnswerHead): AnswerReader<undefined> {
    const start = (): ServerResponse => {
      if (!this.written) this.#writeHead(status, { ...headers });
      this.written = true;
      return this.#response;
    };
    return {
      done: false,
      write: (chunk) => void start().write(chunk),
      end: () => {
        start().end();
        this.#ended();
      },
    };
  }

  /** Ends the request with an error, in the best way that is left. */
  fail(error: GateError | ProviderError, { status, headers, body }: ErrorResponse): void {
    if (this.#response.writableEnded || this.#response.destroyed) return;
    if (!this.started) this.send(status, headers, [body]);
    else if (this.#writeError) {
      this.#writeError(error);
      this.end();
    } else this.breakOff();
  }

  /** Once the status has gone, only a broken connection can tell the client that the body is incomplete. */
  breakOff(): void {
    // HTTP/1.0 has no chunks, so there an orderly close would mean that the body is whole.
    if (this.#response.req.httpVersion === '1.0') this.#response.socket?.resetAndDestroy();
    this.#response.destroy();
  }

  get #keepAliveMs(): number {
    return this.#timeouts.keepAliveSeconds * 1000;
  }

  #beat(): void {
    if (this.#response.destroyed) return;
    this.#startStream();
    if (!this.congested) this.#response.write(': keep-alive\n\n');
    this.#keepAlive = setTimeout(() => this.#beat(), this.#keepAliveMs);
  }

  #flush(): void {
    if (this.#pending === '') return;
    this.#startStream();
    this.#response.write(this.#pending, 'latin1');
    this.#pending = '';
  }

  #startStream(): void {
    if (!this.#response.headersSent) this.#writeHead(200, Object.assign({}, this.#streamHeaders, STREAM_HEADERS));
  }

  #writeHead(status: number, headers: Headers): void {
    headers['x-callgate-request-id'] = this.#requestId;
    this.#response.writeHead(status, headers);
  }

  #ended(): void {
    clearTimeout(this.#keepAlive);
    if (this.#response.writableLength > 0 && !this.#response.destroyed) this.#watchStall();
  }

  /** Changes as the client reads. `writableLength` alone stands still until the whole of a large write has left. */
  get #unsent(): number {
    const socket = this.#response.socket as { _handle?: { writeQueueSize: number } } | null;
    return this.#response.writableLength + (socket?._handle?.writeQueueSize ?? 0);
  }

  /** Drops a client that reads nothing for a whole period. */
  #watchStall(): void {
    const waiting = this.#unsent;
    clearTimeout(this.#stall);
    this.#stall = setTimeout(() => {
      const awaitsItsTurn = !this.#response.socket;
      if (awaitsItsTurn || this.#unsent !== waiting) this.#watchStall();
      else this.breakOff();
    }, this.#timeouts.writeStallSeconds * 1000);
  }

  #closed(): void {
    clearTimeout(this.#keepAlive);
    clearTimeout(this.#stall);
    if (!this.#response.writableEnded) this.cancellation.cancel(CLIENT_LEFT);
  }
}
