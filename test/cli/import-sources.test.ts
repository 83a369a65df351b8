import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { serve, workspace } from './workspace.ts';

const installed = (path: string) => new URL(`../../node_modules/${path}`, import.meta.url);

test('imports a real MCP server over stdio', async () => {
  const folder = workspace();
  const server = fileURLToPath(installed('@modelcontextprotocol/server-memory/dist/index.js'));
  const options = ['--prefix', 'memory_', '--env', `MEMORY_FILE_PATH=${folder.cwd}/memory.jsonl`];
  const { code, stdout } = await folder.run('import', 'mcp', ...options, '--', process.execPath, server);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^\d+ created\. The toolset is memory-server\.$/m)]);
  expect(folder.tools()['memory_search_nodes@1.0.0']).toMatchObject({
    parameters: { required: ['query'], properties: { query: { type: 'string' } } },
    result: { type: 'object' },
  });
});

test('imports every page of a scripted MCP server over HTTP, with its header', async () => {
  const tool = (name: string) => ({ name, inputSchema: { type: 'object' } });
  const url = await serve(async (request, response) => {
    if (request.headers.authorization !== 'Bearer secret') return void response.writeHead(401).end();
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const { id, method, params } = (await json(request)) as { id?: number; method: string; params?: { cursor?: 1 } };
    if (id === undefined) return void response.writeHead(202).end();
    const result = {
      initialize: {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 's', version: '1' },
      },
      'tools/list': params?.cursor ? { tools: [tool('files.read')] } : { tools: [tool('ping')], nextCursor: 'more' },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });

  const folder = workspace();
  expect(await folder.run('import', 'mcp', url)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--header'),
  });
  await folder.run('import', 'mcp', url, '--header', 'authorization: Bearer secret');
  expect(Object.keys(folder.tools())).toEqual(['files_read@1.0.0', 'ping@1.0.0']);
});

test.each([
  ['is missing', ['./no-such-server']],
  ['never answers', [process.execPath, '-e', 'process.stdin.resume()']],
])('names the cause when the MCP command %s', async (_, command) => {
  const result = await workspace().run('import', 'mcp', '--timeout', '1', '--', ...command);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/^The MCP server .* did not list its tools/) });
});

test('imports the schemas and tools that a Zod module exports, and exits', async () => {
  const folder = workspace({
    'tools.mjs': `
      import { z } from '${installed('zod/index.js')}';
      setInterval(() => {}, 1000);
      export const getWeatherSchema = z.strictObject({ days: z.int().max(7).default(1) }).describe('The forecast.');
      export const Tree = z.object({ get children() { return z.array(Tree); } });
      export const When = z.object({ at: z.date() });
      export const Word = z.string();
      export const tools = { pay: { description: 'Pay.', inputSchema: z.object({ n: z.number() }).refine(Boolean) } };
      export default { Tree };`,
  });
  const { code, stderr } = await folder.run('import', 'zod', 'tools.mjs');
  expect(code).toBe(0);
  expect(stderr).toMatch(/skipped export When: Date.*\nskipped export Word: .*\nnote pay: .*refinements/);
  expect(folder.tools()).toMatchObject({
    'getWeather@1.0.0': { description: 'The forecast.', parameters: { properties: { days: { maximum: 7 } } } },
    'Tree@1.0.0': { parameters: { properties: { children: { items: { $ref: '#/$defs/Root' } } } } },
    'pay@1.0.0': { description: 'Pay.' },
  });
  expect(folder.tools()['getWeather@1.0.0'].parameters).not.toHaveProperty('required');
});

test('a Zod property that is readonly() stays an argument', async () => {
  const folder = workspace({
    'tools.mjs': `
      import { z } from '${installed('zod/index.js')}';
      const ids = z.array(z.string()).readonly();
      export const pay = z.object({ ids, more: ids.optional(), told: ids.describe('Told.').default([]) });`,
  });
  await folder.run('import', 'zod', 'tools.mjs');
  const list = { type: 'array' };
  expect(folder.tools()['pay@1.0.0'].parameters).toMatchObject({
    properties: { ids: list, more: list, told: list },
    required: ['ids'],
  });
});

test("notes a lost pipe and a pattern's flags, and keeps what a Zod module logs out of the result", async () => {
  const folder = workspace({
    'tools.mjs': `
      import { z } from '${installed('zod/index.js')}';
      console.log('Loading.');
      export const find = z.object({ code: z.string().regex(/^[a-z]+$/i), mail: z.email().transform(String) });
      export const pay = z.object({ amount: z.string().transform(Number).pipe(z.number().max(9)) });`,
  });
  const { stdout } = await folder.run('import', 'zod', 'tools.mjs', '--json');
  expect(JSON.parse(stdout).tools).toMatchObject([
    { notes: [expect.stringContaining('/^[a-z]+$/i')] },
    { notes: [expect.stringContaining('after a pipe')] },
  ]);
});

test("imports Pydantic's single, recursive and collected models", async () => {
  const Unit = { enum: ['c', 'f'], title: 'Unit', type: 'string' };
  const model = (title: string, $ref: string) => ({ title, type: 'object', properties: { part: { $ref } } });
  const folder = workspace({
    'one.json': { $defs: { Unit }, description: 'The forecast.', ...model('GetWeather', '#/$defs/Unit') },
    'tree.json': { $defs: { Node: model('Node', '#/$defs/Node') }, $ref: '#/$defs/Node' },
    'all.json': { $defs: { Unit, Convert: model('Convert', '#/$defs/Unit') } },
  });
  const { stderr } = await folder.run('import', 'pydantic', 'one.json', 'tree.json', 'all.json');
  expect(stderr).toContain('skipped all.json#/$defs/Unit: It does not describe one object');
  expect(folder.tools()).toMatchObject({
    'GetWeather@1.0.0': { description: 'The forecast.', parameters: { properties: { part: Unit } } },
    'Node@1.0.0': { parameters: { type: 'object', $defs: { Node: { type: 'object' } } } },
    'Convert@1.0.0': { parameters: { properties: { part: Unit } } },
  });
});
