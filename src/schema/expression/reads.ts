import type { parse } from '@bufbuild/cel';

// What an expression's syntax tree shows of the data that it will use.

export type Node = ReturnType<typeof parse>['expr'];

/** A variable and the keys below it. An item of a list is 0, whichever it is. */
export type Read = readonly [string, ...(string | number)[]];

export type Scope = ReadonlyMap<string, { slot: number; read?: Read }>;

export type Operand = { readonly read: Read } | { readonly literal: string | number | boolean };

/** A value that is read, and each thing that it is compared with. */
export interface Comparison {
  readonly read: Read;
  readonly others: readonly Operand[];
  /** By order, not for equality. */
  readonly ordered: boolean;
}

export const TYPES: ReadonlySet<string> = new Set(['string', 'bool', 'double', 'list', 'map', 'null_type', 'type']);
const ORDERINGS = new Set(['_<_', '_<=_', '_>_', '_>=_']);

export function constantOf(node: Node | undefined): unknown {
  return node?.exprKind.case === 'constExpr' ? node.exprKind.value.constantKind.value : undefined;
}

export function readOf(node: Node | undefined, scope: Scope): Read | undefined {
  if (!node) return undefined;
  const { case: kind, value } = node.exprKind;
  if (kind === 'identExpr') {
    if (scope.has(value.name)) return scope.get(value.name)?.read;
    return TYPES.has(value.name) ? undefined : [value.name];
  }
  const below = (parent: Node | undefined, key: unknown): Read | undefined => {
    const read = readOf(parent, scope);
    if (typeof key === 'bigint') return read && [...read, Number(key)];
    return read && typeof key === 'string' ? [...read, key] : undefined;
  };
  if (kind === 'selectExpr') return below(value.operand, value.field);
  if (kind === 'callExpr' && value.function === '_[_]') return below(value.args[0], constantOf(value.args[1]));
  const tested = kind === 'callExpr' && value.function === '@in' ? constantOf(value.args[0]) : undefined;
  // `'memo' in args` names an argument; on anything deeper it may as well look for an item of a list.
  const read = kind === 'callExpr' && typeof tested === 'string' ? below(value.args[1], tested) : undefined;
  return read?.length === 2 && read[0] === 'args' ? read : undefined;
}

export function comparisonOf(operator: string, [left, right]: Node[], scope: Scope): Comparison | undefined {
  const ordered = ORDERINGS.has(operator);
  if (!ordered && !['_==_', '_!=_', '@in'].includes(operator)) return undefined;
  const first = operandOf(left, scope);
  const rest = operator === '@in' ? itemsOf(right, scope) : [operandOf(right, scope)];
  const [subject, ...others] = first && 'read' in first ? [first, ...rest] : [rest[0], first];
  if (!subject || !('read' in subject)) return undefined;
  return { read: subject.read, others: others.filter((other) => other !== undefined), ordered };
}

function itemsOf(list: Node | undefined, scope: Scope): (Operand | undefined)[] {
  if (list?.exprKind.case === 'listExpr') return list.exprKind.value.elements.map((item) => operandOf(item, scope));
  const operand = operandOf(list, scope);
  return operand && 'read' in operand ? [{ read: [...operand.read, 0] }] : [];
}

/** Null is left out: `has(args.memo) && args.memo != null` is a harmless habit. */
function operandOf(node: Node | undefined, scope: Scope): Operand | undefined {
  if (!node) return undefined;
  const { case: kind, value } = node.exprKind;
  if (kind === 'constExpr') {
    const { case: type, value: literal } = value.constantKind;
    if (type === 'stringValue' || type === 'boolValue' || type === 'doubleValue') return { literal };
    return typeof literal === 'bigint' ? { literal: Number(literal) } : undefined;
  }
  // These name a place, but their value is whether it exists.
  if ((kind === 'selectExpr' && value.testOnly) || (kind === 'callExpr' && value.function === '@in')) return undefined;
  const read = readOf(node, scope);
  return read && { read };
}

/** As in `args.items[].price`. */
export function readText([variable, ...keys]: Read): string {
  return variable + keys.map((key) => (typeof key === 'string' ? `.${key}` : '[]')).join('');
}
