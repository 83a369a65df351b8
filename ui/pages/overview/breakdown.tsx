import type { VNode } from 'preact';
import { Card } from '../../components/card.tsx';
import { type Column, Table } from '../../components/table.tsx';
import { count, NONE, percent, totalTokens } from '../../lib/format.ts';
import { hrefWith } from '../../lib/route.ts';
import type { Figures } from '../../lib/types.ts';

type Row = Figures & { name: string };

const COLUMNS: Column<Row>[] = [
  { title: 'Name', wraps: true, cell: ({ name }) => name || NONE },
  {
    title: 'First-try validity',
    cell: ({ first_try: { validity } }) => (
      <div class="share">
        <span class="track good">
          <span style={{ width: `${(validity ?? 0) * 100}%` }} />
        </span>
        {percent(validity)}
      </div>
    ),
  },
  { title: 'Calls', numeric: true, cell: (row) => count(row.calls) },
  { title: 'Faulty', numeric: true, cell: (row) => count(row.faulty_calls) },
  { title: 'Repaired', numeric: true, cell: (row) => count(row.repaired_calls) },
  { title: 'Corrections', numeric: true, cell: (row) => count(row.corrections) },
  { title: 'Correction tokens', numeric: true, cell: (row) => count(totalTokens(row.correction_tokens)) },
];

export function Breakdown({ by, rows }: { by: 'tool' | 'model'; rows: Row[] }): VNode | null {
  if (rows.length === 0) return null;
  return (
    <Card title={`By ${by}`} hint={`Most faulty calls first. Choose a ${by} to narrow the whole page to it.`}>
      <Table rows={rows} columns={COLUMNS} hrefOf={({ name }) => hrefWith({ [by]: name })} />
    </Card>
  );
}
