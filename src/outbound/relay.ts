import { PassThrough } from 'node:stream';
import type { FastifyReply } from 'fastify';
import type { AnswerHead, AnswerReader, Backpressure } from '../core/answer-reader.ts';

/** Hands a provider's answer to the client as it arrives. Nothing is sent before its first byte, so it can be retried. */
export class Relay implements Backpressure {
  readonly #reply: FastifyReply;
  readonly #stallMs: number;
  #body: PassThrough | undefined;
  #stall: NodeJS.Timeout | undefined;

  constructor(reply: FastifyReply, writeStallSeconds: number) {
    this.#reply = reply;
    this.#stallMs = writeStallSeconds * 1000;
    reply.raw.once('close', () => clearTimeout(this.#stall));
  }

  get started(): boolean {
    return this.#body !== undefined;
  }

  get congested(): boolean {
    return this.#body?.writableNeedDrain ?? false;
  }

  onceDrained(resume: () => void): void {
    this.#watchStall();
    this.#body?.once('drain', () => {
      clearTimeout(this.#stall);
      resume();
    });
  }

  reader(head: AnswerHead): AnswerReader<void> {
    return {
      done: false,
      write: (chunk) => void this.#begin(head).write(chunk),
      end: () => {
        this.#begin(head).end();
        // No `drain` follows the last bytes, and a client that never reads them would keep its connection.
        this.#watchStall();
      },
    };
  }

  #watchStall(): void {
    const { raw } = this.#reply;
    clearTimeout(this.#stall);
    if (!raw.destroyed) this.#stall = setTimeout(() => raw.destroy(), this.#stallMs);
  }

  #begin({ status, headers }: AnswerHead): PassThrough {
    if (!this.#body) {
      this.#body = new PassThrough();
      this.#reply.code(status).headers(headers).send(this.#body);
    }
    return this.#body;
  }
}
