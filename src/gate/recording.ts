import { pointerKeys } from '../core/pointer.ts';
import type { AttemptRecord, CallRecord, RequestRecord } from '../core/request-record.ts';
import type { Fault } from '../core/verdict.ts';
import { JsonNode } from '../json/node.ts';
import { Patch } from '../json/patch.ts';
import type { CallVerdict } from './judge-call.ts';
import { type ChoiceVerdict, hasFaults } from './judge-choice.ts';
import type { GateParts } from './parts.ts';

const LONGEST_ARGUMENTS = 64 * 1024;
const MOST_CALLS = 128;

/** Writes the verdicts on one answer into its record. Nothing that the model wrote goes in, unless the operator asks. */
export function recordVerdicts(attempt: AttemptRecord, verdicts: readonly ChoiceVerdict[], parts: GateParts): void {
  attempt.calls = [];
  attempt.faults = [];
  attempt.repairs = undefined;
  let repaired = false;
  for (const { reply, calls } of verdicts) {
    for (const fault of reply.faults) attempt.faults.push(placeOf(fault));
    if (reply.repairs.length > 0) attempt.repairs = [...(attempt.repairs ?? []), ...reply.repairs];
    repaired ||= reply.repairs.length > 0 || calls.some(({ repairs }) => repairs.length > 0);
    for (const call of calls.slice(0, MOST_CALLS)) attempt.calls.push(callRecord(call, parts));
  }
  attempt.verdict = verdicts.some(hasFaults) ? 'rejected' : repaired ? 'repaired' : 'passed';
}

/** Notes the called tools whose own schema does not mean all that it says. */
export function noteSchemas(record: RequestRecord, verdicts: readonly ChoiceVerdict[], { schemas }: GateParts): void {
  for (const { calls } of verdicts) {
    for (const { tool } of calls) {
      const text = tool?.schemaTexts[0];
      if (!tool || tool.registered || text === undefined) continue;
      const { unusable, ignored } = schemas.get(text);
      if (unusable || ignored.length > 0) note(record, tool.name, unusable ? 'schema_unusable' : 'schema_ignored');
    }
  }
}

export function note(record: RequestRecord, tool: string, kind: NonNullable<RequestRecord['notes']>[0]['kind']): void {
  record.notes ??= [];
  if (!record.notes.some((known) => known.tool === tool && known.kind === kind)) record.notes.push({ tool, kind });
}

function placeOf({ field, keyword }: Fault): CallRecord['faults'][0] {
  return { field, keyword };
}

function callRecord(verdict: CallVerdict, { config }: GateParts): CallRecord {
  const { tool, faults, repairs, rules } = verdict;
  return {
    tool: tool?.name,
    version: tool?.registered?.version,
    faults: faults.map(placeOf),
    repairs,
    rules,
    arguments: config.audit.arguments ? recordedArguments(verdict) : undefined,
  };
}

/** Only in arguments that fit the schema is it known where a sensitive value stands. */
function recordedArguments({ tool, route, sent, checkedArguments }: CallVerdict): string | undefined {
  if (!tool || sent.arguments.length > LONGEST_ARGUMENTS) return undefined;
  const sensitive = [...new Set([tool, ...route].flatMap(({ registered }) => registered?.governing.sensitive ?? []))];
  if (sensitive.length === 0) return sent.arguments;
  if (checkedArguments === undefined || sensitive.includes('')) return undefined;
  const root = JsonNode.parse(checkedArguments);
  const patch = new Patch(root);
  for (const pointer of sensitive) removeAt(patch, root, pointerKeys(pointer));
  return patch.text();
}

function removeAt(patch: Patch, parent: JsonNode, [key, ...rest]: string[]): void {
  for (const [index, child] of parent.children().entries()) {
    if (key !== '*' && key !== (child.key ?? String(index))) continue;
    if (rest.length === 0) patch.remove(parent, child);
    else removeAt(patch, child, rest);
  }
}

/** Adds an attempt, which stands as failed until its answer has been judged. */
export function beginAttempt(record: RequestRecord): AttemptRecord {
  const attempt: AttemptRecord = {
    upstream: undefined,
    model: record.model,
    retries: 0,
    verdict: 'failed',
    calls: [],
    faults: [],
    repairs: undefined,
    usage: undefined,
    startMs: Date.now() - record.time,
    upstreamMs: 0,
    judgeMs: 0,
  };
  record.attempts.push(attempt);
  return attempt;
}
