import type { Answer } from '../protocols/protocol.ts';
import { findTextCalls } from '../repair/text-calls/find.ts';
import { signatureOf } from './call-signature.ts';
import type { Step } from './held-turn.ts';
import type { AnswerJudge } from './judge-answer.ts';
import { type ChoiceVerdict, firstFailing } from './judge-choice.ts';

interface Doubt {
  readonly step: Step;
  readonly verdicts: ChoiceVerdict[];
  readonly signature: string;
}

/** A call written as text may be an example or an echo, so the model is asked once whether it meant it. */
export class TextCallQuestion {
  /** The model has shown that it means the calls that it writes as text. */
  confirmed = false;
  #asked = false;
  #open: Doubt | undefined;

  /** Whether the question is all that stands between these verdicts and the client. */
  wouldAsk(verdicts: readonly ChoiceVerdict[], last: boolean): boolean {
    return !this.#asked && !last && verdicts.some(({ unconfirmed }) => unconfirmed) && !firstFailing(verdicts);
  }

  /** Returns the choice that the question is about. */
  ask(step: Step, verdicts: ChoiceVerdict[]): number {
    const choice = verdicts.findIndex(({ unconfirmed }) => unconfirmed);
    this.#asked = true;
    this.#open = { step, verdicts, signature: signatureOf(verdicts[choice]?.unconfirmed ?? []) };
    return choice;
  }

  /** Takes the answer to an open question. A real call, or the same text call again, means yes. */
  isDeclinedBy({ choices }: Answer, { textCallTools }: AnswerJudge): boolean {
    if (!this.#open || !textCallTools) return false;
    const { signature } = this.#open;
    const written = choices.flatMap(({ text }) => findTextCalls(text, textCallTools) ?? []);
    this.confirmed = written.length > 0 && written.every(({ calls }) => signatureOf(calls) === signature);
    const meant = this.confirmed || choices.some(({ calls, rejection }) => calls.length > 0 || rejection !== undefined);
    if (meant) this.#open = undefined;
    return !meant;
  }

  /** The answer that was in doubt, with its verdicts as text. */
  withdraw(): Doubt {
    const doubt = this.#open as Doubt;
    this.#open = undefined;
    return doubt;
  }
}
