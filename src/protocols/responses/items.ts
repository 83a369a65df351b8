import type { CallKind } from '../../core/turn.ts';
import { JsonNode } from '../../json/node.ts';
import { Patch } from '../../json/patch.ts';
import { garbled, isAmbiguous, refuseAmbiguous } from '../provider-json.ts';

/**
 * What an output item is to the gateway. A `hosted` item records what the provider did itself. An `action` asks the
 * app to use a built-in tool, such as a shell. A `forbidden` item is an action that the request did not allow.
 */
export type ItemRole = 'message' | 'reasoning' | 'call' | 'hosted' | 'action' | 'forbidden';

export const CALL_FORMS = {
  function: { type: 'function_call', key: 'arguments', events: 'response.function_call_arguments', prefix: 'fc' },
  custom: { type: 'custom_tool_call', key: 'input', events: 'response.custom_tool_call_input', prefix: 'ctc' },
} as const;

export const CALL_KEYS: ReadonlySet<string> = new Set([
  'type',
  'id',
  'call_id',
  'name',
  'namespace',
  'arguments',
  'input',
]);
const CONTENT_KEYS = new Set(['type', 'id', 'content', 'text', 'execution']);
const HOSTED = /^(?:(?:web_search|file_search|code_interpreter|image_generation|mcp|clock)_call|program|\w+_output)$/;
/** An item of an unknown type that has one of these could be run by a client that knows the type. */
const SIGNS_OF_A_CALL = ['call_id', 'name', 'arguments', 'input', 'action', 'function'];

export function typeOf(item: JsonNode | undefined): string {
  return item?.get('type')?.string() ?? (item?.get('role') ? 'message' : '');
}

export function idOf(item: JsonNode | undefined): string {
  return item?.get('id')?.string() ?? '';
}

export function callKindOf(type: string): CallKind | undefined {
  if (type === CALL_FORMS.function.type) return 'function';
  return type === CALL_FORMS.custom.type ? 'custom' : undefined;
}

/** One name for a built-in tool, the `tool_choice` that picks it, and the items that use it. */
export function builtInName(node: JsonNode): string {
  const family = typeOf(node).replace(/_(?:call|approval_request|metadata|read|use|preview|\d{4})(?:_.*)?$/, '');
  return family === 'mcp' ? `mcp ${node.get('server_label')?.string() ?? ''}`.trimEnd() : family;
}

/** `builtIns` are the ones that the request allows. Throws for an item that clients could read in two ways. */
export function roleOf(item: JsonNode, builtIns: readonly string[]): ItemRole {
  if (item.kind !== 'object') throw garbled('has an output item that is not an object');
  const type = typeOf(item);
  if (callKindOf(type)) return 'call';
  refuseAmbiguous(item, CONTENT_KEYS);
  if (type === 'message' || type === 'reasoning') {
    if (item.get('tool_calls')?.items().length) throw garbled('has a call inside a message');
    for (const part of partsOf(item)) refuseCallPart(part);
    return type;
  }
  const onServer = item.get('execution')?.string() === 'server';
  if (HOSTED.test(type) || (type === 'tool_search_call' && onServer)) return 'hosted';
  if (!type.endsWith('_call') && !SIGNS_OF_A_CALL.some((key) => item.given(key))) return 'hosted';
  if (!builtIns.includes(builtInName(item))) return 'forbidden';
  const inContainer = typeOf(item.get('environment')).startsWith('container');
  return inContainer || onServer ? 'hosted' : 'action';
}

export function refuseCallPart(part: JsonNode | undefined): void {
  if (isAmbiguous(part, CONTENT_KEYS) || /call|tool/i.test(typeOf(part))) throw garbled('has a call inside a message');
}

export function partsOf(item: JsonNode | undefined): readonly JsonNode[] {
  return item?.get('content')?.items() ?? [];
}

/** The parts of a message that hold its text. */
export function textPartsOf(message: JsonNode): JsonNode[] {
  return partsOf(message).filter((part) => part.get('text')?.kind === 'string');
}

export function textOf(message: JsonNode): string {
  return textPartsOf(message)
    .map((part) => part.get('text')?.string())
    .join('');
}

export function textPart(text: string): object {
  return { type: 'output_text', text, annotations: [], logprobs: [] };
}

export function withMember(item: JsonNode, key: string, value: unknown): JsonNode {
  return JsonNode.parse(new Patch(item).set(item, key, JSON.stringify(value)).text());
}

/** Sets a response's output. Items that it holds already are neither decoded nor copied. */
export function setOutput(patch: Patch, response: JsonNode, output: readonly JsonNode[]): Patch {
  const own = response.get('output');
  const listed = own?.items() ?? [];
  const same = output.length === listed.length && listed.every((item, at) => output[at]?.slice().equals(item.slice()));
  if (same && own?.kind === 'array') return patch;
  return patch.set(response, 'output', `[${output.map((item) => item.text()).join()}]`);
}

export function messageItem(id: string, text: string): string {
  return JSON.stringify({ type: 'message', id, status: 'completed', role: 'assistant', content: [textPart(text)] });
}
