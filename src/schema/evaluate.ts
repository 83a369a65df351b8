import type { JsonSchema } from '../core/tool.ts';
import { isObject, type JsonObject } from '../core/values.ts';
import { spend } from './budget.ts';
import { closestBranch } from './closest-branch.ts';
import { propertyOf } from './navigate.ts';
import { compilePattern } from './pattern.ts';
import type { Plan, Plans } from './plans.ts';
import { NO_PROBLEMS, type Problem, type Step } from './problem.ts';

/** The keys or indexes of one value that some keyword has dealt with. Kept only beneath an `unevaluated` keyword. */
type Seen = Set<string | number> | undefined;
type Problems = readonly Problem[];

const VISIT_STEPS = 100;

/**
 * Evaluates a normalized schema directly, with exact numbers and nothing to compile. Gives the first `most` problems,
 * and none for a valid value. Call it inside `bounded`.
 */
export function findProblems(plans: Plans, value: unknown, most: number): Problems {
  return new Evaluation(plans, most).visit(plans.root, value, undefined).slice(0, most);
}

class Evaluation {
  readonly #plans: Plans;
  readonly #most: number;
  /** Results by referenced schema and value. Without it, a recursive union takes exponential time. */
  readonly #results = new Map<JsonSchema, Map<unknown, Problems>>();

  constructor(plans: Plans, most: number) {
    this.#plans = plans;
    this.#most = most;
  }

  visit(schema: JsonSchema, value: unknown, outer: Seen): Problems {
    spend(VISIT_STEPS);
    if (schema === true) return NO_PROBLEMS;
    if (schema === false) return [{ steps: [], keyword: 'not', schema: {}, value }];
    const plan = this.#plans.of(schema);
    const found: Problem[] = [];
    for (const { keyword, holds } of plan.assertions) {
      if (holds(schema[keyword], value)) continue;
      found.push({ steps: [], keyword, schema, value });
      if (keyword === 'type' || this.#most === 1) return found;
    }
    const seen = plan.tracks ? new Set<string | number>() : outer;
    if (plan.target !== undefined) found.push(...this.#follow(plan.target, value, seen));
    if (typeof value === 'object' && value !== null && !this.#full(found)) {
      if (Array.isArray(value)) this.#items(schema, value, seen, found);
      else this.#members(schema, plan, value as JsonObject, seen, found);
    }
    if (plan.combines && !this.#full(found)) this.#combinations(schema, value, seen, found);
    if (plan.tracks && seen) {
      // After a failure, keys look unevaluated only because their schema failed.
      if (found.length === 0) this.#unevaluated(schema, value, seen, found);
      spend(seen.size * 50);
      for (const key of seen) outer?.add(key);
    }
    return found.length > this.#most ? found.slice(0, this.#most) : found;
  }

  #full(found: Problems): boolean {
    return found.length >= this.#most;
  }

  #follow(target: JsonSchema, value: unknown, seen: Seen): Problems {
    if (seen) return this.visit(target, value, seen);
    const results = this.#results.get(target) ?? new Map<unknown, Problems>();
    if (results.size === 0) this.#results.set(target, results);
    const known = results.get(value);
    if (known) return known;
    const problems = this.visit(target, value, undefined);
    results.set(value, problems.length > 0 ? problems : NO_PROBLEMS);
    return problems;
  }

  /** Evaluates a member or item. A `false` schema is reported as the parent's `keyword`, which reads better. */
  #child(parent: JsonObject, keyword: string, step: Required<Step>, value: unknown, found: Problem[]): void {
    if (step.schema === false) found.push({ steps: [step], keyword, schema: parent, value });
    else {
      for (const problem of this.visit(step.schema, value, undefined)) {
        spend(VISIT_STEPS + 10 * problem.steps.length);
        found.push({ ...problem, steps: [step, ...problem.steps] });
      }
    }
  }

