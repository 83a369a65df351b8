import type { Call } from '../../core/turn.ts';
import type { JsonNode } from '../../json/node.ts';
import { objectText } from '../../json/object-text.ts';
import type { Patch } from '../../json/patch.ts';
import { ONE_READING, readArguments } from '../call-shape.ts';
import { isAmbiguous, membersOf } from '../provider-json.ts';

export const CALL_KEYS: ReadonlySet<string> = new Set(['index', 'id', 'type', 'function', 'custom']);
export const INNER_KEYS: ReadonlySet<string> = new Set(['name', 'arguments', 'input']);
const ARGUMENT_KEYS = ['arguments', 'input', 'parameters', 'args'];

/**
 * The part of a call that holds its name; the legacy `function_call` is its own.
 * Some providers fill the other part with empty placeholders.
 */
export function innerOf(call: JsonNode): JsonNode | undefined {
  if (call.key === 'function_call') return call;
  const custom = call.given('custom');
  const isCustom = call.get('type')?.string() === 'custom' || (!call.given('function') && custom);
  return isCustom ? custom : call.given('function');
}

/** Whether a call, or a fragment of one, has more than one reading, or has its arguments where no app looks. */
export function isDefective(call: JsonNode): boolean {
  if (call.kind !== 'object') return true;
  const inner = innerOf(call);
  if (!hasContent(writtenIn(inner)) && hasStrayArguments(call, inner)) return true;
  if (inner === call) return isAmbiguous(call, INNER_KEYS);
  if (isAmbiguous(call, CALL_KEYS)) return true;
  const [asFunction, asCustom] = [call.get('function'), call.get('custom')];
  if (hasContent(asCustom) && hasContent(asFunction)) return true;
  return isAmbiguous(asFunction, INNER_KEYS) || isAmbiguous(asCustom, INNER_KEYS);
}

function hasStrayArguments(call: JsonNode, inner: JsonNode | undefined): boolean {
  const written = writtenIn(inner);
  return ARGUMENT_KEYS.some((key) =>
    [call.get(key), inner?.get(key)].some((node) => node !== written && hasContent(node)),
  );
}

/** False for a placeholder, such as `""` or `{"name":"","arguments":""}`. */
export function hasContent(node: JsonNode | undefined): node is JsonNode {
  if (node?.kind === 'object') return node.children().some(isFilled);
  return node !== undefined && isFilled(node);
}

function isFilled({ kind, start, end }: JsonNode): boolean {
  return kind !== 'null' && (kind !== 'string' || end - start > 2);
}

/** A function's arguments or a custom tool's input, as text. */
export function writtenIn(inner: JsonNode | undefined): JsonNode | undefined {
  return inner?.given(inner.key === 'custom' ? 'input' : 'arguments');
}

/** Reads an item of `tool_calls`, or the legacy `function_call`. */
export function readCall(node: JsonNode, origin: number, legacyRequest: boolean): Call {
  const legacy = node.key === 'function_call';
  const inner = innerOf(node);
  const kind = inner?.key === 'custom' ? 'custom' : 'function';
  const { text, inShape } = readArguments(writtenIn(inner), kind);
  return {
    // The legacy form has no id to miss.
    id: legacyRequest ? `call_${origin}` : (node.get('id')?.string() ?? ''),
    name: inner?.get('name')?.string() ?? '',
    kind,
    arguments: text,
    defect: isDefective(node) ? ONE_READING : undefined,
    reshaped: !inShape || legacy !== legacyRequest || (!legacy && node.get('type')?.string() !== kind),
    origin,
  };
}

export function writeInner(call: Call, source?: JsonNode): string {
  return objectText([
    ['name', JSON.stringify(call.name)],
    [call.kind === 'custom' ? 'input' : 'arguments', JSON.stringify(call.arguments)],
    ...(isAmbiguous(source, INNER_KEYS) ? [] : membersOf(source, INNER_KEYS)),
  ]);
}

/** `source` is the provider's own call, whose other members, such as a thought signature, are kept. */
export function writeCall(call: Call, source: JsonNode | undefined, index?: number): string {
  const own = source?.key === undefined && source && !isDefective(source) ? source : undefined;
  return objectText([
    ['index', index?.toString()],
    ['id', JSON.stringify(call.id)],
    ['type', `"${call.kind}"`],
    [call.kind, writeInner(call, own && innerOf(own))],
    ...membersOf(own, CALL_KEYS),
  ]);
}

/** Turns the provider's well-shaped call into the delivered one, and keeps its other bytes. */
export function editCall(patch: Patch, node: JsonNode, own: Call, { id, name, kind, arguments: text }: Call): void {
  const inner = innerOf(node) as JsonNode;
  if (id !== own.id) patch.set(node, 'id', JSON.stringify(id));
  if (name !== own.name) patch.set(inner, 'name', JSON.stringify(name));
  if (text !== own.arguments) patch.set(inner, kind === 'custom' ? 'input' : 'arguments', JSON.stringify(text));
}
