import { newCallId } from '../core/ids.ts';
import type { Call } from '../core/turn.ts';
import { callFault } from '../core/verdict.ts';
import { wait } from '../outbound/wait.ts';
import { expandParallelWrapper } from '../repair/parallel-wrapper.ts';
import { type CallVerdict, judgeCall, reject } from './judge-call.ts';
import type { Scope } from './scope.ts';

/** One fault stops the turn. More are looked for only to tell the model. */
const MOST_FAULTY = 32;
const UNCHECKED = callFault('unchecked', 'Not checked, because too many calls in this turn have faults.');
/** How long a turn with many calls may keep other requests waiting. */
const SLICE_MS = 20;

/** Judges the calls of one turn: each by itself, then as a set. */
export async function judgeCalls(calls: readonly Call[], scope: Scope): Promise<CallVerdict[]> {
  const verdicts: CallVerdict[] = [];
  let faulty = 0;
  let sliceEnd = performance.now() + SLICE_MS;
  for (const call of calls) {
    const unwrap = scope.caller.settings.repair && !scope.plan.tools.has(call.name);
    const inner = unwrap ? expandParallelWrapper(call) : undefined;
    for (const each of inner ?? [call]) {
      if (performance.now() > sliceEnd) {
        await wait(0, scope.cancellation);
        sliceEnd = performance.now() + SLICE_MS;
      }
      const verdict = faulty < MOST_FAULTY ? await judgeCall(each, scope) : unchecked(each);
      if (verdict.faults.length > 0) faulty++;
      if (inner) verdict.repairs.push('parallel_wrapper');
      if (each.origin === undefined) verdict.repairs.push('text_call');
      verdicts.push(verdict);
      if (verdict.error) return verdicts;
    }
  }
  if (scope.choice.single) {
    const fault = callFault('tool_choice', 'Only one call may be made in a turn. Make the others in later turns.');
    for (const verdict of verdicts.slice(1)) reject(verdict, [fault, ...verdict.faults]);
  }
  giveDistinctIds(verdicts);
  return verdicts;
}

function unchecked(sent: Call): CallVerdict {
  return { sent, call: sent, route: [], faults: [UNCHECKED], repairs: [] };
}

/** An app pairs results with calls by id, so this is done even where repairs are off. */
function giveDistinctIds(verdicts: readonly CallVerdict[]): void {
  const taken = new Set<string>(['']);
  for (const verdict of verdicts) {
    if (taken.has(verdict.call.id)) {
      verdict.call = { ...verdict.call, id: newCallId() };
      const written = verdict.repairs.includes('text_call') || verdict.repairs.includes('parallel_wrapper');
      if (!written) verdict.repairs.push('call_id');
    }
    taken.add(verdict.call.id);
  }
}
