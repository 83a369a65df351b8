import type { Entry, History } from '../core/history.ts';
import { Conversation } from '../grounding/conversation.ts';
import { type ChoiceVerdict, hasFaults } from './judge-choice.ts';
import type { RequestScope } from './scope.ts';

/** A call that a rule answered in the app's place. */
export interface SkippedCall {
  readonly name: string;
  readonly arguments: string;
  readonly result: string;
}

/** None for a turn with a fault, since the model then gets no result. */
export function skippedIn(verdict: ChoiceVerdict): SkippedCall[] {
  if (hasFaults(verdict)) return [];
  return verdict.calls.flatMap(({ call, skip }) =>
    skip === undefined ? [] : { name: call.name, arguments: call.arguments, result: skip },
  );
}

/** The model has had these results, so the checks on its later answers must see them too. */
export function withSkipped(scope: RequestScope, skipped: readonly SkippedCall[]): RequestScope {
  if (skipped.length === 0) return scope;
  const { history, definitionOf } = scope.conversation;
  const added = skipped.flatMap(entriesOf);
  const extended: History = {
    complete: history.complete,
    entries: () => [...history.entries(), ...added],
    *backwards() {
      yield* added.toReversed();
      yield* history.backwards();
    },
  };
  return { ...scope, conversation: new Conversation(extended, definitionOf, scope.parts.schemas) };
}

/** They are not in the client's request, so there is nothing to rewrite. */
function entriesOf({ result, ...call }: SkippedCall): Entry[] {
  const id = 'skipped';
  const rewrite = (): void => {};
  return [
    { role: 'assistant', text: '', calls: [{ ...call, id, rewrite }] },
    { role: 'tool', text: result, callId: id, isError: false, fromRule: true, rewrite },
  ];
}
