import type { ChildProcess } from 'node:child_process';
import cluster from 'node:cluster';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import type { Config } from '../../core/config.ts';
import { type GateError, UsageError } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import { ownPacer, type Pacer } from '../../outbound/token-bucket.ts';
import type { PrimaryCalls, Started, WorkerCalls } from './calls.ts';
import { Channel, type Handlers } from './channel.ts';
import { SummedMetrics } from './summed-metrics.ts';

const RETRY_START_MS = 1000;

/** Keeps the workers running, and holds what they share: the settings, the pacing, the metrics and the log. */
export class Primary {
  readonly #config: Config;
  readonly #log: Log;
  readonly #writeLines: (lines: string) => void;
  readonly #pacers: ReadonlyMap<string, Pacer | undefined>;
  readonly #metrics = new SummedMetrics();
  /** Unlike `cluster.workers`, it keeps those that are draining. */
  readonly #processes = new Set<ChildProcess>();
  #stopping = false;

  constructor(config: Config, log: Log, writeLines: (lines: string) => void) {
    this.#config = config;
    this.#log = log;
    this.#writeLines = writeLines;
    this.#pacers = new Map(config.upstreams.map((upstream) => [upstream.name, ownPacer(upstream)]));
    cluster.setupPrimary({ serialization: 'advanced', stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
  }

  /** Throws a UsageError when a worker cannot start, and then leaves none running. */
  async start(count: number): Promise<Started> {
    try {
      // One goes first, to create the store and to meet any mistake in the set-up alone.
      const first = await this.#fork();
      await Promise.all(Array.from({ length: count - 1 }, () => this.#fork()));
      return first;
    } catch (error) {
      await this.stop('SIGINT');
      throw error;
    }
  }

  /** Resolves when every worker has drained and its last line is written. */
  async stop(signal: NodeJS.Signals): Promise<void> {
    this.#stopping = true;
    for (const child of this.#processes) child.kill(signal);
    await Promise.all([...this.#processes].map((child) => once(child, 'close')));
  }

  #fork(): Promise<Started> {
    return new Promise((resolve, reject) => {
      const worker = cluster.fork({ CALLGATE_WORKER: 'true' });
      this.#processes.add(worker.process);
      let serving = false;
      const channel = new Channel<PrimaryCalls, WorkerCalls>(worker, {
        config: () => this.#config,
        pace: this.#pace,
        scrape: () => this.#metrics.scrape(),
        leave: () => void worker.disconnect(),
        failed: (message) => reject(new UsageError(message)),
        started: (started) => {
          serving = true;
          this.#log.info({ pid: worker.process.pid }, 'worker started');
          resolve(started);
        },
      });
      const retireMetrics = this.#metrics.add(() => channel.call('metrics', undefined));
      forwardLines(worker.process.stdout as Readable, this.#writeLines);
      // Cluster's own messages to a worker that has just died fail in this way.
      worker.on('error', (error) => this.#log.warn({ cause: error.message }, 'cannot reach a worker'));
      worker.process.once('close', (code, signal) => {
        this.#processes.delete(worker.process);
        retireMetrics();
        if (!serving) return reject(new UsageError(`A worker ended during start-up (${signal ?? `code ${code}`}).`));
        if (this.#stopping) return;
        this.#log.error({ pid: worker.process.pid, code, signal }, 'A worker ended, and is being replaced.');
        this.#replace();
      });
    });
  }

  #replace(): void {
    if (this.#stopping) return;
    this.#fork().catch((error: Error) => {
      if (!this.#stopping) this.#log.error({ cause: error.message }, 'A new worker could not start. Trying again.');
      setTimeout(() => this.#replace(), RETRY_START_MS);
    });
  }

  readonly #pace: Handlers<PrimaryCalls>['pace'] = async ({ upstream, deadline }, cancellation) => {
    try {
      await this.#pacers.get(upstream)?.take(cancellation, deadline);
      return undefined;
    } catch (error) {
      const { message, retryAfterSeconds } = error as GateError;
      return { message, retryAfterSeconds };
    }
  };
}

/** Only whole lines are passed on, so that those of two workers never mix. */
function forwardLines(output: Readable, write: (lines: string) => void): void {
  let rest = '';
  output.setEncoding('utf8').on('data', (chunk: string) => {
    const text = rest + chunk;
    const end = text.lastIndexOf('\n') + 1;
    rest = text.slice(end);
    if (end > 0) write(text.slice(0, end));
  });
}
