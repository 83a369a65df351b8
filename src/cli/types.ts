import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, UsageError } from '../core/errors.ts';
import type { ToolDefinition } from '../core/tool.ts';
import { byName, defaultOf } from '../registry/tool-version.ts';
import { renderTypes } from '../schema/typescript-types.ts';
import { counted, note, print } from './output.ts';
import { requireTools } from './project.ts';
import type { ToolView } from './remote-tools.ts';

/** Types each name's default version: of the files, or with `url` of a gateway. */
export async function writeTypes(paths: string[], { out, url }: { out?: string; url?: string }): Promise<void> {
  if (url && paths.length > 0) throw new UsageError('Give either paths or --url.');
  const definitions = url
    ? await publishedTools(url)
    : [...byName(requireTools(paths)).values()].flatMap((versions) => defaultOf(versions)?.definition ?? []);
  const text = renderTypes(definitions.sort((a, b) => (a.name < b.name ? -1 : 1)));
  if (!out) return process.stdout.isTTY ? print(text) : void process.stdout.write(text);
  try {
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, text);
  } catch (error) {
    throw new UsageError(`${out}: cannot be written (${messageOf(error)})`);
  }
  note(`Wrote the types of ${counted(definitions.length, 'tool')} to ${out}.`);
}

async function publishedTools(url: string): Promise<ToolDefinition[]> {
  const { AdminClient } = await import('./admin-client.ts');
  return (await new AdminClient({ url }).list<ToolView>('/admin/tools')).filter(({ retired }) => !retired);
}
