import type { Caller } from '../core/caller.ts';
import type { History } from '../core/history.ts';
import type { ToolDefinition } from '../core/tool.ts';
import { JsonNode } from '../json/node.ts';
import { Patch } from '../json/patch.ts';
import { readLenient } from '../repair/syntax.ts';
import { compileExpression } from '../schema/expression/expression.ts';
import { exactJson } from '../schema/expression/values.ts';

export type Bound = { ok: true; text: string } | { ok: false; message: string };

const foldedNames = new WeakMap<ToolDefinition, readonly string[]>();

/** Fills in the tool's bound properties in place of whatever the model sent. Not `ok` means `check_failed`. */
export function bindArguments(argumentsText: string, tool: ToolDefinition, caller: Caller): Bound {
  if (!tool.bind) return { ok: true, text: argumentsText };
  const root = objectIn(argumentsText);
  if (!root)
    return { ok: false, message: `The arguments of ${tool.name} are not a JSON object, so none can be bound.` };
  const patch = withoutBound(root, tool);
  for (const [name, source] of Object.entries(tool.bind)) {
    const result = compileExpression(source).evaluate({ caller: caller.context });
    const json = result.ok && result.value !== null ? exactJson(result.value) : undefined;
    if (json === undefined) {
      const cause = result.ok ? 'its value is null or not exact JSON' : result.message;
      const cure = "Set it in the key's context, or in x-callgate-context for a key with trustContext.";
      return { ok: false, message: `The argument ${name} of ${tool.name} cannot be bound: ${cause}. ${cure}` };
    }
    patch.set(root, name, json);
  }
  return { ok: true, text: patch.text() };
}

/** Removes the bound properties under any spelling. Text that is no JSON object comes back as it is. */
export function stripBound(argumentsText: string, tool: ToolDefinition): string {
  const root = tool.bind && objectIn(argumentsText);
  const patch = root && withoutBound(root, tool);
  return patch && !patch.empty ? patch.text() : argumentsText;
}

/** The app sends delivered calls back with their bound values, which the model must not see. */
export function hideBoundInHistory(history: History, definitionOf: (name: string) => ToolDefinition | undefined): void {
  for (const entry of history.entries()) {
    if (entry.role !== 'assistant') continue;
    for (const call of entry.calls) {
      const tool = definitionOf(call.name);
      if (!tool?.bind) continue;
      // An app may have written the arguments again, as Python's str() does. What cannot be read is not shown.
      const root = objectIn(call.arguments) ?? objectIn(readLenient(call.arguments)?.text ?? '');
      const patch = root && withoutBound(root, tool);
      if (!patch?.empty) call.rewrite(patch?.text() ?? '{}');
    }
  }
}

function objectIn(text: string): JsonNode | undefined {
  try {
    const root = JsonNode.parse(text, 1);
    return root.kind === 'object' ? root : undefined;
  } catch {
    return undefined;
  }
}

function withoutBound(root: JsonNode, tool: ToolDefinition): Patch {
  const bound = foldedNames.get(tool) ?? Object.keys(tool.bind ?? {}).map(fold);
  foldedNames.set(tool, bound);
  const patch = new Patch(root);
  for (const member of root.children()) if (bound.includes(fold(member.key ?? ''))) patch.remove(root, member);
  return patch;
}

/** As loose as any parser's matching of keys: Go's takes "uſer_ID" for "user_id". */
function fold(key: string): string {
  if (/^[a-z]*$/.test(key)) return key;
  if (/^\w*$/.test(key)) return key.toLowerCase().replaceAll('_', '');
  return key
    .normalize('NFKC')
    .toUpperCase()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}
