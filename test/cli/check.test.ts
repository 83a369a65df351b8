import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hasProgram } from '../support/programs.ts';
import { object, workspace } from './workspace.ts';

const PETS = readFileSync(new URL('pets.yaml', import.meta.url), 'utf8');
const tool = (name: string, version: string, maximum: number, more = {}) => ({
  name,
  version,
  parameters: object({ amount: { type: 'number', maximum } }),
  ...more,
});

function commitAll(cwd: string) {
  const git = (...args: string[]) => execFileSync('git', args, { cwd, stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Add tools');
}

test('names every invalid file with its line, and needs none of the secrets in callgate.yaml', async () => {
  const folder = workspace({
    'callgate.yaml': `services: { bank: { url: "\${BANK_URL}" } }`,
    'tool-registry/a.yaml': 'name: a\nversion: 1.0\nparameters: {}',
    'tool-registry/b.json': tool('b', '1.0.0', 1, { verify: { service: 'bnak', path: '/' } }),
    'tool-registry/c.json': tool('c', '1.0.0', 1, { verify: { service: 'bank', path: '/' } }),
  });
  const { code, stdout } = await folder.run('check');
  expect(code).toBe(1);
  expect(stdout).toMatch(/a\.yaml:2: version 1\.0 .*\n.*b\.json:1: There is no service "bnak".*\n.* 2 problems\.\n$/);
});

test('a wrong path or ref never passes', async () => {
  const folder = workspace({ 'docs/readme.txt': '', 'tool-registry/a.json': tool('a', '1.0.0', 1) });
  for (const args of [['docs'], ['--base', ''], ['--base', 'no-such-ref']]) {
    expect((await folder.run('check', ...args)).code, args.join(' ')).toBe(1);
  }
});

test.skipIf(!hasProgram('git'))('judges versions against a git ref', async () => {
  const names = ['édited', 'narrowed', 'major', 'explained', 'moved', 'gone'];
  const file = (name: string) => `tool-registry/team/${name}.json`;
  const folder = workspace(
    Object.fromEntries(names.map((name) => [file(name), tool(name.replace('é', 'e'), '1.0.0', 10)])),
  );
  commitAll(folder.cwd);

  folder.write(file('édited'), tool('edited', '1.0.0', 20));
  folder.write(file('narrowed'), tool('narrowed', '1.1.0', 5));
  folder.write(file('major'), tool('major', '2.0.0', 5));
  folder.write(file('explained'), tool('explained', '2.0.0', 5, { changelog: 'Lowers the ceiling.' }));
  folder.write('tool-registry/moved.yml', JSON.stringify(tool('moved', '1.0.0', 10), null, 2));
  for (const name of ['moved', 'gone']) rmSync(`${folder.cwd}/${file(name)}`);

  const { code, stdout } = await folder.run('check', '--base', 'HEAD', '--json');
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    problems: [
      expect.stringMatching(/major@2\.0\.0 may reject .* "changelog"/),
      expect.stringMatching(/narrowed@1\.1\.0 may reject .*\/amount.* Publish it as 2\.0\.0/),
      expect.stringContaining('edited@1.0.0 differs from HEAD'),
    ],
    notes: expect.arrayContaining([expect.stringContaining('gone@1.0.0 was at HEAD and is gone')]),
  });
});

test.skipIf(!hasProgram('git'))("finds a tool's past in a folder that has moved, and beside a named file", async () => {
  const folder = workspace({ 'old/a.json': tool('a', '1.0.0', 10), 'kept/b.json': tool('b', '1.0.0', 10) });
  commitAll(folder.cwd);
  rmSync(`${folder.cwd}/old`, { recursive: true });
  folder.write('new/tools/a.json', tool('a', '1.0.0', 20));
  folder.write('kept/b2.json', tool('b', '1.1.0', 5));

  const { stdout } = await folder.run('check', 'new/tools', 'kept/b2.json', '--base', 'HEAD', '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    problems: [expect.stringContaining('a@1.0.0 differs from HEAD'), expect.stringContaining('b@1.1.0 may reject')],
    notes: [],
  });
});

test('a bad limit is reported with the name of its file', async () => {
  const { stderr } = await workspace({ 'callgate.yaml': 'limits: { schemaBytes: big }' }).run('check');
  expect(stderr).toMatch(/callgate\.yaml: limits\.schemaBytes must be/);
});

test('fails on drift that would break a call, and only notes an API that accepts more', async () => {
  const folder = workspace({ 'pets.yaml': PETS });
  await folder.run('import', 'openapi', 'pets.yaml', '--service', 'shop');
  const against = async (document: string) => {
    folder.write('pets.yaml', document);
    return folder.run('check', '--against', 'pets.yaml');
  };
  const wider = await against(PETS.replace('maxLength: 20', 'maxLength: 30'));
  expect(wider).toMatchObject({ code: 0, stdout: expect.stringMatching(/note: .*addPet.* at \/name/) });

  const { code, stdout } = await against(
    PETS.replace('[id, name]', '[id, name, nickname]').replace('/pets/{name}:', '/animals/{name}:'),
  );
  expect(code).toBe(1);
  expect(stdout).toMatch(/error: .*addPet@1\.0\.0 and POST \/pets differ at \/nickname/);
  expect(stdout).toMatch(/error: .*post_pets_name@1\.0\.0 calls POST \/pets\/{name}, which the API does not have/);
  expect(stdout).toMatch(/error: .*replacePet@1\.0\.0 .* differ in how a call is sent/);
  expect(await against('openapi: 3.1.0')).toMatchObject({ code: 1, stdout: expect.stringContaining('No tool has') });
});

test('lint gives fixes, and fails only when asked to', async () => {
  const folder = workspace({ 'tool-registry/a.json': { name: 'a', parameters: object({ n: { type: 'number' } }) } });
  expect(await folder.run('tools', 'lint')).toMatchObject({ code: 0, stdout: expect.stringContaining('Say what it') });
  const { code, stdout } = await folder.run('tools', 'lint', '--fail', '--json');
  expect([code, JSON.parse(stdout)[0].tool]).toEqual([1, 'a@1.0.0']);
});

test('types describes the default version', async () => {
  const folder = workspace({
    'tool-registry/1.json': tool('pay', '1.0.0', 10),
    'tool-registry/2.json': { name: 'pay', version: '2.0.0', parameters: object({ cents: { type: 'integer' } }) },
  });
  expect((await folder.run('types', '--out', 'src/tools.ts')).code).toBe(0);
  expect(folder.read('src/tools.ts')).toMatch(/interface PayArguments {\n {2}amount: number;\n}/);
});
