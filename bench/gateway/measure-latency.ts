import { type Contestant, type Entrant, enter } from './contestants.ts';
import { Load } from './load.ts';
import { peakMegabytes } from './machine.ts';
import { type LatencyResult, quantile } from './results.ts';
import { attempt, contestantsFor, type Run } from './run.ts';
import type { Workload } from './workloads/workload.ts';

/** Requests a second, each well under what that gateway can serve on one core. */
const RATES: Record<Contestant, number> = { callgate: 1000, portkey: 300, litellm: 50, pipe: 1000, nginx: 1000 };

/** In a shorter time, one pause more or less decides the 99th percentile. */
const SECONDS = 15;

export async function measureLatency(run: Run, workload: Workload): Promise<LatencyResult[]> {
  const straight = new Load(run.upstream, {
    ...workload,
    path: `/${workload.name}${workload.path}`,
    outcome: undefined,
  });
  await straight.saturate(1);
  const results: LatencyResult[] = [];
  for (const contestant of contestantsFor(run, workload)) {
    await attempt(run, contestant, 'latency', async () => {
      const entrant = await enter(contestant, workload, run.upstream);
      results.push(await latencyOf(entrant, straight, run.warmUp).finally(entrant.stop));
    });
  }
  await straight.close();
  return results;
}

async function latencyOf({ contestant, load, pid }: Entrant, straight: Load, warmUp: number): Promise<LatencyResult> {
  const perSecond = RATES[contestant];
  await load.saturate(warmUp);
  // The rest of the warm-up, at the rate that is measured.
  await load.atRate(warmUp, perSecond);
  const through = percentiles(await load.atRate(SECONDS, perSecond));
  const direct = percentiles(await straight.atRate(SECONDS, perSecond));
  return { contestant, perSecond, through, direct, peakMegabytes: peakMegabytes(pid) };
}

function percentiles(latencies: number[]): LatencyResult['through'] {
  return { p50: quantile(latencies, 0.5), p99: quantile(latencies, 0.99) };
}
