import { describe, expect, it } from 'vitest';
import { answerOf, closed, offer, quote, quoteNext, quoteWider, setUp, text } from './harness.ts';

describe('publishing', () => {
  it('gives 201, then 200 for the same content, and refuses other content', async () => {
    const { publish, admin } = await setUp();
    const created = await publish(quote);
    expect(created).toMatchObject({ status: 201, body: { version: '1.0.0', source: 'store', retired: false } });
    expect(created.body.findings).toContainEqual(expect.objectContaining({ rule: 'no-description', path: '/ticker' }));
    expect((await publish(Object.fromEntries(Object.entries(quote).reverse()))).status).toBe(200);
    expect(await publish({ ...quote, description: 'Other.' })).toMatchObject({ status: 409, code: 'version_exists' });
    expect((await admin('GET', 'tools/quote')).body).toMatchObject(quote);
  });

  it('reports a widening, and takes a breaking change only as a new major with a changelog', async () => {
    const { publish } = await setUp();
    await publish(quote);
    expect((await publish(quoteWider)).body).toMatchObject({
      previous: '1.0.0',
      changes: [{ kind: 'widening', path: '/day' }],
    });
    const refusal = { status: 409, code: 'breaking_change', message: expect.stringMatching(/\/exchange/) };
    expect(await publish({ ...quoteNext, version: '1.2.0' })).toMatchObject(refusal);
    expect(await publish({ ...quoteNext, changelog: ' ' })).toMatchObject(refusal);
    expect((await publish(quoteNext)).status).toBe(201);
  });

  it('refuses a breaking change that is slipped in below other versions', async () => {
    const { publish } = await setUp();
    await publish({ ...quote, version: '1.5.0' });
    expect((await publish(quoteWider)).code).toBe('breaking_change');
    expect((await publish({ ...quoteNext, version: '0.9.0' })).code).toBe('breaking_change');
  });

  it('refuses an invalid definition with its path, and changes nothing', async () => {
    const { publish, admin } = await setUp();
    const withProperty = (a: object) => ({ parameters: closed({ a }) });
    const mistakes: [change: object, code: string, param: string][] = [
      [{ name: 'has space' }, 'invalid_request', '/name'],
      [{ version: '1.0' }, 'invalid_request', '/version'],
      [{ type: 'Function' }, 'invalid_request', '/type'],
      [{ rolez: ['admin'] }, 'invalid_request', '/rolez'],
      [{ grounded: ['/tickr'] }, 'invalid_request', '/grounded/0'],
      [{ verify: { service: 'bank', path: '/v' } }, 'invalid_request', '/verify/service'],
      [JSON.parse('{"rules":[{"when":"args.ticker ==","then":"reject"}]}'), 'invalid_request', '/rules/0/when'],
      [{ parameters: 'object' }, 'invalid_schema', '/parameters'],
      [withProperty({ type: 'strng' }), 'invalid_schema', '/parameters/properties/a/type'],
      [withProperty({ $ref: '#/$defs/gone' }), 'invalid_schema', '/parameters/properties/a/$ref'],
      [withProperty({ maximun: 5 }), 'invalid_schema', '/parameters/properties/a/maximun'],
      [{ parameters: { city: text } }, 'invalid_schema', '/parameters/city'],
      [withProperty({ type: 'object', zip: text }), 'invalid_schema', '/parameters/properties/a/zip'],
      [withProperty({ maximum: null }), 'invalid_schema', '/parameters/properties/a/maximum'],
      [withProperty({ properties: null, b: text }), 'invalid_schema', '/parameters/properties/a/properties'],
      [withProperty({ format: 'datetime' }), 'invalid_schema', '/parameters/properties/a/format'],
      [withProperty({ type: 'int' }), 'invalid_schema', '/parameters/properties/a/type'],
      [withProperty({ type: ['string', null] }), 'invalid_schema', '/parameters/properties/a/type'],
      [withProperty({ type: 'string', enum: ['ok', 200] }), 'invalid_schema', '/parameters/properties/a/enum'],
      [withProperty({ minimum: '1' }), 'invalid_schema', '/parameters/properties/a/minimum'],
      [withProperty({ required: 'b' }), 'invalid_schema', '/parameters/properties/a/required'],
      [JSON.parse('{"rules":[{"when":"true","then":"route","to":"a@2"}]}'), 'invalid_request', '/rules/0/to'],
      [{ result: closed({ cost: text }), answer: { hide: ['/cots'] } }, 'invalid_request', '/answer/hide/0'],
      [
        { result: { items: closed({ total: text }) }, answer: { amounts: ['/*/totl'] } },
        'invalid_request',
        '/answer/amounts/0',
      ],
      [withProperty({ pattern: '(' }), 'invalid_schema', '/parameters/properties/a/pattern'],
      [withProperty({ description: 'x'.repeat(2 ** 18) }), 'too_large', '/parameters'],
    ];
    for (const [change, code, param] of mistakes) {
      expect.soft((await publish({ ...quote, ...change })).body.error).toMatchObject({ code, param });
    }
    expect((await admin('GET', 'tools')).body.data).toEqual([]);
  });

  it('takes bare OpenAI, Anthropic and MCP definitions', async () => {
    const { publish, shown } = await setUp();
    const { parameters } = quote;
    await publish(offer('a', parameters));
    await publish({ name: 'b', input_schema: parameters });
    await publish({ name: 'c', inputSchema: parameters, annotations: { readOnlyHint: true } });
    for (const name of ['a', 'b', 'c']) expect(await shown(name)).toEqual(parameters);
  });

  it('takes other dialects, other formats, and pointers that an open result may have', async () => {
    const { publish } = await setUp();
    const parameters = closed({
      a: { type: 'integer', format: 'uint32', minimum: 0, exclusiveMinimum: true, nullable: true, default: null },
      b: { enum: ['x', null], required: true },
    });
    const result = { properties: { rows: { type: 'array', items: closed({ cost: text }) } } };
    const answer = { hide: ['/margin', '/rows/cost'], amounts: ['/rows/*/cost', ''] };
    expect((await publish({ name: 'a', parameters, result, answer })).status).toBe(201);
  });

  it('needs the admin token, and keeps every digit of a schema', async () => {
    const { gateway, chat } = await setUp();
    const schema = '{"type":"object","properties":{"b":{"maximum":9007199254740993},"1":{}}}';
    const post = (token: string) =>
      answerOf(
        fetch(`${gateway.url}/admin/tools`, {
          method: 'POST',
          headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
          body: `{"name":"exact","parameters":${schema}}`,
        }),
      );
    expect((await post('wrong')).status).toBe(401);
    expect((await post(gateway.adminToken)).status).toBe(201);
    expect(String((await chat({ select: 'exact' })).sent?.bytes)).toContain(schema);
  });
});

