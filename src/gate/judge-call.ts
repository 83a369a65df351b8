import { GateError } from '../core/errors.ts';
import type { CallRecord } from '../core/request-record.ts';
import type { ActiveTool } from '../core/tool.ts';
import type { Call } from '../core/turn.ts';
import { callFault, type Fault, type RepairKind } from '../core/verdict.ts';
import { ungrounded } from '../grounding/arguments.ts';
import { bindArguments, stripBound } from '../policy/bind.ts';
import { checkOwnArguments } from '../policy/own-arguments.ts';
import { applyRules } from '../policy/rules.ts';
import { verifyCall } from '../policy/verify.ts';
import type { CheckedArguments } from '../repair/arguments.ts';
import { dropAbsentNulls } from '../schema/strict/strict-form.ts';
import { findTool, misuseFault, unknownToolFault } from './find-tool.ts';
import type { Scope } from './scope.ts';

export interface CallVerdict {
  /** As the model made it. */
  readonly sent: Call;
  /** As the app would get it: the same object if nothing changed. It is valid only if there are no faults. */
  call: Call;
  tool?: ActiveTool;
  /** Each tool that the call has been judged as: more than one if a rule routed it. */
  readonly route: ActiveTool[];
  faults: readonly Fault[];
  readonly repairs: RepairKind[];
  rules?: CallRecord['rules'];
  /** The model's arguments once they have passed the schema, without bound properties. */
  checkedArguments?: string;
  /** A check could not run, and asking the model again would not help. */
  error?: GateError;
  /** Why a person must approve the call. */
  why?: string;
  /** The result that the model gets in place of the app's. */
  skip?: string;
}

type Registered = NonNullable<ActiveTool['registered']>;

/** The one judge of a call, for every route: its name, its arguments, then the tool's policy. */
export async function judgeCall(sent: Call, scope: Scope): Promise<CallVerdict> {
  const verdict: CallVerdict = { sent, call: sent, route: [], faults: [], repairs: sent.reshaped ? ['envelope'] : [] };
  let tool = findTool(sent.name, scope);
  verdict.tool = tool;
  if (sent.defect !== undefined) return reject(verdict, [callFault('envelope', sent.defect)]);
  if (!tool) return reject(verdict, [unknownToolFault(sent.name, scope)]);
  if (tool.name !== sent.name) verdict.repairs.push('tool_name');

  while (tool) {
    if (verdict.route.includes(tool)) return fail(verdict, `The rules route a call to ${tool.name} in a circle.`);
    verdict.route.push(tool);
    const value = checkCall(verdict, tool, scope);
    if (verdict.faults.length > 0 || !tool.registered) break;
    tool = await applyPolicy(verdict, tool.registered, value, scope);
  }
  return verdict;
}

/** Checks and repairs the model's own part of the call. Returns the parsed arguments. */
function checkCall(verdict: CallVerdict, tool: ActiveTool, scope: Scope): unknown {
  const { sent } = verdict;
  verdict.tool = tool;
  const misuse = misuseFault(sent, tool, scope);
  if (misuse) return void reject(verdict, [misuse]);
  const checked = readArguments(verdict.checkedArguments ?? sent.arguments, tool, scope);
  if (!checked.ok) {
    reject(verdict, checked.faults);
    const [fault] = checked.faults;
    const message = `The call to ${tool.name} could not be checked. ${fault?.message}`;
    if (fault?.keyword === 'too_large') verdict.error = new GateError('too_large', message);
    else if (fault?.keyword === 'timeout') verdict.error = new GateError('check_failed', message);
    return undefined;
  }
  verdict.repairs.push(...checked.repairs);
  verdict.checkedArguments = checked.text;
  const untouched = verdict.repairs.length === 0 && checked.text === sent.arguments && tool.name === sent.name;
  verdict.call = untouched ? sent : { ...sent, name: tool.name, arguments: checked.text };
  return checked.value;
}

