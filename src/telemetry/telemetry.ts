import type { Config } from '../core/config.ts';
import { MINUTE_MS } from '../core/durations.ts';
import { messageOf } from '../core/errors.ts';
import { newOrderedId } from '../core/ids.ts';
import type { Log } from '../core/log.ts';
import type { RequestRecord } from '../core/request-record.ts';
import type { Store } from '../store/store.ts';
import { AuditReader } from './audit/audit-reader.ts';
import { AuditWriter } from './audit/audit-writer.ts';
import type { Change } from './audit/segment.ts';
import { Metrics } from './metrics.ts';
import { countRequest } from './stats/count-request.ts';
import { type Report, report, type Selection } from './stats/report.ts';
import { floorTo, Rollups } from './stats/rollups.ts';
import { ALL_TOOLS, bump, OTHER, Tally } from './stats/tally.ts';
import type { Traces } from './traces.ts';

export interface TelemetryOptions {
  readonly config: Pick<Config, 'audit'>;
  readonly store: Store;
  readonly log: Log;
  readonly env: Readonly<Record<string, string | undefined>>;
}

const TAKE_IN_MS = 20;
const AUDIT_MS = 500;
const STATS_MS = 5000;

/** The request log, the audit trail, its statistics, metrics and traces. Recording never waits, and never fails a request. */
export class Telemetry {
  readonly metrics: Metrics = new Metrics(() => this.#handOverCounts());
  readonly #log: Log;
  readonly #writer: AuditWriter;
  readonly #reader: AuditReader;
  readonly #rollups: Rollups;
  readonly #traces: Traces | undefined;
  readonly #ended: RequestRecord[] = [];
  /** By minute. Requests are counted once, here, for both the metrics and the statistics. */
  readonly #tallies = new Map<number, Tally>();
  readonly #saveAudit = this.#inTurn('audit records', () => {
    this.#takeIn();
    return this.#writer.save();
  });
  readonly #saveStats = this.#inTurn('statistics', () => this.#rollups.save());
  readonly #timers = [
    setInterval(() => this.#saveAudit(), AUDIT_MS).unref(),
    setInterval(() => this.#flushStats(), STATS_MS).unref(),
  ];

  static async open(options: TelemetryOptions): Promise<Telemetry> {
    return new Telemetry(options, await openTraces(options.env));
  }

  private constructor({ config, store, log }: TelemetryOptions, traces: Traces | undefined) {
    this.#log = log;
    this.#writer = new AuditWriter(store, config.audit);
    this.#reader = new AuditReader(store, config.audit.days);
    this.#rollups = new Rollups(store, config.audit.days);
    this.#traces = traces;
  }

  /** Called once, as a request ends. */
  record(record: RequestRecord, traceparent: string | undefined): void {
    if (this.#ended.push(record) === 1) setTimeout(() => this.#takeIn(), TAKE_IN_MS).unref();
    this.#traces?.record(record, traceparent);
  }

  change({ action, subject, by }: Omit<Change, 'id' | 'time'>): void {
    const time = Date.now();
    if (!this.#writer.appendChange({ id: newOrderedId('chg', time), time, action, subject, by })) this.#countDrop();
    void this.#saveAudit();
  }

  /** The trail, with all that this replica has recorded so far. */
  async audit(): Promise<AuditReader> {
    await this.#saveAudit();
    return this.#reader;
  }

  async stats(since: number, until: number, selection: Selection): Promise<Report> {
    await this.#flushStats();
    return report(await this.#rollups.read(since, until), selection);
  }

  async flush(): Promise<void> {
    await Promise.all([this.#saveAudit(), this.#flushStats()]);
  }

  async close(): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    const tracesClosed = this.#traces?.close().catch((error) => {
      this.#log.warn({ cause: messageOf(error) }, 'The last spans could not be exported.');
    });
    await Promise.all([this.flush(), tracesClosed]);
    const dropped = this.#writer.unsavedRecords;
    if (dropped > 0) this.#log.error({ dropped }, 'Audit records were lost, because the store is unavailable.');
  }

  /** Runs after the requests have been answered, so that no client waits for it. */
  #takeIn(): void {
    const records = this.#ended.splice(0);
    for (const record of records) countRequest(this.#tally(record.time), record);
    for (const record of records) this.metrics.observe(record);
    for (const record of records) if (!this.#writer.append(record)) this.#countDrop();
    for (const { id, protocol, key, model, outcome, status, error, attempts, totalMs } of records) {
      const ms = Math.round(totalMs);
      this.#log.info({ id, protocol, key, model, outcome, status, error, attempts: attempts.length, ms }, 'request');
    }
  }

  #tally(time: number): Tally {
    const minute = floorTo(time, MINUTE_MS);
    let tally = this.#tallies.get(minute);
    if (!tally) {
      tally = new Tally();
      this.#tallies.set(minute, tally);
    }
    return tally;
  }

  #countDrop(): void {
    bump(this.#tally(Date.now()).row(OTHER, ALL_TOOLS), 'dropped');
  }

  #handOverCounts(): void {
    this.#takeIn();
    for (const [minute, tally] of this.#tallies) {
      const rows = tally.rows();
      this.metrics.add(rows);
      this.#rollups.add(minute, rows);
    }
    this.#tallies.clear();
  }

  #flushStats(): Promise<void> {
    this.#handOverCounts();
    return this.#saveStats();
  }

  /** Runs `save` after any run under way; callers who wait together share one. A run of failures is logged once. */
  #inTurn(what: string, save: () => Promise<void>): () => Promise<void> {
    let latest = Promise.resolve();
    let waiting = false;
    let failing = false;
    const run = async (): Promise<void> => {
      waiting = false;
      try {
        await save();
        failing = false;
      } catch (error) {
        if (!failing) this.#log.warn({ cause: messageOf(error) }, `Cannot save ${what}. They wait in memory.`);
        failing = true;
      }
    };
    return () => {
      if (!waiting) latest = latest.then(run);
      waiting = true;
      return latest;
    };
  }
}

async function openTraces(env: TelemetryOptions['env']): Promise<Traces | undefined> {
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT;
  const url = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || (base && `${base.replace(/\/$/, '')}/v1/traces`);
  if (!url || env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || env.OTEL_TRACES_EXPORTER === 'none') return undefined;
  const protocol = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL || 'http/protobuf';
  return new (await import('./traces.ts')).Traces(url, protocol);
}
