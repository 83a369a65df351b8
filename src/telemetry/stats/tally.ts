import type { Outcome } from '../../core/request-record.ts';

/** In place of a tool: the row that counts a model's requests as a whole. */
export const ALL_TOOLS = '';
/** Stands for the names that did not fit. */
export const OTHER = '(other)';
export const REPAIR = 'repair ';
const FAULT = 'fault ';

const MAX_ROWS = 1000;
const MAX_FAULTS = 1000;
const LONGEST_NAME = 200;

export type CountName =
  | Outcome
  | 'dropped'
  | 'answers'
  | 'inputTokens'
  | 'outputTokens'
  | 'calls'
  | 'faultyCalls'
  | 'repairedCalls'
  | 'registeredCalls'
  | 'firstCalls'
  | 'validFirstCalls'
  | 'corrections'
  | 'correctionInput'
  | 'correctionOutput'
  | `${typeof REPAIR}${string}`
  /** The keyword, a space, then the field. */
  | `${typeof FAULT}${string}`;

export type Counts = { [Name in CountName]?: number };
export type Row = readonly [model: string, tool: string, counts: Counts];

export function bump(counts: Counts, name: CountName, amount = 1): void {
  counts[name] = (counts[name] ?? 0) + amount;
}

export function addCounts(sum: Counts, counts: Counts): void {
  for (const name in counts) bump(sum, name as CountName, counts[name as CountName]);
}

export function faultName(keyword: string, field: string): CountName {
  return `${FAULT}${keyword} ${field.length > LONGEST_NAME ? OTHER : field}`;
}

export function repairsIn(counts: Counts): [kind: string, count: number][] {
  return prefixed(counts, REPAIR);
}

export function faultsIn(counts: Counts): { keyword: string; field: string; count: number }[] {
  return prefixed(counts, FAULT).map(([name, count]) => {
    const space = name.indexOf(' ');
    return { keyword: name.slice(0, space), field: name.slice(space + 1), count };
  });
}

function prefixed(counts: Counts, prefix: string): [string, number][] {
  return Object.keys(counts)
    .filter((name) => name.startsWith(prefix))
    .map((name) => [name.slice(prefix.length), counts[name as CountName] ?? 0]);
}

/** Counts by model and tool. */
export class Tally {
  readonly #models = new Map<string, Map<string, Counts>>();

  constructor(rows: readonly Row[] = []) {
    this.add(rows);
  }

  row(model: string, tool: string): Counts {
    if (model.length > LONGEST_NAME) return this.row(OTHER, tool);
    if (tool.length > LONGEST_NAME) return this.row(model, OTHER);
    let tools = this.#models.get(model);
    if (!tools) {
      tools = new Map();
      this.#models.set(model, tools);
    }
    let counts = tools.get(tool);
    if (!counts) {
      counts = {};
      tools.set(tool, counts);
    }
    return counts;
  }

  add(rows: readonly Row[]): void {
    for (const [model, tool, counts] of rows) addCounts(this.row(model, tool), counts);
  }

  rows(): Row[] {
    return [...this.#models].flatMap(([model, tools]) =>
      [...tools].map(([tool, counts]): Row => [model, tool, counts]),
    );
  }
}

/** Adds rows up, and folds the least used names into OTHER, so that invented ones crowd out no real one. */
export function boundedSum(...lists: (readonly Row[])[]): Row[] {
  let rows = new Tally(lists.flat()).rows();
  if (rows.length > MAX_ROWS) {
    const use = ([, , counts]: Row): number => counts.answers ?? counts.calls ?? 0;
    const rest = rows.sort((a, b) => use(b) - use(a)).splice(MAX_ROWS);
    const folded = rest.map(([, tool, counts]): Row => [OTHER, tool === ALL_TOOLS ? tool : OTHER, counts]);
    rows = new Tally([...rows, ...folded]).rows();
  }
  const faults = rows.flatMap(([, , counts]) => faultsIn(counts).map((fault) => ({ counts, ...fault })));
  for (const { counts, keyword, field, count } of faults.sort((a, b) => b.count - a.count).slice(MAX_FAULTS)) {
    if (field === OTHER) continue;
    delete counts[faultName(keyword, field)];
    bump(counts, faultName(keyword, OTHER), count);
  }
  return rows;
}
