import type { ToolDefinition } from '../core/tool.ts';
import { JsonNode } from '../json/node.ts';
import type { ToolVersion } from '../registry/tool-version.ts';
import { type AdminClient, route } from './admin-client.ts';

export interface VersionState {
  readonly version: string;
  readonly owner?: string;
  readonly changelog?: string;
  readonly source: 'file' | 'store';
  readonly file?: string;
  readonly published_at?: string;
  readonly retired: boolean;
  readonly retired_at?: string;
}

/** A tool as the admin API gives it. Only a name with no version comes with the history. */
export type ToolView = ToolDefinition & VersionState & { readonly versions?: readonly VersionState[] };

export interface RemoteTool {
  readonly tool: ToolVersion;
  readonly history: readonly VersionState[];
  /** The gateway's answer. */
  readonly text: string;
}

/** The admin path of `name` or `name@1.2.0`. */
export function toolRoute(reference: string): string {
  const [, name, version = ''] = /^([^@]*)@(.*)$/s.exec(reference) ?? [];
  return name === undefined ? route`/admin/tools/${reference}` : route`/admin/tools/${name}/versions/${version}`;
}

/** `name@2` and `name@1.2` mean the newest live version that starts so, as they do in a selection. */
async function withFullVersion(client: AdminClient, reference: string): Promise<string> {
  const [, name, pin] = /^([^@]+)@(\d+(?:\.\d+)?)$/.exec(reference) ?? [];
  if (name === undefined) return reference;
  const { versions = [] } = await client.get<ToolView>(toolRoute(name));
  const fitting = versions.filter(({ version }) => version.startsWith(`${pin}.`));
  const chosen = fitting.find(({ retired }) => !retired) ?? fitting[0];
  return chosen ? `${name}@${chosen.version}` : reference;
}

export async function fetchTool(client: AdminClient, reference: string): Promise<RemoteTool> {
  const { body, text } = await client.send<ToolView>('GET', toolRoute(await withFullVersion(client, reference)));
  const { source, file, published_at, retired, retired_at, versions, ...definition } = body;
  const schemaText = JsonNode.parse(text).get('parameters')?.text() ?? '{}';
  return { tool: { definition, schemaText }, history: versions ?? [body], text };
}
