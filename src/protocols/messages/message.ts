import type { Call, Choice, Ending, Usage } from '../../core/turn.ts';
import type { JsonNode } from '../../json/node.ts';
import type { Answer } from '../protocol.ts';
import { garbled, refuseAmbiguous, throwIfError } from '../provider-json.ts';
import { type BlockKind, kindOf, readCall } from './blocks.ts';
import { calledName } from './toolsets.ts';

export interface Block {
  readonly node: JsonNode;
  readonly kind: BlockKind;
  /** Empty unless it is a text block. */
  readonly text: string;
  readonly call: Call | undefined;
}

export interface Message extends Answer {
  readonly choices: readonly [Choice];
  readonly blocks: readonly Block[];
}

export const MESSAGE_KEYS: ReadonlySet<string> = new Set(['type', 'content', 'stop_reason', 'usage']);
const WITHDRAWN = 'This tool has been withdrawn from the conversation. Do not call it.';
const NOT_ENFORCED = 'The output did not match its schema. Send it again, exactly as the schema says.';
const STOPPED = 'A stop sequence cut the calls off. Send them again, without text that the request stops at.';

export function readMessage(root: JsonNode, withdrawn: ReadonlySet<string>): Message {
  throwIfError(root);
  refuseAmbiguous(root, MESSAGE_KEYS);
  const content = root.get('content');
  if (content?.kind !== 'array') throw garbled('has no list of content blocks');
  const reason = root.get('stop_reason')?.string();
  const verdict = reason === 'schema_enforcement_failed' ? NOT_ENFORCED : undefined;
  const turnDefect = reason === 'stop_sequence' && root.given('stop_sequence') ? STOPPED : verdict;

  const calls: Call[] = [];
  const blocks = content.items().map((node): Block => {
    const kind = kindOf(node);
    if (kind !== 'call')
      return { node, kind, text: (kind === 'text' && node.get('text')?.string()) || '', call: undefined };
    const call = readCall(node, calls.length, withdrawn.has(calledName(node)) ? WITHDRAWN : turnDefect);
    calls.push(call);
    return { node, kind, text: '', call };
  });
  const choice = {
    text: blocks.map(({ text }) => text).join(''),
    calls,
    ending: endingOf(reason, calls.length > 0),
    rejection: calls.length === 0 ? verdict : undefined,
  };
  return { root, choices: [choice], blocks, usage: readUsage(root.given('usage')) };
}

function endingOf(reason: string | undefined, hasCalls: boolean): Ending {
  if (reason === 'max_tokens' || reason === 'model_context_window_exceeded' || reason === 'server_timeout') {
    return 'truncated';
  }
  if (!hasCalls && (reason === 'pause_turn' || reason === 'compaction')) return 'paused';
  return reason === 'refusal' ? 'refused' : 'complete';
}

/** Anthropic counts cached tokens apart from `input_tokens`. */
function readUsage(usage: JsonNode | undefined): Usage | undefined {
  if (!usage) return undefined;
  const count = (key: string): number => usage.get(key)?.number() ?? 0;
  const input = count('input_tokens') + count('cache_read_input_tokens') + count('cache_creation_input_tokens');
  return { input, output: count('output_tokens') };
}
