import type { ProviderError } from '../../core/errors.ts';
import type { JsonNode } from '../../json/node.ts';
import { errorObject } from '../error-object.ts';
import { REFUSAL_KEY } from './answer.ts';
import { outputItem } from './input.ts';
import { CALL_FORMS, typeOf } from './items.ts';

const UNANSWERED = /^No tool output found for (function|custom tool) call ([\w.:-]*[\w-])/;
/** The gateway cannot tell a call that it withheld from one that the app ran and left unanswered. */
const NO_RESULT = 'No result is available for this call.';

/** Groq validates calls itself, and answers a bad one with an error. That counts as a failed attempt. */
export function refusalAsAnswer(error: ProviderError, request: JsonNode): Buffer | undefined {
  const { code, message } = errorObject(error);
  if (code !== 'tool_use_failed') return undefined;
  const answer = {
    id: 'resp_callgate',
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model: request.get('model')?.string(),
    status: 'completed',
    output: [],
    [REFUSAL_KEY]: String(message),
  };
  return Buffer.from(JSON.stringify(answer));
}

/** The item that the provider misses, if a stored turn ends on a withheld call and no id was left to carry a note. */
export function missingResult(error: ProviderError, request: JsonNode): string | undefined {
  const [, kind, callId] = UNANSWERED.exec(String(errorObject(error).message)) ?? [];
  if (!callId || !goesOnWithoutResults(request)) return undefined;
  return outputItem(CALL_FORMS[kind === 'function' ? 'function' : 'custom'].type, callId, NO_RESULT);
}

/** An app that answers some calls and forgets others gets the provider's error. */
function goesOnWithoutResults(request: JsonNode): boolean {
  const stored = request.given('previous_response_id') ?? request.given('conversation');
  const items = request.get('input')?.items() ?? [];
  return stored !== undefined && !items.some((item) => /_call(?:_output)?$/.test(typeOf(item)));
}