describe('versions', () => {
  async function withHistory() {
    const setup = await setUp();
    for (const tool of [{ ...quote, owner: 'markets' }, quoteWider, quoteNext]) await setup.publish(tool);
    return setup;
  }

  it('resolve by pin, or else to the newest of the oldest major', async () => {
    const { shown, chat } = await withHistory();
    expect(await shown('quote')).toEqual(quoteWider.parameters);
    expect(await shown('quote@1.0')).toEqual(quote.parameters);
    expect(await shown('quote, quote@2')).toEqual(quoteNext.parameters);
    expect(await chat({ select: 'quote@3' })).toMatchObject({ status: 400, code: 'unknown_tool' });
    expect(await chat({ select: 'quote@1, quote@2' })).toMatchObject({ status: 409, code: 'tool_conflict' });
  });

  it('are retired and restored', async () => {
    const { admin, shown, chat } = await withHistory();
    await admin('DELETE', 'tools/quote/versions/1.1.0');
    expect(await shown('quote')).toEqual(quote.parameters);
    await admin('DELETE', 'tools/quote/versions/1.0.0');
    expect(await shown('quote')).toEqual(quoteNext.parameters);
    expect(await chat({ select: 'quote@1' })).toMatchObject({ status: 410, code: 'tool_retired' });
    expect((await chat({ tools: [offer('quote', quote.parameters)] })).code).toBe('tool_retired');
    await admin('POST', 'tools/quote/versions/1.1.0/restore');
    expect(await shown('quote')).toEqual(quoteWider.parameters);
    expect((await admin('DELETE', 'tools/quote/versions/9.0.0')).status).toBe(404);
  });

  it('have a history and a diff', async () => {
    const { admin } = await withHistory();
    expect((await admin('GET', 'tools/quote')).body.versions).toMatchObject([
      { version: '2.0.0', changelog: quoteNext.changelog },
      { version: '1.1.0' },
      { version: '1.0.0', owner: 'markets' },
    ]);
    expect((await admin('GET', 'tools/quote/diff?from=1.0.0&to=2.0.0')).body).toMatchObject({
      breaking: true,
      changes: expect.arrayContaining([expect.objectContaining({ kind: 'narrowing', path: '/exchange' })]),
      fields: [
        { field: 'owner', from: 'markets' },
        { field: 'changelog', to: quoteNext.changelog },
      ],
    });
  });

  it("take their roles from the major's newest version, even when pinned", async () => {
    const { publish, chat } = await withHistory();
    await publish({ ...quoteWider, version: '1.2.0', roles: ['trader'] });
    expect((await chat({ select: 'quote@1.0.0' })).names).toEqual([]);
    expect((await chat({ select: 'quote@2' })).names).toEqual(['quote']);
  });
});

it('lists tools in pages, each once', async () => {
  const { admin } = await setUp({ tools: ['a', 'b', 'c'].map((name) => ({ name, parameters: closed({ text }) })) });
  const first = (await admin('GET', 'tools?limit=2')).body;
  const second = (await admin('GET', `tools?limit=2&after=${first.next}`)).body;
  expect([...first.data, ...second.data].map(({ name }) => name)).toEqual(['a', 'b', 'c']);
});
