import type { ToolEdits } from '../core/tool.ts';
import { JsonNode } from '../json/node.ts';
import { Patch } from '../json/patch.ts';
import type { ToolList, ToolShape } from './tool-list.ts';

/** Removes, replaces and adds the tools of one array. */
export function editToolArray(
  patch: Patch,
  array: JsonNode,
  names: ToolList['names'],
  { removed, replaced, added }: ToolEdits,
  { write }: ToolShape,
): void {
  /** The latest tool that stays and can hold a cache breakpoint. */
  let heir: { item: JsonNode; json: string | undefined } | undefined;
  for (const [index, item] of array.items().entries()) {
    const name = names[index];
    if (name !== undefined && removed.has(name)) {
      patch.remove(array, item);
      const breakpoint = item.given('cache_control');
      if (breakpoint && heir) patch.replace(heir.item, withBreakpoint(heir.json ?? heir.item.text(), breakpoint));
      continue;
    }
    const replacement = name === undefined ? undefined : replaced.get(name);
    const json = replacement && write(replacement, item);
    if (json) patch.replace(item, json);
    if (removed.size > 0 && !item.get('defer_loading')?.boolean()) heir = { item, json };
  }
  if (added.length > 0) patch.append(array, added.map((tool) => write(tool)).join());
}

/** A breakpoint covers the tools before it, so a removed tool leaves its own to the last of them. */
function withBreakpoint(json: string, breakpoint: JsonNode): string {
  const tool = JsonNode.parse(json, 1);
  return tool.given('cache_control') ? json : new Patch(tool).set(tool, 'cache_control', breakpoint.text()).text();
}
