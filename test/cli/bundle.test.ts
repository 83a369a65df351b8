import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';

const run = promisify(execFile);
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const installed = mkdtempSync(join(tmpdir(), 'callgate-bundle-'));
const main = join(installed, manifest.bin.callgate);

// The package as npm installs it: with its dependencies, and none of those for development.
beforeAll(async () => {
  await run(process.execPath, ['--import=tsx', 'scripts/build.ts', join(installed, 'dist')]);
  for (const path of ['package.json', 'tool-registry', 'dist/ui'])
    cpSync(path, join(installed, path), { recursive: true });
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(installed, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve('node_modules', name), link, 'junction');
  }
});
afterAll(() => rmSync(installed, { recursive: true }));

it('runs a command', async () => {
  const { stdout } = await run(process.execPath, [main, 'types'], { cwd: installed, env: {} });
  expect(stdout).toContain('example_');
});

it.each(['1', '2'])('serves its tools and pages from %s processes', async (workers) => {
  const env = { CALLGATE_PORT: '0', CALLGATE_UPSTREAM: 'http://127.0.0.1:1/v1' };
  const child = spawn(process.execPath, [main, 'serve', '--workers', workers], { cwd: installed, env });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGINT');
    await closed;
  });
  let url: string | undefined;
  for await (const line of createInterface(child.stdout)) {
    url = JSON.parse(line).url;
    if (url) break;
  }
  child.stdout.resume();
  for (const [path, sign] of Object.entries({ '/v1/tools': 'example_', '/ui': '<html', '/docs': 'swagger' })) {
    expect(await (await fetch(url + path)).text()).toContain(sign);
  }
});

it('ships the licences of what it bundles', () => {
  const licences = readFileSync(join(dirname(main), 'licences.txt'), 'utf8');
  for (const text of ['typebox', 'js-yaml', '@bufbuild/cel', 'END OF TERMS AND CONDITIONS', 'Copyright 2008 Google']) {
    expect(licences).toContain(text);
  }
});
