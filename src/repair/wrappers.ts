import type { JsonNode } from '../json/node.ts';
import type { Budget } from './budget.ts';
import { decodeContainer } from './decode.ts';
import { spellings } from './names.ts';
import type { Layer } from './reading.ts';

export const ARGUMENT_KEYS: readonly string[] = [
  ...['arguments', 'args', 'kwargs', 'parameters', 'params', 'input'],
  ...['tool_input', 'tool_args', 'tool_arguments', 'function_args', 'action_input'],
];
/** Only words that say nothing themselves: unwrapping `{"dry_run": {...}}` would turn a rehearsal into the act. */
const WRAPPER_KEYS = [...ARGUMENT_KEYS, 'properties', 'inputs', 'function', 'payload', 'data'];
export const NAME_KEYS: readonly string[] = [
  'name',
  'tool',
  'tool_name',
  'toolName',
  'function',
  'function_name',
  'recipient_name',
  'action',
];
const ENVELOPE_TYPES = ['function', 'function_call', 'tool_call', 'tool_use', 'object'];

export interface Surroundings {
  readonly toolName: string;
  /** The tool's own top-level keys, which are never taken for a wrapper. */
  readonly parameters: readonly string[];
  readonly budget: Budget;
}

/** What is left when one layer that holds no value of its own is taken off the arguments. */
export function unwrap(node: JsonNode, surroundings: Surroundings): Layer | undefined {
  if (node.kind === 'string') {
    const decoded = decodeContainer(node.string(), surroundings.budget);
    return decoded && { node: decoded.node, repairs: ['double_encoding', ...decoded.repairs] };
  }
  const inner = node.kind === 'array' ? onlyItem(node) : wrappedMember(node, surroundings);
  return inner && { node: inner, repairs: ['wrapper'] };
}

function onlyItem(array: JsonNode): JsonNode | undefined {
  return array.children().length === 1 ? array.children()[0] : undefined;
}

function wrappedMember(object: JsonNode, { toolName, parameters }: Surroundings): JsonNode | undefined {
  const members = object.children();
  if (members.length > 3) return undefined;
  const isParameter = ({ key = '' }: JsonNode): boolean => spellings(key, parameters).length > 0;
  const [inner, ...others] = members.filter((member) => !isLabel(member, toolName));
  if (!inner || others.length > 0 || isParameter(inner)) return undefined;
  // A label whose key is also a parameter may be that parameter's value, unless the wrapper brings its own.
  if (members.some((member) => isParameter(member) && !inner.get(member.key ?? ''))) return undefined;
  const key = inner.key ?? '';
  // An echo of the schema holds descriptions of values, which an object parameter would accept.
  if (key === 'properties' && inner.children().some(describesObject)) return undefined;
  return spellings(key, WRAPPER_KEYS).length > 0 || namesTool(key, toolName) ? inner : undefined;
}

function describesObject(node: JsonNode): boolean {
  return node.get('type')?.string() === 'object';
}

/** A member of a call's envelope that only repeats what is known. */
function isLabel(member: JsonNode, toolName: string): boolean {
  if (member.key === 'type') return ENVELOPE_TYPES.includes(member.string() ?? '');
  return NAME_KEYS.includes(member.key ?? '') && namesTool(member.string(), toolName);
}

/** Exactly, since another tool may be the one that a different spelling names. */
function namesTool(text: string | undefined, toolName: string): boolean {
  return text === toolName || text === `functions.${toolName}`;
}
