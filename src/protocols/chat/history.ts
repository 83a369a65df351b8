import type { Entry, PastCall } from '../../core/history.ts';
import type { JsonNode } from '../../json/node.ts';
import type { Patch } from '../../json/patch.ts';
import { EarlierCall, Prompt, Reply, Result } from '../history-entries.ts';

/** From a list of calls down to each one's name and arguments. */
const CALL_DEPTH = 3;

/** Rewrites go into `patch`. A legacy call has no id, so its name stands in. */
export function readMessage(message: JsonNode, patch: Patch): Entry[] {
  const role = message.get('role')?.string();
  const content = message.given('content');
  if (role === 'user') return [new Prompt('user', content)];
  if (role === 'system' || role === 'developer') return [new Prompt('system', content)];
  if (role === 'tool' || role === 'function') {
    const callId = message.get(role === 'tool' ? 'tool_call_id' : 'name')?.string() ?? '';
    return [new Result(callId, message, 'content', patch)];
  }
  return [new Reply(content, () => pastCalls(message, patch))];
}

function pastCalls(message: JsonNode, patch: Patch): PastCall[] {
  const calls = (message.get('tool_calls')?.items(CALL_DEPTH) ?? []).map((call) =>
    pastCall(call.given('function') ?? call.given('custom') ?? call, call.get('id')?.string() ?? '', patch),
  );
  const legacy = message.given('function_call');
  const legacyName = legacy?.get('name')?.string();
  if (legacy && legacyName) calls.push(pastCall(legacy, legacyName, patch));
  return calls;
}

function pastCall(inner: JsonNode, id: string, patch: Patch): PastCall {
  const written = inner.given('arguments') ?? inner.given('input');
  return new EarlierCall(id, inner.get('name')?.string() ?? '', written, patch);
}
