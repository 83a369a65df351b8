import type { Entry } from '../../core/history.ts';
import type { JsonNode } from '../../json/node.ts';
import type { Patch } from '../../json/patch.ts';
import { EarlierCall, Prompt, Reply, Result } from '../history-entries.ts';
import { CALL_FORMS, callKindOf, idOf, typeOf } from './items.ts';
import type { Offer } from './offer.ts';

/** Reads an input item, or the request's `instructions` or plain `input`. Rewrites go into `patch`. */
export function readItem(item: JsonNode, offer: Offer, patch: Patch): Entry[] {
  if (item.key !== undefined) return [new Prompt(item.key === 'input' ? 'user' : 'system', item)];
  const type = typeOf(item);
  if (type === 'message') {
    const [role, content] = [item.get('role')?.string(), item.given('content')];
    if (role === 'system' || role === 'developer') return [new Prompt('system', content)];
    return [role === 'user' ? new Prompt('user', content) : new Reply(content, () => [])];
  }
  // Its text is unknown, but it still ends a turn.
  if (isReference(type) && idOf(item).startsWith('msg_')) return [new Reply(undefined, () => [])];
  const id = item.get('call_id')?.string() ?? '';
  if (type.endsWith('_output') || type === 'mcp_call') {
    if (!item.given('output')) return [];
    const callType = type.replace(/_output$/, '');
    if (callKindOf(callType)) return [new Result(id, item, 'output', patch)];
    // What a shell or an MCP server returned is a result too. With no call, it could be any registered tool's.
    const call = new EarlierCall(id || idOf(item), `built-in ${callType}`, undefined, patch);
    return [new Reply(undefined, () => [call]), new Result(call.id, item, 'output', patch)];
  }
  const kind = callKindOf(type);
  if (!kind) return [];
  return [
    new Reply(undefined, () => [new EarlierCall(id, offer.nameOf(item), item.given(CALL_FORMS[kind].key), patch)]),
  ];
}

export function isReference(type: string): boolean {
  return type === 'item_reference' || type === '';
}

/**
 * The item stands for turns that only the provider can read. No check reads reasoning. A message holds no call or
 * result, so checks only grow stricter without it, and the Vercel AI SDK refers to every reply by its id.
 */
export function hidesTurns(item: JsonNode, type: string): boolean {
  return isReference(type) ? !/^(rs|msg)_/.test(idOf(item)) : type === 'compaction';
}
