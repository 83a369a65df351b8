import { GateError, ProviderError } from '../core/errors.ts';
import { JsonNode } from '../json/node.ts';
import { JsonSyntaxError } from '../json/scanner.ts';

/** Reaches a call's envelope in every protocol, and stops short of each token's log probabilities. */
const ANSWER_DEPTH = 6;
const [UNDERSCORE, LOWER_Z] = [0x5f, 0x7a];

export function garbled(cause: string): GateError {
  return new GateError('upstream_failed', `The provider's answer ${cause}, so nothing of it was delivered. Try again.`);
}

/** Parses a provider's body or event, which must be an object. */
export function parseProviderJson(bytes: Buffer, depth: number = ANSWER_DEPTH): JsonNode {
  try {
    const root = JsonNode.parse(bytes, depth);
    if (root.kind === 'object') return root;
    // Gemini wraps its errors in an array.
    throwIfError(root.items()[0]);
  } catch (error) {
    throw error instanceof JsonSyntaxError ? garbled(`is not valid JSON (${error.message})`) : error;
  }
  throw garbled('is not a JSON object');
}

const STATUS_BY_KIND: Record<string, number> = {
  invalid_request_error: 400,
  context_length_exceeded: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  insufficient_quota: 429,
  rate_limit_error: 429,
  rate_limit_exceeded: 429,
  overloaded_error: 529,
};

/** An error inside a 200 is still an error. It gets the status that it stands for. */
export function throwIfError(holder: JsonNode | undefined): void {
  const error = holder?.given('error') ?? (holder?.get('object')?.string() === 'error' ? holder : undefined);
  if (!holder || !error || error.string() === '' || error.boolean() === false) return;
  const status = ['status_code', 'code', 'type']
    .map((key) => error.get(key)?.number() ?? STATUS_BY_KIND[error.get(key)?.string() ?? ''])
    .find((code) => code !== undefined && Number.isInteger(code) && code >= 400 && code <= 599);
  throw new ProviderError(status ?? 502, { 'content-type': 'application/json' }, holder.slice());
}

/** The broadest case folding that a client's JSON parser applies: Go's. */
export function foldKey(key: string): string {
  for (let at = 0; at < key.length; at++) {
    const code = key.charCodeAt(at);
    if (code < UNDERSCORE || code > LOWER_Z) return key.toUpperCase().toLowerCase();
  }
  return key;
}

/** Whether parsers could disagree on what this object holds under one of the `guarded` keys. */
export function isAmbiguous(object: JsonNode | undefined, guarded: ReadonlySet<string>): boolean {
  if (object?.kind !== 'object') return false;
  for (const { key = '' } of object.children()) {
    const folded = foldKey(key);
    if (key === '__proto__' || (folded !== key && guarded.has(folded) && !guarded.has(key))) return true;
  }
  return object.repeatedKey() !== undefined;
}

export function refuseAmbiguous(object: JsonNode | undefined, guarded: ReadonlySet<string>): void {
  if (isAmbiguous(object, guarded)) throw garbled('has a key that is repeated or that parsers read differently');
}

/** An object's members as JSON text, for `objectText`. */
export function membersOf(object: JsonNode | undefined, except: ReadonlySet<string>): [string, string][] {
  const members: [string, string][] = [];
  for (const member of object?.children() ?? []) {
    if (member.key !== undefined && !except.has(member.key)) members.push([member.key, member.text()]);
  }
  return members;
}
