import { type Dispatcher, EnvHttpProxyAgent, Pool } from 'undici';
import type { Timeouts } from '../core/config.ts';
import { UsageError } from '../core/errors.ts';

/** A configured place that the gateway calls. Requests choose a path below it, never the origin. */
export interface Peer {
  /** How messages name it, such as `The upstream "openai"`. */
  readonly label: string;
  readonly origin: string;
  /** Without a trailing slash. */
  readonly basePath: string;
  readonly dispatcher: Dispatcher;
  readonly silenceMs: number;
}

const LOOPBACK = /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/;
/** How long each address of a name gets. Node's own 250 ms is less than a round trip to a distant provider. */
const ADDRESS_MS = 2000;
/** Node's own 16 KiB is less than the cookies and traces that some proxies add. */
export const HEADER_BYTES = 256 * 1024;
const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];

export function openPeer(label: string, address: string, timeouts: Timeouts): Peer {
  const url = new URL(address);
  return {
    label,
    origin: url.origin,
    basePath: url.pathname.replace(/\/+$/, ''),
    dispatcher: openDispatcher(url, Math.ceil(timeouts.connectSeconds * 1000)),
    silenceMs: Math.ceil(timeouts.silenceSeconds * 1000),
  };
}

function openDispatcher(url: URL, timeout: number): Dispatcher {
  const connect = { timeout, autoSelectFamilyAttemptTimeout: ADDRESS_MS };
  if (LOOPBACK.test(url.hostname) || !PROXY_VARIABLES.some((name) => process.env[name])) {
    return new Pool(url.origin, { connect, maxHeaderSize: HEADER_BYTES });
  }
  try {
    // Opening a tunnel is part of connecting, for which undici would wait five minutes.
    const clientFactory = (proxy: URL, options: object): Pool =>
      new Pool(proxy, { ...options, headersTimeout: timeout });
    // Many proxies tunnel to port 443 only, so plain HTTP goes to them as ordinary requests.
    return new EnvHttpProxyAgent({
      connect,
      proxyTls: connect,
      proxyTunnel: false,
      clientFactory,
      maxHeaderSize: HEADER_BYTES,
    });
  } catch {
    // The value is left out because it may hold a password.
    throw new UsageError('HTTPS_PROXY or HTTP_PROXY is not a URL. Write it like http://proxy.example:3128.');
  }
}
