import type { Choice, Ending } from '../../core/turn.ts';
import { excerpt } from '../../core/values.ts';
import type { JsonNode } from '../../json/node.ts';
import type { Answer } from '../protocol.ts';
import { garbled, refuseAmbiguous, throwIfError } from '../provider-json.ts';
import { readUsage } from '../usage.ts';
import { readCall } from './calls.ts';
import { type ItemRole, partsOf, roleOf, textOf, typeOf } from './items.ts';
import type { Offer } from './offer.ts';

/** What a request allows in its answers. */
export interface Terms {
  readonly offer: Offer;
  readonly builtIns: readonly string[];
  /** The text must pass a schema. */
  readonly structured: boolean;
  readonly maxOutputTokens: number | undefined;
}

export interface OutputItem {
  readonly node: JsonNode;
  readonly role: ItemRole;
}

export interface ResponseAnswer extends Answer {
  readonly choices: readonly [Choice];
  readonly items: readonly OutputItem[];
  /** The messages whose text, joined, is the choice's. */
  readonly messages: readonly JsonNode[];
  /** The provider's own form of each call. */
  readonly callNodes: readonly JsonNode[];
}

export const ROOT_KEYS: ReadonlySet<string> = new Set(['id', 'status', 'output']);
/** Marks an answer that stands for the provider's refusal of a request. It never reaches a client. */
export const REFUSAL_KEY = 'callgate_refusal';

export function readAnswer(root: JsonNode, terms: Terms): ResponseAnswer {
  const { offer, builtIns } = terms;
  throwIfError(root);
  refuseAmbiguous(root, ROOT_KEYS);
  const output = root.get('output');
  if (output?.kind !== 'array') throw garbled('has no output');
  const items = output.items().map((node) => ({ node, role: roleOf(node, builtIns) }));
  const messages = withRole(items, 'message').filter((node) => !isAside(node, terms));
  const callNodes = withRole(items, 'call');
  const [forbidden] = withRole(items, 'forbidden');
  const choice = {
    text: messages.map(textOf).join(''),
    calls: callNodes.map((node, origin) => readCall(node, origin, offer)),
    ending: endingOf(root, items, terms),
    rejection: forbidden
      ? `This request does not allow a ${JSON.stringify(excerpt(typeOf(forbidden), 80))} item. Use only the tools that are offered.`
      : root.get(REFUSAL_KEY)?.string(),
  };
  const usage = readUsage(root.given('usage'), 'input_tokens', 'output_tokens');
  return { root, choices: [choice], usage, items, messages, callNodes };
}

/** A remark that the model makes on its way to a structured answer. It follows no schema. */
export function isAside(message: JsonNode, { structured }: Terms): boolean {
  return structured && message.get('phase')?.string() === 'commentary';
}

function withRole(items: readonly OutputItem[], role: ItemRole): JsonNode[] {
  return items.filter((item) => item.role === role).map(({ node }) => node);
}

function endingOf(root: JsonNode, items: readonly OutputItem[], terms: Terms): Ending {
  const status = root.get('status')?.string() ?? 'completed';
  if (status !== 'completed' && status !== 'incomplete') {
    throw garbled(`ended with the status ${JSON.stringify(excerpt(status, 40))}`);
  }
  const reason = root.get('incomplete_details')?.get('reason')?.string() ?? '';
  if (reason.includes('filter')) return 'refused';
  if (status === 'incomplete' || reason === 'max_output_tokens' || silentlyCut(root, terms)) return 'truncated';
  for (const { node, role } of items) {
    if (role !== 'hosted' && node.get('status')?.string() === 'incomplete') return 'truncated';
    if (partsOf(node).some((part) => typeOf(part) === 'refusal')) return 'refused';
  }
  return 'complete';
}

/**
 * llama-server says `completed` at the token limit too, and has no `incomplete_details`, not even null. A server that
 * has that member is believed, and one that went past the limit did not apply it.
 */
function silentlyCut(root: JsonNode, { maxOutputTokens }: Terms): boolean {
  if (maxOutputTokens === undefined || root.get('incomplete_details')) return false;
  return root.get('usage')?.get('output_tokens')?.number() === maxOutputTokens;
}
