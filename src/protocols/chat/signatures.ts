import { JsonNode } from '../../json/node.ts';
import type { Patch } from '../../json/patch.ts';
import type { ChatChoice } from './completion.ts';

/** Where Gemini may put a call's signature on the message. */
export const CALL_SIGNATURE_KEYS: readonly string[] = ['extra_content', 'thought_signature'];

/** It waits with the calls, since they may be withheld. Without one, `extra_content` marks the text beside it. */
export function holdsCallSignature(member: JsonNode): boolean {
  if (member.key === 'extra_content') return member.get('google')?.given('thought_signature') !== undefined;
  return member.key === 'thought_signature';
}

const UNSIGNED = JsonNode.parse(
  '{"extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}}}',
);

/** The members that a call needs in a history if the gateway made it from this answer's text. */
export function standInSignature(answer: JsonNode): JsonNode | undefined {
  return /gemini/i.test(answer.get('model')?.string() ?? '') ? UNSIGNED : undefined;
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
