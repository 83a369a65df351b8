import type { Headers } from '../core/errors.ts';
import type { AttemptRecord, Outcome, RequestRecord } from '../core/request-record.ts';
import type { Exchange } from '../protocols/exchange.ts';
import type { Correction, DeliveredChoice } from '../protocols/protocol.ts';
import { remainingText } from '../protocols/text-flow.ts';
import { Asker } from './asker.ts';
import { signatureOf } from './call-signature.ts';
import { deliverable } from './deliverable.ts';
import { exhaustedError, exhaustedReply } from './exhausted.ts';
import { CONFIRM_TEXT_CALL, callResults } from './feedback.ts';
import { restoreSteps, type Step } from './held-turn.ts';
import { AnswerJudge } from './judge-answer.ts';
import { type ChoiceVerdict, firstFailing, hasFaults } from './judge-choice.ts';
import type { GateParts } from './parts.ts';
import { traitsOf } from './plan-traits.ts';
import { editHistory, openExchange } from './prepare.ts';
import { beginAttempt, recordVerdicts } from './recording.ts';
import { type RequestScope, scopeOf } from './scope.ts';
import { SignOff } from './sign-off.ts';
import { skippedIn, withSkipped } from './skipped-calls.ts';
import { TextCallQuestion } from './text-call-question.ts';
import type { Visit } from './visit.ts';

/** The one loop: ask, judge, then deliver or correct. It knows no protocol. */
export class Enforcement {
  readonly exchange: Exchange;
  readonly #parts: GateParts;
  readonly #visit: Visit;
  readonly #record: RequestRecord;
  readonly #asker: Asker;
  readonly #signOff: SignOff | undefined;
  readonly #textCalls = new TextCallQuestion();
  /** As the request has it, without skipped calls. */
  #scope: RequestScope;
  #judge: AnswerJudge;
  #steps: Step[] = [];
  /** The provider's headers on its latest answer. */
  #headers: Headers = {};
  /** The keywords of the faults that the model has been told of. */
  readonly #told: string[] = [];
  #lastRejected: string | undefined;

  constructor(scope: RequestScope, visit: Visit, record: RequestRecord) {
    const { parts, plan } = scope;
    editHistory(scope, record);
    this.exchange = openExchange(visit, scope, record);
    this.#parts = parts;
    this.#visit = visit;
    this.#record = record;
    this.#asker = new Asker(parts, visit, this.exchange);
    this.#scope = scope;
    this.#judge = this.#newJudge();
    if (traitsOf(plan, parts).mayNeedApproval) this.#signOff = new SignOff(parts.approvals, visit, record);
  }

  /** Resolves once the client has its answer. */
  async run(): Promise<void> {
    let verdicts = this.#signOff && (await this.#resume(this.#signOff));
    for (;;) {
      verdicts ??= await this.#attempt();
      const failing = firstFailing(verdicts);
      if (failing === undefined && !this.#textCalls.wouldAsk(verdicts, this.#isLast)) {
        return this.#deliver(await deliverable(verdicts, this.#judge.scope));
      }
      if (failing === undefined) this.#askAboutTextCall(verdicts);
      else if (this.#isLast || this.#repeatsItself(failing)) return this.#giveUp(failing);
      else this.#correctChoice(verdicts.indexOf(failing), failing);
      verdicts = undefined;
    }
  }

  get #step(): Step {
    return this.#steps.at(-1) as Step;
  }

