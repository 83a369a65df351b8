import type { AnswerHead, AnswerReader, Backpressure } from '../core/answer-reader.ts';
import type { Cancellation } from '../core/cancellation.ts';
import type { Config, ProtocolName, UpstreamConfig } from '../core/config.ts';
import { GateError, ProviderError } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { excerpt } from '../core/values.ts';
import { gatewayStopped, withoutKey } from './failures.ts';
import { type Failure, isExhaustedQuota, isPeerFailure, markFinal, retryDelay } from './retry-policy.ts';
import { RoundTrip } from './round-trip.ts';
import { ownPacer, type PacerFactory } from './token-bucket.ts';
import { type ClientRequest, Upstream } from './upstream.ts';
import { wait } from './wait.ts';

export interface Ask<Result> extends ClientRequest {
  body(model: string, upstream: UpstreamConfig): readonly Buffer[];
  /** Called for a 2xx answer only, and afresh for each retry. */
  read(head: AnswerHead, upstream: UpstreamConfig): AnswerReader<Result>;
  /** False once bytes have gone to the client. */
  mayRestart(): boolean;
  /** A request left and got neither a whole answer nor a refusal, so nobody knows what the provider will bill. */
  onLost?(): void;
  readonly backpressure?: Backpressure;
  readonly cancellation: Cancellation;
  /** Epoch milliseconds. */
  readonly deadline: number;
  /** One count for all the attempts of a request. */
  readonly spent: { retries: number };
}

export interface ModelAsk<Result> extends Ask<Result> {
  readonly model: string;
  /** The client's own choice, where `model` is the gateway's. Its credentials go only where its own choice leads. */
  readonly clientModel?: string;
}

export interface Answered<Result> {
  readonly result: Result;
  readonly upstream: UpstreamConfig;
  readonly model: string;
  readonly head: AnswerHead;
}

interface Target {
  readonly upstream: Upstream;
  readonly model: string;
  /** The client's model led here, so the client's credentials may follow. */
  readonly chosen: boolean;
}

/** The upstreams, and the way through them: routing, pacing, retries and fallback. */
export class Providers {
  readonly #upstreams: readonly Upstream[];
  readonly #retries: Config['retries'];
  readonly #log: Log;
  /** Each ends a request that waits for its turn or for a retry. */
  readonly #waiting = new Set<() => void>();
  readonly #hinted = new Set<Upstream>();

  constructor(config: Config, log: Log, pacer: PacerFactory = ownPacer) {
    this.#upstreams = config.upstreams.map((upstream) => new Upstream(upstream, config, pacer));
    this.#retries = config.retries;
    this.#log = log;
  }

  /** The upstreams that speak one of the protocols, in the config's order. There is at least one. */
  speaking(protocols: readonly ProtocolName[]): Upstream[] {
    const upstreams = this.#upstreams.filter((upstream) => protocols.some((protocol) => upstream.speaks(protocol)));
    if (upstreams.length > 0) return upstreams;
    const cure = `Add one with "protocols: [${protocols[0]}]" to callgate.yaml.`;
    throw new GateError('unsupported_route', `No upstream speaks the ${protocols[0]} protocol. ${cure}`);
  }

  /** The first of them that serves the model, if the request names one. */
  route(protocols: readonly ProtocolName[], model: string | undefined): Upstream {
    const upstream = this.speaking(protocols).find((candidate) => model === undefined || candidate.serves(model));
    if (upstream) return upstream;
    const cause = `No upstream serves the model ${JSON.stringify(excerpt(model ?? ''))} on this route.`;
    const cure = `Choose one from GET /v1/models, or add it to an upstream's "models".`;
    throw new GateError('invalid_request', `${cause} ${cure}`, { param: 'model' });
  }

