import type { parse } from '@bufbuild/cel';
import type { JsonObject } from '../../core/values.ts';
import { libraryFunction, mismatch, type Operation } from './library.ts';
import { checked, keysOf, mapKey, matcher, OPERATIONS } from './operations.ts';
import {
  type Comparison,
  comparisonOf,
  constantOf,
  type Node,
  type Read,
  readOf,
  readText,
  type Scope,
  TYPES,
} from './reads.ts';
import { Failure, isMap, type Meter, numeric } from './values.ts';

type Parsed = ReturnType<typeof parse>;
type Kind<Case> = Extract<Node['exprKind'], { case: Case }>['value'];

interface Frame {
  readonly variables: JsonObject;
  /** The variables of comprehensions. */
  readonly slots: unknown[];
  readonly meter: Meter;
}

export type Step = (frame: Frame) => unknown;

const ACCUMULATOR = '@result';

/**
 * Turns CEL's syntax tree into closures over plain JSON. The library's own evaluator rounds numbers to doubles,
 * refuses `args.n + 1` and cannot be stopped, so it runs only single functions. Throws on what it cannot compile.
 */
export class Compiler {
  readonly reads: Read[] = [];
  readonly comparisons: Comparison[] = [];
  readonly #source: string;
  readonly #positions: Record<string, number>;
  #nodes = 0;
  #slots = 0;

  constructor(source: string, parsed: Parsed) {
    this.#source = source;
    this.#positions = parsed.sourceInfo?.positions ?? {};
  }

  compile(node: Node | undefined, scope: Scope): Step {
    if (!node) throw new Error('it is incomplete');
    this.#nodes++;
    const read = readOf(node, scope);
    if (read) this.reads.push(read);
    const { case: kind, value } = node.exprKind;
    if (kind === 'constExpr') {
      const constant = this.#constant(node, value);
      return () => constant;
    }
    if (kind === 'identExpr') return identifier(value.name, scope);
    if (kind === 'selectExpr') return select(this.compile(value.operand, scope), value, read);
    if (kind === 'callExpr') return this.#call(value, scope);
    if (kind === 'comprehensionExpr') return this.#comprehension(value, scope);
    if (kind === 'listExpr') return strict((_, ...items) => items, this.#all(value.elements, scope));
    if (kind !== 'structExpr' || value.messageName) throw new Error('it builds a message, and only JSON is known');
    const members = value.entries.flatMap((entry) => [entry.keyKind.value as Node, entry.value as Node]);
    return strict(buildMap, this.#all(members, scope));
  }

  #all(nodes: Node[], scope: Scope): Step[] {
    return nodes.map((node) => this.compile(node, scope));
  }

  #constant(node: Node, { constantKind: { case: kind, value } }: Kind<'constExpr'>): unknown {
    if (kind === 'nullValue') return null;
    if (typeof value === 'bigint') return numeric(String(value));
    if (kind !== 'doubleValue') return value;
    // The parser has rounded it, so read the digits again.
    const digits = /^[\s-]*([\d.]+(?:[eE][-+]?\d+)?)/.exec(this.#source.slice(this.#positions[String(node.id)]))?.[1];
    if (!digits || Number(digits) !== Math.abs(value)) throw new Error('a number in it cannot be read exactly');
    return numeric(value < 0 ? `-${digits}` : digits);
  }

  #call(call: Kind<'callExpr'>, scope: Scope): Step {
    const name = call.function;
    const nodes = call.target ? [call.target, ...call.args] : call.args;
    const steps = this.#all(nodes, scope);
    const comparison = comparisonOf(name, nodes, scope);
    if (comparison) this.comparisons.push(comparison);
    const [first, second, third] = steps as [Step, Step, Step];
    if (name === '_&&_' || name === '_||_') return logical(name === '_||_', first, second);
    if (name === '@not_strictly_false') return (frame) => first(frame) !== false;
    if (name === '_?_:_') {
      return (frame) => {
        const condition = first(frame);
        return typeof condition === 'boolean' ? (condition ? second : third)(frame) : notBoolean(condition);
      };
    }
    const head = nodes[0]?.exprKind;
    if (name === '_+_' && head?.case === 'identExpr' && head.value.name === ACCUMULATOR) return strict(grow, steps);
    const pattern = name === 'matches' && nodes.length === 2 ? constantOf(nodes[1]) : undefined;
    if (typeof pattern === 'string') return strict(matcher(pattern), steps);
    const operation =
      OPERATIONS.get(`${call.target ? '.' : ''}${name}/${steps.length}`) ??
      libraryFunction(name, steps.length, call.target !== undefined);
    if (!operation) throw new Error(`there is no function ${name} that takes ${call.args.length} argument(s) there`);
    return strict(operation, steps);
  }

