import type { ComponentChildren, VNode } from 'preact';

export interface Column<Row> {
  readonly title: string;
  readonly numeric?: boolean;
  /** Holds names of any length, which break into lines before they push other columns out of view. */
  readonly wraps?: boolean;
  readonly cell: (row: Row) => ComponentChildren;
}

interface Props<Row> {
  readonly rows: readonly Row[];
  readonly columns: readonly Column<Row>[];
  /** Where a row leads. Its first cell is the link, which covers the row. */
  readonly hrefOf: (row: Row) => string;
}

export function Table<Row>({ rows, columns, hrefOf }: Props<Row>): VNode {
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {columns.map(({ title, numeric }) => (
              <th key={title} scope="col" class={numeric ? 'numeric' : undefined}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={hrefOf(row)}>
              {columns.map(({ title, numeric, wraps, cell }, index) => (
                <td key={title} class={numeric ? 'numeric' : undefined} data-wraps={wraps}>
                  {index === 0 ? <a href={hrefOf(row)}>{cell(row)}</a> : cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
