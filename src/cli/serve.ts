import cluster, { type Worker } from 'node:cluster';
import { type Logger, pino } from 'pino';
import type { Config } from '../core/config.ts';
import { UsageError } from '../core/errors.ts';
import type { Started } from '../server/cluster/calls.ts';
import type { Gateway } from '../server/gateway.ts';
import { withinMemory } from '../server/memory-bound.ts';
import { flushLog, logOutput } from './log-output.ts';
import { misspeltVariables } from './misspelt-variables.ts';
import { note } from './output.ts';
import { welcome } from './serve-welcome.ts';

/** One Ctrl-C arrives twice: from the terminal, and from npm or the primary. */
const SAME_SIGNAL_MS = 1000;
const SIGNALS = ['SIGTERM', 'SIGINT'] as const;

export async function serve({ workers = 1 }: { workers?: number }): Promise<void> {
  // A process manager may have a cluster of its own, whose primary is not Callgate.
  if (cluster.worker && process.env.CALLGATE_WORKER) return serveAsWorker(cluster.worker);
  const given = (await import('../core/load-config.ts')).loadConfig(process.env, process.cwd());
  const log = openLog(given);
  for (const warning of misspeltVariables(process.env)) log.warn(warning);
  const config = withinMemory(given, workers, log);
  const started = await (workers === 1 ? serveAlone(config, log) : serveAsPrimary(config, log, workers));
  log.info({ url: started.url, workers, heldBytes: config.limits.heldBytes * workers }, 'listening');
  flushLog();
  note(started.welcome);
}

async function serveAlone(config: Config, log: Logger): Promise<Started> {
  const { startGateway } = await import('../server/gateway.ts');
  return runUntilSignal(await startGateway(config, log, process.env), config, log);
}

async function serveAsPrimary(config: Config, log: Logger, workers: number): Promise<Started> {
  const { Primary } = await import('../server/cluster/primary.ts');
  const primary = new Primary(config, log, logOutput.write);
  // The first worker serves while the others are still starting.
  exitOnSignal((signal) => primary.stop(signal), log);
  return primary.start(workers);
}

async function serveAsWorker(self: Worker): Promise<void> {
  const link = new (await import('../server/cluster/worker.ts')).WorkerLink(self);
  const config = await link.primary.call('config', undefined);
  try {
    const gateway = await link.start(config, openLog(config), process.env);
    await link.primary.call('started', runUntilSignal(gateway, config));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    await link.primary.call('failed', error.message);
    process.exit(1);
  }
}

function openLog({ logLevel }: Config): Logger {
  return pino({ level: logLevel, base: undefined }, logOutput);
}

function runUntilSignal(gateway: Gateway, config: Config, log?: Logger): Started {
  exitOnSignal((signal) => gateway.close({ handOver: signal === 'SIGTERM' }), log);
  return { url: gateway.url, welcome: welcome(gateway, config) };
}

/** A later signal finds no listener, and so ends the process at once. */
function exitOnSignal(drain: (signal: NodeJS.Signals) => Promise<void>, log: Logger | undefined): void {
  let draining = false;
  function onSignal(signal: NodeJS.Signals): void {
    if (draining) return;
    draining = true;
    log?.info({ signal }, 'draining');
    setTimeout(() => {
      for (const name of SIGNALS) process.off(name, onSignal);
    }, SAME_SIGNAL_MS);
    void drain(signal).then(() => process.exit());
  }
  for (const name of SIGNALS) process.on(name, onSignal);
}
