import { EventEmitter, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, vi } from 'vitest';
import { spawnGateway } from '../support/gateway.ts';
import { KEY, open, providerFor, send, served, times, waiting } from './support.ts';

// Each test starts several processes from source, one after another.
vi.setConfig({ testTimeout: 180_000 });
const args = ['--workers', '2'];

it('prints a start-up error once, and exits with 1', async () => {
  const { url } = await providerFor();
  const env = { CALLGATE_PORT: new URL(url).port };
  await expect(spawnGateway({ upstream: url, args, env })).rejects.toThrow(/^Cannot listen on [^\n]*\n$/);
});

it('acts as one gateway in its limits, log and metrics, through the death of a worker', async () => {
  const provider = await providerFor({ text: 'Hi.' });
  const config = { keys: [{ name: 'app', key: KEY, limits: { requestsPerMinute: 300 } }] };
  const gateway = await served({ upstream: provider.url, args, config });
  const passed = async () => {
    const metrics = await (await gateway.admin('GET', '/metrics')).text();
    return Number(/^callgate_requests_total\{.*"passed".*\} (\d+)$/m.exec(metrics)?.[1]);
  };
  await times(200, () => send(gateway.url));
  expect(await passed()).toBe(200);
  await vi.waitFor(() => expect(gateway.logged('request')).toHaveLength(200), 20_000);

  // A new worker has the settings of the others, whatever the file says by now.
  writeFileSync(join(gateway.folder, 'callgate.yaml'), 'broken: [');
  process.kill(gateway.logged('worker started')[0].pid, 'SIGKILL');
  await vi.waitUntil(() => gateway.logged('worker started').length === 3, 90_000);

  const answers = await times(150, () => send(gateway.url));
  expect(answers.filter(({ status }) => status === 200)).toHaveLength(100);
  expect(await passed()).toBe(300);
  gateway.process.kill();
  expect(await gateway.exit).toEqual([0, null]);
  expect(gateway.logs.map((line) => JSON.parse(line).msg).filter((message) => message === 'request')).toHaveLength(300);
  expect(gateway.logged('listening')).toMatchObject([{ workers: 2 }]);
});

it('shares a rate, a budget and the held bytes, and drains every worker', async () => {
  const signals = new EventEmitter();
  const provider = await providerFor({ text: 'Hi.', usage: { input: 10, output: 40 } });
  const { url } = provider;
  const config = {
    upstreams: [
      { name: 'paced', url, models: ['paced'], rate: { requestsPerSecond: 0.001, burst: 3 } },
      { name: 'free', url },
    ],
    keys: [{ name: 'app', key: KEY, limits: { tokensPerDayPerUser: 1000 } }],
    limits: { heldBytes: 100_000 },
  };
  const gateway = await served({ upstream: url, args, config });
  const codes = async (count: number, body: object) =>
    (await times(count, () => send(gateway.url, { max_tokens: 40, ...body }))).map(({ code }) => code ?? 'ok').sort();

  expect(await codes(5, { model: 'paced', user: 'a' })).toEqual(['ok', 'ok', 'ok', 'rate_limited', 'rate_limited']);
  const spent = await codes(40, { user: 'b' });
  expect(new Set(spent)).toEqual(new Set(['ok', 'budget_exceeded']));
  expect(spent.filter((code) => code === 'ok').length * 50).toBeLessThanOrEqual(1000 + 50);
  expect(await codes(1, { padding: ' '.repeat(60_000) })).toEqual(['too_large']);

  provider.script(waiting(() => once(signals, 'finish')));
  const streams = await times(4, (user) => open(gateway.url, { stream: true, max_tokens: 40, user: `${user}` }));
  // As from a terminal, which signals every process of the group.
  for (const { pid } of [...gateway.logged('worker started'), gateway.process]) process.kill(pid, 'SIGINT');
  const probe = () => fetch(`${gateway.url}/readyz`);
  await vi.waitFor(() => expect(probe()).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } }), 10_000);
  signals.emit('finish');
  for (const stream of streams) expect(await text(stream)).toContain('[DONE]');
  expect(await gateway.exit).toEqual([0, null]);
  expect(gateway.logged('draining')).toHaveLength(1);
});

it('leaves no connection hanging as the port closes', async () => {
  const signals = new EventEmitter();
  const last = waiting(() => once(signals, 'finish'));
  const provider = await providerFor(last, last, { text: 'Hi.' });
  const gateway = await served({ upstream: provider.url, args, config: { timeouts: { drainSeconds: 60 } } });
  // These keep both workers running, since an exit would end a hanging connection too.
  const streams = [await open(gateway.url, { stream: true }), await open(gateway.url, { stream: true })];
  const endings: string[] = [];
  const knocking = times(8, async () => {
    while (!endings.includes('ECONNREFUSED')) {
      const { code } = await send(gateway.url).catch((error) => error);
      endings.push(code ?? 'served');
    }
  });
  await vi.waitUntil(() => endings.length > 50, 20_000);

  gateway.process.kill('SIGTERM');
  await knocking;
  signals.emit('finish');
  for (const stream of streams) expect(await text(stream)).toContain('[DONE]');
  expect(await gateway.exit).toEqual([0, null]);
});
