import type { AttemptRecord, RequestRecord } from '../core/request-record.ts';
import { answerCheckFor } from '../grounding/answer.ts';
import type { Exchange } from '../protocols/exchange.ts';
import type { Answer, ModelRequest, TextRelease } from '../protocols/protocol.ts';
import type { TextCallTools } from '../repair/text-calls/find.ts';
import { TextCallWatcher } from '../repair/text-calls/watcher.ts';
import { type ChoiceVerdict, errorIn, judgeChoice } from './judge-choice.ts';
import type { ReplyChecks } from './judge-reply.ts';
import { guardLoop } from './loop-guard.ts';
import { traitsOf } from './plan-traits.ts';
import { noteSchemas, recordVerdicts } from './recording.ts';
import type { RequestScope } from './scope.ts';

/** What an answer's verdict depends on, besides the answer. */
export interface Circumstances {
  readonly attempt: AttemptRecord;
  readonly first: boolean;
  readonly last: boolean;
  readonly demandMet: boolean;
  /** The keywords of the faults that the model has been told of. It may insist on a `loop` or a `repeat`. */
  readonly told: readonly string[];
  /** The model has shown that it means the calls that it writes as text. */
  readonly confirmed: boolean;
}

/** Judges the answers to one request, and keeps the record of its verdicts. */
export class AnswerJudge {
  /** Absent where no call may be made. */
  readonly textCallTools: TextCallTools | undefined;
  readonly scope: RequestScope;
  readonly #exchange: Exchange;
  readonly #record: RequestRecord;
  readonly #checks: ReplyChecks;

  constructor(scope: RequestScope, request: ModelRequest, exchange: Exchange, record: RequestRecord) {
    const { parts, plan, conversation, caller, choice } = scope;
    const { definitions, textCallTools } = traitsOf(plan, parts);
    const { answerSchemaText } = request;
    this.scope = scope;
    this.#exchange = exchange;
    this.#record = record;
    this.textCallTools = plan.tools.size > 0 && choice.mode !== 'none' ? textCallTools : undefined;
    this.#checks = {
      schema: answerSchemaText === undefined ? undefined : parts.schemas.get(answerSchemaText),
      grounding: parts.registry.catalog.historyChecks.results ? answerCheckFor(conversation, definitions) : undefined,
      repair: caller.settings.repair,
    };
  }

  /** How text may flow before its verdict. Undefined when all of it must wait. */
  get release(): (() => TextRelease) | undefined {
    const tools = this.textCallTools;
    if (this.#checks.grounding) return undefined;
    return tools ? () => new TextCallWatcher(tools) : releaseAll;
  }

  /** One verdict for each choice. Throws where a check could not run, or asking again cannot help. */
  async judge(answer: Answer, circumstances: Circumstances): Promise<ChoiceVerdict[]> {
    const { attempt, first, last, demandMet, told, confirmed } = circumstances;
    const scope = this.scope;
    const { parts, choice, plan } = scope;
    const started = performance.now();
    const upstream = parts.config.upstreams.find(({ name }) => name === attempt.upstream);
    const stage = {
      checks: this.#checks,
      textCallTools: this.textCallTools,
      promotes: confirmed || upstream?.textCalls === 'promote',
      mayRepeat: told.includes('repeat'),
      demanded: choice.mode === 'required' && !demandMet && plan.tools.size > 0,
      first,
      last,
    };
    const verdicts: ChoiceVerdict[] = [];
    for (const [index, each] of answer.choices.entries()) {
      const verdict = await judgeChoice(each, this.#exchange.sentText(index), stage, scope);
      guardLoop(verdict, scope, !last && !told.includes('loop'));
      verdicts.push(verdict);
    }
    recordVerdicts(attempt, verdicts, parts);
    noteSchemas(this.#record, verdicts, parts);
    attempt.judgeMs += performance.now() - started;
    for (const verdict of verdicts) {
      const error = errorIn(verdict);
      if (error) throw error;
    }
    return verdicts;
  }
}

function releaseAll(): TextRelease {
  let length = 0;
  return {
    push(delta) {
      length += delta.length;
      return length;
    },
  };
}
