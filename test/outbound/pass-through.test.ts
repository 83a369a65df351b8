import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import OpenAI, { toFile } from 'openai';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startGateway } from '../support/gateway.ts';
import { reply, type Step, scripted } from './harness.ts';

const keys = [{ name: 'app', key: 'gateway-key-0123456789' }];
const listing = (...ids: string[]) => reply(200, JSON.stringify({ data: ids.map((id) => ({ id })) }));

/** Every request holds the config's first key, if there is one. */
async function serve(file: { upstreams: { url: string }[]; keys?: typeof keys }) {
  const config = { retries: { baseSeconds: 0.001 }, ...file };
  const { url: origin, close } = await startGateway({ upstream: file.upstreams[0].url, config });
  onTestFinished(close);
  const apiKey = file.keys?.[0].key ?? 'mine';
  // node:http sends the path as written, where fetch would tidy it.
  const open = async (method: string, path: string, body?: string, own = {}) => {
    const headers = { authorization: `Bearer ${apiKey}`, ...own };
    const [answer] = await once(request(origin, { method, path, headers, agent: false }).end(body), 'response');
    return answer as IncomingMessage;
  };
  const send = async (...given: Parameters<typeof open>) => {
    const answer = await open(...given);
    return { status: answer.statusCode, body: `${Buffer.concat(await answer.toArray())}` };
  };
  return { open, send, client: new OpenAI({ baseURL: `${origin}/v1`, apiKey, maxRetries: 0 }) };
}

async function serveOne(steps: Step[], file = {}, entry = {}) {
  const upstream = await scripted(...steps);
  return { ...upstream, ...(await serve({ upstreams: [{ name: 'main', url: upstream.url, ...entry }], ...file })) };
}

describe('pass-through', () => {
  it('keeps the bytes both ways, whatever their type', async () => {
    const { send, seen } = await serveOne([reply(200, '{ "n": 9007199254740993 }')]);
    for (const headers of [{ 'content-type': 'application/json' }, { 'content-type': 'audio/wav' }, {}]) {
      const answer = await send('POST', '/v1/embeddings?a=%20b', '{ "seed": 1.0 }', headers);
      expect(answer).toEqual({ status: 200, body: '{ "n": 9007199254740993 }' });
      expect(seen.at(-1)).toMatchObject({ url: '/v1/embeddings?a=%20b', body: Buffer.from('{ "seed": 1.0 }') });
    }
  });

  it('keeps an idempotency key, and asks for a whole answer where a browser would take a 304', async () => {
    const { send, seen } = await serveOne([listing('a')], { keys });
    await send('GET', '/v1/models', undefined, { 'if-none-match': '"a"', 'idempotency-key': 'once' });
    expect(seen[0]?.headers).toMatchObject({ 'idempotency-key': 'once' });
    expect(seen[0]?.headers).not.toHaveProperty('if-none-match');
  });

  it('routes by the model in JSON, in a form or in the path', async () => {
    const [first, second] = [await scripted(), await scripted()];
    const { client, send } = await serve({
      upstreams: [
        { name: 'first', url: first.url, models: ['gpt-*'] },
        { name: 'second', url: second.url, protocols: ['chat', 'messages'] },
      ],
    });
    await client.images.generate({ model: 'flux', prompt: 'a' });
    await client.audio.transcriptions.create({ model: 'whisper', file: await toFile(Buffer.from([0, 255]), 'a.wav') });
    await client.models.retrieve('meta/llama:8b');
    await client.moderations.create({ input: 'a' });
    await client.models.retrieve('gpt-5');
    expect(first.seen.map(({ url }) => url)).toEqual(['/v1/moderations', '/v1/models/gpt-5']);
    expect(second.seen).toHaveLength(3);
    expect(second.seen[1]?.body.includes(Buffer.from([0, 255]))).toBe(true);
    for (const body of ['{"model":"gpt-5","model":"x"}', '{']) {
      expect((await send('POST', '/v1/embeddings', body)).status).toBe(400);
    }
  });

  it('refuses whatever could return an unchecked call', async () => {
    const { send, seen } = await serveOne([]);
    const posts = ['completions', 'assistants', 'threads/runs', 'batches', 'realtime/calls', 'responses/compact', '']
      .concat('Chat/Completions', 'chat/completions/', '/chat/completions', 'Embeddings', 'embeddings/', '%65mbeddings')
      .concat('files/../chat/completions', 'files/%2e%2e/chat/completions', 'files/..%2fbatches', 'files//a')
      .concat('audio/x', 'embeddings;a', 'models/a', 'messages/batches');
    const gets = ['chat/completions', 'chat/completions/a', 'responses/a', 'conversations/a/items', 'realtime'].concat(
      'models/../responses/a',
      'models/a%2F..%2F..%2Fresponses',
      'models/a/..;/..;/batches',
      'models/a\\..',
    );
    for (const [method, paths] of Object.entries({ POST: posts, GET: gets })) {
      for (const path of paths) expect([path, (await send(method, `/v1/${path}`)).status]).toEqual([path, 501]);
    }
    expect(seen).toEqual([]);
  });

  it('opens account routes only to a caller with a provider key of its own', async () => {
    const own = await serveOne([]);
    const keyed = await serveOne([], { keys }, { apiKey: 'theirs' });
    const routes = ['GET /files', 'GET /files/file-1/content', 'POST /fine_tuning/jobs', 'DELETE /models/ft:a:b::c'];
    for (const [method = '', path] of routes.map((route) => route.split(' '))) {
      expect((await own.send(method, `/v1${path}`)).status).toBe(200);
      expect((await keyed.send(method, `/v1${path}`)).status).toBe(403);
    }
    await keyed.client.moderations.create({ input: 'a' });
    expect(keyed.seen.map(({ headers }) => headers.authorization)).toEqual(['Bearer theirs']);
  });

  it('retries stateless routes but never an account change', async () => {
    const { send, seen } = await serveOne([reply(500, 'down'), reply(500), reply(200)]);
    expect(await send('POST', '/v1/fine_tuning/jobs', '{}')).toEqual({ status: 500, body: 'down' });
    expect((await send('POST', '/v1/embeddings', '{}')).status).toBe(200);
    expect(seen).toHaveLength(3);
  });

  it('bounds the request', async () => {
    const { send, seen } = await serveOne([], { limits: { requestBytes: 100 } });
    expect([(await send('POST', '/v1/embeddings', 'x'.repeat(101))).status, seen]).toEqual([413, []]);
  });

  it('streams, and passes a broken connection on in either direction', async () => {
    const { open, sockets, seen } = await serveOne([(response) => response.writeHead(200).write('first')]);
    const leaving = await open('POST', '/v1/audio/speech', '{}');
    expect(`${await once(leaving, 'data')}`).toBe('first');
    leaving.destroy();
    await vi.waitUntil(() => sockets[0]?.destroyed);
    const cut = await open('POST', '/v1/audio/speech', '{}');
    for (const socket of sockets) socket.destroy();
    await expect(cut.toArray()).rejects.toThrow('aborted');
    expect(seen).toHaveLength(2);
  });

  it('delivers a large answer, and drops a client that stops reading it', async () => {
    const size = 2 ** 25;
    const { open, send, sockets } = await serveOne([reply(200, Buffer.alloc(size))], {
      timeouts: { writeStallSeconds: 1 },
    });
    expect((await send('GET', '/v1/files/a/content')).body.length).toBe(size);
    const stalled = await open('GET', '/v1/files/a/content');
    await vi.waitUntil(() => sockets.some((socket) => socket.destroyed), 4000);
    await expect(stalled.toArray()).rejects.toThrow('aborted');
  });
});

