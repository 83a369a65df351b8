import { LRUCache } from 'lru-cache';
import type { Limits } from '../core/config.ts';
import { GateError } from '../core/errors.ts';
import type { History } from '../core/history.ts';
import type { ActiveTool, OfferedTool, ShownTool, ToolPlan } from '../core/tool.ts';
import type { Schemas } from '../schema/schemas.ts';
import { activate, type Use } from './activate.ts';
import type { Catalog } from './catalog.ts';
import type { Relevance } from './relevance.ts';
import { type Resolved, resolveTools } from './resolve-tools.ts';
import { type Audience, View } from './view.ts';

export interface PlanInput extends Audience {
  /** The same array for equal lists, which is what plans are cached by. So is `scope`. */
  readonly offered: readonly OfferedTool[];
  readonly selection: string | undefined;
  readonly strictFor: 'openai' | 'anthropic';
  readonly history: History;
  /** In observe mode, a schema that the app sent goes out as it came. */
  readonly observing?: boolean;
  /** Names that `maxTools` must not leave out, such as those in `tool_choice`. */
  readonly keep?: readonly string[];
}

/** Callers choose the selection and the tools, so the caches are bounded by weight. */
const CACHE_BYTES = 32 * 2 ** 20;
const BYTES_PER_TOOL = 200;

/** Decides which tools a request gets, and remembers it until the catalog changes. */
export class Planner {
  readonly #catalog: Catalog;
  readonly #schemas: Schemas;
  readonly #limits: Limits;
  readonly #relevance: Relevance | undefined;
  readonly #plans = new LRUCache<string, ToolPlan>({ max: 4096, maxSize: CACHE_BYTES });
  /** Selections that `maxTools` narrows, whose plan depends on the conversation. */
  readonly #wide = new LRUCache<string, Resolved>({ max: 1024, maxSize: CACHE_BYTES });
  readonly #ids = new WeakMap<object, number>();
  #lastId = 0;
  #revision = 0;

  constructor(catalog: Catalog, schemas: Schemas, limits: Limits, relevance: Relevance | undefined) {
    this.#catalog = catalog;
    this.#schemas = schemas;
    this.#limits = limits;
    this.#relevance = relevance;
  }

  plan(input: PlanInput): ToolPlan {
    if (this.#revision !== this.#catalog.revision) {
      this.#revision = this.#catalog.revision;
      this.#plans.clear();
      this.#wide.clear();
    }
    const { offered, scope, role, strictFor, selection = '' } = input;
    // Some apps never send a list twice. Keeping its plan would cost more than making it, so that waits for a repeat.
    // Without a selection nothing is injected, so `maxTools` has nothing to narrow.
    if (offered.length > 0 && selection === '' && !this.#ids.has(offered)) {
      this.#id(offered);
      return this.#build(this.#resolve(input), input);
    }
    const lists = `${offered.length > 0 ? this.#id(offered) : ''} ${scope ? this.#id(scope) : ''}`;
    const key = `${lists} ${strictFor} ${input.observing === true} ${role?.length} ${role}${selection.length} ${selection}`;
    return this.#plans.get(key) ?? this.#makePlan(key, input);
  }

  #makePlan(key: string, input: PlanInput): ToolPlan {
    const known = this.#wide.get(key);
    const resolved = known ?? this.#resolve(input);
    if (!this.#relevance || resolved.injected.length <= this.#relevance.maxTools) {
      return this.#buildAndKeep(key, resolved, input);
    }
    if (!known)
      this.#wide.set(key, resolved, { size: weigh(key, input.offered) + resolved.injected.length * BYTES_PER_TOOL });
    const injected = this.#relevance.narrow(resolved, input.history, input.keep ?? []);
    const narrowKey = `${key} ${injected.map(({ version }) => version.definition.name).join()}`;
    return this.#plans.get(narrowKey) ?? this.#buildAndKeep(narrowKey, { ...resolved, injected }, input);
  }

  #resolve(input: PlanInput): Resolved {
    const { offered, selection = '' } = input;
    this.#checkCount(offered.length);
    return resolveTools(new View(this.#catalog, input), offered, selection, this.#limits);
  }

  #buildAndKeep(key: string, resolved: Resolved, input: PlanInput): ToolPlan {
    const plan = this.#build(resolved, input);
    const { replaced, added = [] } = plan.edits ?? {};
    const size = weigh(key, [...input.offered, ...(replaced?.values() ?? []), ...added]) + plan.instructions.length;
    this.#plans.set(key, plan, { size });
    return plan;
  }

  #build({ sent, removed, injected }: Resolved, { strictFor, observing = false }: PlanInput): ToolPlan {
    this.#checkCount(sent.length + injected.length);
    const tools = new Map<string, ActiveTool>();
    const instructions = new Set<string>();
    const enlist = (use: Use): ShownTool[] => {
      const { active, shown } = activate(use, strictFor, this.#schemas, observing);
      tools.set(active.name, active);
      instructions.add(use.governor.definition.instructions?.trim() ?? '');
      return shown ? [shown] : [];
    };
    const replaced = new Map<string, ShownTool>();
    for (const tool of sent) {
      if ('kind' in tool) tools.set(tool.name, tool);
      else for (const shown of enlist(tool)) replaced.set(shown.name, shown);
    }
    const added = injected.flatMap(enlist);
    instructions.delete('');

    const edits = removed.size + replaced.size + added.length > 0 ? { removed, replaced, added } : undefined;
    return { tools, edits, instructions: [...instructions].join('\n\n') };
  }

  #checkCount(count: number): void {
    if (count <= this.#limits.tools) return;
    const cause = `The request would have ${count} tools, and the limit is ${this.#limits.tools}.`;
    throw new GateError('too_large', `${cause} Send or select fewer, set maxTools, or raise limits.tools.`);
  }

  #id(list: object): number {
    const known = this.#ids.get(list);
    if (known !== undefined) return known;
    this.#ids.set(list, ++this.#lastId);
    return this.#lastId;
  }
}

function weigh(key: string, tools: readonly (OfferedTool | ShownTool)[]): number {
  return tools.reduce(
    (sum, { name, schemaText = '' }) => sum + BYTES_PER_TOOL + name.length + schemaText.length,
    key.length,
  );
}