function readArguments(sent: string, tool: ActiveTool, { parts, caller }: Scope): CheckedArguments {
  if (tool.kind === 'custom') {
    const { argumentBytes } = parts.config.limits;
    if (Buffer.byteLength(sent) <= argumentBytes) return { ok: true, text: sent, value: undefined, repairs: [] };
    return { ok: false, faults: [callFault('too_large', `The input is over ${argumentBytes} bytes.`)] };
  }
  const schemas = tool.schemaTexts.map((text) => parts.schemas.get(text));
  let text = tool.registered ? stripBound(sent, tool.registered.governing) : sent;
  if (tool.registered?.nullMeansAbsent && schemas[0]) text = dropAbsentNulls(text, schemas[0]);
  const options = { toolName: tool.name, schemas, repair: caller.settings.repair };
  return checkOwnArguments(text, tool.registered?.governing, options, parts.schemas);
}

/** Grounds, binds, rules on and verifies a call that has passed its schema. Returns the tool that it is routed to. */
async function applyPolicy(
  verdict: CallVerdict,
  registered: Registered,
  ownValue: unknown,
  scope: Scope,
): Promise<ActiveTool | undefined> {
  const { parts, caller, conversation, plan, requestId, cancellation } = scope;
  const tool = registered.governing;
  if (tool.grounded && conversation) verdict.faults = ungrounded(tool, verdict.call.arguments, conversation);
  const value = verdict.faults.length === 0 && tool.bind ? bind(verdict, registered, scope) : ownValue;
  if (verdict.faults.length > 0) return undefined;

  const argumentsText = verdict.call.arguments;
  const ruling = applyRules({ tool, argumentsText, value, caller, conversation });
  if (ruling.matched.length > 0) verdict.rules = [...(verdict.rules ?? []), ...ruling.matched];
  if (ruling.status === 'failed') return void fail(verdict, ruling.message);
  if (ruling.status === 'rejected') {
    const faults = ruling.messages.map((message) => callFault('rule', message));
    return void reject(verdict, faults);
  }
  if (tool.verify) {
    const timeoutMs = parts.config.timeouts.verifySeconds * 1000;
    const answer = await verifyCall(parts.services, {
      tool,
      argumentsText,
      caller,
      requestId,
      timeoutMs,
      cancellation,
    });
    if (answer.status === 'failed') return void fail(verdict, answer.message);
    if (answer.status === 'rejected') return void reject(verdict, [callFault('verify', answer.message)]);
  }
  if (ruling.needsApproval) verdict.why = [verdict.why, ruling.why].filter(Boolean).join('\n');
  verdict.skip = ruling.skip;
  if (ruling.routeTo === undefined) return undefined;
  const target = plan.tools.get(ruling.routeTo);
  if (target && scope.choice.names?.includes(target.name) !== false) return target;
  const cause = target ? `${target.name}, which tool_choice does not allow` : 'a tool that is not available here';
  return void reject(verdict, [callFault('rule', `Such a call must go to ${cause}.`)]);
}

/** Returns the parsed arguments. */
function bind(verdict: CallVerdict, { governing, boundSchemaTexts }: Registered, { parts, caller }: Scope): unknown {
  const bound = bindArguments(verdict.call.arguments, governing, caller);
  if (!bound.ok) return void fail(verdict, bound.message);
  let value: unknown;
  for (const schemaText of boundSchemaTexts) {
    const checked = parts.schemas.get(schemaText).check(bound.text);
    if (checked.status !== 'valid') {
      const [{ path, message } = callFault('', '')] = checked.faults;
      return void fail(verdict, `The bound arguments of ${governing.name} fail its schema at "${path}": ${message}`);
    }
    value = checked.value;
  }
  verdict.call = { ...verdict.call, arguments: bound.text };
  return value;
}

export function reject(verdict: CallVerdict, faults: readonly Fault[]): CallVerdict {
  verdict.faults = faults;
  return verdict;
}

function fail(verdict: CallVerdict, message: string): CallVerdict {
  verdict.error = new GateError('check_failed', message);
  return reject(verdict, [callFault('check_failed', message)]);
}
