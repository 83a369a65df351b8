import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { runCli } from '../support/gateway.ts';
import { answerOf, quote, quoteWider, setUp } from './harness.ts';

const YAML = `name: weather
description: Donne la météo à Orléans.
parameters:
  type: object
  properties:
    city: { type: string }
`;
const patient = { timeout: 15_000 };

function toolFolder(files: Record<string, string | Buffer>) {
  const folder = mkdtempSync(join(tmpdir(), 'callgate-tools-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const save = (name: string, content: string | Buffer) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  };
  for (const [name, content] of Object.entries(files)) save(name, content);
  return { folder, save, env: { CALLGATE_REGISTRY: folder } };
}

it('loads files as people save them, and skips what editors leave', async () => {
  const { env } = toolFolder({
    'équipe/Weather.YML': `\ufeff---\n${YAML}`.replaceAll('\n', '\r\n'),
    'quote.json': `\ufeff${JSON.stringify(quote, null, '\t')}\r\n`,
    '.#quote.json': '{',
    'quote.json~': '{',
    'README.md': '# Tools',
  });
  const { chat } = await setUp({ env });
  expect((await chat({ select: '*' })).tools).toEqual([
    quote,
    {
      name: 'weather',
      description: 'Donne la météo à Orléans.',
      parameters: { type: 'object', properties: { city: { type: 'string' } } },
    },
  ]);
});

it('notices the default folder when it is made after the start', async () => {
  const { admin, gateway } = await setUp({});
  mkdirSync(join(gateway.folder, 'tool-registry'));
  writeFileSync(join(gateway.folder, 'tool-registry', 'weather.yaml'), YAML);
  await expect.poll(async () => (await admin('GET', 'tools')).body.data, patient).toMatchObject([{ name: 'weather' }]);
});

it('follows edits, and keeps the last good files while one is bad', async () => {
  const { env, save, folder } = toolFolder({ 'quote.json': JSON.stringify(quote) });
  const { shown, admin, chat, gateway } = await setUp({ env });
  const problem = async () => (await admin('GET', 'tools')).body.problem;

  save('quote.json', JSON.stringify(quoteWider));
  await expect.poll(() => shown('quote'), patient).toEqual(quoteWider.parameters);

  save('new/weather.yaml', YAML.replace('type: string', 'type: strng'));
  rmSync(join(folder, 'quote.json'));
  await expect.poll(problem, patient).toMatch(/weather\.yaml:6: .*strng/);
  expect(gateway.logs.join()).toContain('weather.yaml:6');
  expect((await chat({ select: '*' })).names).toEqual(['quote']);

  save('new/weather.yaml', YAML);
  await expect.poll(problem, patient).toBeUndefined();
  expect((await chat({ select: '*' })).names).toEqual(['weather']);
});

it("leaves a file's version to that file", async () => {
  const { admin, publish } = await setUp({ tools: [quote] });
  expect((await admin('DELETE', 'tools/quote/versions/1.0.0')).code).toBe('conflict');
  expect((await publish({ ...quote, description: 'Other.' })).code).toBe('version_exists');
  expect((await publish(quote)).body.warnings).toEqual([expect.stringContaining('is in this file only')]);
  expect((await publish(quoteWider)).body.warnings).toEqual([expect.stringContaining('quote@1.1.0 is newer')]);
});

it('does not publish a file that is not UTF-8, whose accents would be lost', async () => {
  const { gateway } = await setUp();
  const sent = fetch(`${gateway.url}/admin/tools`, {
    method: 'POST',
    headers: { authorization: `Bearer ${gateway.adminToken}`, 'content-type': 'application/json' },
    body: Buffer.from(JSON.stringify({ ...quote, description: 'Café' }), 'latin1'),
  });
  expect(await answerOf(sent)).toMatchObject({ code: 'invalid_request', message: expect.stringContaining('UTF-8') });
});

it('does not start with bad files, and names each with its line and cause', async () => {
  const { env, folder } = toolFolder({
    'a.yaml': `${YAML}version: 1.0\n`,
    'b.yaml': YAML.replace('{ type: string }', '{ type: string, maxLenght: 5 }'),
    'c.json': '{\n"name": "c",\n}',
    'd.yaml': Buffer.from(YAML, 'latin1'),
    'e.yaml': YAML,
    'f.yaml': YAML.replace('city', 'town'),
  });
  const { code, stderr } = await runCli(['serve'], {
    cwd: folder,
    env: { ...env, CALLGATE_UPSTREAM: 'http://127.0.0.1:1/v1', CALLGATE_PORT: '0' },
  });
  expect(code).toBe(1);
  expect(stderr).toMatch(/a\.yaml:7: version 1\.0 is read as a number/);
  expect(stderr).toMatch(/b\.yaml:6: .*Did you mean "maxLength"/);
  expect(stderr).toMatch(/c\.json:3: not valid JSON/);
  expect(stderr).toMatch(/d\.yaml:2: the file is not UTF-8/);
  expect(stderr).toMatch(/f\.yaml: weather@1\.0\.0 is also in .*e\.yaml/);
});
