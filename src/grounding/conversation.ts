import { GateError } from '../core/errors.ts';
import type { Entry, History, PastCall } from '../core/history.ts';
import type { ToolDefinition } from '../core/tool.ts';
import type { Schemas } from '../schema/schemas.ts';
import { PastResult } from './past-result.ts';
import { Source } from './source.ts';

/** A request's history as the checks see it. Nothing is read until a check asks. */
export class Conversation {
  readonly history: History;
  /** The governing definition of any registered tool, offered or not. */
  readonly definitionOf: (toolName: string) => ToolDefinition | undefined;
  readonly #schemas: Schemas;
  #results: Map<Entry, PastResult> | undefined;
  #newestResults: PastResult[] | undefined;
  #newestPrompts: Source[] | undefined;

  constructor(history: History, definitionOf: (toolName: string) => ToolDefinition | undefined, schemas: Schemas) {
    this.history = history;
    this.definitionOf = definitionOf;
    this.#schemas = schemas;
  }

  /** Oldest first. */
  results(): ReadonlyMap<Entry, PastResult> {
    this.#results ??= this.#pairResults();
    return this.#results;
  }

  newestResults(): readonly PastResult[] {
    this.#newestResults ??= [...this.results().values()].reverse();
    return this.#newestResults;
  }

  /** The user and system messages. With the results they are all the sources: the model's own words are none. */
  newestPrompts(): readonly Source[] {
    this.#newestPrompts ??= this.history
      .entries()
      .filter(({ role }) => role === 'user' || role === 'system')
      .map((entry) => new Source(entry))
      .reverse();
    return this.#newestPrompts;
  }

  /** Ids get reused: a result answers the latest round with its id, whose calls are answered in order. */
  #pairResults(): Map<Entry, PastResult> {
    const results = new Map<Entry, PastResult>();
    const asked = new Map<string, { round: number; calls: PastCall[]; answered: number }>();
    let round = 0;
    for (const entry of this.history.entries()) {
      if (entry.role === 'assistant') {
        for (const call of entry.calls) {
          const sameId = asked.get(call.id);
          if (sameId?.round === round) sameId.calls.push(call);
          else asked.set(call.id, { round, calls: [call], answered: 0 });
        }
        continue;
      }
      round++;
      if (entry.role !== 'tool') continue;
      const sameId = asked.get(entry.callId);
      const call = sameId && (sameId.calls[sameId.answered++] ?? sameId.calls.at(-1));
      const origin = { call, tool: call && this.definitionOf(call.name), round: sameId?.round ?? round };
      results.set(entry, new PastResult(entry, origin, this.#schemas));
    }
    return results;
  }
}

export function missingHistory(tool: ToolDefinition, check: string): GateError {
  return new GateError(
    'check_failed',
    `The "${check}" check of ${tool.name} needs earlier turns that this request does not hold. ` +
      'Send the whole conversation, with each call before its result, instead of referring to a stored one.',
  );
}