describe('GET /v1/models', () => {
  it("is a lone upstream's own answer", async () => {
    const { send } = await serveOne([reply(200, '{ "data": [] }')]);
    expect(await send('GET', '/v1/models')).toEqual({ status: 200, body: '{ "data": [] }' });
  });

  it("lists what routing reaches, and gives the client's key to one upstream", async () => {
    const first = await scripted(listing('gpt-5', 'whisper'));
    const down = await scripted(reply(500));
    const last = await scripted(listing('gpt-5', 'gpt-oss', 'qwen3'));
    const anthropic = await scripted(listing('claude'));
    const { client, send } = await serve({
      upstreams: [
        { name: 'first', url: first.url, models: ['gpt-*'] },
        { name: 'down', url: down.url, models: ['named', 'x-*'] },
        { name: 'last', url: last.url },
        { name: 'anthropic', url: anthropic.url, protocols: ['messages'], models: ['c*'] },
      ],
    });
    expect((await client.models.list()).data.map(({ id }) => id)).toEqual(['gpt-5', 'named', 'qwen3']);
    expect([first, down, last].map(({ seen }) => seen[0]?.headers.authorization)).toEqual([
      'Bearer mine',
      undefined,
      undefined,
    ]);
    const { body } = await send('GET', '/v1/models', undefined, { 'anthropic-version': '2023-06-01' });
    expect(JSON.parse(body).data).toEqual([{ id: 'claude' }]);
  });

  it.each([
    [reply(401), 401],
    [reply(200, '<html>'), 502],
  ])('fails when there is nothing to list (%#)', async (step, status) => {
    const { send } = await serveOne([step], {}, { models: ['gpt-*'] });
    expect((await send('GET', '/v1/models')).status).toBe(status);
  });
});
