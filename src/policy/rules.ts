import type { Caller } from '../core/caller.ts';
import type { Rule, ToolDefinition } from '../core/tool.ts';
import type { JsonObject } from '../core/values.ts';
import type { Conversation } from '../grounding/conversation.ts';
import { canonicalJson } from '../json/canonical-json.ts';
import { compileExpression, type Expression } from '../schema/expression/expression.ts';
import { expressionValue } from '../schema/expression/values.ts';
import { normalizeSchema } from '../schema/normalize.ts';
import { pastCalls } from './past-calls.ts';
import { RuledKeys } from './ruled-keys.ts';

export interface RuledCall {
  readonly tool: ToolDefinition;
  /** Valid arguments with the bound properties filled in. */
  readonly argumentsText: string;
  /** That same text parsed, if it is at hand. */
  readonly value?: unknown;
  readonly caller: Caller;
  /** Without one, a rule that reads `history` fails. */
  readonly conversation?: Conversation;
}

type Outcome =
  | { readonly status: 'failed'; readonly message: string }
  | { readonly status: 'rejected'; readonly messages: readonly string[] }
  | {
      readonly status: 'allowed';
      /** A grant must come before the delivery, the skip or the route. */
      readonly needsApproval: boolean;
      /** For the approver. */
      readonly why?: string;
      /** What the model is given as the tool's result. */
      readonly skip?: string;
      readonly routeTo?: string;
    };

export type Ruling = Outcome & { readonly matched: { index: number; then: string }[] };

interface CompiledRules {
  readonly expressions: readonly Expression[];
  readonly keys: RuledKeys;
}

const compiled = new WeakMap<ToolDefinition, CompiledRules>();

/** Evaluates every rule. Their order decides nothing, and one that cannot be evaluated fails the call. */
export function applyRules(call: RuledCall): Ruling {
  const { rules, name } = call.tool;
  const matched: Ruling['matched'] = [];
  if (!rules) return { status: 'allowed', needsApproval: false, matched };
  const { expressions, keys } = compiled.get(call.tool) ?? compileRules(call.tool);

  const variables: JsonObject = { args: expressionValue(call.argumentsText, call.value), caller: call.caller.context };
  const misspelt = keys.misspeltIn(variables.args);
  if (misspelt !== undefined) {
    return {
      status: 'rejected',
      messages: [`Send the key "${misspelt}" in exactly that spelling, and in no other.`],
      matched,
    };
  }
  const hits: Rule[] = [];
  let message: string | undefined;
  for (const [index, rule] of rules.entries()) {
    const expression = expressions[index] as Expression;
    if (call.conversation?.history.complete && expression.reads.some(([variable]) => variable === 'history')) {
      variables.history ??= pastCalls(call.conversation);
    }
    const result = expression.evaluate(variables);
    if (!result.ok || typeof result.value !== 'boolean') {
      const cause = result.ok ? 'it is neither true nor false' : result.message;
      message ??= `rules[${index}] of ${name} could not be evaluated: ${cause}. ${cureFor(cause)}`;
    } else if (result.value) {
      hits.push(rule);
      matched.push({ index, then: rule.then });
    }
  }
  if (message !== undefined) return { status: 'failed', message, matched };
  return hits.length === 0
    ? { status: 'allowed', needsApproval: false, matched }
    : { ...outcomeOf(hits, name), matched };
}

function compileRules(tool: ToolDefinition): CompiledRules {
  const expressions = (tool.rules ?? []).map(({ when }) => compileExpression(when));
  const reads = expressions.flatMap((expression) => expression.reads);
  const rules = { expressions, keys: RuledKeys.of(normalizeSchema(tool.parameters).schema, reads) };
  compiled.set(tool, rules);
  return rules;
}

function cureFor(cause: string): string {
  if (cause.startsWith('history is')) return 'Send the whole conversation in the request.';
  return cause.startsWith('caller.')
    ? "Set it in the key's context, or guard the rule with has()."
    : 'Correct the rule; has() guards a value that is optional.';
}

function outcomeOf(hits: readonly Rule[], name: string): Outcome {
  const messages = new Set<string>();
  const reasons = new Set<string>();
  const diversions = new Map<string, { skip: string } | { routeTo: string }>();
  for (const rule of hits) {
    if (rule.then === 'reject') messages.add(rule.message ?? `A rule of ${name} does not allow this call.`);
    else if (rule.then === 'approve') reasons.add(rule.message ?? rule.when);
    else if (rule.then === 'route') diversions.set(`route ${rule.to}`, { routeTo: rule.to });
    else {
      const json = JSON.stringify(rule.result ?? null);
      diversions.set(canonicalJson(json), { skip: typeof rule.result === 'string' ? rule.result : json });
    }
  }
  if (messages.size > 0) return { status: 'rejected', messages: [...messages] };
  if (diversions.size > 1) {
    const message = `Rules of ${name} skip or route this call in different ways. Make their conditions exclusive.`;
    return { status: 'failed', message };
  }
  const [diversion] = diversions.values();
  const why = reasons.size > 0 ? [...reasons].join('\n') : undefined;
  return { status: 'allowed', needsApproval: why !== undefined, why, ...diversion };
}
