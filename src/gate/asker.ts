import type { AnswerHead, AnswerReader } from '../core/answer-reader.ts';
import { ProviderError } from '../core/errors.ts';
import type { AttemptRecord } from '../core/request-record.ts';
import type { Turn } from '../core/turn.ts';
import type { Answered } from '../outbound/providers.ts';
import { hasBudget, type Reservation } from '../policy/budgets.ts';
import { spenderOf } from '../policy/spender.ts';
import type { Exchange } from '../protocols/exchange.ts';
import type { GateParts } from './parts.ts';
import type { Visit } from './visit.ts';

/** Tokens are rarely shorter than this many bytes of JSON. */
const BYTES_PER_TOKEN = 2;
/** For what a provider adds to the prompt: its chat template, its words about tools, an image behind a URL. */
const ADDED_TOKENS = 1024;

export interface Question<Result> {
  /** The default is the protocol's own. */
  readonly path?: string;
  /** The answer goes to the client while it is read. */
  readonly flows: boolean;
  /** This is a correction, and the last one. */
  readonly lastResort: boolean;
  readonly demandMet: boolean;
  read(head: AnswerHead): AnswerReader<Result>;
  /** Whether the request has been changed so that this error will not come again. */
  mend?(error: ProviderError): boolean;
  /** The answer that a provider's error stands for, if any. */
  recover?(error: ProviderError): Result | undefined;
}

/** Gets one request's model answers, within one deadline, one count of retries and the caller's budgets. */
export class Asker {
  readonly #parts: GateParts;
  readonly #visit: Visit;
  readonly #exchange: Exchange;
  readonly #deadline: number;
  readonly #spent = { retries: 0 };

  constructor(parts: GateParts, visit: Visit, exchange: Exchange) {
    this.#parts = parts;
    this.#visit = visit;
    this.#exchange = exchange;
    this.#deadline = Date.now() + parts.config.timeouts.deadlineSeconds * 1000;
  }

  /** Fills in `attempt`, even if no answer comes. */
  async ask<Result extends Turn | undefined>(
    question: Question<Result>,
    attempt: AttemptRecord,
  ): Promise<Answered<Result>> {
    const { protocol, request, headers, query, caller, client } = this.#visit;
    const { lastModel, lastTemperature } = question.lastResort ? this.#parts.config.corrections : NO_CHANGE;
    const model = lastModel ?? request.model;
    const reservation = hasBudget(caller) && !question.path ? await this.#reserve(model) : undefined;
    const [started, retriesBefore] = [performance.now(), this.#spent.retries];
    const unseen = (): boolean => !question.flows || !client.written;
    const { silentUpstreams } = this.#parts.budgets;
    let asked: Answered<Result>['upstream'] | undefined;
    let tokens: number | undefined;
    let lost = false;
    try {
      const answered = await this.#parts.providers.ask<Result>({
        protocol: protocol.name,
        path: question.path ?? protocol.path,
        query,
        model,
        clientModel: request.model,
        headers,
        forwardClientKey: caller.key === undefined,
        body: (name, upstream) => {
          asked = upstream;
          attempt.upstream = upstream.name;
          attempt.model = name;
          return this.#exchange.body({
            upstream: upstream.name,
            model: name,
            temperature: lastTemperature,
            demandMet: question.demandMet,
            wantsUsage: reservation && request.stream && silentUpstreams.has(upstream.name),
          });
        },
        read: question.read,
        mayRestart: unseen,
        onLost: () => {
          lost = true;
        },
        backpressure: client,
        cancellation: client.cancellation,
        deadline: this.#deadline,
        spent: this.#spent,
      });
      attempt.usage = answered.result?.usage;
      // No answer is free: a server that does not count reports zeros.
      if (attempt.usage) tokens = attempt.usage.input + attempt.usage.output || undefined;
      else if (request.stream) silentUpstreams.add(answered.upstream.name);
      return answered;
    } catch (error) {
      const result = error instanceof ProviderError ? question.recover?.(error) : undefined;
      if (result && asked) return { result, upstream: asked, model: attempt.model, head: NO_HEAD };
      if (unseen() && !lost) tokens = 0;
      if (!(error instanceof ProviderError && unseen() && question.mend?.(error))) throw error;
    } finally {
      attempt.upstreamMs += performance.now() - started;
      attempt.retries += this.#spent.retries - retriesBefore;
      if (reservation) await reservation.settle(tokens);
    }
    return this.ask(question, attempt);
  }

  #reserve(model: string): Promise<Reservation> {
    const { request, caller, headers, client } = this.#visit;
    const pieces = this.#exchange.body({ upstream: '', model, temperature: undefined, demandMet: false });
    const input = ADDED_TOKENS + pieces.reduce((sum, piece) => sum + piece.length, 0) / BYTES_PER_TOKEN;
    return this.#parts.budgets.reserve({
      caller,
      ...spenderOf(caller, headers, request.user),
      estimate: { input, output: request.maxOutputTokens },
      cancellation: client.cancellation,
    });
  }
}

const NO_CHANGE = { lastModel: undefined, lastTemperature: undefined };
const NO_HEAD: AnswerHead = { status: 200, headers: {} };
