import { resolve, sep } from 'node:path';
import { UsageError } from '../core/errors.ts';
import { ImportFolder, type Placement } from '../registry/import/import-folder.ts';
import { type Entry, type Source, toName } from '../registry/import/source.ts';
import { nameOf, toTools } from '../registry/import/to-tools.ts';
import { isName } from '../registry/selectors.ts';
import { note, print, printable, printJson, printTable, progress } from './output.ts';
import { readProject, registryFolder } from './project.ts';

export interface ImportOptions {
  readonly out?: string;
  readonly only?: readonly string[];
  readonly prefix?: string;
  readonly toolset?: string;
  readonly service?: string;
  readonly force?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

type Result = { readonly name: string; readonly origin: string; readonly notes?: readonly string[] } & (
  | Placement
  | { readonly outcome: 'skipped'; readonly reason: string }
);

const OUTCOMES = ['created', 'updated', 'unchanged', 'conflict', 'skipped'] as const;

/** Exits with 1 on a conflict, when nothing could be imported, or when a tool named in `only` could not. */
export function importSource(source: Source, options: ImportOptions): void {
  const { prefix, force, dryRun } = options;
  const toolset = options.toolset ?? (toName(source.title).toLowerCase().slice(0, 64) || 'imported');
  for (const [option, value] of Object.entries({ prefix, toolset })) {
    if (value !== undefined && !isName(value)) throw new UsageError(`--${option} takes a-z, A-Z, 0-9, "_" and "-".`);
  }
  const entries = selected(source.entries, options);
  const { limits } = readProject();
  const out = options.out ?? registryFolder();
  const registry = resolve(out).startsWith(resolve(registryFolder()) + sep) ? registryFolder() : out;
  const folder = new ImportFolder(out, { limits, force, dryRun, registry });
  const serviceOf = (name: string): string | undefined => options.service ?? folder.serviceOf(name);

  const step = progress('Imported', entries.length);
  const results: Result[] = [];
  for (const imported of toTools(entries, { toolset, prefix, serviceOf }, { limits })) {
    const { name, origin } = imported;
    if (imported.tool) results.push({ name, origin, ...folder.add(imported.tool), notes: imported.notes });
    else results.push({ name, origin, outcome: 'skipped', reason: imported.reason });
    step();
  }

  const count = (wanted: string): number => results.filter(({ outcome }) => outcome === wanted).length;
  const skipped = count('skipped');
  if (count('conflict') > 0 || skipped === results.length || (options.only && skipped > 0)) process.exitCode = 1;
  if (options.json) printJson({ toolset, tools: results });
  else {
    report(results);
    const totals = OUTCOMES.filter(count).map((outcome) => `${count(outcome)} ${outcome}`);
    print(
      `${totals.join(', ')}. ${dryRun ? 'This was a dry run: nothing was written.' : `The toolset is ${toolset}.`}`,
    );
  }
}

function selected(entries: readonly Entry[], { only, prefix }: ImportOptions): readonly Entry[] {
  if (entries.length === 0) throw new UsageError('The source holds no operation, tool or schema to import.');
  if (!only) return entries;
  const namesOf = (entry: Entry): string[] => [entry.name, nameOf(entry, prefix)];
  const known = new Set(entries.flatMap(namesOf));
  const unknown = only.filter((name) => !known.has(name));
  if (unknown.length > 0) throw new UsageError(`The source has no ${unknown.join(', ')}. --dry-run lists its names.`);
  return entries.filter((entry) => namesOf(entry).some((name) => only.includes(name)));
}

function report(results: readonly Result[]): void {
  const rows = results.flatMap((result) =>
    result.outcome === 'created' || result.outcome === 'updated'
      ? [[result.outcome, `${result.name}@${result.version}`, result.origin, result.file]]
      : [],
  );
  printTable(['OUTCOME', 'TOOL', 'FROM', 'FILE'], rows);
  const sharers = new Map<string, string[]>();
  for (const result of results) {
    if (result.outcome === 'skipped') note(printable(`skipped ${result.origin}: ${result.reason}`));
    if (result.outcome === 'conflict') note(printable(`conflict ${result.file}: ${result.reason}`));
    for (const text of result.notes ?? []) {
      const names = sharers.get(text) ?? [];
      names.push(result.name);
      sharers.set(text, names);
    }
  }
  for (const [text, [name, ...others]] of sharers) {
    note(printable(`note ${name}${others.length > 0 ? ` and ${others.length} more` : ''}: ${text}`));
  }
}
