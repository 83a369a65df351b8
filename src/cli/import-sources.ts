import { Console } from 'node:console';
import { parse } from 'node:path';
import { readDocument } from '../core/document.ts';
import { UsageError } from '../core/errors.ts';
import { readJsonSchemas } from '../registry/import/json-schema.ts';
import { readOpenApi } from '../registry/import/openapi.ts';
import { readZodModule } from '../registry/import/zod.ts';
import { type ImportOptions, importSource } from './import.ts';
import { note } from './output.ts';
import { readProject } from './project.ts';
import { readLocation, urlOf } from './read-location.ts';

/** A tool whose service is not in callgate.yaml stops the gateway's start-up, so no service name is made up. */
export async function importOpenApi(location: string, options: ImportOptions): Promise<void> {
  const source = readOpenApi(await readLocation(location));
  const { services = new Map() } = readProject();
  const bare = (url: unknown): string => String(url).replace(/\/+$/, '');
  const matching = [...services].filter(([, url]) => source.servers.map(bare).includes(bare(url)));
  const service = options.service ?? (matching.length === 1 ? matching[0]?.[0] : undefined);
  importSource(source, { ...options, service });
  if (!service) note('A new tool gets "http", which lets the gateway run it, only with --service NAME.');
  else if (!services.has(service)) {
    note(
      `Add "${service}" under "services" in callgate.yaml, with the API's url. The gateway refuses these tools until then.`,
    );
  }
}

export function importJsonSchemas(files: string[], options: ImportOptions): void {
  const entries = files.flatMap((file) => readJsonSchemas(readDocument(file), file, parse(file).name));
  importSource({ title: 'models', entries }, options);
}

export async function importZod(file: string, options: ImportOptions): Promise<void> {
  // What the module logs is no part of the result.
  globalThis.console = new Console(process.stderr);
  importSource({ title: parse(file).name, entries: await readZodModule(file) }, options);
  // The module may have left a timer or a connection open.
  process.stderr.write('', () => process.stdout.write('', () => process.exit()));
}

export async function importMcp(
  [command = '', ...args]: string[],
  options: ImportOptions & { env?: string[]; header?: string[]; timeout: number },
): Promise<void> {
  const url = urlOf(command);
  if (url ? options.env || args.length > 0 : options.header) {
    throw new UsageError('Give either a URL, with any --header, or a command and its arguments, with any --env.');
  }
  const server = url
    ? { url, headers: Object.fromEntries(options.header?.map(headerOf) ?? []) }
    : { command, args, env: Object.fromEntries(options.env?.map(variableOf) ?? []) };
  const { readMcpServer } = await import('../registry/import/mcp.ts');
  importSource(await readMcpServer(server, options.timeout), options);
}

function headerOf(text: string): [string, string] {
  const [, name, value] = /^([\w-]+):([ -~]+)$/.exec(text) ?? [];
  if (!name || !value) throw new UsageError('--header must look like "authorization: Bearer TOKEN".');
  return [name, value.trim()];
}

function variableOf(text: string): [string, string] {
  const [, name = '', value = process.env[name]] = /^(\w+)(?:=(.*))?$/s.exec(text) ?? [];
  if (!name || value === undefined)
    throw new UsageError('--env takes NAME=value, or the name of a variable that is set.');
  return [name, value];
}
