import type { MetricObjectWithValues, MetricValue } from 'prom-client';
import type { Config } from '../../core/config.ts';

export type MetricValues = MetricObjectWithValues<MetricValue<string>>[];

export interface Started {
  readonly url: string;
  /** What a person is shown at start-up. */
  readonly welcome: string;
}

/** What a worker asks of the primary. */
export type PrimaryCalls = {
  /** The file is read once, so that a worker which starts later has the same settings. */
  config(nothing: undefined): Config;
  started(started: Started): void;
  failed(message: string): void;
  /** Waits for the upstream's `rate`. The result is a refusal, if there is one. */
  pace(turn: {
    upstream: string;
    deadline: number;
  }): { message: string; retryAfterSeconds: number | undefined } | undefined;
  scrape(nothing: undefined): string;
  /** Asks for no more connections. The port closes with the last worker to leave. */
  leave(nothing: undefined): void;
};

/** What the primary asks of a worker. */
export type WorkerCalls = {
  metrics(nothing: undefined): MetricValues;
};
