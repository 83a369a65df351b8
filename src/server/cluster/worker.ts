import type { Worker } from 'node:cluster';
import type { Server } from 'node:http';
import type { Logger } from 'pino';
import type { Config } from '../../core/config.ts';
import { GateError } from '../../core/errors.ts';
import type { Pacer } from '../../outbound/token-bucket.ts';
import { CLOSE_PORT, stopListening } from '../drain.ts';
import { type Gateway, startGateway } from '../gateway.ts';
import type { PrimaryCalls, WorkerCalls } from './calls.ts';
import { Channel } from './channel.ts';

/** A worker's side of the cluster. */
export class WorkerLink {
  readonly primary: Channel<WorkerCalls, PrimaryCalls>;
  #gateway: Gateway | undefined;

  constructor(self: Worker) {
    this.primary = new Channel<WorkerCalls, PrimaryCalls>(self, {
      metrics: () => this.#gateway?.parts.telemetry.metrics.registry.getMetricsAsJSON() ?? [],
    });
  }

  /** Starts a gateway that leaves pacing, /metrics and the closing of the port to the primary. */
  async start(config: Config, log: Logger, env: NodeJS.ProcessEnv): Promise<Gateway> {
    this.#gateway = await startGateway(config, log, env, {
      pacer: ({ name }) => this.#pacer(name),
      scrape: () => this.primary.call('scrape', undefined),
    });
    this.#closeThroughPrimary(this.#gateway.app.server);
    return this.#gateway;
  }

  /**
   * A worker that closed first would hand back a connection on its way from the primary, and Node would leave it
   * hanging. So the primary stops sending, and then Node calls `close` here, after the last connection has arrived.
   */
  #closeThroughPrimary(server: Server): void {
    server.close = (onClosed) => stopListening(server, onClosed);
    // With nothing left to serve, the worker disconnects before the result comes.
    server.once(CLOSE_PORT, () => void this.primary.call('leave', undefined).catch(() => {}));
  }

  #pacer(upstream: string): Pacer {
    return {
      take: async (cancellation, deadline) => {
        const refusal = await this.primary.call('pace', { upstream, deadline }, cancellation);
        if (refusal) throw new GateError('rate_limited', refusal.message, refusal);
      },
    };
  }
}
