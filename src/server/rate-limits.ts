import cluster from 'node:cluster';
import rateLimit, { type FastifyRateLimitStore, type RateLimitPluginOptions } from '@fastify/rate-limit';
import type { FastifyRequest } from 'fastify';
import type { KeyLimits } from '../core/config.ts';
import { digest } from '../core/digest.ts';
import { MINUTE_MS } from '../core/durations.ts';
import { GateError } from '../core/errors.ts';
import { spenderOf } from '../policy/spender.ts';
import type { OpenStore } from '../store/open-store.ts';
import type { App } from './app-type.ts';

type Setting = Extract<keyof KeyLimits, `requestsPerMinute${string}`>;
type Counter = ReturnType<App['createRateLimit']>;

/** Counts requests by key, end user and conversation. */
export class RateLimits {
  /** What the plugin is to count a request against, since it passes on nothing but the request. */
  readonly #subjects = new WeakMap<FastifyRequest, { name: string; max: number }>();
  #own!: Counter;
  #shared: Counter | undefined;

  static async open(app: App, store: OpenStore): Promise<RateLimits> {
    const limits = new RateLimits();
    limits.#own = await limits.#counter(app, { cache: 100_000 });
    if (store.redis) limits.#shared = await limits.#counter(app, { redis: store.redis, nameSpace: 'callgate:rate:' });
    else if (cluster.isWorker) limits.#shared = await limits.#counter(app, { store: countingIn(store) });
    return limits;
  }

  /** Before the body is read. Undefined where there is no limit to wait for. */
  ofKey(request: FastifyRequest): Promise<void> | undefined {
    const limited = request.caller.key?.limits?.requestsPerMinute !== undefined;
    return limited ? this.#count(request, 'requestsPerMinute', undefined) : undefined;
  }

  /** Requests that name no user, or no conversation, share one count. */
  async ofSpender(request: FastifyRequest, requestUser: string | undefined): Promise<void> {
    const { user, conversation } = spenderOf(request.caller, request.headers, requestUser);
    await this.#count(request, 'requestsPerMinutePerUser', user);
    await this.#count(request, 'requestsPerMinutePerConversation', conversation);
  }

  async #count(request: FastifyRequest, setting: Setting, subject: string | undefined): Promise<void> {
    const { key } = request.caller;
    const max = key?.limits?.[setting];
    if (max === undefined) return;
    this.#subjects.set(request, { name: digest(JSON.stringify([key?.name, setting, subject])), max });
    // While the store is down, each replica keeps the limit by itself.
    const count = await (this.#shared?.(request).catch(() => this.#own(request)) ?? this.#own(request));
    if (count.isAllowed || !count.isExceeded) return;
    const retryAfterSeconds = Math.max(1, count.ttlInSeconds);
    const message = `The limit of ${max} requests a minute (${setting}) is reached. Try again in ${retryAfterSeconds} s.`;
    throw new GateError('rate_limited', message, { retryAfterSeconds });
  }

  async #counter(app: App, options: RateLimitPluginOptions): Promise<Counter> {
    let counter!: Counter;
    await app.register(async (scope) => {
      await scope.register(rateLimit, {
        ...options,
        global: false,
        timeWindow: MINUTE_MS,
        keyGenerator: (request) => this.#subjects.get(request)?.name ?? '',
        max: (request) => this.#subjects.get(request)?.max ?? 0,
      });
      counter = scope.createRateLimit();
    });
    return counter;
  }
}

/** Lets the workers of one gateway count together in the embedded store, which does not say when a count ends. */
function countingIn(store: OpenStore): RateLimitPluginOptions['store'] {
  return class implements FastifyRateLimitStore {
    incr(name: string, done: Parameters<FastifyRateLimitStore['incr']>[1]): void {
      store.add(`rate/${name}`, 1, MINUTE_MS).then((current) => done(null, { current, ttl: MINUTE_MS }), done);
    }

    child(): FastifyRateLimitStore {
      return this;
    }
  };
}
