import type { Call } from '../../core/turn.ts';
import type { JsonNode } from '../../json/node.ts';
import type { Patch } from '../../json/patch.ts';
import { hasSameCalls } from '../call-shape.ts';
import type { DeliveredChoice } from '../protocol.ts';
import { editCall, writeCall, writeInner } from './calls.ts';
import { type ChatChoice, REJECTION_KEY } from './completion.ts';

export function reviseChoice(
  patch: Patch,
  choice: ChatChoice,
  { text, calls }: DeliveredChoice,
  legacy: boolean,
): void {
  const { node, message, callNodes } = choice;
  if (choice.rejection !== undefined) patch.unset(node, REJECTION_KEY);
  if (text !== choice.text) {
    patch.set(message, 'content', text === '' && calls.length > 0 ? 'null' : JSON.stringify(text));
    // They spell out the text that was replaced.
    if (node.given('logprobs')) patch.set(node, 'logprobs', 'null');
  }
  if (hasSameCalls(choice, calls)) return;

  const [first] = calls;
  const key = legacy ? 'function_call' : 'tool_calls';
  patch.unset(message, legacy ? 'tool_calls' : 'function_call');
  const reason = first ? key : 'stop';
  if (node.get('finish_reason')?.string() !== reason) patch.set(node, 'finish_reason', `"${reason}"`);
  if (!first) patch.unset(message, key);
  else if (legacy) patch.set(message, key, writeInner(first));
  else if (
    calls.length === callNodes.length &&
    calls.every((call, at) => call.origin === at && !choice.calls[at]?.reshaped)
  ) {
    for (const [at, call] of calls.entries())
      editCall(patch, callNodes[at] as JsonNode, choice.calls[at] as Call, call);
  } else {
    const written = calls.map((call, position) => {
      const source = call.origin === undefined ? undefined : callNodes[call.origin];
      return writeCall(call, source, source?.get('index') && position);
    });
    patch.set(message, key, `[${written.join()}]`);
  }
}

/** Claude signs its thinking over all that came before it, hidden corrections included. */
export function isBoundToPrompt(block: JsonNode): boolean {
  const format = block.get('format')?.string();
  return format ? format.startsWith('anthropic') : (block.given('signature') ?? block.given('data')) !== undefined;
}

export const SIGNED_KEYS: readonly string[] = ['reasoning_details', 'thinking_blocks'];

/** A later attempt's calls go out with the first attempt's thinking, which is signed over what the client knows. */
export function keepFirstThinking(patch: Patch, { message }: ChatChoice, first: ChatChoice | undefined): void {
  if (!SIGNED_KEYS.some((key) => message.get(key)?.items().some(isBoundToPrompt))) return;
  for (const key of [...SIGNED_KEYS, 'reasoning', 'reasoning_content']) {
    const earlier = first?.message.get(key);
    if (earlier) patch.set(message, key, earlier.slice());
    else patch.unset(message, key);
  }
}
