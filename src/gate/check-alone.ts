import type { Caller } from '../core/caller.ts';
import { GateError } from '../core/errors.ts';
import type { History } from '../core/history.ts';
import type { ActiveTool, ToolPlan } from '../core/tool.ts';
import { excerpt } from '../core/values.ts';
import { type CallVerdict, judgeCall } from './judge-call.ts';
import type { GateParts } from './parts.ts';
import { traitsOf } from './plan-traits.ts';
import { audienceOf } from './scope.ts';

export interface LoneCall {
  readonly caller: Caller;
  readonly requestId: string;
  /** A registered tool's name, with or without a pin. */
  readonly selector: string;
  readonly arguments: string;
  /** No `verify` service is called. */
  readonly skipVerify?: boolean;
}

export interface LoneVerdict extends CallVerdict {
  /** The tool, or one that it routes to, has a `verify` service that was not asked. */
  readonly unverified?: boolean;
}

const NO_HISTORY: History = { complete: false, entries: () => [], backwards: () => [] };

/** Judges a call that no model made. With no conversation, `grounded` is left out and a rule on `history` fails. */
export async function checkAlone(parts: GateParts, lone: LoneCall): Promise<LoneVerdict> {
  const { caller, requestId, selector, skipVerify, ...call } = lone;
  const [name = ''] = selector.split('@');
  const tool = lonePlan(parts, caller, selector).tools.get(name);
  if (!tool) {
    const message = `${JSON.stringify(excerpt(name, 80))} is not a tool that this caller may use. GET /v1/tools lists them.`;
    throw new GateError('unknown_tool', message, { param: 'name' });
  }
  const plan = planWithRoutes(parts, caller, selector);
  const choice = { mode: 'auto', single: false } as const;
  const scope = { parts, requestId, caller, plan: skipVerify ? withoutVerify(plan) : plan, choice };
  const verdict = await judgeCall({ id: '', name, kind: 'function', ...call }, scope);
  const judged = [tool, plan.tools.get(verdict.call.name)];
  return { ...verdict, unverified: skipVerify && judged.some((each) => each?.registered?.governing.verify) };
}

/** The tools that its rules route to, and theirs in turn, count as offered if the caller may use them. */
function planWithRoutes(parts: GateParts, caller: Caller, selection: string): ToolPlan {
  const plan = lonePlan(parts, caller, selection);
  const rules = traitsOf(plan, parts).definitions.flatMap(({ rules = [] }) => rules);
  const targets = rules.flatMap((rule) => (rule.then === 'route' && !plan.tools.has(rule.to) ? rule.to : []));
  const usable = targets.length > 0 ? parts.registry.visible(audienceOf(caller)).map(({ name }) => name) : [];
  const added = usable.filter((name) => targets.includes(name));
  return added.length > 0 ? planWithRoutes(parts, caller, [selection, ...added].join()) : plan;
}

function withoutVerify(plan: ToolPlan): ToolPlan {
  const tools = [...plan.tools].map(([name, { registered, ...tool }]): [string, ActiveTool] => [
    name,
    { ...tool, registered: registered && { ...registered, governing: { ...registered.governing, verify: undefined } } },
  ]);
  return { ...plan, tools: new Map(tools) };
}

/** The registered tools that a selection gives this caller, outside any conversation. */
export function lonePlan({ registry }: GateParts, caller: Caller, selection: string): ToolPlan {
  return registry.plan({ ...audienceOf(caller), offered: [], selection, strictFor: 'openai', history: NO_HISTORY });
}
