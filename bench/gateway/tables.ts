import { type Cost, contestantsIn, figure, LABELS, type Results, type WorkloadResult } from './results.ts';
import { CORE_NAMES } from './workloads/table.ts';

/** The results as Markdown. A table with no rows is left out. */
export function tables({ setting, workloads, latency, startUp, problems }: Results): string {
  const core = workloads.filter(({ name }) => CORE_NAMES.includes(name));
  const others = workloads.filter((workload) => !core.includes(workload));
  const delays = latency.map(({ contestant, perSecond, through, direct, peakMegabytes }) => ({
    Gateway: LABELS[contestant],
    'Requests a second': figure(perSecond),
    'p50 ms': figure(through.p50 - direct.p50, 2),
    'p99 ms': figure(through.p99 - direct.p99, 2),
    'p99 ms with no gateway': figure(direct.p99, 2),
    'Peak MB': figure(peakMegabytes),
  }));
  const sections: [string, Record<string, string>[]][] = [
    ['CPU per request, in µs', core.map((workload) => cpuRow(workload, core))],
    ['Other workloads: CPU per request, in µs', others.map((workload) => cpuRow(workload, others))],
    ['Peak memory, in MB', core.map((workload) => memoryRow(workload, core))],
    ['Added latency', delays],
    ['Start-up', startUp.map(({ command, milliseconds }) => ({ Command: command, ms: figure(milliseconds) }))],
    [
      'Left out',
      problems.map(({ contestant, during, cause }) => ({ Who: LABELS[contestant], From: during, Why: cause })),
    ],
    ['Setting', Object.entries(setting).map(([name, value]) => ({ Item: name, Value: value }))],
  ];
  return sections
    .filter(([, rows]) => rows.length > 0)
    .map(([title, rows]) => `### ${title}\n\n${table(rows)}\n`)
    .join('\n');
}

function cpuRow(workload: WorkloadResult, beside: WorkloadResult[]): Record<string, string> {
  const { name, about, baseline, baselineMicros, atMost, costs } = workload;
  const own = costs.callgate?.cpuMicros;
  const overBaseline = ratio(own, baselineMicros);
  const missed = overBaseline && atMost && overBaseline > atMost;
  return {
    Workload: name,
    Shape: about,
    ...Object.fromEntries(contestantsIn(beside).map((each) => [LABELS[each], figure(costs[each]?.cpuMicros)])),
    'Spread %': figure(costs.callgate && spread(costs.callgate)),
    'Portkey ÷ Callgate': figure(ratio(costs.portkey?.cpuMicros, own), 1),
    'LiteLLM ÷ Callgate': figure(ratio(costs.litellm?.cpuMicros, own), 1),
    'Callgate ÷ pipe': figure(ratio(own, costs.pipe?.cpuMicros), 2),
    Baseline: baseline ?? '',
    '÷ baseline': figure(overBaseline, 2),
    'Goal, at most': figure(atMost, 2) + (missed ? ' (missed)' : ''),
  };
}

function memoryRow({ name, costs }: WorkloadResult, beside: WorkloadResult[]): Record<string, string> {
  const cells = contestantsIn(beside).map((each) => [LABELS[each], figure(costs[each]?.peakMegabytes)]);
  return { Workload: name, ...Object.fromEntries(cells) };
}

/** From Callgate's cheapest round to its dearest. A wide spread means a busy machine or too short a warm-up. */
function spread({ rounds, cpuMicros }: Cost): number {
  return (100 * (Math.max(...rounds) - Math.min(...rounds))) / cpuMicros;
}

function ratio(above: number | undefined, below: number | undefined): number | undefined {
  return above && below ? above / below : undefined;
}

/** Padded, to be read in a terminal too. Empty columns are left out, and figures are set to the right. */
export function table(rows: readonly Record<string, string>[]): string {
  const titles = Object.keys(rows[0] ?? {}).filter((title) => rows.some((row) => row[title]));
  const columns = titles.map((title) => {
    const cells = rows.map((row) => (row[title] ?? '').replaceAll('|', '\\|'));
    const width = Math.max(3, title.length, ...cells.map((cell) => cell.length));
    const numeric = cells.every((cell) => /^[-\d.,]*$/.test(cell));
    const rule = numeric ? ':'.padStart(width, '-') : '-'.repeat(width);
    return [title, rule, ...cells].map((cell) => (numeric ? cell.padStart(width) : cell.padEnd(width)));
  });
  const line = (index: number): string => `| ${columns.map((column) => column[index]).join(' | ')} |`;
  return Array.from({ length: rows.length + 2 }, (_, index) => line(index)).join('\n');
}
