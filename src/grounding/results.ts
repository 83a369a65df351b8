import type { ToolDefinition } from '../core/tool.ts';
import { type Conversation, missingHistory } from './conversation.ts';
import { mayHaveFailed } from './failure.ts';
import { inspectsResults } from './judge-result.ts';

/**
 * Rewrites what the model sees of registered tools' results, and returns the names of the tools whose result broke
 * its schema. Throws `check_failed` for a result of unknown origin that might hold hidden fields.
 */
export function reviewResults(conversation: Conversation, offered: Iterable<ToolDefinition>): string[] {
  const hiding = [...offered].find(({ answer }) => answer?.hide?.length);
  const drifted = new Set<string>();
  for (const result of conversation.results().values()) {
    const { entry, call, tool } = result;
    if (!call && hiding) throw missingHistory(hiding, 'answer.hide');
    if (!tool || !(inspectsResults(tool) || mayHaveFailed(entry))) continue;
    const { text, drifted: brokeSchema } = result.judged;
    if (text !== entry.text) entry.rewrite(text);
    if (brokeSchema) drifted.add(tool.name);
  }
  return [...drifted];
}
