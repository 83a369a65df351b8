import type { AnswerReader } from '../core/answer-reader.ts';
import { GateError } from '../core/errors.ts';
import type { Outcome, RequestRecord } from '../core/request-record.ts';
import type { Answer } from '../protocols/protocol.ts';
import { Asker } from './asker.ts';
import { needsApproval } from './held-turn.ts';
import { AnswerJudge } from './judge-answer.ts';
import { firstFailing, hasFaults } from './judge-choice.ts';
import { editHistory, openExchange } from './prepare.ts';
import { beginAttempt } from './recording.ts';
import type { RequestScope } from './scope.ts';
import type { Visit } from './visit.ts';

/** Relays the provider's answer as it comes, then records what enforcing would have done with it. */
export async function observe(scope: RequestScope, visit: Visit, record: RequestRecord): Promise<void> {
  const exchange = openExchange(visit, scope, record);
  const attempt = beginAttempt(record);
  const { result: answer } = await new Asker(scope.parts, visit, exchange).ask(
    {
      flows: true,
      lastResort: false,
      demandMet: false,
      read: (head) => tee(visit.client.relay(head), exchange.read(undefined)),
    },
    attempt,
  );
  if (!answer) throw new GateError('upstream_failed', "The provider's answer could not be read.");
  // The request has gone, so this changes nothing. It notes the results that broke their schemas.
  editHistory(scope, record);

  const last = scope.caller.settings.maxAttempts === 1;
  const circumstances = { attempt, first: true, last, demandMet: false, told: [], confirmed: false };
  const verdicts = await new AnswerJudge(scope, visit.request, exchange, record).judge(answer, circumstances);
  const again: Outcome = last ? 'refused' : 'reprompted';
  if (verdicts.some(hasFaults)) record.outcome = again;
  else if (needsApproval(verdicts)) record.outcome = 'held';
  else if (firstFailing(verdicts) || (!last && verdicts.some(({ unconfirmed }) => unconfirmed))) record.outcome = again;
  else record.outcome = attempt.verdict === 'repaired' ? 'repaired' : 'passed';
}

/** Feeds both readers. Whatever goes wrong in the observer, the client gets every byte. */
function tee(client: AnswerReader<void>, observer: AnswerReader<Answer>): AnswerReader<Answer | undefined> {
  let watching = true;
  function watch<Result>(action: () => Result): Result | undefined {
    try {
      return watching ? action() : undefined;
    } catch {
      watching = false;
      return undefined;
    }
  }
  return {
    done: false,
    write(chunk) {
      client.write(chunk);
      if (!observer.done) watch(() => observer.write(chunk));
    },
    end() {
      client.end();
      return watch(() => observer.end());
    },
  };
}
