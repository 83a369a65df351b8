import type { Approval, HeldCall } from '../policy/approval.ts';
import type { Exchange } from '../protocols/exchange.ts';
import type { Answer, Correction } from '../protocols/protocol.ts';
import type { ChoiceVerdict } from './judge-choice.ts';
import type { SkippedCall } from './skipped-calls.ts';

/** One model answer, and what the model was told about it. */
export interface Step {
  readonly answer: Answer;
  readonly upstream: string;
  correction?: Correction;
  skipped?: readonly SkippedCall[];
}

type StoredStep = Omit<Step, 'answer'> & { readonly answer: string };

/** Every step is kept, since reasoning is signed over all that came before it. */
export function storeSteps(steps: readonly Step[]): string {
  return JSON.stringify(steps.map((step): StoredStep => ({ ...step, answer: step.answer.root.bytes.toString() })));
}

/** Brings a fresh exchange to where the held request stood. */
export function restoreSteps(turn: string, exchange: Exchange): Step[] {
  return (JSON.parse(turn) as StoredStep[]).map((stored) => {
    const step = { ...stored, answer: exchange.restore(Buffer.from(stored.answer)) };
    if (step.correction) exchange.correct(step.answer, step.correction);
    return step;
  });
}

export function heldCalls(verdicts: readonly ChoiceVerdict[]): HeldCall[] {
  return verdicts.flatMap(({ calls }) =>
    calls.map(({ call, why }) => ({ name: call.name, arguments: call.arguments, why })),
  );
}

/** A grant is for those exact calls. */
export function covers({ held }: Approval, verdicts: readonly ChoiceVerdict[]): boolean {
  const calls = heldCalls(verdicts);
  return (
    held?.calls.length === calls.length &&
    held.calls.every((call, at) => call.name === calls[at]?.name && call.arguments === calls[at].arguments)
  );
}

/** A turn with a skipped call never reaches the app, so no grant is spent on its other calls. */
export function needsApproval(verdicts: readonly ChoiceVerdict[]): boolean {
  const anySkipped = verdicts.some(({ calls }) => calls.some(({ skip }) => skip !== undefined));
  return verdicts.some(({ calls }) =>
    calls.some(({ why, skip }) => why !== undefined && (skip !== undefined || !anySkipped)),
  );
}
