import type { Entry } from '../core/history.ts';
import type { RequestRecord } from '../core/request-record.ts';
import { mayHaveFailed } from '../grounding/failure.ts';
import { reviewResults } from '../grounding/results.ts';
import { hideBoundInHistory } from '../policy/bind.ts';
import { instructionsFor } from '../policy/instructions.ts';
import type { Exchange } from '../protocols/exchange.ts';
import { traitsOf } from './plan-traits.ts';
import { note } from './recording.ts';
import type { RequestScope } from './scope.ts';
import type { Visit } from './visit.ts';

/** Takes out of the history what the model must not see, and marks the results that are failures. */
export function editHistory(scope: RequestScope, record: RequestRecord): void {
  const { parts, plan, conversation } = scope;
  const { calls, results } = parts.registry.catalog.historyChecks;
  const offered = traitsOf(plan, parts).definitions;
  if (calls) hideBoundInHistory(conversation.history, conversation.definitionOf);
  // Where no tool declares a check, only a failure is marked, and most histories hold none.
  if (!results && (offered.length === 0 || !conversation.history.entries().some(isSuspect))) return;
  for (const tool of reviewResults(conversation, offered)) note(record, tool, 'result_drift');
}

function isSuspect(entry: Entry): boolean {
  return entry.role === 'tool' && mayHaveFailed(entry);
}

/** Puts the request's tools and instructions in place, for every attempt. */
export function openExchange({ request, client }: Visit, scope: RequestScope, record: RequestRecord): Exchange {
  const { parts, plan, choice, caller } = scope;
  for (const { tool, kind } of traitsOf(plan, parts).notes) note(record, tool, kind);
  return request.open({ tools: plan.edits, choice, instructions: instructionsFor(parts.config, caller, plan) }, client);
}
