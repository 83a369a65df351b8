import { type Contestant, type Entrant, enter } from './contestants.ts';
import { cpuMicros, peakMegabytes } from './machine.ts';
import type { Cost, WorkloadResult } from './results.ts';
import { attempt, contestantsFor, type Run } from './run.ts';
import type { Workload } from './workloads/workload.ts';

/** A shared machine's speed drifts within seconds. In turns this short, all who are compared meet the same drift. */
const TURN_SECONDS = 0.25;

interface Share {
  readonly entrant: Entrant;
  readonly cpuBefore: number;
  seconds: number;
  requests: number;
}

/** Measures Callgate, its peers and its baseline side by side. One that answers wrongly is left out. */
export async function measureCpu(run: Run, workload: Workload, baseline?: Workload): Promise<WorkloadResult> {
  const { name, about, atMost } = workload;
  const entries = contestantsFor(run, workload).map((contestant): [Contestant, Workload] => [contestant, workload]);
  if (baseline) entries.push(['callgate', baseline]);
  const entrants: Entrant[] = [];
  for (const [contestant, traffic] of entries) {
    const profileFile = traffic === workload ? run.profileFile?.(workload) : undefined;
    const entrant = await attempt(run, contestant, name, () => enter(contestant, traffic, run.upstream, profileFile));
    if (entrant) entrants.push(entrant);
  }

  const result: WorkloadResult = { name, about, baseline: baseline?.name, atMost, costs: {} };
  for (const [entrant, cost] of await measureRounds(run, workload, entrants)) {
    if (entrant.workload === workload) result.costs[entrant.contestant] = cost;
    else result.baselineMicros = cost.cpuMicros;
  }
  await Promise.all(entrants.map((entrant) => entrant.stop()));
  return result;
}

async function measureRounds(run: Run, workload: Workload, entrants: Entrant[]): Promise<Map<Entrant, Cost>> {
  const costs = new Map<Entrant, Cost>();
  let shares = await takeTurns(run, entrants, run.warmUp);
  const profiled = entrants.find((each) => each.contestant === 'callgate' && each.workload === workload);
  if (run.profileFile && profiled) process.kill(profiled.pid, 'SIGUSR2');
  for (let round = 0; round < run.rounds; round++) {
    const left = shares.map(({ entrant }) => entrant);
    shares = await takeTurns(run, left, run.seconds);
    for (const share of shares) costs.set(share.entrant, withRound(costs.get(share.entrant), share));
  }
  return new Map([...costs].filter(([entrant]) => shares.some((share) => share.entrant === entrant)));
}

/** Gives each of them `seconds` of load, always to the one that has had least. */
async function takeTurns(run: Run, entrants: readonly Entrant[], seconds: number): Promise<Share[]> {
  const shares = entrants.map((entrant) => ({ entrant, cpuBefore: cpuMicros(entrant.pid), seconds: 0, requests: 0 }));
  for (;;) {
    const [next] = shares.sort((a, b) => a.seconds - b.seconds);
    if (!next || next.seconds >= seconds) return shares;
    const { contestant, workload, load } = next.entrant;
    const started = performance.now();
    const sent = await attempt(run, contestant, workload.name, () => load.saturate(TURN_SECONDS, workload.connections));
    if (sent === undefined) shares.shift();
    next.seconds += (performance.now() - started) / 1000;
    next.requests += sent ?? 0;
  }
}

/** What a process does between its turns, such as writing its audit trail, counts too. */
function withRound(earlier: Cost | undefined, { entrant: { pid }, cpuBefore, requests }: Share): Cost {
  const micros = cpuMicros(pid) - cpuBefore;
  const allRequests = (earlier?.requests ?? 0) + requests;
  return {
    cpuMicros: ((earlier ? earlier.cpuMicros * earlier.requests : 0) + micros) / allRequests,
    rounds: [...(earlier?.rounds ?? []), micros / requests],
    requests: allRequests,
    peakMegabytes: peakMegabytes(pid),
  };
}
