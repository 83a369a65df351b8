import type { Caller } from '../core/caller.ts';
import type { KeyGrant, Settings } from '../core/config.ts';
import { digest } from '../core/digest.ts';
import { GateError } from '../core/errors.ts';
import { isObject, type JsonObject } from '../core/values.ts';
import { canonicalJson } from '../json/canonical-json.ts';
import { parseStrict } from '../json/parse-strict.ts';
import { expressionValue } from '../schema/expression/values.ts';

const CONTEXT_LIMITS = { depth: 16, values: 1000 };
const NO_CONTEXT: JsonObject = Object.freeze({});

/** The caller of a gateway without keys, who is told from others by the provider key that it brings. */
export function openCaller(settings: Settings, credential: string): Caller {
  return {
    key: undefined,
    context: NO_CONTEXT,
    role: undefined,
    settings,
    identity: () => digest(`open:${credential}`),
  };
}

export function keyCaller(key: KeyGrant, keyDigest: string, defaults: Settings): Caller {
  const context = key.context ?? NO_CONTEXT;
  const identity = digest(`key:${keyDigest}:${canonicalJson(JSON.stringify(context))}`);
  const settings: Settings = {
    mode: key.mode ?? defaults.mode,
    maxAttempts: key.maxAttempts ?? defaults.maxAttempts,
    onExhausted: key.onExhausted ?? defaults.onExhausted,
    repair: key.repair ?? defaults.repair,
    usage: key.usage ?? defaults.usage,
    loops: { ...defaults.loops, ...key.loops },
  };
  return { key, context, role: roleOf(context), settings, identity: () => identity };
}

/** Adds what `x-callgate-context` says and the key's own context leaves unset. */
export function withContext(caller: Caller, header: string): Caller {
  // Clients disagree on the encoding of a header, and a misread id could be somebody else's.
  if (/[^\t -~]/.test(header)) throw badContext('must be ASCII. Write other characters as \\u escapes');
  const parsed = parseStrict(header, CONTEXT_LIMITS);
  if (!parsed.ok) throw badContext(`must be a JSON object, such as {"user":"u_1"}: ${parsed.message}`);
  if (!isObject(parsed.value)) throw badContext('must be a JSON object, such as {"user":"u_1"}');
  const added = parsed.exact ? parsed.value : (expressionValue(header, parsed.value) as JsonObject);
  const context = { ...added, ...caller.context };
  const role = roleOf(context);
  if (role === undefined && context.role !== caller.context.role) throw badContext('must give "role" as a string');
  const identity = (): string => digest(`${caller.identity()}:${canonicalJson(header)}`);
  return { key: caller.key, context, role, settings: caller.settings, identity };
}

function roleOf(context: JsonObject): string | undefined {
  return typeof context.role === 'string' ? context.role : undefined;
}

function badContext(problem: string): GateError {
  return new GateError('invalid_request', `The header x-callgate-context ${problem}.`, { param: 'x-callgate-context' });
}
