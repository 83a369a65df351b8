import type { Caller } from '../core/caller.ts';
import type { History } from '../core/history.ts';
import type { ToolDefinition } from '../core/tool.ts';
import { looseKey } from '../json/loose-key.ts';
import { JsonNode } from '../json/node.ts';
import { Patch } from '../json/patch.ts';
import { readLenient } from '../repair/syntax.ts';
import { compileExpression } from '../schema/expression/expression.ts';
import { exactJson } from '../schema/expression/values.ts';

export type Bound = { ok: true; text: string } | { ok: false; message: string };

interface BoundNames {
  readonly folded: readonly string[];
  /** Text that this does not match holds none of them under any spelling, and need not be parsed. */
  readonly trace: RegExp;
}

const namesByTool = new WeakMap<ToolDefinition, BoundNames>();

/** Fills in the bound properties of valid JSON, in place of whatever the model sent. Not `ok` means `check_failed`. */
export function bindArguments(argumentsText: string, tool: ToolDefinition, caller: Caller): Bound {
  if (!tool.bind) return { ok: true, text: argumentsText };
  if (!argumentsText.trimStart().startsWith('{')) {
    return { ok: false, message: `The arguments of ${tool.name} are not a JSON object, so none can be bound.` };
  }
  const own = stripBound(argumentsText, tool);
  const closer = own.lastIndexOf('}');
  let text = own.slice(0, closer);
  let separator = text.trim() === '{' ? '' : ',';
  for (const [name, source] of Object.entries(tool.bind)) {
    const result = compileExpression(source).evaluate({ caller: caller.context });
    const json = result.ok && result.value !== null ? exactJson(result.value) : undefined;
    if (json === undefined) {
      const cause = result.ok ? 'its value is null or not exact JSON' : result.message;
      const cure = "Set it in the key's context, or in x-callgate-context for a key with trustContext.";
      return { ok: false, message: `The argument ${name} of ${tool.name} cannot be bound: ${cause}. ${cure}` };
    }
    text += `${separator}${JSON.stringify(name)}:${json}`;
    separator = ',';
  }
  return { ok: true, text: text + own.slice(closer) };
}

/** Removes the bound properties under any spelling. Text that is no JSON object comes back as it is. */
export function stripBound(argumentsText: string, tool: ToolDefinition): string {
  const root = tool.bind && namesOf(tool).trace.test(argumentsText) && objectIn(argumentsText);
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
  const bound = namesOf(tool).folded;
  const patch = new Patch(root);
  for (const member of root.children()) if (bound.includes(looseKey(member.key ?? ''))) patch.remove(root, member);
  return patch;
}

function namesOf(tool: ToolDefinition): BoundNames {
  const known = namesByTool.get(tool);
  if (known) return known;
  const folded = Object.keys(tool.bind ?? {}).map(looseKey);
  // An escape or a character beyond ASCII may fold into anything.
  const spellings = [String.raw`[^ -[\]-~\t\r\n]`, ...folded.map((name) => [...name].join('[^a-z0-9"]*'))];
  const names = { folded, trace: new RegExp(spellings.join('|'), 'i') };
  namesByTool.set(tool, names);
  return names;
}
