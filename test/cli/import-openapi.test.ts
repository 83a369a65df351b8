import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startGateway } from '../support/gateway.ts';
import { NOWHERE, serve, workspace } from './workspace.ts';

const PETS = readFileSync(new URL('pets.yaml', import.meta.url), 'utf8');
const IMPORT = ['import', 'openapi', 'pets.yaml'];
const CONFIG = `services: { shop: { url: "http://127.0.0.1:1/api/", headers: { authorization: "\${UNSET}" } } }`;

test('writes files that a gateway loads and enforces, and says what it left out', async () => {
  const folder = workspace({ 'pets.yaml': `\ufeff${PETS.replaceAll('\n', '\r\n')}`, 'callgate.yaml': CONFIG });
  const { code, stdout, stderr } = await folder.run(...IMPORT);
  expect([code, stdout]).toEqual([0, expect.stringContaining('4 created, 1 skipped. The toolset is pet_cafe.')]);
  expect(stderr).toContain('skipped POST /photos: Its body is multipart/form-data.');
  expect(stderr).toContain('The header "X-Tenant" is required');
  expect(folder.read('tool-registry/listPets.yaml')).toContain('maximum: 9223372036854775807\n');
  expect(Object.values(folder.tools()).map(({ name, http }) => [name, http])).toEqual([
    ['addPet', { service: 'shop', method: 'POST', path: '/pets' }],
    ['listPets', { service: 'shop', method: 'GET', path: '/pets', query: ['limit'] }],
    ['post_pets_name', { service: 'shop', method: 'POST', path: '/pets/{name}', encoding: 'form' }],
    ['replacePet', { service: 'shop', method: 'PUT', path: '/pets/{name}', body: 'body' }],
  ]);

  const gateway = await startGateway({
    upstream: NOWHERE,
    config: { repair: false, services: { shop: { url: NOWHERE } } },
    env: { CALLGATE_REGISTRY: `${folder.cwd}/tool-registry` },
  });
  onTestFinished(gateway.close);
  for (const [name, args, valid] of [
    ['addPet', { name: 'Rex', nickname: null, litter: [{ name: 'Pup', litter: [] }] }, true],
    ['addPet', { name: 'Rex', litter: [{ litter: [] }] }, false],
    ['addPet', { name: 'Rex', id: 'read-only' }, false],
    ['listPets', { limit: 1 }, true],
    ['listPets', { limit: 0 }, false],
    ['post_pets_name', { name: 'Rex', food: '007' }, true],
    ['replacePet', { name: 'Rex', body: { name: 'Max' } }, true],
  ] as const) {
    const answer = await fetch(`${gateway.url}/v1/tools/check`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ name, arguments: args }),
    });
    expect(await answer.json(), JSON.stringify(args)).toMatchObject({ valid });
  }
});

test('reads the one URL it is given, and neither the servers nor an external reference', async () => {
  const paths: unknown[] = [];
  const url = await serve((request, response) => {
    paths.push(request.url);
    response.end(PETS.replace('http://127.0.0.1:1', url).replace('"#/components/parameters', `"${url}/more#`));
  });
  const folder = workspace();
  const { stderr } = await folder.run('import', 'openapi', `${url}/openapi.yaml`);
  expect(paths).toEqual(['/openapi.yaml']);
  expect(stderr).toMatch(/skipped PUT \/pets\/{name}: .* is never fetched/);
  // No service is configured, and an unknown one would stop the gateway.
  expect(Object.values(folder.tools()).map(({ http }) => http)).toEqual([undefined, undefined]);
});

test('refuses a document at a URL that is not UTF-8, as it does a file', async () => {
  const url = await serve((_, response) => response.end(Buffer.from(PETS, 'latin1')));
  const result = await workspace().run('import', 'openapi', url);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('not UTF-8') });
});

test('a changed operation becomes a new version that keeps its roles, and no file is overwritten', async () => {
  const folder = workspace({ 'pets.yaml': PETS });
  const again = () => folder.run(...IMPORT, '--only', 'addPet');
  await folder.run(...IMPORT, '--only', 'addPet', '--service', 'shop');
  const first = `${folder.read('tool-registry/addPet.yaml')}roles: [keeper]\n`;
  folder.write('tool-registry/addPet.yaml', first);
  expect((await again()).stdout).toContain('1 unchanged');

  folder.write('pets.yaml', PETS.replace('maxLength: 20', 'maxLength: 30'));
  await again();
  folder.write('pets.yaml', PETS.replace('maxLength: 20', 'maxLength: 5'));
  await again();
  const kept = { roles: ['keeper'], http: { service: 'shop' } };
  expect(folder.tools()).toMatchObject({
    'addPet@1.1.0': kept,
    'addPet@2.0.0': { ...kept, changelog: expect.stringContaining('/name') },
  });
  expect(folder.read('tool-registry/addPet.yaml')).toBe(first);
  expect((await folder.run('check')).code).toBe(0);
});

test('an edited schema, or a tool of other origin, is a conflict until --force', async () => {
  const folder = workspace({ 'pets.yaml': PETS, 'tool-registry/own.json': { name: 'listPets', parameters: {} } });
  const { stderr } = await folder.run(...IMPORT, '--out', 'tool-registry/pets');
  expect(stderr).toContain('own.json: It was not imported from pet_cafe.');
  const edited = folder.read('tool-registry/pets/addPet.yaml').replaceAll('maxLength: 20', 'maxLength: 8');
  folder.write('tool-registry/pets/addPet.yaml', edited);
  folder.write('pets.yaml', PETS.replace('maxLength: 20', 'maxLength: 30'));

  const refused = await folder.run(...IMPORT, '--only', 'addPet');
  expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('Both it and the source have changed')]);
  expect(folder.tools()).not.toHaveProperty(['addPet@1.1.0']);
  expect((await folder.run(...IMPORT, '--only', 'addPet', '--force')).code).toBe(0);
  expect(folder.tools()).toHaveProperty(['addPet@1.1.0']);
  expect(folder.read('tool-registry/pets/addPet.yaml')).toBe(edited);
});

test.each([
  ['swagger: "2.0"', [], 1, 'Convert this Swagger 2 document'],
  ['openapi: 3.1.0', [], 1, 'holds no operation'],
  [PETS, ['--only', 'addPet,adPet'], 1, 'The source has no adPet.'],
  [PETS, ['--dry-run'], 0, 'skipped POST /photos'],
])('writes nothing in case %#', async (document, args, code, words) => {
  const folder = workspace({ 'pets.yaml': document });
  expect(await folder.run(...IMPORT, ...args)).toMatchObject({ code, stderr: expect.stringContaining(words) });
  expect(readdirSync(folder.cwd)).toEqual(['pets.yaml']);
});
