import type { ProviderError } from '../../core/errors.ts';
import type { JsonNode } from '../../json/node.ts';
import { errorObject } from '../error-object.ts';
import { REFUSAL_KEY } from './answer.ts';
import { outputItem } from './input.ts';
import { CALL_FORMS, typeOf } from './items.ts';

const UNANSWERED = /^No tool output found for (function|custom tool) call ([\w.:-]*[\w-])/;
/** The gateway cannot tell a call that it withheld from one that the app ran and left unanswered. */
const NO_RESULT = 'No result is available for this call.';

/**
 * A provider's error as a failed attempt, in two cases. Groq validates calls itself, and answers a bad one with an
 * error. And a stored turn may end on a call that the gateway withheld, where no id was left to carry a note.
 */
export function refusalAsAnswer(error: ProviderError, request: JsonNode): Buffer | undefined {
  const { code, message } = errorObject(error);
  const [, kind, callId] = (goesOnWithoutResults(request) && UNANSWERED.exec(String(message))) || [];
  if (code !== 'tool_use_failed' && !callId) return undefined;
  const { type } = CALL_FORMS[kind === 'function' ? 'function' : 'custom'];
  const answer = {
    id: 'resp_callgate',
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model: request.get('model')?.string(),
    status: 'completed',
    output: [],
    [REFUSAL_KEY]: { message, missing: callId && outputItem(type, callId, NO_RESULT) },
  };
  return Buffer.from(JSON.stringify(answer));
}

/** An app that answers some calls and forgets others gets the provider's error. */
function goesOnWithoutResults(request: JsonNode): boolean {
  const stored = request.given('previous_response_id') ?? request.given('conversation');
  const items = request.get('input')?.items() ?? [];
  return stored !== undefined && !items.some((item) => /_call(?:_output)?$/.test(typeOf(item)));
}
