import { isObject, type JsonObject } from '../../core/values.ts';
import type { JsonNode } from '../../json/node.ts';
import { objectText } from '../../json/object-text.ts';
import { contentText } from '../request-json.ts';
import { CallFragments } from './call-fragments.ts';
import { callNodesOf } from './completion.ts';

/** Members whose strings arrive in pieces. Any other string is repeated or replaced. */
const PIECEWISE = new Set([
  'reasoning',
  'reasoning_content',
  'refusal',
  'text',
  'summary',
  'thinking',
  'data',
  'transcript',
]);

/** One choice of a stream, as far as it has been read. */
export class ChoiceDraft {
  text = '';
  finishReason: string | undefined;
  /** The whole message that some providers put beside the deltas. */
  snapshot: JsonNode | undefined;
  readonly calls = new CallFragments();
  readonly #messageExtras = new Map<string, unknown>();
  readonly #choiceExtras = new Map<string, unknown>();

  addToMessage(key: string, value: unknown): void {
    this.#messageExtras.set(key, merge(key, this.#messageExtras.get(key), value));
  }

  addToChoice(key: string, value: unknown): void {
    this.#choiceExtras.set(key, merge(key, this.#choiceExtras.get(key), value));
  }

  json(index: number): string {
    if (this.calls.empty) this.calls.add(callNodesOf(this.snapshot));
    const message = objectText([
      ['role', '"assistant"'],
      [
        'content',
        JSON.stringify(this.text || contentText(this.snapshot?.get('content'), '') || (this.calls.empty ? '' : null)),
      ],
      ...asJson(this.#messageExtras),
      ...this.calls.members(),
    ]);
    return objectText([
      ['index', String(index)],
      ['message', message],
      ['finish_reason', JSON.stringify(this.finishReason ?? (this.calls.empty ? 'stop' : 'tool_calls'))],
      ...asJson(this.#choiceExtras),
    ]);
  }
}

function asJson(members: Map<string, unknown>): [string, string][] {
  return [...members].map(([key, value]) => [key, JSON.stringify(value)]);
}

function merge(key: string, earlier: unknown, later: unknown): unknown {
  if (typeof earlier === 'string' && typeof later === 'string')
    return PIECEWISE.has(key) ? earlier + later : later || earlier;
  if (isObject(earlier) && isObject(later)) {
    const merged = new Map(Object.entries(earlier));
    for (const [name, value] of Object.entries(later)) merged.set(name, merge(name, merged.get(name), value));
    return Object.fromEntries(merged);
  }
  if (!Array.isArray(later)) return later ?? earlier;
  const items: unknown[] = Array.isArray(earlier) ? earlier : [];
  for (const item of later) {
    const last = items.at(-1);
    if (isObject(last) && isObject(item) && continuesThinking(last, item))
      items[items.length - 1] = merge(key, last, item);
    else items.push(item);
  }
  return items;
}

/** A block of thinking comes in fragments of one type and index, and ends with its signature. */
function continuesThinking(block: JsonObject, next: JsonObject): boolean {
  const piecewise = block.type === 'reasoning.text' || block.type === 'reasoning.summary' || block.type === 'thinking';
  return piecewise && next.type === block.type && next.index === block.index && !block.signature;
}
