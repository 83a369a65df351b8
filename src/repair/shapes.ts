import type { JsonSchema } from '../core/tool.ts';
import { isObject, type JsonObject } from '../core/values.ts';
import { admitsNothing, resolveRef } from '../schema/navigate.ts';
import type { Budget } from './budget.ts';
import { list, Shape } from './shape.ts';

/** Alternatives, each a list of subschemas that hold together. */
type Ways = readonly (readonly JsonObject[])[];

const ANYTHING: Ways = [[]];
/** A longer chain of references is left unread, which can only cost a repair. */
const MAX_CHAIN = 200;

/** Unfolds the references and unions of one normalized schema, each place once. */
export class Shapes {
  readonly #root: JsonSchema;
  readonly #budget: Budget;
  readonly #ways = new Map<JsonObject, Ways>();
  readonly #shapes = new Map<JsonSchema, readonly Shape[]>();

  constructor(root: JsonSchema, budget: Budget) {
    this.#root = root;
    this.#budget = budget;
  }

  /** A valid value fits at least one of these. */
  of(schema: JsonSchema): readonly Shape[] {
    let shapes = this.#shapes.get(schema);
    if (!shapes) {
      shapes = this.#unfold(schema, 0).map((parts) => {
        const shape = new Shape(parts);
        this.#budget.spend(10 + parts.length + shape.declared.size + shape.words.length);
        return shape;
      });
      this.#shapes.set(schema, shapes);
    }
    this.#budget.spend(shapes.length);
    return shapes;
  }

  #unfold(schema: unknown, chain: number): Ways {
    if (admitsNothing(schema)) return [];
    if (!isObject(schema) || chain > MAX_CHAIN) return ANYTHING;
    const known = this.#ways.get(schema);
    if (known) return known;
    // A schema that is reached from itself adds nothing the second time.
    this.#ways.set(schema, ANYTHING);
    const unfold = (inner: unknown): Ways => this.#unfold(inner, chain + 1);
    let ways: Ways = [[schema]];
    if (typeof schema.$ref === 'string') ways = this.#combine(ways, unfold(resolveRef(this.#root, schema.$ref)));
    for (const part of list(schema.allOf)) ways = this.#combine(ways, unfold(part));
    for (const union of [schema.anyOf, schema.oneOf]) {
      if (Array.isArray(union)) ways = this.#combine(ways, union.map(unfold).flatMap(this.#charged));
    }
    this.#ways.set(schema, ways);
    return ways;
  }

  readonly #charged = (ways: Ways): Ways => {
    this.#budget.spend(ways.length);
    return ways;
  };

  #combine(left: Ways, right: Ways): Ways {
    return left.flatMap((ours) =>
      right.map((theirs) => {
        this.#budget.spend(ours.length + theirs.length);
        return [...ours, ...theirs];
      }),
    );
  }
}
