import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import OpenAI from 'openai';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { calling, frontDoor, USER } from '../support/front-door.ts';
import { spawnGateway } from '../support/gateway.ts';
import { type Step, sendJson, startProvider } from '../support/provider/provider.ts';
import { KEY, SELECT, teller } from './bank.ts';

const RUN = '/v1/tools/run';
const other = { ...teller, name: 'other', key: 'key-of-another-tenant' };
const answering = (json: string, status = 200): Step => ({ raw: (response) => sendJson(response, json, status) });
const silent: Step = { raw() {} };
const parameters = { type: 'object', properties: { id: { type: 'string' }, tags: { type: 'array' } } };

async function open(args: object | string, http: object, answers: Step[], tool = {}) {
  const service = await startProvider(answers);
  onTestFinished(service.close);
  const options = {
    tools: [{ name: 'act', toolsets: [SELECT], parameters, http: { service: 'api', path: '/act', ...http }, ...tool }],
    config: { keys: [teller, other], services: { api: { url: service.url } }, retries: { baseSeconds: 0.01 } },
  };
  const door = await frontDoor([calling('act', args)], { apiKey: KEY, ...options });
  const deliver = async () => (await door.ask()).tool_calls[0];
  const run = async (body: object) => (await door.post(RUN, body)).json();
  return { ...door, service, options, deliver, run, call: await deliver() };
}

