import type { Caller } from '../core/caller.ts';
import { GateError } from '../core/errors.ts';
import type { HttpBinding, ToolDefinition } from '../core/tool.ts';
import { excerpt } from '../core/values.ts';
import { judgeResult, withoutMarks } from '../grounding/judge-result.ts';
import { objectText } from '../json/object-text.ts';
import { parseStrict } from '../json/parse-strict.ts';
import type { ServiceResult } from '../outbound/services.ts';
import { isIdempotent, timeoutMsOf, toolRequest } from '../outbound/tool-request.ts';
import { wait } from '../outbound/wait.ts';
import { type DeliveredCall, Delivery, type DeliveryState } from '../policy/delivery.ts';
import { lonePlan } from './check-alone.ts';
import type { GateParts } from './parts.ts';

type RunnableTool = ToolDefinition & { readonly http: HttpBinding };

const POLL_MS = 100;
/** Time for a replica to store its result, after the service's own time is up. */
const GRACE_MS = 2000;
const LONGEST_ERROR = 8000;
const UNKNOWN =
  'The outcome is unknown: the action may or may not have happened. Do not repeat it. Tell the user to check.';

/** Throws unless the caller may run this call. The function that it returns runs it at most once, and gives its result. */
export async function admitRun(parts: GateParts, caller: Caller, call: DeliveredCall): Promise<() => Promise<string>> {
  const delivery = new Delivery(parts.store, caller, call);
  const { toolVersion, result } = (await delivery.read()).state;
  // What has run stays known, whatever has become of the tool.
  if (result !== undefined) return async () => result;
  const tool = lonePlan(parts, caller, `${call.name}@${toolVersion}`).tools.get(call.name)?.registered?.governing;
  if (!tool?.http) throw new GateError('forbidden', `${call.name} can no longer be run for this caller.`);
  const runnable = { ...tool, http: tool.http };
  return () => runOnce(parts, delivery, runnable, call.arguments);
}

async function runOnce(
  parts: GateParts,
  delivery: Delivery,
  tool: RunnableTool,
  argumentsText: string,
): Promise<string> {
  for (;;) {
    const { state, version } = await delivery.read();
    if (state.result !== undefined) return state.result;
    if (Date.now() < (state.runsUntil ?? 0)) {
      await wait(POLL_MS, undefined);
      continue;
    }
    if (state.runsUntil !== undefined && !isIdempotent(tool.http)) {
      return failure(parts, tool, { outcome: 'unknown', reason: 'The gateway stopped while the call was running.' });
    }
    // The claim is durable before anything is sent, so a crash can never lead to a second run.
    const claimed: DeliveryState = { ...state, runsUntil: Date.now() + timeoutMsOf(tool.http) + GRACE_MS };
    if (!(await delivery.write(claimed, version))) continue;
    const result = await run(parts, tool, argumentsText, state.idempotencyKey);
    // The caller gets a result even if it cannot be stored. A repeat then finds the claim alone.
    await delivery.write({ ...claimed, result }).catch(() => false);
    return result;
  }
}

async function run(
  parts: GateParts,
  tool: RunnableTool,
  argumentsText: string,
  idempotencyKey: string,
): Promise<string> {
  const request = toolRequest(tool.http, argumentsText, idempotencyKey);
  if (typeof request === 'string') return failure(parts, tool, { outcome: 'failed', reason: request });
  const result = await parts.services.call(request);
  if (result.outcome !== 'answered' || result.status >= 300) return failure(parts, tool, result);
  return judgeResult(tool, result.body || `{"status":${result.status}}`, false, parts.schemas).text;
}

/** A failure in words that the model can act on. The service's own words pass `answer.hide` first. */
function failure({ schemas }: GateParts, tool: RunnableTool, result: ServiceResult): string {
  const mark = (text: string): string => judgeResult(tool, text, true, schemas).text;
  if (result.outcome !== 'answered') {
    const error = result.outcome === 'unknown' ? `${result.reason} ${UNKNOWN}` : result.reason;
    return mark(JSON.stringify({ error, outcome: result.outcome }));
  }
  const { status, body } = result;
  const unknown = status >= 500 && !isIdempotent(tool.http);
  const advice = unknown ? UNKNOWN : status === 400 || status === 422 ? 'Correct the arguments, or ask the user.' : '';
  const response = excerpt(withoutMarks(mark(body)), LONGEST_ERROR);
  return mark(
    objectText([
      ['error', JSON.stringify(`The service answered with status ${status}. ${advice}`.trim())],
      ['outcome', unknown ? '"unknown"' : '"failed"'],
      ['response', parseStrict(response).ok ? response : JSON.stringify(response)],
    ]),
  );
}
