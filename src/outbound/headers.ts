import type { Headers } from '../core/errors.ts';

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})$`);

const ONE_HOP =
  'connection|keep-alive|te|trailer|transfer-encoding|upgrade|content-length|proxy-.*|x-callgate-.*|__proto__';

const NOT_SENT = anyOf(
  ONE_HOP,
  'host|expect|accept-encoding|http2-settings|cookie',
  // A 304 would leave nothing to pass on or to merge.
  'if-none-match|if-modified-since',
  'forwarded|x-forwarded-.*|x-real-ip|via',
  // Some servers let these replace the method or the path that the gateway allowed.
  'x-(?:http-)?method(?:-override)?|x-original-ur[il]|x-rewrite-url',
);

const NOT_RETURNED = anyOf(
  ONE_HOP,
  'content-encoding|set-cookie2?|location',
  // These speak for the provider's origin, and a browser would apply them to the gateway's.
  'alt-svc|strict-transport-security|access-control-.*',
);

/** Node's clients refuse an answer with 16 KiB of headers, and the gateway adds a few of its own. */
const RETURNED_BYTES = 15 * 1024;

/** By kind rather than by name, since every provider and proxy has its own spelling. */
const CREDENTIAL =
  /auth|api.?key|subscription.key|(?:^|[-_])(?<!idempotency.)(?:key|token)$|secret|organization|project|workspace/i;

/** Whether a header or query parameter says who pays. */
export function isCredential(name: string): boolean {
  return CREDENTIAL.test(name);
}

/** The client's headers that go on, with `own` (lower-case names) in place of any that it sets. */
export function requestHeaders(client: Headers, withCredentials: boolean, own: Headers): Headers {
  const headers = endToEnd(client, NOT_SENT, withCredentials);
  for (const name in own) headers[name] = own[name];
  return headers;
}

/** The provider's headers that go back. If a client would refuse so many bytes, the longest are left out. */
export function answerHeaders(received: Headers): Headers {
  const headers = endToEnd(received, NOT_RETURNED, true);
  const sizeOf = (name: string): number => name.length + `${headers[name]}`.length;
  const names = Object.keys(headers);
  let excess = names.reduce((sum, name) => sum + sizeOf(name), 0) - RETURNED_BYTES;
  if (excess <= 0) return headers;
  for (const name of names.sort((one, other) => sizeOf(other) - sizeOf(one))) {
    excess -= sizeOf(name);
    delete headers[name];
    if (excess <= 0) break;
  }
  return headers;
}

export function lowerCased(headers: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

function endToEnd(source: Headers, dropped: RegExp, withCredentials: boolean): Headers {
  const { connection = 'keep-alive' } = source;
  const oneHop = connection === 'keep-alive' ? undefined : `${connection}`.toLowerCase().split(/[\s,]+/);
  const kept: Headers = {};
  for (const name in source) {
    if (dropped.test(name) || oneHop?.includes(name)) continue;
    if (withCredentials || !isCredential(name)) kept[name] = source[name];
  }
  return kept;
}
