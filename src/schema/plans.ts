import type { JsonSchema } from '../core/tool.ts';
import type { JsonObject } from '../core/values.ts';
import { ASSERTIONS, type Assertion } from './assertions.ts';
import { spend } from './budget.ts';
import { resolveRef } from './navigate.ts';

/** What one subschema asks for. */
export interface Plan {
  /** In the order of `ASSERTIONS`, so that faults do not depend on the order of keys. */
  assertions: RankedAssertion[];
  target: JsonSchema | undefined;
  combines: boolean;
  /** Whether it must know which keys or items its other keywords have dealt with. */
  tracks: boolean;
  patterns: [string, JsonSchema][];
}

interface RankedAssertion {
  readonly keyword: string;
  readonly holds: Assertion;
  readonly rank: number;
}

const RANKED = new Map(Object.entries(ASSERTIONS).map(([keyword, holds], rank) => [keyword, { keyword, holds, rank }]));
const COMBINING = new Set(['allOf', 'anyOf', 'oneOf', 'not', 'if']);
const PLAN_STEPS = 2000;

/** The plans for the parts of one normalized schema, each worked out when a value first reaches it. */
export class Plans {
  readonly root: JsonSchema;
  readonly #known = new Map<JsonObject, Plan>();

  constructor(root: JsonSchema) {
    this.root = root;
  }

  of(schema: JsonObject): Plan {
    return this.#known.get(schema) ?? this.#make(schema);
  }

  #make(schema: JsonObject): Plan {
    const plan: Plan = { assertions: [], target: undefined, combines: false, tracks: false, patterns: [] };
    for (const keyword of Object.keys(schema)) {
      const assertion = RANKED.get(keyword);
      if (assertion) plan.assertions.push(assertion);
      else if (COMBINING.has(keyword)) plan.combines = true;
      else if (keyword === 'unevaluatedProperties' || keyword === 'unevaluatedItems') plan.tracks = true;
      else if (keyword === '$ref') plan.target = resolveRef(this.root, schema.$ref as string) ?? false;
      else if (keyword === 'patternProperties') plan.patterns = Object.entries(schema[keyword] as object);
    }
    if (plan.assertions.length > 1) plan.assertions.sort((a, b) => a.rank - b.rank);
    this.#known.set(schema, plan);
    spend(PLAN_STEPS);
    return plan;
  }
}
