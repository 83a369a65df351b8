import type { RequestRecord } from '../core/request-record.ts';
import { callFault } from '../core/verdict.ts';
import type { Approval } from '../policy/approval.ts';
import { type Approvals, type HeldRequest, pendingError } from '../policy/approvals.ts';
import { signatureOf } from './call-signature.ts';
import { denial } from './feedback.ts';
import { covers, heldCalls, needsApproval, type Step, storeSteps } from './held-turn.ts';
import { reject } from './judge-call.ts';
import { type ChoiceVerdict, hasFaults } from './judge-choice.ts';
import type { Visit } from './visit.ts';

/** Judges the held turn again, under the key and the rules as they are after the wait. */
type Rejudge = () => Promise<ChoiceVerdict[]>;

/** Gets a person's decision on the turns of one request. */
export class SignOff {
  readonly #approvals: Approvals;
  readonly #visit: Visit;
  readonly #record: RequestRecord;
  readonly #request: HeldRequest;
  /** What the model was told of each denied call, so that repeating one does not trouble the person again. */
  readonly #denied = new Map<string, string>();

  constructor(approvals: Approvals, visit: Visit, record: RequestRecord) {
    this.#approvals = approvals;
    this.#visit = visit;
    this.#record = record;
    const selection = visit.headers['x-callgate-tools'];
    this.#request = {
      body: visit.body,
      variant: visit.protocol.name + (selection === undefined ? '' : `:${selection}`),
    };
  }

  /** The approval that an earlier copy of this request left. */
  find(): Promise<Approval | undefined> {
    // While the store is down the model is asked, and only a turn that needs approval fails.
    return this.#approvals.find(this.#visit.caller, this.#request).catch(() => undefined);
  }

  /** Returns verdicts that need nobody's approval any more: granted, denied or faulty. */
  async obtain(steps: readonly Step[], verdicts: ChoiceVerdict[], rejudge: Rejudge): Promise<ChoiceVerdict[]> {
    this.#rejectDenied(verdicts);
    if (verdicts.some(hasFaults) || !needsApproval(verdicts)) return verdicts;
    const approval = await this.#approvals.hold({
      caller: this.#visit.caller,
      request: this.#request,
      calls: heldCalls(verdicts),
      turn: storeSteps(steps),
    });
    this.#record.approval = approval.id;
    // A copy of this request got there first with other calls. Sending it again resumes that turn.
    if (!covers(approval, verdicts)) throw pendingError(approval.id);
    return this.resume(approval, steps, rejudge);
  }

  async resume({ id }: Approval, steps: readonly Step[], rejudge: Rejudge): Promise<ChoiceVerdict[]> {
    const { cancellation } = this.#visit.client;
    this.#record.approval = id;
    const approval = await this.#approvals.wait(id, cancellation);
    const verdicts = await rejudge();
    // A grant is good once, so it is not spent on a client that has left.
    if (cancellation.reason) throw cancellation.reason;
    await this.#approvals.consume(id);
    if (approval.status === 'denied') this.#deny(verdicts, denial(approval.decision?.reason));
    return covers(approval, verdicts) ? verdicts : this.obtain(steps, verdicts, rejudge);
  }

  #deny(verdicts: readonly ChoiceVerdict[], message: string): void {
    const calls = verdicts.flatMap((verdict) => verdict.calls);
    const held = calls.filter(({ why }) => why !== undefined);
    for (const { call } of held.length > 0 ? held : calls) this.#denied.set(signatureOf([call]), message);
    this.#rejectDenied(verdicts);
  }

  #rejectDenied(verdicts: readonly ChoiceVerdict[]): void {
    if (this.#denied.size === 0) return;
    for (const verdict of verdicts.flatMap(({ calls }) => calls)) {
      const message = this.#denied.get(signatureOf([verdict.call]));
      if (message !== undefined) reject(verdict, [callFault('denied', message)]);
    }
  }
}
