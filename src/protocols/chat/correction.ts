import { objectText } from '../../json/object-text.ts';
import type { Correction } from '../protocol.ts';
import { correctionText, EMPTY_REPLY, replayable } from '../replay.ts';
import { writeCall, writeInner } from './calls.ts';
import type { ChatChoice } from './completion.ts';
import { CALL_SIGNATURE_KEYS, SIGNED_KEYS } from './signatures.ts';

/** What providers demand back. Any other member of their own message may be refused in a request. */
const REASONING_KEYS = ['reasoning_content', 'reasoning', ...CALL_SIGNATURE_KEYS, ...SIGNED_KEYS];

/** The model's turn and what it is told, as messages with commas between them. */
export function correctionMessages(
  choice: ChatChoice,
  correction: Correction,
  legacy: boolean,
  withReasoning: boolean,
): string {
  const calls = replayable(choice.calls);
  const [first] = calls;
  const written = calls.map((call, at) => writeCall(call, withReasoning ? choice.callNodes[at] : undefined));
  const reasoning = withReasoning ? REASONING_KEYS : [];
  const turn = objectText([
    ['role', '"assistant"'],
    ['content', JSON.stringify(choice.text.trim() === '' ? (first ? null : EMPTY_REPLY) : choice.text)],
    ...reasoning.map((key) => [key, choice.message.given(key)?.text()] as const),
    legacy ? ['function_call', first && writeInner(first)] : ['tool_calls', first && `[${written.join()}]`],
  ]);
  const content = correctionText(correction);
  const replies: object[] =
    first && !legacy
      ? calls.map((call, at) => ({ role: 'tool', tool_call_id: call.id, content: correction.results[at]?.text }))
      : [first ? { role: 'function', name: first.name, content } : { role: 'user', content }];
  return [turn, ...replies.map((reply) => JSON.stringify(reply))].join();
}
