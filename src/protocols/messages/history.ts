import type { Entry, PastCall } from '../../core/history.ts';
import type { JsonNode } from '../../json/node.ts';
import type { Patch } from '../../json/patch.ts';
import { EarlierCall, Prompt, Reply, Result } from '../history-entries.ts';
import { readableIn } from '../result-content.ts';
import { typeOf } from './blocks.ts';
import { calledName } from './toolsets.ts';

/** Reads an item of `messages`, or the request's `system`. Rewrites go into `patch`. */
export function readEntries(message: JsonNode, patch: Patch): Entry[] {
  if (message.key === 'system') return [new Prompt('system', message)];
  const role = message.get('role')?.string();
  const content = message.given('content');
  const blocks = content?.items() ?? [];
  if (role === 'system') return [new Prompt('system', content)];
  if (role !== 'user') {
    const calls = () => blocks.filter((block) => typeOf(block) === 'tool_use').map((block) => pastCall(block, patch));
    return [new Reply(content, calls)];
  }
  if (blocks.length === 0) return [new Prompt('user', content)];
  return blocks.map((block) =>
    typeOf(block) === 'tool_result' ? result(block, patch) : new Prompt('user', readableIn(block)),
  );
}

function pastCall(block: JsonNode, patch: Patch): PastCall {
  return new EarlierCall(block.get('id')?.string() ?? '', calledName(block), block.given('input'), patch);
}

function result(block: JsonNode, patch: Patch): Result {
  const failed = block.get('is_error')?.boolean() === true || block.get('status')?.string() === 'failed';
  return new Result(block.get('tool_use_id')?.string() ?? '', block, 'content', patch, failed);
}