  #members(schema: JsonObject, plan: Plan, object: JsonObject, seen: Seen, found: Problem[]): void {
    const additional = schema.additionalProperties as JsonSchema | undefined;
    const names = schema.propertyNames as JsonSchema | undefined;
    for (const key of Object.keys(object)) {
      spend(VISIT_STEPS);
      const value = object[key];
      const own = propertyOf(schema, key);
      const declared = own !== undefined;
      let matched = declared;
      if (declared) this.#child(schema, 'properties', { key, declared, schema: own }, value, found);
      for (const [source, child] of plan.patterns) {
        if (compilePattern(source)?.test(key) === false) continue;
        matched = true;
        this.#child(schema, 'patternProperties', { key, declared, schema: child }, value, found);
      }
      if (matched || additional !== undefined) seen?.add(key);
      if (!matched && additional !== undefined) {
        this.#child(schema, 'additionalProperties', { key, declared, schema: additional }, value, found);
      }
      const alternatives = names === undefined ? NO_PROBLEMS : this.visit(names, key, undefined).slice(0, 1);
      if (alternatives.length > 0) {
        found.push({ steps: [{ key, declared }], keyword: 'propertyNames', schema, value: key, alternatives });
      }
      if (this.#full(found)) return;
    }

    if (schema.required) this.#require(schema, 'required', schema.required as string[], object, found);
    for (const keyword of ['dependentRequired', 'dependentSchemas']) {
      if (!schema[keyword]) continue;
      for (const [key, needed] of Object.entries(schema[keyword] as JsonObject)) {
        spend(VISIT_STEPS);
        if (!Object.hasOwn(object, key) || this.#full(found)) continue;
        if (Array.isArray(needed)) this.#require(schema, keyword, needed, object, found);
        else found.push(...this.visit(needed as JsonSchema, object, seen));
      }
    }
  }

  #require(schema: JsonObject, keyword: string, keys: string[], object: JsonObject, found: Problem[]): void {
    spend(20 * keys.length);
    for (const key of keys) {
      if (Object.hasOwn(object, key) || this.#full(found)) continue;
      const step = { key, declared: true, schema: propertyOf(schema, key) };
      found.push({ steps: [step], keyword, schema, value: undefined });
    }
  }

  #items(schema: JsonObject, array: unknown[], seen: Seen, found: Problem[]): void {
    const prefix = schema.prefixItems as JsonSchema[] | undefined;
    for (let key = 0; key < array.length && !this.#full(found); key++) {
      const child = prefix?.[key] ?? (schema.items as JsonSchema | undefined);
      if (child === undefined) break;
      seen?.add(key);
      this.#child(schema, 'items', { key, declared: false, schema: child }, array[key], found);
    }
    if (schema.contains === undefined) return;
    let count = 0;
    for (const [index, item] of array.entries()) {
      if (this.#attempt(schema.contains, item, undefined).length > 0) continue;
      count++;
      seen?.add(index);
    }
    const { minContains = 1, maxContains = count } = schema as Record<string, number>;
    if (count < minContains || count > maxContains)
      found.push({ steps: [], keyword: 'contains', schema, value: array });
  }

  /** Evaluates a subschema that may fail without failing its parent. Only one that passes counts as having seen keys. */
  #attempt(schema: unknown, value: unknown, outer: Seen): Problems {
    const seen = outer && new Set<string | number>();
    const problems = this.visit(schema as JsonSchema, value, seen);
    if (seen && problems.length === 0) for (const key of seen) outer?.add(key);
    return problems;
  }

  #combinations(schema: JsonObject, value: unknown, seen: Seen, found: Problem[]): void {
    for (const part of (schema.allOf ?? NO_PROBLEMS) as JsonSchema[]) {
      if (!this.#full(found)) found.push(...this.visit(part, value, seen));
    }
    if (schema.anyOf) this.#union(schema, 'anyOf', value, seen, found);
    if (schema.oneOf) this.#union(schema, 'oneOf', value, seen, found);
    if (schema.not !== undefined && this.#attempt(schema.not, value, undefined).length === 0) {
      found.push({ steps: [], keyword: 'not', schema, value });
    }
    if (schema.if !== undefined) {
      const consequence = this.#attempt(schema.if, value, seen).length === 0 ? schema.then : schema.else;
      found.push(...this.visit((consequence ?? true) as JsonSchema, value, seen));
    }
  }

  #union(schema: JsonObject, keyword: 'anyOf' | 'oneOf', value: unknown, seen: Seen, found: Problem[]): void {
    const options = schema[keyword] as JsonSchema[];
    const failures: Problems[] = [];
    for (const option of options) {
      const problems = this.#attempt(option, value, seen);
      if (problems.length > 0) failures.push(problems);
      else if (keyword === 'anyOf' && !seen) return;
    }
    const passed = options.length - failures.length;
    if (passed === 1 || (passed > 1 && keyword === 'anyOf')) return;
    if (passed > 1 || this.#most === 1) found.push({ steps: [], keyword, schema, value });
    else found.push(...closestBranch(this.#plans.root, options, failures, value));
  }

  #unevaluated(schema: JsonObject, value: unknown, seen: Set<string | number>, found: Problem[]): void {
    const keyword = Array.isArray(value) ? 'unevaluatedItems' : 'unevaluatedProperties';
    const rest = schema[keyword] as JsonSchema | undefined;
    if (rest === undefined || !(Array.isArray(value) || isObject(value))) return;
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (this.#full(found)) return;
      if (!seen.has(key)) this.#child(schema, keyword, { key, declared: false, schema: rest }, child, found);
      seen.add(key);
    }
  }
}
