import type { ToolChoice } from '../../core/turn.ts';
import type { JsonNode } from '../../json/node.ts';
import type { Patch } from '../../json/patch.ts';
import { invalidRequest, optional, required } from '../request-json.ts';

/** A server tool can meet a demand for a call, and then the app gets none. */
export function readToolChoice(root: JsonNode, serverTools: readonly string[]): ToolChoice {
  const choice = optional(root, 'tool_choice', 'object');
  if (!choice) return { mode: 'auto', single: false };
  const flag = optional(choice, 'disable_parallel_tool_use', 'boolean', 'tool_choice.disable_parallel_tool_use');
  const single = flag?.boolean() ?? false;
  const type = choice.get('type')?.string();
  if (type === 'auto' || type === 'none') return { mode: type, single };
  const hasServerTools = serverTools.length > 0 || Boolean(root.given('mcp_servers')?.items().length);
  if (type === 'any') return { mode: hasServerTools ? 'auto' : 'required', single };
  if (type !== 'tool') throw invalidRequest('tool_choice.type', 'must be "auto", "any", "tool" or "none"');
  const name = required(choice, 'name', 'string', 'tool_choice.name').string() as string;
  return serverTools.includes(name) ? { mode: 'none', single } : { mode: 'required', names: [name], single };
}

export function liftDemand(patch: Patch, root: JsonNode): void {
  const choice = root.given('tool_choice');
  if (choice && choice.get('type')?.string() !== 'none') patch.set(choice, 'type', '"auto"').unset(choice, 'name');
}