  /** Gets one model answer, from the upstream for the model or from one of its fallbacks. */
  async ask<Result>(ask: ModelAsk<Result>): Promise<Answered<Result>> {
    const { protocol, model, clientModel = model } = ask;
    const upstream = this.route([protocol], model);
    const first = {
      upstream,
      model,
      chosen: clientModel === model || this.route([protocol], clientModel) === upstream,
    };
    return await (upstream.config.fallback.length === 0 ? this.askOne(ask, first) : this.#askInTurn(ask, first));
  }

  /** Asks one upstream, with retries but no fallback. */
  async askOne<Result>(ask: Ask<Result>, target: Target, hasStandIn = false): Promise<Answered<Result>> {
    const { upstream, model } = target;
    const { config, breaker, bucket } = upstream;
    const outgoing = upstream.address(ask, model, ask.body(model, config), target.chosen);
    for (;;) {
      if (bucket) await this.#unlessClosed(bucket.take(ask.cancellation, ask.deadline), upstream);
      breaker.trying();
      let head!: AnswerHead;
      const trip = new RoundTrip(upstream.peer, outgoing, ask, (received) => {
        head = received;
        breaker.answering();
        return ask.read(received, config);
      });
      try {
        const result = await trip.result;
        breaker.answered();
        return { result, upstream: config, model, head };
      } catch (thrown) {
        if (trip.sent && !(thrown instanceof ProviderError)) ask.onLost?.();
        if (ask.cancellation.reason) throw thrown;
        const error = withoutKey(thrown, config.apiKey);
        const delay = this.#afterFailure(error, ask, upstream);
        if (delay === undefined || (hasStandIn && breaker.open)) {
          if (ask.spent.retries > 0 && isPeerFailure(error)) markFinal(error);
          throw error;
        }
        ask.spent.retries++;
        await this.#unlessClosed(wait(delay, ask.cancellation), upstream);
      }
    }
  }

  /** Ends every request that is still open. */
  async close(): Promise<void> {
    for (const stop of this.#waiting) stop();
    await Promise.all(this.#upstreams.map(({ peer }) => peer.dispatcher.destroy()));
  }

  #unlessClosed(pause: Promise<void>, { peer }: Upstream): Promise<void> {
    return new Promise((resolve, reject) => {
      const stop = (): void => reject(gatewayStopped(peer.label));
      this.#waiting.add(stop);
      void pause.then(resolve, reject).then(() => this.#waiting.delete(stop));
    });
  }

  /** Records the failure, and returns the wait before a retry if there is to be one. */
  #afterFailure(error: unknown, ask: Ask<unknown>, upstream: Upstream): number | undefined {
    if (!isPeerFailure(error)) {
      if (!(error instanceof ProviderError)) return undefined;
      upstream.breaker.answered();
      if (error.status === 404 || error.status === 405) this.#hintAtUrl(upstream, error.status);
      return undefined;
    }
    const exhausted = isExhaustedQuota(error);
    if (exhausted) markFinal(error);
    // Neither the limits of one caller's own account nor one request's deadline say anything about the upstream.
    const ownLimit = ask.forwardClientKey && (exhausted || error.status === 429);
    if (!ownLimit && Date.now() < ask.deadline) upstream.breaker.failed();
    this.#log.warn({ upstream: upstream.config.name, ...describe(error) }, 'upstream request failed');
    return ask.mayRestart() ? retryDelay(error, ask.spent.retries, ask.deadline, this.#retries) : undefined;
  }

  /** A wrong url shows only as the provider's own error, which the client gets unchanged. */
  #hintAtUrl(upstream: Upstream, status: number): void {
    if (this.#hinted.has(upstream)) return;
    this.#hinted.add(upstream);
    const hint =
      "The upstream did not find what was asked. If the model exists, check the upstream's url: most end in /v1.";
    this.#log.warn({ upstream: upstream.config.name, upstreamUrl: upstream.config.url, status }, hint);
  }

  async #askInTurn<Result>(ask: Ask<Result>, first: Target): Promise<Answered<Result>> {
    // An open breaker only sends its upstream to the back. With nowhere better to go, it is still tried.
    const place = ({ upstream }: Target): number => (upstream.breaker.open ? 1 : 0);
    const targets = [first, ...this.#fallbacks(first, ask.protocol)].sort((one, other) => place(one) - place(other));
    let failure: unknown;
    for (const [index, target] of targets.entries()) {
      const hasStandIn = targets.slice(index + 1).some(({ upstream }) => !upstream.breaker.open);
      try {
        return await this.askOne(ask, target, hasStandIn);
      } catch (error) {
        // A fallback's refusal of its key or model is the operator's to cure, and would mislead the client.
        const misconfigured =
          !target.chosen && error instanceof ProviderError && [401, 403, 404].includes(error.status);
        const paced = error instanceof GateError && error.code === 'rate_limited';
        if (!misconfigured && !paced && !isPeerFailure(error)) throw error;
        if (misconfigured)
          this.#log.error({ upstream: target.upstream.config.name, ...describe(error) }, 'fallback refused');
        const again = failure !== undefined;
        if (!misconfigured || !again) failure = error;
        if (again) markFinal(failure);
        if (!ask.mayRestart() || Date.now() >= ask.deadline) break;
      }
    }
    throw failure;
  }

  #fallbacks(first: Target, protocol: ProtocolName): Target[] {
    return first.upstream.config.fallback.flatMap(({ upstream: name, model = first.model }) => {
      const upstream = this.#upstreams.find(({ config }) => config.name === name);
      return upstream?.speaks(protocol) ? [{ upstream, model, chosen: false }] : [];
    });
  }
}

function describe(error: Failure): { status: number } | { code: string } {
  return error instanceof ProviderError ? { status: error.status } : { code: error.code };
}
