import type { Call } from '../../core/turn.ts';
import type { JsonNode } from '../../json/node.ts';
import type { Patch } from '../../json/patch.ts';
import { hasSameCalls } from '../call-shape.ts';
import type { DeliveredChoice } from '../protocol.ts';
import { editCall, writeCall, writeInner } from './calls.ts';
import { type ChatChoice, REJECTION_KEY } from './completion.ts';
import { standInSignature } from './signatures.ts';

export function reviseChoice(
  patch: Patch,
  choice: ChatChoice,
  { text, calls }: DeliveredChoice,
  legacy: boolean,
  answer: JsonNode,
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
      const source = call.origin === undefined ? standInSignature(answer) : callNodes[call.origin];
      return writeCall(call, source, source?.get('index') && position);
    });
    patch.set(message, key, `[${written.join()}]`);
  }
}
