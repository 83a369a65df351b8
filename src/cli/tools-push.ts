import { byName, definitionText, label, type ToolVersion } from '../registry/tool-version.ts';
import type { Change } from '../schema/compare/compare.ts';
import { AdminClient, AdminError, type GatewayOptions } from './admin-client.ts';
import { note, print, printable, printJson } from './output.ts';
import { requireTools } from './project.ts';

interface Pushed {
  readonly tool: string;
  readonly file?: string;
  readonly outcome: 'published' | 'unchanged' | 'refused';
  readonly changes?: readonly Change[];
  readonly warnings?: readonly string[];
  readonly error?: { readonly code: string; readonly message: string };
}

/** These would meet every later tool as well. */
const FATAL = new Set(['unauthorized', 'forbidden', 'store_unavailable']);

/** Sends nothing unless every file is valid. Older versions go first, since each is judged against the one before. */
export async function pushTools(paths: string[], options: GatewayOptions): Promise<void> {
  const tools = [...byName(requireTools(paths)).values()].flatMap((versions) => versions.toReversed());
  const client = new AdminClient(options);
  const results: Pushed[] = [];
  try {
    for (const tool of tools) {
      const result = await push(client, tool);
      results.push(result);
      if (result.error) process.exitCode = 1;
      if (!options.json) report(result);
    }
  } finally {
    if (options.json) printJson(results);
  }
}

async function push(client: AdminClient, tool: ToolVersion): Promise<Pushed> {
  const subject = { tool: label(tool), file: tool.file };
  try {
    const { status, body } = await client.send<Pushed>('POST', '/admin/tools', definitionText(tool));
    if (status !== 201) return { ...subject, outcome: 'unchanged', warnings: body.warnings };
    return { ...subject, outcome: 'published', changes: body.changes, warnings: body.warnings };
  } catch (error) {
    if (!(error instanceof AdminError) || FATAL.has(error.code)) throw error;
    return { ...subject, outcome: 'refused', error: { code: error.code, message: error.message } };
  }
}

function report({ tool, file, outcome, changes = [], warnings = [], error }: Pushed): void {
  print(`${outcome.padEnd(9)}  ${tool}`);
  for (const { kind, path, message } of changes) print(printable(`  ${kind} at ${path || '(root)'}: ${message}`));
  for (const warning of warnings) note(warning);
  if (error) note(`${file}: ${error.message}`);
}
