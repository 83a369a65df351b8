import { GateError, ProviderError } from '../core/errors.ts';
import { isObject } from '../core/values.ts';
import { HEADER_BYTES } from './peer.ts';

const CAUSES = new Map([
  ['ECONNREFUSED', 'refused the connection. Check its url, and that it is running'],
  ['ENOTFOUND', 'has a host name that does not resolve. Check its url'],
  ['EAI_AGAIN', 'has a host name that could not be looked up. Check DNS'],
  ['ECONNRESET', 'reset the connection. Try again'],
  ['EPIPE', 'closed the connection while the request was being sent. Try again'],
  ['UND_ERR_PRX_CONN', 'could not be reached, since the proxy closed the connection. Check HTTPS_PROXY'],
  ['UND_ERR_SOCKET', 'closed the connection before its answer was complete. Try again'],
  ['UND_ERR_RES_CONTENT_LENGTH_MISMATCH', 'closed the connection before its answer was complete. Try again'],
]);

const TIMEOUTS = new Map([
  ['UND_ERR_CONNECT_TIMEOUT', 'accepted no connection in time. Check its url, or raise timeouts.connectSeconds'],
  ['UND_ERR_HEADERS_TIMEOUT', 'did not begin to answer in time. Try again, or raise timeouts.silenceSeconds'],
  ['UND_ERR_BODY_TIMEOUT', 'fell silent during its answer. Try again, or raise timeouts.silenceSeconds'],
]);

/** Quotes the error's code alone: its message can hold an address, a header or part of a body. */
export function transportFailure(label: string, error: Error): GateError {
  const code = isObject(error) && typeof error.code === 'string' ? error.code : error.name;
  const timeout = TIMEOUTS.get(code);
  if (timeout) return new GateError('upstream_timeout', `${label} ${timeout}.`);
  // undici tells a proxy's refusal from other errors of these codes only in its message.
  const proxyStatus = /^Proxy .*?\((\d{3})\)/.exec(error.message)?.[1];
  if (proxyStatus) {
    const message = `${label} could not be reached: the proxy answered ${proxyStatus}. Check HTTPS_PROXY or HTTP_PROXY.`;
    return new GateError('upstream_failed', message, { retry: Number(proxyStatus) >= 500 });
  }
  if (code === 'UND_ERR_INVALID_ARG') {
    return incurable(label, 'cannot be sent this request: its path or a header holds a character that HTTP forbids');
  }
  if (code === 'UND_ERR_HEADERS_OVERFLOW') return incurable(label, `sent more than ${HEADER_BYTES} bytes of headers`);
  if (code === 'UND_ERR_DESTROYED') return gatewayStopped(label);
  if (/CERT|SSL|TLS|UNABLE_TO_VERIFY/.test(code)) {
    return incurable(label, `failed the TLS handshake (${code}). Check its url, or set NODE_EXTRA_CA_CERTS`);
  }
  const cause = CAUSES.get(code) ?? `could not be reached or read (${code}). Try again`;
  return new GateError('upstream_failed', `${label} ${cause}.`);
}

/** A failure that would only happen again. */
export function incurable(label: string, cause: string): GateError {
  return new GateError('upstream_failed', `${label} ${cause}.`, { retry: false });
}

/** Not the peer's failure, so it is the client that tries again, on another replica. */
export function gatewayStopped(label: string): GateError {
  return new GateError('overloaded', `${label} had not finished when the gateway stopped. Try again.`);
}

export function pastDeadline(label: string): GateError {
  return new GateError('upstream_timeout', `${label} did not finish in the time allowed.`);
}

/** Some servers quote the key that they refuse, and the gateway's own key is not the client's to see. */
export function withoutKey(error: unknown, apiKey: string | undefined): unknown {
  if (!apiKey || !(error instanceof ProviderError) || (error.status !== 401 && error.status !== 403)) return error;
  const body = Buffer.from(error.body.toString().replaceAll(apiKey, '[hidden]'));
  return new ProviderError(error.status, error.headers, body);
}
