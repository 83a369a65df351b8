import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { VARIABLES } from '../../src/core/config.ts';
import { ConfigFileSchema } from '../../src/core/config-file.ts';
import { UsageError } from '../../src/core/errors.ts';
import { configFrom, loadConfig } from '../../src/core/load-config.ts';

const manual = readFileSync('docs/configuration.md', 'utf8');
const ref = (name: string) => `\${${name}}`;
const upstream = (rest: string) => `upstreams:\n- name: a\n  url: http://127.0.0.1:1\n  ${rest}`;
let cwd: string;

beforeEach(() => {
  cwd = mkdtempSync(join(tmpdir(), 'callgate-'));
});
afterEach(() => rmSync(cwd, { recursive: true }));

function load(text: string, env = {}) {
  writeFileSync(join(cwd, 'callgate.yaml'), text);
  return loadConfig(env, cwd);
}

function refusal(text: string, env = {}) {
  try {
    load(text, env);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    expect(error.message).not.toContain('hunter2');
    return error.message.replace(join(cwd, 'callgate.yaml:'), '');
  }
}

it('is safe with nothing set, with empty variables and with empty sections', () => {
  const config = loadConfig({}, cwd);
  expect(config).toMatchObject({ host: '127.0.0.1', port: 8080, keys: [] });
  expect(config.registryFolder).toBe(join(cwd, 'tool-registry'));
  expect(config.upstreams).toMatchObject([{ url: 'https://api.openai.com/v1', protocols: ['chat', 'responses'] }]);
  const empty = Object.fromEntries(manual.match(/CALLGATE_\w+/g)?.map((name) => [name, '']) ?? []);
  const withFile = { ...config, file: join(cwd, 'callgate.yaml') };
  expect(load('', empty)).toEqual(withFile);
  expect(load(`audit:\nkeys:\n#  - key: ${ref('UNSET')}\n`)).toEqual(withFile);
});

it("loads the manual's example, however it was saved", () => {
  const example = /```yaml\n(.*?)```/s.exec(manual)?.[1] ?? '';
  const env = { OPENAI_API_KEY: 'a', STOREFRONT_KEY: 'b', BANK_TOKEN: 'c' };
  const config = load(example, env);
  expect(config.upstreams).toMatchObject([{ apiKey: 'a', textCalls: 'confirm' }, { textCalls: 'promote' }]);
  expect(config.keys).toMatchObject([{ key: 'b', context: { role: 'customer' } }]);
  expect(config.services.get('bank')?.headers).toEqual({ authorization: 'Bearer c' });
  expect(load(`\ufeff${example.replaceAll('\n', '\r\n')}`, env)).toEqual(config);
});

it('has every key in the manual', () => {
  const keys = (node: unknown): string[] =>
    Object.entries(typeof node === 'object' && node ? node : {}).flatMap(([key, inner]) => [
      ...(key === 'properties' ? Object.keys(inner) : []),
      ...keys(inner),
    ]);
  expect(keys(ConfigFileSchema).length).toBeGreaterThan(50);
  expect(keys(ConfigFileSchema).filter((key) => !new RegExp(`[\`.]${key}[\`.]`).test(manual))).toEqual([]);
});

it('serves all protocols from CALLGATE_UPSTREAM, and splits off its query', () => {
  const CALLGATE_UPSTREAM = 'http://127.0.0.1:1/d/{deployment}/?api-version=1&next=a/';
  expect(configFrom({}, { CALLGATE_UPSTREAM }).upstreams).toMatchObject([
    {
      name: 'default',
      url: 'http://127.0.0.1:1/d/{deployment}',
      query: { 'api-version': '1', next: 'a/' },
      protocols: ['chat', 'responses', 'messages'],
    },
  ]);
});

it('takes numbers and flags from variables, and text as it was typed', () => {
  const text = `maxAttempts: ${ref('N')}\nrepair: ${ref('B')}\nmode: ${ref('M:-observe')}
keys: [{name: 1.10, key: 12345678901234567890, context: {id: 007, n: "${ref('N')}", raw: "$${ref('N')}"}}]`;
  const config = load(text, { N: '5', B: 'false' });
  expect(config.settings).toMatchObject({ maxAttempts: 5, repair: false, mode: 'observe' });
  expect(config.keys).toEqual([
    { name: '1.10', key: '12345678901234567890', context: { id: '007', n: '5', raw: ref('N') } },
  ]);
});

it('never reads a variable as YAML or as another variable', () => {
  const unit = fc.constantFrom('\n', 'mode: observe', '"', '}', '#', '$&', ref('V'), ' ');
  const property = fc.property(fc.string({ unit }), (text) => {
    const config = configFrom({ roles: { r: { instructions: ref('V') } } }, { V: `<${text}>` });
    expect([config.roles.get('r')?.instructions, config.settings.mode]).toEqual([`<${text}>`, 'enforce']);
  });
  fc.assert(property, { seed: 1 });
});

