import type { VNode } from 'preact';
import { type Column, Table } from '../../components/table.tsx';
import { dateTime, duration, NONE } from '../../lib/format.ts';
import { href } from '../../lib/route.ts';
import type { GatedRequest } from '../../lib/types.ts';
import { OutcomeBadge } from './outcome-badge.tsx';

const COLUMNS: Column<GatedRequest>[] = [
  { title: 'When', cell: ({ time }) => dateTime(time) },
  { title: 'Outcome', cell: (request) => <OutcomeBadge request={request} /> },
  { title: 'Tools', wraps: true, cell: (request) => summary(callsOf(request).map(({ tool = '(unknown)' }) => tool)) },
  { title: 'Trouble', wraps: true, cell: (request) => <code class="muted">{summary(troubleOf(request))}</code> },
  { title: 'Model', wraps: true, cell: ({ model }) => model || NONE },
  { title: 'Key', cell: ({ key }) => key ?? NONE },
  { title: 'Attempts', numeric: true, cell: ({ attempts }) => attempts.length },
  { title: 'Time', numeric: true, cell: ({ total_ms }) => duration(total_ms) },
];

export function RequestTable({ requests }: { requests: GatedRequest[] }): VNode {
  return <Table rows={requests} columns={COLUMNS} hrefOf={({ id }) => href('requests', id)} />;
}

function callsOf({ attempts }: GatedRequest): GatedRequest['attempts'][number]['calls'] {
  return attempts.flatMap(({ calls }) => calls);
}

function troubleOf(request: GatedRequest): string[] {
  const calls = callsOf(request);
  const faults = [...calls, ...request.attempts].flatMap((place) => place.faults);
  const found = [
    ...faults.map(({ field, keyword }) => `${field} ${keyword}`),
    ...calls.flatMap((call) => call.repairs),
  ];
  return found.length === 0 && request.error ? [request.error] : found;
}

/** The first, and how many others there are. */
function summary(names: string[]): string {
  const [first = NONE, ...others] = new Set(names);
  return others.length > 0 ? `${first} +${others.length}` : first;
}
