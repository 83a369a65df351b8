import type { AttemptRecord, CallRecord, RequestRecord } from '../../core/request-record.ts';
import { UNKNOWN_TOOL } from '../audit/filter.ts';
import { ALL_TOOLS, bump, type Counts, faultName, REPAIR, type Tally } from './tally.ts';

/** Adds a request to its model's row, and to the row of each tool that it called. */
export function countRequest(tally: Tally, record: RequestRecord): void {
  bump(tally.row(record.model, ALL_TOOLS), record.outcome);
  const called = new Set<string>();
  for (const [position, attempt] of record.attempts.entries()) {
    const whole = tally.row(attempt.model, ALL_TOOLS);
    if (attempt.verdict !== 'failed') bump(whole, 'answers');
    bump(whole, 'inputTokens', attempt.usage?.input ?? 0);
    bump(whole, 'outputTokens', attempt.usage?.output ?? 0);
    for (const { keyword, field } of attempt.faults) bump(whole, faultName(keyword, field));
    for (const kind of attempt.repairs ?? []) bump(whole, `${REPAIR}${kind}`);

    for (const call of attempt.calls) {
      const tool = call.tool ?? UNKNOWN_TOOL;
      const own = tally.row(attempt.model, tool);
      if (!called.has(tool)) bump(own, record.outcome);
      called.add(tool);
      if (call.version !== undefined) bump(own, 'registeredCalls');
      for (const { keyword, field } of call.faults) bump(own, faultName(keyword, field));
      countCall(own, call, position === 0);
      countCall(whole, call, position === 0);
    }
    const next = record.attempts[position + 1];
    if (next && attempt.verdict === 'rejected') countCorrection(tally, attempt, next);
  }
}

function countCall(counts: Counts, { faults, repairs }: CallRecord, first: boolean): void {
  bump(counts, 'calls');
  if (first) bump(counts, 'firstCalls');
  if (faults.length > 0) bump(counts, 'faultyCalls');
  else if (repairs.length > 0) bump(counts, 'repairedCalls');
  else if (first) bump(counts, 'validFirstCalls');
  for (const kind of repairs) bump(counts, `${REPAIR}${kind}`);
}

/** A correction costs the whole of the next attempt. It is charged to the model, and to each tool, that was at fault. */
function countCorrection(tally: Tally, rejected: AttemptRecord, { usage }: AttemptRecord): void {
  const faulty = rejected.calls.filter(({ faults }) => faults.length > 0).map(({ tool }) => tool ?? UNKNOWN_TOOL);
  for (const tool of new Set([ALL_TOOLS, ...faulty])) {
    const counts = tally.row(rejected.model, tool);
    bump(counts, 'corrections');
    bump(counts, 'correctionInput', usage?.input ?? 0);
    bump(counts, 'correctionOutput', usage?.output ?? 0);
  }
}
