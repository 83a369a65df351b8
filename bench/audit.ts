/** A million audit records on each store: the CPU that recording costs, and how long each query takes. */
// Run with: npx tsx bench/audit.ts [records]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DAY_MS } from '../src/core/durations.ts';
import type { RequestRecord } from '../src/core/request-record.ts';
import { openStore } from '../src/store/open-store.ts';
import type { Filter } from '../src/telemetry/audit/filter.ts';
import type { Telemetry } from '../src/telemetry/telemetry.ts';
import { startRedis } from '../test/support/redis-server.ts';
import { attempt, call, openTelemetry, record } from '../test/telemetry/records.ts';

const RECORDS = Number(process.argv[2] ?? 1_000_000);
const LIMIT_MS = 300;
const REPLICAS = 4;
const RUNS = 3;
/** At 2,000 requests a second, the audit trail is saved after each batch and the statistics after every tenth. */
const BATCH = 1000;
const SPANS = { week: 6.9 * DAY_MS, burst: 500_000 };

let seed = 1;
function random(below: number): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}

/** 50 tools, 5 models and 20 keys. One request in ten is corrected, and one in a hundred takes up to five minutes. */
function sample(position: number, ended: number): RequestRecord {
  const totalMs = (random(100) === 0 ? random(300_000) : random(3000)) + 0.1234567890123;
  const model = `model-${random(5)}`;
  const tool = position % 10_007 === 0 ? 'rare_tool' : `tool_${random(50)}`;
  const common = {
    time: Math.floor(ended - totalMs),
    model,
    totalMs,
    key: position === 5 ? 'once' : `key-${random(20)}`,
  };
  const valid = attempt({ model, calls: [call({ tool })] });
  if (random(10) > 0) return record({ ...common, attempts: [valid] });
  const faults = [{ field: `/field_${random(4)}`, keyword: 'required' }];
  const rejected = attempt({ model, verdict: 'rejected', calls: [call({ tool, faults })] });
  // Each is common, but they never meet: the index cannot help a search for both.
  return record({ ...common, outcome: 'reprompted', protocol: 'messages', attempts: [rejected, valid] });
}

async function fill(replicas: Telemetry[], spanMs: number): Promise<{ cpuMicros: number; ids: string[] }> {
  const start = Date.now() - spanMs;
  const ids: string[] = [];
  let cpuMicros = 0;
  for (let first = 0; first < RECORDS; first += BATCH) {
    const batch = Array.from({ length: BATCH }, (_, at) =>
      sample(first + at, start + (spanMs * (first + at)) / RECORDS),
    );
    ids.push(batch[0]?.id ?? '');
    const before = process.cpuUsage();
    for (const [at, each] of batch.entries()) replicas[at % replicas.length]?.record(each, undefined);
    const withStats = (first / BATCH) % 10 === 9;
    for (const replica of replicas) await (withStats ? replica.flush() : replica.audit());
    cpuMicros += microsSince(before) / RECORDS;
  }
  return { cpuMicros, ids };
}

function queries(telemetry: Telemetry, ids: string[]): Record<string, () => Promise<unknown>> {
  const list = (filter: Filter, after?: string) => async () =>
    (await (await telemetry.audit()).list(filter, { limit: 100, after })).records.length;
  const stats = (ageMs: number, tool?: string) => async () =>
    (await telemetry.stats(Date.now() - ageMs, Date.now(), { limit: 50, tool })).totals.requests;
  const middle = ids[ids.length >> 1] ?? '';
  return {
    'newest page': list({}),
    'a page halfway back': list({}, middle),
    'one tool and field': list({ tool: 'tool_7', field: '/field_1' }),
    'a tool in 1 of 10,000': list({ tool: 'rare_tool' }),
    'a key used once': list({ key: 'once' }),
    'a model never used': list({ model: 'absent' }),
    'two terms that never meet': list({ outcome: 'reprompted', protocol: 'chat' }),
    'one request by id': async () => Number((await (await telemetry.audit()).get(middle)) !== undefined),
    follow: async () => (await (await telemetry.audit()).follow({}, { limit: 100 })).records.length,
    'stats, 1 hour': stats(DAY_MS / 24),
    'stats, 24 hours': stats(DAY_MS),
    'stats, 3 days': stats(3 * DAY_MS),
    'stats, 7 days': stats(7 * DAY_MS),
    'stats, 7 days, one tool': stats(7 * DAY_MS, 'tool_7'),
  };
}

async function time(name: string, query: () => Promise<unknown>): Promise<void> {
  const before = process.cpuUsage();
  let worstMs = 0;
  let found: unknown;
  for (let run = 0; run < RUNS; run++) {
    const started = performance.now();
    found = await query();
    worstMs = Math.max(worstMs, performance.now() - started);
  }
  const cpuMs = microsSince(before) / 1000 / RUNS;
  console.log(`  ${name.padEnd(28)}${worstMs.toFixed(0)} ms at worst, ${cpuMs.toFixed(0)} ms of CPU, found ${found}`);
  if (worstMs > LIMIT_MS) process.exitCode = 1;
}

function microsSince(before: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

for (const kind of ['embedded', 'redis']) {
  for (const [shape, spanMs] of Object.entries(SPANS)) {
    const dataFolder = mkdtempSync(join(tmpdir(), 'callgate-bench-'));
    const redis = kind === 'redis' ? await startRedis() : undefined;
    const store = await openStore({ dataFolder, redisUrl: redis?.url });
    const replicas = await Promise.all(
      Array.from({ length: shape === 'week' ? REPLICAS : 1 }, () => openTelemetry(store)),
    );
    try {
      const { cpuMicros, ids } = await fill(replicas, spanMs);
      console.log(`\n${kind}, ${RECORDS} records in a ${shape}, from ${replicas.length} replicas`);
      // A week's records arrive here in seconds, each flush touching a hundred minutes of statistics.
      if (shape === 'burst') console.log(`  CPU for each record, its write included: ${cpuMicros.toFixed(1)} µs`);
      for (const [name, query] of Object.entries(queries(replicas[0] as Telemetry, ids))) await time(name, query);
    } finally {
      await Promise.all(replicas.map((replica) => replica.close()));
      await store.close();
      await redis?.stop();
      rmSync(dataFolder, { recursive: true, force: true });
    }
  }
}
