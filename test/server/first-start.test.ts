import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { misspeltVariables } from '../../src/cli/misspelt-variables.ts';
import { welcome } from '../../src/cli/serve-welcome.ts';
import { configFrom } from '../../src/core/load-config.ts';
import { refuseOwnAddress } from '../../src/server/own-address.ts';
import { NOWHERE, workspace } from '../cli/workspace.ts';
import { reply, scripted } from '../outbound/harness.ts';
import { freePort } from '../support/free-port.ts';
import { spawnGateway, startGateway } from '../support/gateway.ts';
import { hasProgram } from '../support/programs.ts';

async function start(upstream: string, env = {}) {
  const gateway = await startGateway({ upstream, env });
  onTestFinished(gateway.close);
  return gateway;
}

it('greets with the config file in use, or none', async () => {
  const gateway = await start(NOWHERE);
  const { config } = gateway.parts;
  expect(welcome(gateway, config)).toContain(`Config      ${join(gateway.folder, 'callgate.yaml')}\n`);
  expect(welcome(gateway, { ...config, file: undefined })).toContain('Config      none');
});

it.skipIf(!hasProgram('git')).each(['', 'a-token'])(
  'keeps a new data folder out of git, with the admin token %j',
  async (token) => {
    const { folder } = await start(NOWHERE, { CALLGATE_ADMIN_TOKEN: token });
    const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env: { PATH: process.env.PATH } });
    git('init', '--quiet');
    expect(`${git('status', '--short')}`).toBe('?? callgate.yaml\n');
  },
);

it('hides nothing in a data folder that the user made', async () => {
  const { folder } = await start(NOWHERE, { CALLGATE_ADMIN_TOKEN: '', CALLGATE_DATA: '.' });
  expect(['admin-token', '.gitignore'].map((name) => existsSync(join(folder, name)))).toEqual([true, false]);
});

it("relays an upstream's 404, and logs its url once, without secrets", async () => {
  const { origin } = await scripted(reply(404, '404 page not found'));
  const { url, logs } = await start(`${origin}?key=hunter2`);
  for (const path of ['/v1/chat/completions', '/v1/embeddings']) {
    const headers = { 'content-type': 'application/json' };
    const answer = await fetch(url + path, { method: 'POST', headers, body: '{"model":"m","messages":[]}' });
    expect([answer.status, await answer.text()]).toEqual([404, '404 page not found']);
  }
  const hints = logs.filter((line) => line.includes('/v1.')).map((line) => JSON.parse(line));
  expect(hints).toMatchObject([{ upstreamUrl: origin, status: 404 }]);
  expect(logs.join()).not.toContain('hunter2');
});

it.each(['1', '2'])('does not start %s processes as their own upstream', async (workers) => {
  const port = await freePort();
  const env = { CALLGATE_HOST: 'localhost', CALLGATE_PORT: `${port}` };
  const starting = spawnGateway({ upstream: `http://127.0.0.1:${port}/v1`, env, args: ['--workers', workers] });
  await expect(starting).rejects.toThrow(/^The upstream .* own address.*CALLGATE_PORT to another.\n$/);
});

it.each([
  ['127.0.0.1', 'localhost', true],
  ['127.0.0.1', '0.0.0.0:80', true],
  ['::1', 'LOCALHOST.', true],
  ['0.0.0.0', '127.0.0.2', true],
  ['0.0.0.0', hostname(), true],
  ['::', '127.0.0.1', true],
  ['::', '[::1]', true],
  ['127.0.0.1', '127.0.0.1:81', false],
  ['127.0.0.1', '127.0.0.2', false],
  ['0.0.0.0', '[::1]', false],
  ['0.0.0.0', '127.llama.invalid', false],
])('listening on %s, port 80, takes http://%s for itself: %s', (listening, host, own) => {
  const config = configFrom({}, { CALLGATE_PORT: '80', CALLGATE_UPSTREAM: `http://${host}/v1` });
  const check = expect(() => refuseOwnAddress(config, listening));
  if (own) check.toThrow('own address');
  else check.not.toThrow();
});

it('warns of a misspelt variable, without its value', async () => {
  const { logs, close } = await spawnGateway({ upstream: NOWHERE, env: { CALLGATE_UPSTREAM_URL: 'hunter2' } });
  await close();
  expect(logs.join()).toContain('CALLGATE_UPSTREAM_URL is ignored. Did you mean CALLGATE_UPSTREAM?');
  expect(logs.join()).not.toContain('hunter2');
});

it("tells slips from the variables of Kubernetes and of Callgate's other parts", () => {
  const warned = (names: string, value = '1') =>
    names.split(' ').filter((name) => misspeltVariables({ [`CALLGATE_${name}`]: value }).length > 0);
  expect(warned('PROT REDIS LOGLEVEL ADMIN_TOKN CONFIG_FILE')).toHaveLength(5);
  expect(warned('PORT URL KEY WORKER TEST_NODE LIST_DISAGREEMENTS')).toEqual([]);
  expect(warned('PORT_8080_TCP_ADDR SERVICE_HOST SERVICE_PORT_HTTP REDIS_SERVICE_PORT')).toEqual([]);
  expect(warned('REDIS_PORT', 'tcp://10.0.0.1:6379')).toEqual([]);
});

it('lists the variables in serve --help', async () => {
  expect((await workspace().run('serve', '--help')).stdout).toMatch(/CALLGATE_UPSTREAM +the provider/);
});