describe('POST /v1/tools/run', () => {
  it('puts arguments into path, query and body as data, with their digits', async () => {
    const args = '{"id":"a/b?c#d","tags":["x&y=1","z"],"cents":9007199254740993}';
    const { run, call, service } = await open(args, { path: '/items/{id}', query: ['tags'] }, [
      answering('{"ok":true}'),
    ]);
    expect(await run(call)).toEqual({ role: 'tool', tool_call_id: call.id, content: '{"ok":true}' });
    const [{ path, bytes, headers }] = service.requests;
    expect([path, `${bytes}`]).toEqual(['/v1/items/a%2Fb%3Fc%23d?tags=x%26y%3D1&tags=z', '{"cents":9007199254740993}']);
    expect(headers).toMatchObject({ 'idempotency-key': expect.any(String) });
    expect(headers.authorization).toBeUndefined();
  });

  it.each([
    [{ method: 'GET' }, '/v1/act?id=7&filter%5Bmax%5D=2', ''],
    [{ encoding: 'form' }, '/v1/act', 'id=7&filter%5Bmax%5D=2'],
    [{ body: 'id', query: ['tags'] }, '/v1/act', '"7"'],
  ])('sends %o', async (http, path, body) => {
    const { run, call, service } = await open({ id: '7', filter: { max: 2, min: null } }, http, [answering('{}')]);
    await run(call);
    expect([service.requests[0].path, `${service.requests[0].bytes}`]).toEqual([path, body]);
  });

  it.each(['..', '', '../admin', '%2e%2e'])('does not let the id "%s" leave its path', async (id) => {
    const { run, call, service } = await open({ id }, { path: '/items/{id}/x' }, [answering('{}')]);
    expect((await run(call)).content).toMatch(/^Error/);
    expect(service.requests).toEqual([]);
  });

  it('repeats a result after its tool has been retired', async () => {
    const { run, deliver, gateway, options } = await open({ id: '7' }, {}, [answering('{"ok":true}')]);
    await gateway.admin('POST', '/admin/tools', { ...options.tools[0], version: '1.1.0' });
    const call = await deliver();
    const first = await run(call);
    expect((await gateway.admin('DELETE', '/admin/tools/act/versions/1.1.0')).ok).toBe(true);
    expect(await run(call)).toEqual(first);
  });

  it('runs once, however often it is asked, and stores no value', async () => {
    const { run, call, service, gateway } = await open({ id: 'MARKER' }, {}, [answering('{"id":"MARKER"}')]);
    const results = await Promise.all(Array.from({ length: 20 }, () => run(call)));
    expect(new Set(results.map(({ content }) => content))).toEqual(new Set(['{"id":"MARKER"}']));
    expect(service.requests).toHaveLength(1);
    const data = join(gateway.folder, '.callgate');
    const files = readdirSync(data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const stored = Buffer.concat(files.map((file) => readFileSync(join(file.parentPath, file.name))));
    expect([stored.includes('delivery/'), stored.includes('MARKER')]).toEqual([true, false]);
  });

  it('runs a call anew when the provider reuses its id, and runs several at once', async () => {
    const waiting = [];
    const together: Step = {
      raw(response) {
        if (waiting.push(response) === 2) for (const each of waiting) sendJson(each, '{}');
      },
    };
    const { run, deliver, provider } = await open({}, {}, [together]);
    provider.script({ calls: [{ id: 'call_0', name: 'act', arguments: '{}' }] });
    const calls = [await deliver(), await deliver()];
    expect(calls[1].id).not.toBe('call_0');
    const { data } = await run({ role: 'assistant', tool_calls: calls });
    expect(data).toEqual(calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: '{}' })));
  });

  it('runs a call that the Responses API delivered after a correction in its stream', async () => {
    const { run, client, provider } = await open({}, {}, [answering('{}')]);
    provider.script(calling('act', { tags: {} }, { text: 'One moment.' }), calling('act', { id: '1' }));
    const { output } = await client.responses.stream({ model: 'm', input: 'Go.' }).finalResponse();
    const { call_id: id, ...call } = output.find(({ type }) => type === 'function_call');
    expect(await run({ id, function: call })).toEqual({ role: 'tool', tool_call_id: id, content: '{}' });
  });

  it('refuses a call that it did not deliver to this caller, and then runs none', async () => {
    const { post, call, service } = await open({ id: '1' }, {}, [answering('{}')]);
    const altered = { ...call, function: { name: 'act', arguments: '{"id":"2"}' } };
    for (const answer of [
      await post(RUN, altered),
      await post(RUN, { ...call, id: 'invented' }),
      await post(RUN, call, { authorization: `Bearer ${other.key}` }),
      await post(RUN, [call, altered]),
    ]) {
      expect([answer.status, (await answer.json()).error.code]).toEqual([403, 'forbidden']);
    }
    expect(service.requests).toEqual([]);
  });

  it.each([
    ['a 400', {}, answering('{"detail":"bad id"}', 400), 1, /Correct the arguments.*"failed".*bad id/],
    ['a 503 to a safe call', { idempotent: true }, answering('down', 503), 3, /503.*"failed"/],
    ['a 503 to an unsafe call', {}, answering('down', 503), 1, /"unknown"/],
    ['silence', { timeoutSeconds: 0.2 }, silent, 1, /"unknown"/],
  ])('reports %s as a failure', async (_name, http, answer, requests, words) => {
    const { run, call, service } = await open({}, http, [answer]);
    const { content } = await run(call);
    expect(content).toMatch(/^Error/);
    expect(content).toMatch(words);
    expect(await run(call)).toMatchObject({ content });
    expect(service.requests).toHaveLength(requests);
  });

  it.each([200, 400])('hides private fields in an answer with status %i', async (status) => {
    const { run, call } = await open({}, {}, [answering('{"price":5,"cost":3}', status)], {
      answer: { hide: ['/cost'] },
    });
    const { content } = await run(call);
    expect([content.includes('"price":5'), content.includes('cost')]).toEqual([true, false]);
  });

  it('says "unknown" after a crash, and never sends the call again', async () => {
    const { provider, service, options, gateway } = await open({}, { timeoutSeconds: 2 }, [silent]);
    const start = async () => {
      const started = await spawnGateway({
        ...options,
        upstream: provider.url,
        env: { CALLGATE_DATA: join(gateway.folder, 'kept') },
      });
      onTestFinished(started.close);
      return { ...started, client: new OpenAI({ baseURL: `${started.url}/v1`, apiKey: KEY, maxRetries: 0 }) };
    };
    const first = await start();
    const { choices } = await first.client.chat.completions.create({ model: 'm', messages: [USER] });
    const body = choices[0].message.tool_calls[0];
    const lost = first.client.post('/tools/run', { body }).catch(() => 'lost');
    await vi.waitFor(() => expect(service.requests).toHaveLength(1), 10_000);
    first.process.kill('SIGKILL');
    expect(await lost).toBe('lost');
    expect(await (await start()).client.post('/tools/run', { body })).toMatchObject({
      content: expect.stringContaining('"unknown"'),
    });
    expect(service.requests).toHaveLength(1);
  });
});
