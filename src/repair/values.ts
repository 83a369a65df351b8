import type { JsonSchema } from '../core/tool.ts';
import type { JsonNode } from '../json/node.ts';
import type { Budget } from './budget.ts';
import { decodeContainer } from './decode.ts';
import { renameKeys } from './keys.ts';
import { MAX_DEPTH } from './literal.ts';
import { agreed, applyEdits, type Edit, type Reading, UNCHANGED } from './reading.ts';
import { isOneItem, type Scalar, scalarReadings } from './scalars.ts';
import { admitted, type Shape } from './shape.ts';
import { Shapes } from './shapes.ts';

/** Walks a value beside one schema, and proposes edits at the places that surely fail. */
export class ValueReader {
  readonly #root: JsonSchema;
  readonly #budget: Budget;
  readonly #shapes: Shapes;
  /** Without it, a recursive union would read a value once for every path to it. */
  readonly #known = new Map<JsonSchema, Map<JsonNode, Reading>>();

  constructor(root: JsonSchema, budget: Budget) {
    this.#root = root;
    this.#budget = budget;
    this.#shapes = new Shapes(root, budget);
  }

  /** Every key that the schema may declare at its top level. */
  parameters(): string[] {
    return this.#shapes.of(this.#root).flatMap((shape) => [...shape.declared]);
  }

  read(node: JsonNode, schema: JsonSchema = this.#root, depth = 0): Reading {
    if (schema === true) return UNCHANGED;
    if (depth > MAX_DEPTH) return 'ambiguous';
    const shapes = this.#shapes.of(schema);
    const { kind } = node;
    if (kind === 'string' && shapes.some((shape) => shape.admitsAnyString)) return UNCHANGED;
    if (kind !== 'object' && kind !== 'array') {
      const scalar = { node, value: node.string() ?? node.number() ?? node.value() };
      if (admitted(scalar.value, shapes)) return UNCHANGED;
      return agreed([
        ...scalarReadings(scalar, shapes, this.#budget),
        ...this.#asOnlyItem(scalar, shapes),
        this.#asEncoded(scalar, schema, depth),
      ]);
    }
    const known = this.#known.get(schema) ?? new Map<JsonNode, Reading>();
    this.#known.set(schema, known);
    let reading = known.get(node);
    if (!reading) {
      const fitting = shapes.filter((shape) => shape.admitsType(kind));
      reading = agreed(fitting.map((shape) => this.#readChildren(node, shape, depth)));
      known.set(node, reading);
    }
    return reading;
  }

  #readChildren(node: JsonNode, shape: Shape, depth: number): Reading {
    const renames = node.kind === 'object' ? renameKeys(node, shape, this.#budget) : undefined;
    if (typeof renames === 'string') return renames;
    this.#budget.spend(node.children().length);
    const edits: Edit[] = [];
    let ambiguous = false;
    for (const [index, child] of node.children().entries()) {
      const renamed = renames?.get(child);
      const key = renamed ?? child.key;
      const reading = this.read(child, shape.child(key ?? index), depth + 1);
      if (reading === 'impossible') {
        const optional = key !== undefined && shape.declared.has(key) && !shape.required.has(key);
        if (child.kind !== 'null' || !optional) return reading;
        edits.push({ node: child, removeFrom: node, repairs: ['null_for_optional'] });
      } else if (reading === 'ambiguous' || wrapsOneOfSeveral(node, child, reading)) {
        // A later member may yet rule this shape out, and leave another as the only one.
        ambiguous = true;
      } else {
        if (renamed !== undefined) edits.push({ node: child, key: renamed, repairs: ['key_name'] });
        for (const edit of reading) edits.push(edit);
      }
    }
    this.#budget.spend(edits.length / 16);
    return ambiguous ? 'ambiguous' : edits;
  }

  #asOnlyItem(scalar: Scalar, shapes: readonly Shape[]): Reading[] {
    const { node, value } = scalar;
    const lists = shapes.filter((shape) => shape.admitsType('array'));
    if (lists.length === 0 || !isOneItem(value)) return [];
    const items = lists.flatMap((shape) => this.#shapes.of(shape.child(0)));
    const fits = admitted(value, items);
    // A number that fits stays a number, but "5" in a list of anything could be either.
    const readings = fits && node.kind === 'number' ? [] : scalarReadings(scalar, items, this.#budget);
    const converted = readings.filter((reading) => !fits || !isRespelling(reading));
    return [...converted, ...(fits ? [UNCHANGED] : [])].map((reading) => {
      if (typeof reading === 'string') return reading;
      const { text, repairs } = applyEdits(node, reading);
      return [{ node, json: `[${text}]`, repairs: ['word_for_list', ...repairs] }];
    });
  }

  #asEncoded({ node, value }: Scalar, schema: JsonSchema, depth: number): Reading {
    const decoded = decodeContainer(value, this.#budget);
    if (!decoded) return 'impossible';
    const reading = this.read(decoded.node, schema, depth + 1);
    if (typeof reading === 'string') return reading;
    const { text, repairs } = applyEdits(decoded.node, reading);
    return [{ node, json: text, repairs: ['value_as_string', ...decoded.repairs, ...repairs] }];
  }
}

/** For a list of lists, `[2, 3]` could be `[[2], [3]]` or `[[2, 3]]`. */
function wrapsOneOfSeveral(parent: JsonNode, child: JsonNode, edits: readonly Edit[]): boolean {
  const [edit] = edits;
  return parent.items().length > 1 && edit?.node === child && edit.repairs[0] === 'word_for_list';
}

function isRespelling(reading: Reading): boolean {
  return typeof reading !== 'string' && reading.some((edit) => edit.repairs.includes('enum_value'));
}
