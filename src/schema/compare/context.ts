import { DEFAULT_LIMITS } from '../../core/config.ts';
import type { JsonObject } from '../../core/values.ts';
import { ASSERTIONS } from '../assertions.ts';
import { bounded, TIMED_OUT } from '../budget.ts';
import { canonical, exactText } from '../exact-text.ts';
import { CONSTRAINTS, SchemaGraph, type SchemaNode } from '../graph.ts';
import { prepareSchema } from '../prepare.ts';

const MAX_STEPS = 1_000_000;
const MAX_DEPTH = 300;
const ANY_SIZE = { ...DEFAULT_LIMITS, schemaBytes: Infinity, schemaDepth: Infinity };

/** The comparison cannot finish; the message says why. */
export class Undecidable extends Error {}

/** What one comparison shares: both schemas' nodes, and a budget counted in steps so that verdicts are repeatable. */
export class Context {
  readonly graph = new SchemaGraph();
  readonly #made = new Map<string, SchemaNode>();
  readonly #signatures = new Map<SchemaNode, string>();
  readonly #equal = new Map<string, boolean>();
  #steps = 0;
  #depth = 0;

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS) throw new Undecidable('there are too many combinations to compare');
  }

  /** Runs one level of a recursion. */
  nested<T>(work: () => T): T {
    this.spend(1);
    if (++this.#depth > MAX_DEPTH) throw new Undecidable('their references nest too deeply');
    const result = work();
    this.#depth--;
    return result;
  }

  /** A node for a schema that the comparison needs. Equal ones are made once, so that recursion is noticed. */
  make(schema: JsonObject, key = exactText(schema)): SchemaNode {
    const node = this.#made.get(key) ?? this.graph.link(schema);
    this.#made.set(key, node);
    return node;
  }

  /** The validator's own test, under its time limit. */
  passes(keyword: 'pattern' | 'format', setting: unknown, value: unknown): boolean {
    this.spend(5);
    const passed = bounded(() => ASSERTIONS[keyword](setting, value));
    if (passed === TIMED_OUT) throw new Undecidable(`the ${keyword} ${JSON.stringify(setting)} takes too long to run`);
    return passed;
  }

  /** A schema that the validator cannot run refuses every call, whatever it seems to say. */
  demandUsable({ source }: SchemaNode): void {
    const { unusable } = prepareSchema(exactText(source), ANY_SIZE);
    if (unusable) throw new Undecidable(`the new one cannot be used. ${unusable.replace(/\.$/, '')}`);
  }

  /** Whether two nodes say the same, keyword for keyword, with references followed and annotations left out. */
  same(left: SchemaNode, right: SchemaNode): boolean {
    if (left === right) return true;
    const top = `${left.id},${right.id}`;
    const pairs = new Map<string, [SchemaNode, SchemaNode]>([[top, [left, right]]]);
    for (const [key, [a, b]] of pairs) {
      this.spend(1);
      const known = this.#equal.get(key);
      if (known) continue;
      if (known === false || this.#signature(a) !== this.#signature(b)) {
        this.#equal.set(top, false);
        return false;
      }
      for (const [label, child] of a.edges) {
        const other = b.edges.get(label) as SchemaNode;
        pairs.set(`${child.id},${other.id}`, [child, other]);
      }
    }
    for (const key of pairs.keys()) this.#equal.set(key, true);
    return true;
  }

  #signature(node: SchemaNode): string {
    let signature = this.#signatures.get(node);
    if (signature === undefined) {
      const sets = [node.types, node.values?.keys(), node.required, node.edges.keys()];
      signature = canonical([sets.map((set) => set && [...set].sort()), CONSTRAINTS.map((word) => node.source[word])]);
      this.#signatures.set(node, signature);
    }
    return signature;
  }
}
