import type { Caller } from '../core/caller.ts';
import type { Config } from '../core/config.ts';
import { UsageError } from '../core/errors.ts';
import type { ToolDefinition } from '../core/tool.ts';
import type { JsonObject } from '../core/values.ts';
import { bindArguments, stripBound } from '../policy/bind.ts';
import { checkOwnArguments } from '../policy/own-arguments.ts';
import { applyRules } from '../policy/rules.ts';
import { boundNames } from '../registry/activate.ts';
import { hideProperties } from '../registry/bound-properties.ts';
import { loadToolFolder } from '../registry/tool-files.ts';
import { newestFirst, type ToolVersion } from '../registry/tool-version.ts';
import { compileExpression } from '../schema/expression/expression.ts';
import { Schemas } from '../schema/schemas.ts';
import { dropAbsentNulls } from '../schema/strict/strict-form.ts';

/** `unknown` means that a rule needs something that the replay does not have. */
export type Verdict = 'passed' | 'repaired' | 'rejected' | 'approve' | 'skip' | 'route' | 'check_failed' | 'unknown';

export interface Judged {
  readonly verdict: Verdict;
  readonly reason?: string;
}

export interface ReplayedCall {
  /** A request's id, or a file and line. */
  readonly source: string;
  readonly name: string;
  readonly arguments: string;
  readonly context: JsonObject;
  /** What the gateway decided, for a call from the audit trail. Its sensitive fields are missing. */
  readonly recorded?: Verdict;
}

/** Judges calls by the schemas and rules of tool files, with no conversation and no service. */
export class ReplayJudge {
  /** The newest version of each name. */
  readonly tools = new Map<string, ToolVersion>();
  readonly #config: Config;
  readonly #schemas: Schemas;

  constructor(path: string, config: Config) {
    const { tools, problems } = loadToolFolder(path, { limits: config.limits });
    if (problems.length > 0) throw new UsageError(problems.join('\n'));
    if (tools.length === 0) throw new UsageError(`${path} holds no tool. Give a tool file, or a folder of them.`);
    for (const tool of tools.toSorted(newestFirst).reverse()) {
      const schemaText = hideProperties(tool.schemaText, boundNames(tool.definition));
      this.tools.set(tool.definition.name, { ...tool, schemaText });
    }
    this.#config = config;
    this.#schemas = new Schemas(config.limits);
  }

  judge(call: ReplayedCall): Judged {
    const version = this.tools.get(call.name);
    if (!version) return { verdict: 'rejected', reason: 'There is no such tool.' };
    const { definition: tool } = version;
    const { settings } = this.#config;
    const schema = this.#schemas.get(version.schemaText);
    const own = stripBound(call.arguments, tool);
    const sent = tool.strict ? dropAbsentNulls(own, schema) : own;
    const options = { toolName: tool.name, schemas: [schema], repair: settings.repair };
    const checked = checkOwnArguments(sent, tool, options, this.#schemas);
    const missing = call.recorded ? (tool.sensitive ?? []) : [];
    const fault = checked.ok ? undefined : checked.faults.find(({ field, path }) => !isAmong(missing, field, path));
    if (fault) return { verdict: 'rejected', reason: `${fault.field} ${fault.message}`.trim() };

    const text = checked.ok ? checked.text : sent;
    const caller: Caller = { key: undefined, context: call.context, role: undefined, settings, identity: () => '' };
    const bound = bindArguments(text, tool, caller);
    const ruling = applyRules({ tool, argumentsText: bound.ok ? bound.text : text, caller });
    if (ruling.status === 'failed') {
      const incomplete = !bound.ok || missing.length > 0 || readsMoreThanArguments(tool);
      return { verdict: incomplete ? 'unknown' : 'check_failed', reason: ruling.message };
    }
    if (ruling.status === 'rejected') return { verdict: 'rejected', reason: ruling.messages.join(' ') };
    if (ruling.needsApproval) return { verdict: 'approve', reason: ruling.why };
    if (ruling.skip !== undefined) return { verdict: 'skip' };
    if (ruling.routeTo !== undefined) return { verdict: 'route', reason: `To ${ruling.routeTo}.` };
    const repairs = checked.ok ? checked.repairs : [];
    return repairs.length > 0 ? { verdict: 'repaired', reason: repairs.join(', ') } : { verdict: 'passed' };
  }
}

function isAmong(pointers: readonly string[], ...places: string[]): boolean {
  return places.some((place) => pointers.includes(place));
}

function readsMoreThanArguments({ rules = [] }: ToolDefinition): boolean {
  return rules.some(({ when }) => compileExpression(when).reads.some(([variable]) => variable !== 'args'));
}
