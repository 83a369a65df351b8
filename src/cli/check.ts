import { UsageError } from '../core/errors.ts';
import type { ReadOptions } from '../registry/check-definition.ts';
import { checkCompatibility } from '../registry/compatibility.ts';
import { findDrift } from '../registry/import/drift.ts';
import { readOpenApi } from '../registry/import/openapi.ts';
import { toTools } from '../registry/import/to-tools.ts';
import { byName, governorOf, label, newestFirst, sameContent, type ToolVersion } from '../registry/tool-version.ts';
import { misnumberedFiles } from '../registry/warnings.ts';
import { type History, historyAt } from './git-tools.ts';
import { counted, print, printable, printJson, progress } from './output.ts';
import { loadTools, pathsOrRegistry, readProject } from './project.ts';
import { readLocation } from './read-location.ts';

interface CheckOptions {
  readonly base?: string;
  readonly against?: string;
  readonly service?: string;
  readonly json?: boolean;
}

interface Report {
  readonly problems: readonly string[];
  readonly notes: readonly string[];
}

export async function check(paths: string[], options: CheckOptions): Promise<void> {
  const { base, against, service } = options;
  // An unset variable in a CI script must not switch a check off.
  if (base === '' || against === '') throw new UsageError('--base and --against cannot be empty.');
  if (service && !against) throw new UsageError('--service needs --against.');
  const project = readProject();
  const { tools, problems: invalid } = loadTools(paths, project);
  const reports: Report[] = [{ problems: invalid, notes: [] }];
  // A tool that could not be read would look removed, and its neighbours wrongly numbered.
  if (invalid.length === 0) {
    const reading = { limits: project.limits };
    const history = base ? historyAt(base, pathsOrRegistry(paths), reading) : { held: [], nearby: [] };
    reports.push(checkNumbers(tools, history, base));
    if (against) reports.push(await checkDrift(tools, against, service, reading));
  }

  const problems = reports.flatMap((report) => report.problems);
  const notes = reports.flatMap((report) => report.notes);
  if (problems.length > 0) process.exitCode = 1;
  if (options.json) return printJson({ ok: problems.length === 0, tools: tools.length, problems, notes });
  const lines = [...problems.map((line) => `error: ${line}`), ...notes.map((line) => `note: ${line}`)];
  const summary = `${counted(tools.length, 'tool')} checked, ${counted(problems.length, 'problem')}.`;
  print([...lines, summary].map(printable).join('\n'));
}

/** Apps may be using the versions at the ref `base`, whether or not their files remain. */
function checkNumbers(tools: readonly ToolVersion[], { held, nearby }: History, base?: string): Report {
  const now = byName(tools);
  const then = new Map([...byName(nearby), ...byName(held)]);
  const step = progress('Checked', now.size);
  const problems = [...now].flatMap(([name, versions]) => {
    step();
    const released = then.get(name);
    return released
      ? versions.flatMap((tool) => misnumbered(tool, versions, released, base))
      : misnumberedFiles(versions);
  });
  const labels = new Set(tools.map(label));
  const notes = held
    .filter((tool) => !labels.has(label(tool)))
    .map((tool) => {
      const effect = now.has(tool.definition.name) ? 'An app that pins it fails' : 'Its rules no longer apply';
      return `${tool.file}: ${label(tool)} was at ${base} and is gone. ${effect}.`;
    });
  return { problems, notes };
}

function misnumbered(tool: ToolVersion, versions: ToolVersion[], released: ToolVersion[], base?: string): string[] {
  const twin = released.find((other) => label(other) === label(tool));
  if (twin && sameContent(twin, tool)) return [];
  if (twin)
    return [`${tool.file}: ${label(tool)} differs from ${base}, and a version never changes. Give it a new number.`];
  const older = versions.filter((other) => newestFirst(tool, other) < 0);
  const { refusal } = checkCompatibility(tool, [...older, ...released].sort(newestFirst));
  return refusal ? [`${tool.file}: ${refusal.message}`] : [];
}

/** Looks at the newest version of each major, which is the one that apps get. */
async function checkDrift(
  tools: readonly ToolVersion[],
  location: string,
  service: string | undefined,
  options: ReadOptions,
): Promise<Report> {
  const { entries } = readOpenApi(await readLocation(location));
  const operations = [...toTools(entries, { toolset: 'api', serviceOf: () => 'api' }, options)];
  const inUse = [...byName(tools).values()].flatMap((all) => all.filter((tool) => governorOf(tool, all) === tool));
  const { compared, problems, notes } = findDrift(inUse, operations, service);
  if (compared === 0) problems.push('No tool has the name, or the "http" method and path, of an operation in the API.');
  else notes.push(`${compared} of ${counted(inUse.length, 'tool')} compared with the API.`);
  return { problems, notes };
}
