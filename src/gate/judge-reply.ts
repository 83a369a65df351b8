import { GateError } from '../core/errors.ts';
import type { Choice } from '../core/turn.ts';
import type { Fault, RepairKind } from '../core/verdict.ts';
import type { AnswerCheck } from '../grounding/answer.ts';
import { checkArguments } from '../repair/arguments.ts';
import type { Schema } from '../schema/schemas.ts';
import { answerFeedback, faultSummary } from './feedback.ts';

/** What a reply's text must pass. */
export interface ReplyChecks {
  readonly schema: Schema | undefined;
  readonly grounding: AnswerCheck | undefined;
  readonly repair: boolean;
}

export interface ReplyVerdict {
  /** As the app would get it. */
  readonly text: string;
  readonly faults: readonly Fault[];
  readonly repairs: readonly RepairKind[];
  /** What the model is told, if there are faults. */
  readonly feedback?: string;
  readonly error?: GateError;
}

export interface Reply {
  readonly text: string;
  readonly ending: Choice['ending'];
  readonly hasCalls: boolean;
  /** All that the client would end up with, if some of it has been sent and can no longer change. */
  readonly streamed: string | undefined;
  /** The model will not be asked again. */
  readonly last: boolean;
}

const NONE: readonly never[] = [];

/** Judges the text of one choice against the tool results before it, and against the schema that the app asked for. */
export function judgeReply(reply: Reply, checks: ReplyChecks): ReplyVerdict {
  const grounded = groundReply(reply, checks.grounding);
  const isAnswer = !reply.hasCalls && reply.ending !== 'refused' && reply.ending !== 'paused';
  if (!checks.schema || grounded.faults.length > 0 || !isAnswer) return grounded;

  const fixed = reply.streamed !== undefined || reply.ending === 'truncated';
  const options = { toolName: '', schemas: [checks.schema], repair: checks.repair && !fixed, anyRoot: true };
  const checked = checkArguments(reply.streamed ?? grounded.text, options);
  if (checked.ok) {
    return fixed ? grounded : { ...grounded, text: checked.text, repairs: [...grounded.repairs, ...checked.repairs] };
  }
  const { faults } = checked;
  const verdict = { text: reply.text, faults, repairs: NONE, feedback: answerFeedback(faults) };
  if (grounded.repairs.includes('failure_reply')) return { ...verdict, error: unfitFailureReply(grounded.text) };
  if (!fixed && !checked.final) return verdict;
  const cause =
    reply.ending === 'truncated' ? 'It was cut off by the token limit: raise the limit.' : faultSummary(faults);
  return { ...verdict, error: new GateError('answer_invalid', `The model's answer does not fit its schema. ${cause}`) };
}

/** The words are the operator's, so asking the model again cannot help. */
function unfitFailureReply(text: string): GateError {
  const cause = `A tool failed, and its answer.onFailure (${JSON.stringify(text)}) does not fit the answer's schema.`;
  return new GateError('answer_invalid', `${cause} Treat this error as that failure, or write onFailure as such JSON.`);
}

function groundReply({ text, hasCalls, last }: Reply, check: AnswerCheck | undefined): ReplyVerdict {
  const judged = check?.judge(text, hasCalls);
  if (!judged || judged.ok) {
    const replacement = judged?.replacement ?? text;
    return { text: replacement, faults: NONE, repairs: replacement === text ? NONE : ['failure_reply'] };
  }
  if (last && judged.substituted !== undefined) return { text: judged.substituted, faults: NONE, repairs: ['amount'] };
  return { text, faults: judged.faults, repairs: NONE, feedback: judged.feedback };
}
