import { isIP } from 'node:net';
import type { Document } from './document.ts';
import { UsageError } from './errors.ts';
import { childPointer } from './pointer.ts';
import { memberShape, placeName, type Shape } from './shape.ts';
import { isObject } from './values.ts';

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'];
/** Where the file holds a secret or an address. */
const SECRET_OR_URL =
  /^\/(?:keys|upstreams|services|approvals)\/[^/]+\/(?:key|apiKey|secret|url|(?:headers|query)\/.+)$/;
/** A variable as a shell, Kubernetes, Windows or a template writes it, alone or as a header's credential. */
const PLACEHOLDER = /^(?:Bearer |Basic )?(?:\$(?:env:|[({])?|%(?=\w+%)|\{\{ *)([a-z_]\w*)(?:[%)}]| *\}\})?$/i;

/** An empty variable counts as unset, since Compose passes on those that it lacks as empty. */
export function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  return (Object.hasOwn(env, name) && env[name]?.trim()) || undefined;
}

export function host(env: NodeJS.ProcessEnv): string {
  const text = variable(env, 'CALLGATE_HOST')?.replace(/^\[(.*)\]$/, '$1') ?? '127.0.0.1';
  if (isIP(text) || /^[\w.-]+$/.test(text)) return text;
  throw new UsageError('CALLGATE_HOST must be an address or a host name, without a scheme or a port');
}

export function port(env: NodeJS.ProcessEnv): number {
  const given = variable(env, 'CALLGATE_PORT');
  // Kubernetes sets it to tcp://address:port in every pod beside a service named callgate.
  const text = given === undefined || given.startsWith('tcp://') ? '8080' : given;
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new UsageError('CALLGATE_PORT must be a whole number from 0 to 65535');
}

export function logLevel(env: NodeJS.ProcessEnv): string {
  const level = variable(env, 'CALLGATE_LOG_LEVEL')?.toLowerCase() ?? 'info';
  if (LOG_LEVELS.includes(level)) return level;
  throw new UsageError(`CALLGATE_LOG_LEVEL must be one of ${LOG_LEVELS.join(', ')}`);
}

export function redisUrl(env: NodeJS.ProcessEnv): string | undefined {
  const url = variable(env, 'CALLGATE_REDIS_URL');
  if (url === undefined) return undefined;
  if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url) || !/^\/?\d*$/.test(new URL(url).pathname)) {
    throw new UsageError('CALLGATE_REDIS_URL must look like redis://host:6379/0 or rediss://user:password@host:6379');
  }
  if (variable(env, 'CALLGATE_ADMIN_TOKEN')) return url;
  throw new UsageError('CALLGATE_ADMIN_TOKEN is required with CALLGATE_REDIS_URL: give every replica the same one');
}

export function tokens(env: NodeJS.ProcessEnv): { adminToken: string | undefined; readToken: string | undefined } {
  const [adminToken, readToken] = ['CALLGATE_ADMIN_TOKEN', 'CALLGATE_READ_TOKEN'].map((name) => {
    const token = variable(env, name);
    if (token && PLACEHOLDER.test(token)) {
      throw new UsageError(`${name} holds the name of a variable that nothing filled in; set it to the token itself`);
    }
    if (token === undefined || isToken(token)) return token;
    throw new UsageError(`${name} must be printable ASCII without spaces, since it travels in a header`);
  });
  if (readToken === undefined || readToken !== adminToken) return { adminToken, readToken };
  throw new UsageError('CALLGATE_READ_TOKEN must differ from CALLGATE_ADMIN_TOKEN');
}

export function isToken(text: string): boolean {
  return /^[!-~]+$/.test(text);
}

/** The document's value with `${NAME}` filled in. This follows parsing, so a variable cannot add YAML of its own. */
export function withVariables(document: Document, root: Shape, env: NodeJS.ProcessEnv): unknown {
  function fill(text: string, path: string): string {
    return text.replace(/\$\$\{|\$\{(?:(\w+)(?::-([^{}]*))?\})?/g, (match, name?: string, fallback?: string) => {
      if (match === '$${') return '${';
      const value = name && (variable(env, name) ?? fallback);
      if (value !== undefined) return value;
      const cause = name
        ? `needs the variable ${name}, which is not set`
        : `has a "\${" that starts no \${NAME}; write "$\${" for the characters themselves`;
      throw document.error(path, `${placeName(path)} ${cause}`);
    });
  }

  /** `key: $APP_KEY` would make those very characters the secret. */
  function literal(text: string, path: string): string {
    const name = SECRET_OR_URL.test(path) ? PLACEHOLDER.exec(text)?.[1] : undefined;
    if (name === undefined) return text;
    // With small letters it may be a real secret, which no message quotes.
    const shown = name === name.toUpperCase() ? name : 'NAME';
    throw document.error(
      path,
      `${placeName(path)} looks like a variable, but would be taken as text; write \${${shown}}`,
    );
  }

  function visit(value: unknown, shape: Shape | undefined, path: string): unknown {
    if (Array.isArray(value)) return value.map((item, index) => visit(item, shape?.items, childPointer(path, index)));
    if (isObject(value)) {
      const members = Object.entries(value).flatMap(([key, member]) => {
        const inner = shape && memberShape(shape, key);
        // A section whose lines are all commented out. Deeper down, an empty `tools:` must not come to mean all.
        const emptySection = path === '' && member === null && (inner?.type === 'object' || inner?.type === 'array');
        return emptySection || member === undefined ? [] : [[key, visit(member, inner, childPointer(path, key))]];
      });
      return Object.fromEntries(members);
    }
    if (typeof value === 'string') {
      const text = fill(value, path);
      if (text === value) return literal(value, path);
      if (shape?.type === 'boolean' && /^(?:true|false)$/i.test(text)) return text.length === 4;
      const numeric = shape?.type === 'number' || shape?.type === 'integer';
      return numeric && /^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/i.test(text) ? Number(text) : text;
    }
    // `key: 12345` and `api-version: 1.0` mean their characters.
    if (shape?.type === 'string' && value !== null) return document.sourceAt(path);
    if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER && !shape?.type) {
      throw document.error(path, `${placeName(path)} is too large a number to keep its digits; put it in quotes`);
    }
    return value;
  }

  return visit(document.value ?? {}, root, '');
}
