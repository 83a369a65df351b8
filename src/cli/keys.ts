import type { JsonObject } from '../core/values.ts';
import { AdminClient, type GatewayOptions, route } from './admin-client.ts';
import { note, print, printJson, printTable } from './output.ts';

interface KeyView {
  readonly name: string;
  readonly source: string;
  readonly created_at?: string;
  readonly tools?: readonly string[];
  readonly inject?: readonly string[];
  readonly context?: JsonObject;
  readonly limits?: JsonObject;
}

interface CreateOptions extends GatewayOptions {
  readonly role?: string;
  readonly context?: JsonObject;
  readonly trustContext?: boolean;
  readonly tools?: string[];
  readonly inject?: string[];
  readonly requestsPerMinute?: number;
  readonly tokensPerDay?: number;
}

/** The secret alone goes to stdout, for `KEY=$(callgate keys create app)`. */
export async function createKey(name: string, options: CreateOptions): Promise<void> {
  const { role, tools, inject, trustContext, requestsPerMinute, tokensPerDay } = options;
  const limits = requestsPerMinute || tokensPerDay ? { requestsPerMinute, tokensPerDay } : undefined;
  const context = role === undefined ? options.context : { ...options.context, role };
  const grant = { name, tools, inject, context, trustContext, limits };
  const { body } = await new AdminClient(options).send<{ key: string; warnings?: string[] }>(
    'POST',
    '/admin/keys',
    grant,
  );
  if (options.json) return printJson(body);
  print(body.key);
  note(`That is the key "${name}". It is not shown again.`);
  for (const warning of body.warnings ?? []) note(warning);
}

export async function listKeys(options: GatewayOptions): Promise<void> {
  const keys = await new AdminClient(options).list<KeyView>('/admin/keys');
  if (options.json) return printJson(keys);
  const rows = keys.map(({ name, source, created_at, tools, inject, context, limits }) => [
    name,
    source,
    created_at,
    tools ? tools.join(', ') || 'none' : 'all',
    inject?.join(', '),
    JSON.stringify(context),
    JSON.stringify(limits),
  ]);
  const headings = ['NAME', 'SOURCE', 'CREATED', 'TOOLS', 'INJECT', 'CONTEXT', 'LIMITS'];
  printTable(headings, rows, 'There are no keys. Make one with "callgate keys create NAME".');
}

export async function revokeKey(name: string, options: GatewayOptions): Promise<void> {
  const { body } = await new AdminClient(options).send('DELETE', route`/admin/keys/${name}`);
  if (options.json) return printJson(body);
  print(`The key "${name}" is revoked.`);
}
