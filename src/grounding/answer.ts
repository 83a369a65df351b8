import type { ToolDefinition } from '../core/tool.ts';
import { excerpt } from '../core/values.ts';
import { callFault, type Fault } from '../core/verdict.ts';
import { wrongAmounts } from './amounts.ts';
import { type Conversation, missingHistory } from './conversation.ts';
import { describeFigure, distinctValues, type Figure } from './figures.ts';
import { type Amount, withFigure } from './money.ts';
import { figuresOf, type PastResult } from './past-result.ts';

export type AnswerVerdict =
  /** `replacement` is the tool's `onFailure`, to be sent instead of the text. */
  | { readonly ok: true; readonly replacement?: string }
  | {
      readonly ok: false;
      readonly faults: Fault[];
      /** For the model only: it quotes values. */
      readonly feedback: string;
      /** The text with the one declared figure in place of its one wrong amount. */
      readonly substituted?: string;
    };

export interface AnswerCheck {
  judge(text: string, hasCalls: boolean): AnswerVerdict;
}

const AMOUNTS_IN_FEEDBACK = 20;
const FIGURES_IN_FEEDBACK = 40;
const WRONG_AMOUNT = 'An amount of money is neither a figure from the conversation nor worked out from such figures.';

/** Undefined when the reply need not be held. Throws `check_failed` if that depends on turns that were left out. */
export function answerCheckFor(conversation: Conversation, offered: Iterable<ToolDefinition>): AnswerCheck | undefined {
  const results = conversation.newestResults();
  const answered = [...new Set(results.map(({ tool }) => tool))].filter((tool) => tool !== undefined);
  const tools = [...offered, ...answered];
  const priced = tools.find(declaresAmounts);
  const guarded = tools.find(({ answer }) => answer?.onFailure);
  if (!priced && !guarded) return undefined;

  const fresh = freshResults(conversation);
  if (priced && !conversation.history.complete) throw missingHistory(priced, 'answer.amounts');
  if (guarded && fresh.some(({ call }) => !call)) throw missingHistory(guarded, 'answer.onFailure');
  const replacement = failureReply(fresh);
  const checksAmounts = answered.some(declaresAmounts);
  if (!replacement && !checksAmounts) return undefined;

  return {
    judge(text, hasCalls) {
      if (replacement && !hasCalls) return { ok: true, replacement };
      const wrong = checksAmounts ? wrongAmounts(text, conversation) : [];
      if (wrong.length === 0) return { ok: true };
      return {
        ok: false,
        faults: wrong.slice(0, AMOUNTS_IN_FEEDBACK).map(() => callFault('amount', WRONG_AMOUNT)),
        feedback: feedbackFor(wrong, figuresOf(results)),
        substituted: substitute(text, wrong, figuresOf(fresh)),
      };
    },
  };
}

function declaresAmounts({ answer }: ToolDefinition): boolean {
  return Boolean(answer?.amounts?.length);
}

/** The results that this reply answers, newest first. A user's text may come with results, after them. */
function freshResults(conversation: Conversation): PastResult[] {
  const fresh: PastResult[] = [];
  let userSpoke = false;
  for (const entry of conversation.history.backwards()) {
    if (userSpoke && entry.role === 'assistant') break;
    userSpoke ||= entry.role === 'user';
    const result = conversation.results().get(entry);
    if (result) fresh.push(result);
  }
  return fresh;
}

/** Only a tool's latest round counts, since a failure may have been retried with success. */
function failureReply(fresh: readonly PastResult[]): string {
  const latestRound = new Map<string, number>();
  const replies = new Set<string>();
  for (const result of fresh) {
    const { tool, round } = result;
    if (!tool?.answer?.onFailure) continue;
    if (!latestRound.has(tool.name)) latestRound.set(tool.name, round);
    if (latestRound.get(tool.name) === round && result.judged.failed) replies.add(tool.answer.onFailure);
  }
  return [...replies].reverse().join('\n');
}

function feedbackFor(wrong: readonly Amount[], figures: Iterable<Figure>): string {
  const stated = [...new Set(wrong.map(({ written }) => excerpt(written, 40)))].slice(0, AMOUNTS_IN_FEEDBACK);
  const listed: string[] = [];
  for (const figure of figures) {
    const full = listed.length === FIGURES_IN_FEEDBACK;
    listed.push(full ? 'More are in the tool results.' : `- ${excerpt(describeFigure(figure))}`);
    if (full) break;
  }
  return [
    `Your reply was not shown to the user. The conversation does not support: ${stated.join('; ')}.`,
    listed.length > 0 ? 'The true figures, newest first:' : 'The tools returned no figures.',
    ...listed,
    'Write the reply again, using only figures from the conversation. If you work an amount out, state each amount ' +
      'that goes into it. Do not mention this correction.',
  ].join('\n');
}

function substitute(text: string, wrong: readonly Amount[], figures: Iterable<Figure>): string | undefined {
  const [figure, ...others] = distinctValues(figures, 2);
  const stated = new Set(wrong.map(({ readings }) => readings[0]?.value));
  return figure !== undefined && others.length === 0 && stated.size === 1 ? withFigure(text, wrong, figure) : undefined;
}
