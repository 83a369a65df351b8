import { GateError } from '../core/errors.ts';
import { type JsonKind, JsonNode, type ParseOptions } from '../json/node.ts';
import { JsonSyntaxError } from '../json/scanner.ts';
import { foldKey } from './provider-json.ts';

export function invalidRequest(param: string, problem: string): GateError {
  return new GateError('invalid_request', `\`${param}\` ${problem}.`, { param });
}

/** Checks the whole body, and in the same pass finds where each message stands. */
export function parseRequestJson(body: Buffer, options: ParseOptions = {}): JsonNode {
  let root: JsonNode;
  try {
    root = JsonNode.parse(body, 2, options);
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    throw new GateError('invalid_request', `The body is not valid JSON: ${error.message}.`);
  }
  if (root.kind !== 'object') throw new GateError('invalid_request', 'The body must be a JSON object.');
  const repeated = root.repeatedKey(foldKey);
  if (repeated === undefined) return root;
  throw invalidRequest(repeated.slice(0, 100), 'is repeated, perhaps in another letter case. Send it once');
}

/** A member that may be absent or null, but not of another kind. */
export function optional(object: JsonNode, key: string, kind: JsonKind, param: string = key): JsonNode | undefined {
  const member = object.given(key);
  if (member && member.kind !== kind) throw invalidRequest(param, `must be of type ${kind}, not ${member.kind}`);
  return member;
}

export function required(object: JsonNode, key: string, kind: JsonKind, param: string = key): JsonNode {
  const member = optional(object, key, kind, param);
  if (!member) throw invalidRequest(param, `is required, and must be of type ${kind}`);
  return member;
}

/** The text of a `content`: a string, or the text parts of a list. */
export function contentText(content: JsonNode | undefined, separator = '\n'): string {
  if (content?.kind !== 'array') return content?.string() ?? '';
  return content
    .items()
    .flatMap((part) => part.get('text')?.string() ?? [])
    .join(separator);
}
