import type { ToolDefinition } from '../core/tool.ts';
import { excerpt } from '../core/values.ts';
import { callFault, type Fault } from '../core/verdict.ts';
import { looseKey } from '../json/loose-key.ts';
import { JsonNode } from '../json/node.ts';
import { type Conversation, missingHistory } from './conversation.ts';
import { numberSearch, type Search, textSearch } from './mentions.ts';
import { PastResult } from './past-result.ts';
import { pointerTo, scalarsIn, select } from './select.ts';
import { Source } from './source.ts';

/** Each costs a search of the conversation. */
const MOST_VALUES = 1024;
const MOST_FAULTS = 32;
const NO_SOURCE =
  'This value is in no message from the user and no tool result. Do not guess it: look it up with a tool, or ask the user.';

/**
 * The `grounded` arguments of a valid call that the conversation does not hold. Throws `check_failed` if one might
 * be in turns that the request left out.
 */
export function ungrounded(tool: ToolDefinition, argumentsText: string, conversation: Conversation): Fault[] {
  if (!tool.grounded?.length) return [];
  const root = JsonNode.parse(argumentsText);
  const verdicts = new Map<string, boolean>();
  const faults: Fault[] = [];
  for (const pointer of tool.grounded) {
    // An open schema lets "Account" pass, which many apps' parsers take for "account".
    for (const place of select(root, pointer, looseKey).flatMap(scalarsIn)) {
      const literal = place.node.text();
      const found = verdicts.get(literal) ?? hasSource(place.node, conversation);
      verdicts.set(literal, found);
      if (verdicts.size > MOST_VALUES) {
        return [callFault('grounded', `At most ${MOST_VALUES} values of one call can be looked up. Send fewer.`)];
      }
      if (found) continue;
      if (!conversation.history.complete) throw missingHistory(tool, 'grounded');
      const field = pointer.replace(/\/\d+(?=\/|$)/g, '/*');
      faults.push({ path: pointerTo(place), field, keyword: 'grounded', message: NO_SOURCE, sent: excerpt(literal) });
      if (faults.length === MOST_FAULTS) return faults;
    }
  }
  return faults;
}

function hasSource(node: JsonNode, conversation: Conversation): boolean {
  const text = node.string()?.trim();
  if (text === '') return true;
  const value = text ?? node.text();
  const search = text === undefined ? numberSearch(value) : textSearch(value);
  const proves = (source: Source): boolean => search(source) && !isEcho(source, search);
  // Prompts come first, since results must be paired with their calls.
  const anywhere = (test: Search): boolean =>
    conversation.newestPrompts().some(test) || conversation.newestResults().some(test);
  // Most values are copied letter for letter, and then only the message that holds them is decoded.
  return anywhere((source) => source.wasSentWith(value) && proves(source)) || anywhere(proves);
}

/** "No account ACC-999999" only repeats what the model made up, in whatever spelling. */
function isEcho(source: Source, search: Search): boolean {
  if (!(source instanceof PastResult && source.call && source.judged.failed)) return false;
  return search(new Source({ text: source.call.arguments }));
}