  get #attemptRecord(): AttemptRecord {
    return this.#record.attempts.at(-1) as AttemptRecord;
  }

  get #isLast(): boolean {
    return this.#record.attempts.length >= this.#visit.caller.settings.maxAttempts;
  }

  /** A skipped call has had its result. */
  get #demandMet(): boolean {
    return this.#steps.some(({ skipped }) => skipped?.length);
  }

  async #attempt(): Promise<ChoiceVerdict[]> {
    await this.#ask();
    const declined = this.#textCalls.isDeclinedBy(this.#step.answer, this.#judge);
    const verdicts = declined ? this.#withdrawQuestion() : await this.#judgeAnswer();
    if (!this.#signOff || this.#textCalls.wouldAsk(verdicts, this.#isLast)) return verdicts;
    return this.#recorded(await this.#signOff.obtain(this.#steps, verdicts, () => this.#rejudge()));
  }

  async #ask(): Promise<void> {
    const { request, client } = this.#visit;
    const { exchange } = this;
    const first = this.#steps.length === 0;
    const attempt = beginAttempt(this.#record);
    const release = first && request.stream ? this.#judge.release : undefined;
    const { result, upstream, head } = await this.#asker.ask(
      {
        flows: release !== undefined,
        lastResort: !first && this.#isLast,
        demandMet: this.#demandMet,
        read({ headers }) {
          if (request.stream) client.openStream(headers);
          return exchange.read(release);
        },
        mend: (error) => exchange.mend(error),
        recover: (error) => exchange.readRefusal(error),
      },
      attempt,
    );
    this.#headers = head.headers;
    this.#steps.push({ answer: result, upstream: upstream.name });
  }

  /** Takes up the turn that an earlier copy of this request left waiting for approval, if there is one. */
  async #resume(signOff: SignOff): Promise<ChoiceVerdict[] | undefined> {
    const approval = await signOff.find();
    if (!approval?.held) return undefined;
    this.#steps = restoreSteps(approval.held.turn, this.exchange);
    // Every doubt about the held turn was settled before it was held.
    this.#told.push('loop', 'repeat');
    this.#textCalls.confirmed = true;
    beginAttempt(this.#record).verdict = 'passed';
    if (this.#visit.request.stream) this.#visit.client.openStream({});
    const verdicts = await signOff.resume(approval, this.#steps, () => this.#rejudge());
    // A later answer gets no such trust.
    this.#told.length = 0;
    this.#textCalls.confirmed = false;
    return this.#recorded(verdicts);
  }

  /** A denial comes after the verdicts were first recorded. */
  #recorded(verdicts: ChoiceVerdict[]): ChoiceVerdict[] {
    if (verdicts.some(hasFaults)) recordVerdicts(this.#attemptRecord, verdicts, this.#parts);
    return verdicts;
  }

  #judgeAnswer(): Promise<ChoiceVerdict[]> {
    return this.#judge.judge(this.#step.answer, {
      attempt: this.#attemptRecord,
      first: this.#steps.length === 1,
      last: this.#isLast,
      demandMet: this.#demandMet,
      told: this.#told,
      confirmed: this.#textCalls.confirmed,
    });
  }

  #rejudge(): Promise<ChoiceVerdict[]> {
    this.#scope = scopeOf(this.#parts, this.#visit, this.#visit.authenticate());
    this.#judge = this.#newJudge();
    return this.#judgeAnswer();
  }

  #newJudge(): AnswerJudge {
    const skipped = this.#steps.flatMap((step) => step.skipped ?? []);
    return new AnswerJudge(withSkipped(this.#scope, skipped), this.#visit.request, this.exchange, this.#record);
  }

  /** The model did not mean the call that it wrote, so that answer goes out as the text that it is. */
  #withdrawQuestion(): ChoiceVerdict[] {
    const { step, verdicts } = this.#textCalls.withdraw();
    this.#attemptRecord.verdict = 'passed';
    this.#steps.splice(-2, 2, { ...step, correction: undefined });
    return verdicts;
  }

  #correctChoice(choice: number, verdict: ChoiceVerdict): void {
    const { calls } = verdict;
    const { feedback } = verdict.reply;
    for (const { faults } of calls) if (faults[0]) this.#told.push(faults[0].keyword);
    this.#correct(choice, calls.length > 0 ? callResults(calls, feedback) : [{ text: feedback ?? '', failed: true }]);
    this.#step.skipped = skippedIn(verdict);
    if (this.#step.skipped.length > 0) this.#judge = this.#newJudge();
  }

  #askAboutTextCall(verdicts: ChoiceVerdict[]): void {
    const choice = this.#textCalls.ask(this.#step, verdicts);
    this.#attemptRecord.verdict = 'rejected';
    this.#attemptRecord.faults.push({ field: '', keyword: 'text_call' });
    this.#correct(choice, [{ text: CONFIRM_TEXT_CALL, failed: true }]);
  }

  #correct(choice: number, results: Correction['results']): void {
    const step = this.#step;
    step.correction = { choice, results, upstream: step.upstream };
    this.exchange.correct(step.answer, step.correction);
  }

  #repeatsItself({ calls }: ChoiceVerdict): boolean {
    if (!this.#parts.config.corrections.stopOnRepeat) return false;
    const rejected = calls.filter(({ faults }) => faults.length > 0).map(({ sent }) => sent);
    const earlier = this.#lastRejected;
    this.#lastRejected = rejected.length > 0 ? signatureOf(rejected) : undefined;
    return earlier !== undefined && earlier === this.#lastRejected;
  }

  #giveUp(verdict: ChoiceVerdict): void {
    const { caller, request } = this.#visit;
    const error = exhaustedError(verdict, this.#record.attempts.length);
    // Prose would not fit the schema that the app asked its answer to have.
    const mayReply = error.code === 'tool_call_invalid' && request.answerSchemaText === undefined;
    if (caller.settings.onExhausted === 'error' || !mayReply) throw error;
    this.#record.error = error.code;
    const choices = this.#step.answer.choices.map((_choice, index) => {
      const sent = this.#steps.length === 1 ? this.exchange.sentText(index) : '';
      return { text: sent + remainingText(exhaustedReply(verdict), sent, false), calls: [] };
    });
    this.#deliver(choices, 'refused');
  }

  #deliver(choices: readonly DeliveredChoice[], verdict?: Outcome): void {
    const record = this.#record;
    const attempts = record.attempts.length;
    const repaired = this.#attemptRecord.verdict === 'repaired';
    record.outcome = verdict ?? (attempts > 1 ? 'reprompted' : repaired ? 'repaired' : 'passed');
    this.exchange.commit(this.#step.answer, {
      choices,
      billed: this.#visit.caller.settings.usage === 'billed',
      headers: { 'x-callgate-outcome': record.outcome, 'x-callgate-attempts': String(attempts), ...this.#headers },
    });
  }
}