  #comprehension(loop: Kind<'comprehensionExpr'>, outer: Scope): Step {
    const range = this.compile(loop.iterRange, outer);
    const start = this.compile(loop.accuInit, outer);
    const [total, item] = [this.#slots++, this.#slots++];
    const over = readOf(loop.iterRange, outer);
    const scope = new Map(outer)
      .set(loop.accuVar, { slot: total })
      .set(loop.iterVar, { slot: item, read: over && [...over, 0] });
    const before = this.#nodes;
    const proceed = this.compile(loop.loopCondition, scope);
    const step = this.compile(loop.loopStep, scope);
    const cost = this.#nodes - before;
    const result = this.compile(loop.result, scope);
    return (frame) => {
      const container = range(frame);
      if (container instanceof Failure) return container;
      const items = isMap(container) ? keysOf(frame.meter, container) : container;
      if (!Array.isArray(items)) return mismatch('a macro', [container]);
      frame.slots[total] = start(frame);
      for (const value of items) {
        if (proceed(frame) !== true) break;
        frame.meter.spend(cost);
        frame.slots[item] = checked(value);
        frame.slots[total] = step(frame);
      }
      return result(frame);
    };
  }
}

function identifier(name: string, scope: Scope): Step {
  const slot = scope.get(name)?.slot;
  if (slot !== undefined) return (frame) => frame.slots[slot];
  if (TYPES.has(name)) return () => Symbol.for(name);
  const missing = new Failure(`${name} is not available`);
  return ({ variables }) => {
    const value = Object.hasOwn(variables, name) ? variables[name] : undefined;
    return value === undefined ? missing : checked(value);
  };
}

function select(operand: Step, { field, testOnly }: Kind<'selectExpr'>, read: Read | undefined): Step {
  const missing = new Failure(`${read ? readText(read) : field} is missing`);
  return (frame) => {
    const map = operand(frame);
    if (!isMap(map)) return map instanceof Failure ? map : missing;
    const present = Object.hasOwn(map, field);
    if (testOnly) return present;
    return present ? checked(map[field]) : missing;
  };
}

/** Applies an operation unless an operand has failed. */
function strict(operation: Operation, steps: Step[]): Step {
  const [first, second] = steps;
  if (first && second && steps.length === 2) {
    return (frame) => {
      const left = first(frame);
      if (left instanceof Failure) return left;
      const right = second(frame);
      return right instanceof Failure ? right : operation(frame.meter, left, right);
    };
  }
  return (frame) => {
    const operands = steps.map((step) => step(frame));
    return operands.find((operand) => operand instanceof Failure) ?? operation(frame.meter, ...operands);
  };
}

/** Either side may decide, even if the other has failed. */
function logical(decisive: boolean, first: Step, second: Step): Step {
  return (frame) => {
    const left = first(frame);
    if (left === decisive) return decisive;
    const right = second(frame);
    if (right === decisive) return decisive;
    if (typeof left !== 'boolean') return notBoolean(left);
    return typeof right === 'boolean' ? right : notBoolean(right);
  };
}

function notBoolean(value: unknown): Failure {
  return value instanceof Failure ? value : mismatch('a condition', [value]);
}

/** A macro's accumulator is its own, so it grows in place: copying would make `map` and `filter` quadratic. */
function grow(_: Meter, total: unknown, more: unknown): unknown {
  if (!Array.isArray(total)) return (total as number) + (more as number);
  total.push(...(more as unknown[]));
  return total;
}

function buildMap(_: Meter, ...members: unknown[]): unknown {
  const map: JsonObject = Object.create(null);
  for (let index = 0; index < members.length; index += 2) {
    const key = mapKey(members[index]);
    if (key === undefined || key in map) return new Failure('a map has a repeated or unusable key');
    map[key] = members[index + 1];
  }
  return map;
}
