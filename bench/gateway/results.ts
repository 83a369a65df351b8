import type { Contestant } from './contestants.ts';

export interface Cost {
  /** Over all the rounds. */
  cpuMicros: number;
  rounds: number[];
  requests: number;
  peakMegabytes: number;
}

export interface WorkloadResult {
  name: string;
  about: string;
  baseline?: string;
  /** Callgate's CPU per request on the baseline, measured beside this workload. */
  baselineMicros?: number;
  atMost?: number;
  costs: Partial<Record<Contestant, Cost>>;
}

export interface LatencyResult {
  contestant: Contestant;
  perSecond: number;
  /** Milliseconds through the gateway, and straight to the upstream at the same rate. */
  through: { p50: number; p99: number };
  direct: { p50: number; p99: number };
  peakMegabytes: number;
}

export interface Results {
  /** The command, the machine and the versions. */
  setting: Record<string, string>;
  workloads: WorkloadResult[];
  latency: LatencyResult[];
  startUp: { command: string; milliseconds: number }[];
  /** What was left out, and why. */
  problems: { contestant: Contestant; during: string; cause: string }[];
}

/** In the order of the columns and bars. */
export const LABELS: Record<Contestant, string> = {
  callgate: 'Callgate',
  portkey: 'Portkey',
  litellm: 'LiteLLM',
  pipe: 'Bare pipe',
  nginx: 'nginx',
};

export function contestantsIn(workloads: readonly WorkloadResult[]): Contestant[] {
  return (Object.keys(LABELS) as Contestant[]).filter((name) => workloads.some(({ costs }) => costs[name]));
}

/** Between two values, it is interpolated. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const [below = Number.NaN, above = below] = sorted.slice(Math.floor(place));
  return below + (above - below) * (place % 1);
}

export function figure(value: number | undefined, digits = 0): string {
  return value?.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits }) ?? '';
}
