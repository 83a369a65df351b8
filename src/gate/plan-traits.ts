import type { RequestRecord } from '../core/request-record.ts';
import type { ToolDefinition, ToolPlan } from '../core/tool.ts';
import type { TextCallTools } from '../repair/text-calls/find.ts';
import type { GateParts } from './parts.ts';

/** What follows from a plan alone, worked out once for all the requests that share it. */
export interface PlanTraits {
  /** The governing definitions of its registered tools. */
  readonly definitions: readonly ToolDefinition[];
  /** By any version's rules, since a turn may still be held under an older one. */
  readonly mayNeedApproval: boolean;
  readonly textCallTools: TextCallTools;
  readonly notes: NonNullable<RequestRecord['notes']>;
}

const known = new WeakMap<ToolPlan, PlanTraits>();

export function traitsOf(plan: ToolPlan, { schemas, registry }: GateParts): PlanTraits {
  const cached = known.get(plan);
  if (cached) return cached;
  const tools = [...plan.tools.values()];
  const definitions = tools.flatMap(({ registered }) => registered?.governing ?? []);
  const versions = definitions.flatMap(({ name }) => registry.catalog.versions(name));
  const traits: PlanTraits = {
    definitions,
    mayNeedApproval: versions.some(({ definition }) => definition.rules?.some((rule) => rule.then === 'approve')),
    textCallTools: {
      names: () => plan.tools.keys(),
      has: (name) => plan.tools.has(name),
      schema(name) {
        const text = plan.tools.get(name)?.schemaTexts[0];
        return text === undefined ? undefined : schemas.get(text);
      },
    },
    notes: tools
      .filter(({ registered }) => registered?.drifted)
      .map(({ name }) => ({ tool: name, kind: 'schema_drift' })),
  };
  known.set(plan, traits);
  return traits;
}
