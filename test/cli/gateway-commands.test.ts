import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { AdminClient } from '../../src/cli/admin-client.ts';
import { CLI, type GatewayOptions, runCli, startGateway } from '../support/gateway.ts';
import { startProvider } from '../support/provider/provider.ts';
import { NOWHERE, object, serve, workspace } from './workspace.ts';

const pay = (version: string, maximum: number, more = {}) => ({
  name: 'pay',
  version,
  parameters: object({ amount: { type: 'number', maximum } }),
  ...more,
});

async function connected(options: Partial<GatewayOptions> = {}, files = {}) {
  const gateway = await startGateway({ upstream: NOWHERE, ...options });
  onTestFinished(gateway.close);
  const env = { CALLGATE_URL: gateway.url, CALLGATE_ADMIN_TOKEN: gateway.adminToken };
  return { gateway, env, ...workspace(files, env) };
}

test('pushes oldest first, and reports each refusal', async () => {
  const files = { 'a.json': pay('1.10.0', 20), 'b.json': pay('1.9.0', 10), 'c.json': pay('1.11.0', 5), 'd.json': '{' };
  const { run, gateway } = await connected({}, files);
  expect((await run('tools', 'push', '.')).stderr).toContain('d.json:1:');
  expect((await gateway.admin('GET', '/admin/tools/pay')).status).toBe(404);

  const { code, stdout, stderr } = await run('tools', 'push', 'a.json', 'b.json', 'c.json');
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^published +pay@1.9.0\npublished +pay@1.10.0\n +widening at \/amount.*\nrefused +pay@1.11.0\n$/,
  );
  expect(stderr).toMatch(/^c\.json: .*\(breaking_change\)\n$/);
  expect(JSON.parse((await run('tools', 'push', 'a.json', '--json')).stdout)).toMatchObject([{ outcome: 'unchanged' }]);
});

test('shows, compares, retires and restores versions', async () => {
  const { run, gateway } = await connected({}, { 'next.json': pay('1.2.0', 5, { roles: ['teller'] }) });
  await gateway.admin('POST', '/admin/tools', pay('1.0.0', 10));
  await gateway.admin('POST', '/admin/tools', JSON.stringify(pay('1.1.0', 77)).replace('77', '9007199254740993'));

  expect((await run('tools', 'show', 'pay')).stdout).toMatch(
    /maximum: 9007199254740993\n.*1\.1\.0 +live.*1\.0\.0 +live/s,
  );
  expect((await run('tools', 'diff', 'pay@1.0.0', 'pay@1.1.0')).stdout).toContain('pay@1.1.0: compatible');
  expect(JSON.parse((await run('tools', 'diff', 'next.json', '--json')).stdout)).toMatchObject({
    from: 'pay@1.1.0',
    breaking: true,
    fields: [{ field: 'roles', to: ['teller'] }],
  });
  expect((await run('tools', 'retire', 'pay@1.1.0')).stdout).toContain('is retired. Apps with no pin get 1.0.0.');
  expect((await run('tools', 'diff', 'pay@1', 'pay@1.1')).stdout).toContain('pay@1.0.0 -> pay@1.1.0');
  expect((await run('tools', 'restore', 'pay@1.1.0')).stdout).toContain('is live. Apps with no pin get 1.1.0.');
});