it.each([
  ['\nmaxAtempts: 2', /^2: unknown key "maxAtempts"; did you mean "maxAttempts"/],
  ['repair: no', /^1: repair must be true or false, not text/],
  ['maxAttempts: 010', /^1: maxAttempts must be a whole number/],
  ['timeouts:\n  idleSeconds: 1e9', /^2: timeouts.idleSeconds must be <=/],
  ['loops: {stopAt: 3}', /^1: loops has warnAt \(5\) above stopAt \(3\)/],
  ['keys:\n- {name: a, key: b, loops: {warnAt: 30}}', /^2: keys\[0\].loops has warnAt/],
  [`keys:\n- name: a\n  key: ${ref('constructor')}`, /^3: keys\[0\].key needs the variable constructor/],
  ['keys:\n- name: a\n  key: ${hunter2', /^3: .*starts no/],
  [`keys:\n- { name: a, key: ${ref('KEY')} }`, /^2: .*in quotes/],
  ['keys:\n- {name: a, key:hunter2}', /^2: unknown key "key:…"/],
  ['keys:\n- {name: a, key: hunter2 x}', /^2: keys\[0\].key must be printable ASCII/],
  ['keys:\n- name: a\n  key: b\n  tools:', /^4: keys\[0\].tools must be a list/],
  ['keys:\n- {name: a, key: hunter2}\n- {name: b, key: hunter2}', /^3: keys\[1\].key repeats that of keys\[0\]/],
  ['keys:\n- {name: a, key: b}\n- {name: a, key: c}', /^3: keys\[1\].name repeats/],
  ['keys:\n- {name: a, key: b, context: {id: 12345678901234567890}}', /^2: .*put it in quotes/],
  [upstream('fallback: [{upstream: b}]'), /^4: .*names no upstream; the file has a/],
  [upstream('fallback: [{upstream: b}]\n- {name: b, url: "http://b", protocols: [messages]}'), /^4: .*no protocol/],
  [upstream('\n- {name: a, url: "http://b"}'), /^5: upstreams\[1\].name repeats/],
  [upstream('headers: {a: "hunter2\\n"}'), /^4: .*HTTP header cannot hold/],
  [upstream('headers: {a: b, A: c}'), /^4: .*twice/],
  [upstream('deployments: {a: b}'), /^4: .*\{deployment\}/],
  ['services:\n  a: {url: "https://me:hunter2@a"}', /^2: services.a.url must not hold credentials/],
  ['services:\n  a: {url: "localhost:80"}', /^2: .*must be an http/],
  ['keys:\n- {name: a, key: b, role: c}', /^2: unknown key "role" in keys\[0\]; write context: \{ role: … \}$/],
  ['keys:\n- name: a\n  key: $APP_KEY', /^3: keys\[0\].key looks like a variable.*write \$\{APP_KEY\}$/],
  ['keys:\n- name: a\n  key: "%APP_KEY%"', /^3: .*write \$\{APP_KEY\}$/],
  ['keys:\n- name: a\n  key: "{{ APP_KEY }}"', /^3: .*write \$\{APP_KEY\}$/],
  ['keys:\n- name: a\n  key: %APP_KEY%', /^3: .*write \$\{NAME\}$/],
  ['keys:\n- name: a\n  key: {{APP_KEY}}', /^3: .*write \$\{NAME\}$/],
  ['keys:\n- name: a\n  key: $hunter2', /^3: .*write \$\{NAME\}$/],
  [upstream('apiKey: $(KEY)'), /^4: .*write \$\{KEY\}$/],
  [upstream('headers: {authorization: Bearer $KEY}'), /^4: .*write \$\{KEY\}$/],
  ['services:\n  a: {url: $BANK_URL}', /^2: .*write \$\{BANK_URL\}$/],
  ['approvals:\n  notify: {service: a, path: /a, secret: $S}', /^2: .*write \$\{S\}$/],
  ['upstreams:\n- {name: a, url: "http://127.0.0.1:1/v1/messages/?key=hunter2"}', /^2: .*must not end in \/messages/],
  ['approvals:\n  notify: {service: a, path: /a}', /^2: .*names no service/],
])('refuses %j', (text, message) => {
  expect(refusal(text)).toMatch(message);
});

