import type { Cancellation } from '../core/cancellation.ts';
import type { Config } from '../core/config.ts';
import { GateError, ProviderError } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { wholeBody } from './body-readers.ts';
import { lowerCased } from './headers.ts';
import { openPeer, type Peer } from './peer.ts';
import { isPeerFailure, retryDelay } from './retry-policy.ts';
import { type Outgoing, RoundTrip } from './round-trip.ts';
import { staysBelowBase } from './safe-path.ts';
import { wait } from './wait.ts';

export interface ServiceCall {
  readonly service: string;
  readonly method: string;
  /** Below the service's url, with any values in it already percent-encoded. */
  readonly path: string;
  readonly query?: string | URLSearchParams | Readonly<Record<string, string>> | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** JSON, unless `headers` says otherwise. */
  readonly body?: string | undefined;
  readonly idempotent: boolean;
  /** For all tries together. */
  readonly timeoutMs: number;
  readonly cancellation?: Cancellation | undefined;
}

export type ServiceResult =
  | { readonly outcome: 'answered'; readonly status: number; readonly body: string }
  /** It surely had no effect, or is safe to repeat. */
  | { readonly outcome: 'failed'; readonly reason: string }
  /** It may have run. */
  | { readonly outcome: 'unknown'; readonly reason: string };

interface Service {
  readonly headers: Readonly<Record<string, string>>;
  readonly pooled: Peer;
  /** For calls that must not repeat: on a reused connection, a stale socket would leave their outcome unknown. */
  readonly fresh: Peer;
}

/** The operator's own HTTP services: the only places besides upstreams that the gateway calls. */
export class Services {
  readonly #services = new Map<string, Service>();
  readonly #config: Config;
  readonly #log: Log;

  constructor(config: Config, log: Log) {
    this.#config = config;
    this.#log = log;
    for (const [name, { url, headers }] of config.services) {
      // Each call brings its own deadline, which a limit on silence must not shorten.
      const open = (): Peer => openPeer(`The service "${name}"`, url, { ...config.timeouts, silenceSeconds: 0 });
      this.#services.set(name, { headers: lowerCased(headers), pooled: open(), fresh: open() });
    }
  }

  /** Never rejects. An error status is an answer, given once any retries are spent. */
  async call(call: ServiceCall): Promise<ServiceResult> {
    const service = this.#services.get(call.service);
    if (!service) return { outcome: 'failed', reason: `No service is named "${call.service}". Add it to "services".` };
    const peer = call.idempotent ? service.pooled : service.fresh;
    if (!staysBelowBase(call.path)) {
      return {
        outcome: 'failed',
        reason: `${peer.label} was not called: the path must start with / and stay below its url.`,
      };
    }
    const outgoing = address(call, peer, service.headers);
    const bounds = { deadline: Date.now() + call.timeoutMs, cancellation: call.cancellation };
    for (let retries = 0; ; retries++) {
      let status = 0;
      const trip = new RoundTrip(peer, outgoing, bounds, (head) => {
        status = head.status;
        return wholeBody(peer.label, this.#config.limits.argumentBytes);
      });
      try {
        const body = await trip.result;
        return { outcome: 'answered', status, body: body.toString() };
      } catch (error) {
        const repeatable = call.idempotent || !trip.sent || (error instanceof ProviderError && error.status === 429);
        if (!isPeerFailure(error)) return resultOf(error, repeatable, peer);
        this.#log.warn({ service: call.service, status: error.status }, 'service call failed');
        const delay = repeatable ? retryDelay(error, retries, bounds.deadline, this.#config.retries) : undefined;
        if (delay === undefined) return resultOf(error, repeatable, peer);
        // A cancelled wait needs no handling: the next trip ends before it sends anything.
        await wait(delay, call.cancellation).catch(() => {});
      }
    }
  }

  async close(): Promise<void> {
    const peers = [...this.#services.values()].flatMap(({ pooled, fresh }) => [pooled, fresh]);
    await Promise.all(peers.map(({ dispatcher }) => dispatcher.destroy()));
  }
}

function address(call: ServiceCall, peer: Peer, own: Service['headers']): Outgoing {
  const url = new URL(peer.origin + peer.basePath + call.path);
  for (const [name, value] of new URLSearchParams(call.query)) url.searchParams.append(name, value);
  const body = call.body === undefined ? undefined : Buffer.from(call.body);
  const headers = {
    'accept-encoding': 'identity',
    ...(body && { 'content-type': 'application/json' }),
    ...lowerCased(call.headers ?? {}),
    ...own,
  };
  return { method: call.method, path: url.pathname + url.search, headers, body, reset: !call.idempotent || undefined };
}

function resultOf(error: unknown, repeatable: boolean, peer: Peer): ServiceResult {
  if (error instanceof ProviderError) return { outcome: 'answered', status: error.status, body: error.body.toString() };
  const ours = error instanceof GateError && isPeerFailure(error);
  const reason = ours ? error.message : `${peer.label} had not answered when the request was cancelled.`;
  return { outcome: repeatable ? 'failed' : 'unknown', reason };
}