test('lists past one page, neutralises control characters, and is quiet when the reader leaves', async () => {
  const description = 'Red\u001b[31m\u202e';
  const tools = Array.from({ length: 1001 }, (_, index) => ({ name: `t${index}`, description, parameters: {} }));
  const { run, env } = await connected({ tools });
  const lines = (await run('tools', 'list')).stdout.trimEnd().split('\n');
  expect(lines).toHaveLength(1002);
  expect(lines[1]).toMatch(/^t0 +1\.0\.0 .* Red\\u001b\[31m\\u202e$/);

  const child = spawn(process.execPath, [...CLI, 'tools', 'list'], { env });
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
});

test('creates, lists and revokes a key', async () => {
  const { run, gateway } = await connected();
  const created = await run('keys', 'create', 'shop/eu', '--role', 'buyer', '--context', '{"tenant":"a"}');
  const headers = { authorization: `Bearer ${created.stdout.trim()}` };
  expect((await fetch(`${gateway.url}/v1/tools`, { headers })).status).toBe(200);
  expect((await run('keys', 'list')).stdout).toMatch(/shop\/eu +api .*{"tenant":"a","role":"buyer"}/);
  expect((await run('keys', 'revoke', 'shop/eu')).code).toBe(0);
  expect((await fetch(`${gateway.url}/v1/tools`, { headers })).status).toBe(401);
});

test('creates a key for a tool that does not exist, and says so beside the secret', async () => {
  const { run } = await connected({ tools: [pay('1.0.0', 10)] });
  const { code, stdout, stderr } = await run('keys', 'create', 'shop', '--tools', 'pai');
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^cg_\S+\n$/)]);
  expect(stderr).toContain('has "pai", which is no tool or toolset. Use "pay"');
});

test('shows a held call, and records who approved or denied it', async () => {
  const provider = await startProvider([{ calls: [{ name: 'pay', arguments: '{"amount":\n9}' }] }]);
  onTestFinished(provider.close);
  const rules = JSON.parse('[{ "when": "true", "then": "approve" }]');
  const config = { approvals: { waitSeconds: 0 } };
  const { run, gateway } = await connected({ upstream: provider.url, config, tools: [pay('1.0.0', 10, { rules })] });
  const ask = (content: string) =>
    fetch(`${gateway.url}/v1/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'x-callgate-tools': 'pay' },
      body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] }),
    });
  for (const content of ['first', 'second']) expect((await ask(content)).status).toBe(409);

  const { stdout } = await run('approvals', 'list');
  expect(stdout).toContain('call: pay {"amount":\\u000a9}');
  const [second, first] = stdout.match(/^\S+(?= expires)/gm) as string[];
  expect((await run('approvals', 'approve', first, '--by', 'treasury')).stdout).toContain('approved by treasury');
  expect((await ask('first')).status).toBe(200);
  await run('approvals', 'deny', second, '--by', 'audit', '--reason', 'Too much.');
  const denied = JSON.parse((await run('approvals', 'list', '--status', 'denied', '--json')).stdout);
  expect(denied).toMatchObject([{ id: second, decided_by: 'audit', reason: 'Too much.' }]);
});

test('finds the gateway by its port and the token in the data folder, and names each failure', async () => {
  const { gateway, cwd } = await connected({}, { '.callgate/admin-token': 'admin-token-for-tests\r\n' });
  const list = (env: Record<string, string>) =>
    runCli(['keys', 'list'], { cwd, env: { CALLGATE_PORT: new URL(gateway.url).port, ...env } });
  expect((await list({})).code).toBe(0);
  expect(await list({ CALLGATE_READ_TOKEN: 'wrong' })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^[^\n]*Set CALLGATE_ADMIN_TOKEN[^\n]*\(unauthorized\)\n$/),
  });
  const dropping = await serve((request) => request.socket.destroy());
  expect((await list({ CALLGATE_URL: `${dropping}/v1` })).stderr).toContain(`No answer from ${dropping} `);
  // Making a client sends nothing.
  const remote = () => new AdminClient({ url: 'https://gateway.invalid' }, { CALLGATE_DATA: `${cwd}/.callgate` });
  expect(remote).toThrow('goes to no other machine');
});

test.each([
  [['keys', 'create', 'app', '--context', '[]'], 'must be a JSON object'],
  [['replay', 'tools', '--caller', '{"account":9007199254740993}'], 'may lose digits'],
])('refuses a caller that it cannot read exactly: %j', async (args, cause) => {
  expect(await runCli(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
});
