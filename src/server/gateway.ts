import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Config } from '../core/config.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { buildApp } from './app.ts';
import type { App } from './app-type.ts';
import { Drain } from './drain.ts';
import { refuseOwnAddress } from './own-address.ts';
import { openParts, type Parts, type Shared } from './parts.ts';

export interface Gateway {
  /** Where it listens, without `/v1`. */
  readonly url: string;
  readonly app: App;
  readonly parts: Parts;
  /**
   * Lets open requests finish, for up to `timeouts.drainSeconds`, and writes what is buffered.
   * With `handOver` it also waits for the requests that a load balancer may still send.
   */
  close(options?: { handOver: boolean }): Promise<void>;
}

/** For the errors of requests that were cut off to reach their clients. */
const LAST_WORD_MS = 1000;

/** Throws a UsageError when it cannot start. */
export async function startGateway(
  config: Config,
  log: Logger,
  env: NodeJS.ProcessEnv,
  shared: Shared = {},
): Promise<Gateway> {
  const parts = await openParts(config, log, env, shared);
  const drain = new Drain();
  const app = await buildApp(parts, drain);
  drain.watch(app.server);
  // For this name Fastify would open a second server, which it closes without waiting.
  const host = config.host === 'localhost' ? '127.0.0.1' : config.host;
  try {
    await app.ready();
    await app.listen({ host, port: config.port, backlog: 8192 }).catch((error) => {
      const cure = 'Set CALLGATE_HOST or CALLGATE_PORT to another.';
      throw new UsageError(`Cannot listen on ${config.host}:${config.port}: ${messageOf(error)}. ${cure}`);
    });
    refuseOwnAddress(config, (app.server.address() as AddressInfo).address);
  } catch (error) {
    await app.close();
    await parts.close();
    throw error;
  }
  let closing: Promise<void> | undefined;
  return {
    url: app.listeningOrigin,
    app,
    parts,
    close({ handOver } = { handOver: false }) {
      closing ??= stop(app, parts, drain, handOver);
      return closing;
    },
  };
}

async function stop(app: App, parts: Parts, drain: Drain, handOver: boolean): Promise<void> {
  const { noticeSeconds, drainSeconds } = parts.config.timeouts;
  drain.announced = true;
  if (handOver && noticeSeconds > 0) await sleep(noticeSeconds * 1000);
  parts.approvals.close();
  const timers = [
    setTimeout(() => void parts.providers.close(), drainSeconds * 1000),
    setTimeout(() => app.server.closeAllConnections(), drainSeconds * 1000 + LAST_WORD_MS),
  ];
  await drain.close(app.server, handOver);
  timers.forEach(clearTimeout);
  await app.close();
  await parts.close();
}
