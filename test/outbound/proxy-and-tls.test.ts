import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { EnvHttpProxyAgent } from 'undici';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { DEFAULT_TIMEOUTS } from '../../src/core/config-file.ts';
import { wholeBody } from '../../src/outbound/body-readers.ts';
import { openPeer } from '../../src/outbound/peer.ts';
import { RoundTrip } from '../../src/outbound/round-trip.ts';
import { send, served } from '../resilience/support.ts';
import { startGateway } from '../support/gateway.ts';
import { hasProgram } from '../support/programs.ts';
import { chatDialect } from '../support/provider/chat.ts';
import { makeCertificate } from './certificate.ts';
import { reply, scripted, single } from './harness.ts';

const hasOpenssl = hasProgram('openssl');

async function secureProvider() {
  const { cert, key, file } = makeCertificate();
  const answer = chatDialect().buffered({ text: 'Sealed.' }, { model: 'm' });
  const server = createServer({ cert, key }, (_request, response) => response.end(answer));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `https://127.0.0.1:${(server.address() as AddressInfo).port}`, file };
}

it.skipIf(!hasOpenssl)('reaches an HTTPS upstream only if it trusts the certificate', async () => {
  const { origin, file } = await secureProvider();
  const wary = await startGateway({ upstream: `${origin}/v1` });
  onTestFinished(wary.close);
  expect(await send(wary.url)).toMatchObject({ status: 502, body: expect.stringContaining('NODE_EXTRA_CA_CERTS') });
  const trusting = await served({ upstream: `${origin}/v1`, env: { NODE_EXTRA_CA_CERTS: file } });
  expect(await send(trusting.url)).toMatchObject({ status: 200, body: expect.stringContaining('Sealed.') });
});

describe('proxy variables', () => {
  function useProxy(value: string) {
    for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) {
      vi.stubEnv(name, undefined);
      vi.stubEnv(name.toUpperCase(), name === 'no_proxy' ? undefined : value);
    }
    onTestFinished(() => void vi.unstubAllEnvs());
  }

  // Opening a peer sends nothing.
  function isProxied(host: string) {
    const { dispatcher } = openPeer('It', `https://${host}`, DEFAULT_TIMEOUTS);
    void dispatcher.destroy();
    return dispatcher instanceof EnvHttpProxyAgent;
  }

  it('never apply to loopback', async () => {
    const proxy = await scripted();
    useProxy(proxy.origin);
    const { ask, seen } = await single([]);
    await ask();
    expect([seen.length, proxy.sockets.length]).toEqual([1, 0]);
    expect(['localhost', 'a.localhost', '127.9.9.9', '[::1]', '[::ffff:127.0.0.1]'].filter(isProxied)).toEqual([]);
    expect(['provider.invalid', '127.0.0.1.invalid', 'localhost.invalid'].every(isProxied)).toBe(true);
  });

  it('send a request through the proxy, unless NO_PROXY names its host', async () => {
    const [proxy, target] = [await scripted(), await scripted()];
    useProxy(proxy.origin.replace('//', '//user:secret@'));
    // The route is chosen as for a remote host, and the request itself is aimed at loopback.
    const peer = { ...openPeer('It', 'http://provider.invalid', DEFAULT_TIMEOUTS), origin: target.origin };
    onTestFinished(() => peer.dispatcher.destroy());
    const outgoing = { method: 'POST', path: '/v1/a', headers: {}, body: Buffer.from('{}') };
    const send = () => new RoundTrip(peer, outgoing, { deadline: Date.now() + 9000 }, () => wholeBody('It', 9)).result;
    await send();
    vi.stubEnv('NO_PROXY', '127.0.0.1');
    await send();
    const headers = { 'proxy-authorization': `Basic ${btoa('user:secret')}` };
    expect(proxy.seen).toMatchObject([{ url: `${target.url}/a`, headers }]);
    expect(target.seen).toMatchObject([{ url: '/v1/a' }]);
  });

  /** One request for an HTTPS address on loopback, routed as for a remote host, through a proxy that does `tunnel`. */
  async function throughProxy(tunnel: (client: Duplex, request: IncomingMessage) => unknown, origin: string) {
    const proxy = await scripted(reply(407));
    proxy.server.on('connect', (request, client) =>
      tunnel(
        client.on('error', () => {}),
        request,
      ),
    );
    onTestFinished(() => proxy.sockets.forEach((socket) => void socket.destroy()));
    useProxy(proxy.origin.replace('//', '//user:secret@'));
    const peer = { ...openPeer('It', 'https://provider.invalid', { ...DEFAULT_TIMEOUTS, connectSeconds: 1 }), origin };
    onTestFinished(() => peer.dispatcher.destroy());
    const outgoing = { method: 'GET', path: '/', headers: {}, body: undefined };
    return new RoundTrip(peer, outgoing, { deadline: Date.now() + 20_000 }, () => wholeBody('It', 999)).result;
  }

  it.skipIf(!hasOpenssl)('tunnel HTTPS, and still check its certificate', async () => {
    const { origin } = await secureProvider();
    const asked: IncomingMessage[] = [];
    function tunnel(client: Duplex, request: IncomingMessage) {
      asked.push(request);
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(client, connect(Number(new URL(origin).port), '127.0.0.1'), client, () => {});
    }
    await expect(throughProxy(tunnel, origin)).rejects.toThrow('failed the TLS handshake');
    // Node reads NODE_EXTRA_CA_CERTS only when it starts.
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
    expect(`${await throughProxy(tunnel, origin)}`).toContain('Sealed.');
    const headers = { 'proxy-authorization': `Basic ${btoa('user:secret')}` };
    expect(asked.at(-1)).toMatchObject({ url: new URL(origin).host, headers });
  });

  it.each([
    ['https', (client) => client.end('HTTP/1.1 403 Forbidden\r\n\r\n'), /the proxy answered 403/],
    ['http', () => {}, /the proxy answered 407/],
    ['https', (client) => client.end(), /the proxy closed the connection/],
    ['https', () => {}, /in time/],
  ])('name a proxy that fails (%#)', async (scheme, tunnel, message) => {
    const { origin } = await scripted();
    await expect(throughProxy(tunnel, origin.replace('http', scheme))).rejects.toThrow(message);
  });

  it('stop start-up when malformed, without quoting the value', () => {
    useProxy('user:password at nowhere');
    expect(() => isProxied('provider.invalid')).toThrow(/^HTTPS_PROXY or HTTP_PROXY is not a URL\. Write it like/);
  });
});
