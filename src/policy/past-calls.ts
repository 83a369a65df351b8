import type { PastCall } from '../core/history.ts';
import { isObject, type JsonObject } from '../core/values.ts';
import type { Conversation } from '../grounding/conversation.ts';
import { reportsFailure, resultValue } from '../grounding/failure.ts';
import type { PastResult } from '../grounding/past-result.ts';
import { Failure } from '../schema/expression/values.ts';

const UNDECIDED = new Failure('the failedWhen of an earlier call could not be evaluated');

/** Every call of a turn, on every attempt, meets the same history. */
const described = new WeakMap<Conversation, JsonObject[]>();

/** `history` in rules: the earlier calls, oldest first. Arguments and results are parsed only if a rule reads them. */
export function pastCalls(conversation: Conversation): JsonObject[] {
  const known = described.get(conversation);
  if (known) return known;
  const answers = new Map([...conversation.results().values()].map((result) => [result.call, result]));
  const calls = conversation.history.entries().flatMap((entry) => (entry.role === 'assistant' ? entry.calls : []));
  const past = calls.map((call) => describe(call, answers.get(call)));
  described.set(conversation, past);
  return past;
}

function describe(call: PastCall, { entry: answer, tool }: Partial<PastResult> = {}): JsonObject {
  let args: unknown;
  let result: { value: unknown } | undefined;
  let failed: boolean | Failure | undefined;
  return {
    name: call.name,
    get args() {
      args ??= resultValue(call.arguments);
      return isObject(args) ? args : {};
    },
    get result() {
      result ??= { value: answer ? resultValue(answer.text) : null };
      return result.value;
    },
    get failed() {
      const undecided = answer?.fromRule ? false : UNDECIDED;
      failed ??= !answer || answer.isError || (reportsFailure(answer.text, tool?.answer?.failedWhen) ?? undecided);
      return failed;
    },
  };
}
