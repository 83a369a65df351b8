import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { modelPattern } from '../../src/outbound/model-pattern.ts';
import { staysBelowBase } from '../../src/outbound/safe-path.ts';
import { openProviders, reply, scripted, single } from './harness.ts';

const keys = [{ name: 'app', key: 'gateway-key-0123456789' }];
const credentials = {
  authorization: 'Bearer mine',
  'api-key': 'mine',
  'x-api-key': 'mine',
  'x-goog-api-key': 'mine',
  'x-portkey-virtual-key': 'mine',
  'openai-organization': 'mine',
  'openai-project': 'mine',
};

describe('routing', () => {
  it('takes the first upstream that speaks the protocol and serves the model', async () => {
    const { url } = await scripted();
    const { ask } = openProviders({
      upstreams: [
        { name: 'a', url, models: ['gpt-*', 'o3'], protocols: ['chat'] },
        { name: 'b', url, models: ['gpt-*', '*/*'] },
      ],
    });
    expect((await ask({ model: 'gpt-5' })).upstream.name).toBe('a');
    expect((await ask({ model: 'gpt-5', protocol: 'responses' })).upstream.name).toBe('b');
    expect((await ask({ model: 'meta/llama' })).upstream.name).toBe('b');
    await expect(ask({ model: 'o3-mini' })).rejects.toMatchObject({ code: 'invalid_request', param: 'model' });
    await expect(ask({ protocol: 'messages' })).rejects.toThrow('protocols: [messages]');
  });

  it('matches patterns as a regular expression would', () => {
    const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
    const agrees = (pattern: string, model: string) =>
      modelPattern(pattern)(model) === new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(model);
    fc.assert(fc.property(text('a', 'b', '*'), text('a', 'b'), agrees), { seed: 1, numRuns: 3000 });
  });

  it('puts the model into a deployment path as one segment', async () => {
    const { origin, seen } = await scripted();
    const url = `${origin}/openai/deployments/{deployment}`;
    const { ask } = openProviders({
      upstreams: [{ name: 'azure', url, query: { 'api-version': 'v' }, deployments: { 'gpt-5': 'prod' } }],
    });
    for (const model of ['gpt-5', 'constructor', 'a/b?c#$&']) await ask({ model, query: 'api-version=other&x=1' });
    expect(seen.map((request) => request.url)).toEqual(
      ['prod', 'constructor', 'a%2Fb%3Fc%23%24%26'].map(
        (name) => `/openai/deployments/${name}/chat/completions?api-version=v&x=1`,
      ),
    );
    for (const model of ['', '.', '..', '../files', 'a\\..\\b', '%2e%2e', '\ud800', 'a\r\nb']) {
      await expect(ask({ model })).rejects.toMatchObject({ code: 'invalid_request' });
    }
    expect(seen).toHaveLength(3);
  });

  it('accepts no path that leaves its base, decoded or not', () => {
    const unit = fc.constantFrom('/', '.', '..', 'a', '%2e', '%2E', '%2f', '%5c', '\\', '%252e', '?', '#', '\t', ' ');
    const below = (path: string) => new URL(`http://127.0.0.1/base${path}`).pathname.startsWith('/base/');
    const safe = (rest: string) => {
      const path = `/${rest}`;
      const once = decodeURIComponent(path);
      return !staysBelowBase(path) || [path, once, decodeURIComponent(once)].every(below);
    };
    fc.assert(fc.property(fc.string({ unit, maxLength: 6 }), safe), { seed: 1, numRuns: 20_000 });
    expect(['/', '/a.b/..c/d..', '/a%2Fb', '/.well-known'].every(staysBelowBase)).toBe(true);
  });
});

describe('headers', () => {
  it('sends on only what is meant for the provider', async () => {
    const { ask, seen, origin } = await single([], {}, { headers: { 'X-Title': 'ours' } });
    const kept = { ...credentials, 'openai-beta': 'x', 'user-agent': 'sdk', 'content-type': 'application/json' };
    const dropped = ['host', 'cookie', 'te', 'upgrade', 'expect', 'transfer-encoding', 'proxy-authorization', 'x-hop']
      .concat('forwarded', 'x-forwarded-for', 'x-callgate-context', 'x-http-method-override', 'accept-encoding')
      .concat('content-length', 'x-title');
    const headers = { ...kept, ...Object.fromEntries(dropped.map((name) => [name, '1'])), connection: 'close, X-Hop' };
    await ask({ headers, query: 'key=mine' });
    expect(seen[0]?.url).toBe('/v1/chat/completions?key=mine');
    expect(seen[0]?.headers).toEqual({
      ...kept,
      host: new URL(origin).host,
      connection: 'keep-alive',
      'accept-encoding': 'identity',
      'content-length': '13',
      'x-title': 'ours',
    });
  });

  it('returns only what is meant for the client', async () => {
    const sent = { 'x-request-id': 'r', 'set-cookie': 'a=b', 'x-callgate-outcome': 'passed', 'alt-svc': 'h3' };
    const { ask } = await single([reply(200, '{}', { ...sent, 'access-control-allow-origin': '*' })]);
    expect(Object.keys((await ask()).head.headers).sort()).toEqual(['content-type', 'date', 'x-request-id']);
  });

  it("spends the upstream's key, and none of the client's, only for a gateway key", async () => {
    const { ask, seen } = await single([], { keys }, { apiKey: 'theirs', protocols: ['chat', 'messages'] });
    const query = 'k%65y=mine&api_key=mine&access_token=mine&beta=true';
    await ask({ headers: credentials, query, forwardClientKey: false });
    await ask({ headers: credentials, query, forwardClientKey: false, protocol: 'messages' });
    expect(JSON.stringify(seen)).not.toContain('mine');
    expect(seen[0]).toMatchObject({
      url: '/v1/chat/completions?beta=true',
      headers: { authorization: 'Bearer theirs' },
    });
    expect(seen[1]?.headers['x-api-key']).toBe('theirs');
    await ask();
    expect(JSON.stringify(seen[2])).not.toContain('theirs');
  });

  it("keeps the client's credentials from a fallback", async () => {
    const spare = await scripted();
    const { url } = await scripted(reply(500));
    const { ask } = openProviders({
      upstreams: [
        { name: 'main', url, fallback: [{ upstream: 'spare' }] },
        { name: 'spare', url: spare.url },
      ],
    });
    await ask({ headers: credentials, query: 'key=mine' });
    expect(spare.seen).toHaveLength(1);
    expect(JSON.stringify(spare.seen)).not.toContain('mine');
  });

  it("keeps them from an upstream that only the gateway's choice of model leads to", async () => {
    const { url, seen } = await scripted();
    const { ask } = openProviders({
      upstreams: [
        { name: 'main', url, models: ['gpt-*'] },
        { name: 'other', url },
      ],
    });
    for (const model of ['gpt-large', 'qwen3']) await ask({ headers: credentials, clientModel: 'gpt-small', model });
    expect(seen.map(({ headers }) => headers.authorization)).toEqual(['Bearer mine', undefined]);
  });

  it("hides the upstream's key when a provider's error quotes it", async () => {
    const quoting = reply(401, '{"error":{"message":"Bad key: sk-theirs"}}');
    const { ask } = await single([quoting], { keys }, { apiKey: 'sk-theirs' });
    const error = await ask({ forwardClientKey: false }).catch((thrown) => thrown);
    expect(`${error.body}`).toBe('{"error":{"message":"Bad key: [hidden]"}}');
  });
});