it.each([
  [{ CALLGATE_PORT: '80a' }, /^CALLGATE_PORT must/],
  [{ CALLGATE_PORT: '65536' }, /^CALLGATE_PORT must/],
  [{ CALLGATE_HOST: 'localhost:80' }, /^CALLGATE_HOST must/],
  [{ CALLGATE_LOG_LEVEL: 'loud' }, /^CALLGATE_LOG_LEVEL must/],
  [{ CALLGATE_UPSTREAM: 'http://me:hunter2@a' }, /^CALLGATE_UPSTREAM must not hold credentials/],
  [{ CALLGATE_UPSTREAM: 'http://127.0.0.1:1/v1/chat/completions' }, /^CALLGATE_UPSTREAM must not end in \/chat/],
  [{ CALLGATE_ADMIN_TOKEN: ref('TOKEN') }, /^CALLGATE_ADMIN_TOKEN holds the name of a variable/],
  [{ CALLGATE_REDIS_URL: 'hunter2@a:6379' }, /^CALLGATE_REDIS_URL must/],
  [{ CALLGATE_REDIS_URL: 'redis://:hunter2@a' }, /^CALLGATE_ADMIN_TOKEN is required/],
  [{ CALLGATE_ADMIN_TOKEN: 'hunter2', CALLGATE_READ_TOKEN: 'hunter2' }, /must differ/],
  [{ CALLGATE_CONFIG: 'other.yaml' }, /other.yaml, which does not exist/],
  [{ CALLGATE_REGISTRY: 'callgate.yaml' }, /which is not a folder/],
])('refuses the variables %j', (env, message) => {
  expect(refusal('', env)).toMatch(message);
});

it('finds callgate.yml and the registry folder, and does not choose between two files', () => {
  writeFileSync(join(cwd, 'callgate.yml'), 'mode: observe');
  mkdirSync(join(cwd, 'tool-registry'));
  expect(loadConfig({}, cwd)).toMatchObject({
    settings: { mode: 'observe' },
    registryFolder: join(cwd, 'tool-registry'),
  });
  expect(refusal('')).toMatch(/^Both .* exist/);
});

it('takes a dollar sign or a route as text wherever no slip is likely', () => {
  const keys = [
    { name: '$A', key: '$2b$10$abc', context: { key: '$A' } },
    { name: 'b', key: ref('B') },
  ];
  const config = configFrom({ keys, services: { a: { url: 'http://127.0.0.1:1/messages' } } }, { B: '$ecret' });
  expect(config.keys).toEqual([keys[0], { name: 'b', key: '$ecret' }]);
});

it('ignores the CALLGATE_PORT that Kubernetes sets', () => {
  expect(configFrom({}, { CALLGATE_PORT: 'tcp://10.0.0.1:80' }).port).toBe(8080);
});

it('lists the same variables as the manual', () => {
  const table = manual.match(/^\| `CALLGATE_[^|]*/gm)?.join();
  expect(table?.match(/CALLGATE_\w+/g)).toEqual(Object.keys(VARIABLES));
});

it.each(['callgate.YML', 'Callgate.yaml', 'CALLGATE.YAML'])('reads %s', (name) => {
  writeFileSync(join(cwd, name), 'keys: [{name: a, key: b}]');
  expect(loadConfig({}, cwd)).toMatchObject({ file: join(cwd, name), keys: [{ name: 'a' }] });
});

it.each([
  'callgate.json',
  'Callgate.yaml.txt',
  'callgate.yaml.yml',
  'callgate.ymal',
  'callgate.yaml ',
  '.callgate.yaml',
  'callgate.config.yaml',
  'calgate.yaml',
])('refuses to start beside %j, unless a file is named', (name) => {
  writeFileSync(join(cwd, name), '{"keys":[{"name":"a","key":"b"}]}');
  expect(() => loadConfig({}, cwd)).toThrow(`${join(cwd, name)} looks like a config file`);
  expect(load('', { CALLGATE_CONFIG: 'callgate.yaml' }).keys).toEqual([]);
});

it.each(['callgate2.yaml', 'callgate-b.yaml', 'callgate.1.json'])('reads its file beside a second one, %s', (name) => {
  writeFileSync(join(cwd, name), '{}');
  expect(load('maxAttempts: 2').settings.maxAttempts).toBe(2);
});

it('does not advise renaming a near miss over the real file', () => {
  writeFileSync(join(cwd, 'callgate.yaml.txt'), '{}');
  expect(refusal('')).toMatch(/^Both .* exist; keep one/);
});

it('passes over examples, backups, empty files and folders', () => {
  const endings = ['.example.yaml', '.yaml.example', '.prod.yaml', '.yaml~', '.yaml.bak', '.log', '.service', ''];
  const others = ['.callgate.yaml.swp', '#callgate.yaml#', '.#callgate.yaml', '._callgate.yaml', 'calldata.json'];
  for (const name of [...endings.map((ending) => `callgate${ending}`), ...others]) writeFileSync(join(cwd, name), 'a');
  writeFileSync(join(cwd, 'callgate.json'), '');
  mkdirSync(join(cwd, 'callgate.txt'));
  expect(loadConfig({}, cwd).file).toBeUndefined();
});
