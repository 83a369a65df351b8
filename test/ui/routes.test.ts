import { describe, expect, it } from 'vitest';
import { transfer } from '../gate/bank.ts';
import { frontDoor } from '../support/front-door.ts';
import { sendJson, startProvider } from '../support/provider/provider.ts';

const READ_TOKEN = 'token-that-only-reads';
const caller = { role: 'teller', user: 'u_1' };
const good = { to: 'a', amount: 5 };

async function open(changes = {}, config = {}) {
  const tools = [{ ...transfer, roles: ['teller'], ...changes }];
  const { gateway, post } = await frontDoor([], { tools, config, env: { CALLGATE_READ_TOKEN: READ_TOKEN } });
  const check = async (body: object | string, token = READ_TOKEN, name = 'transfer') =>
    (await post(`/admin/tools/${name}/check`, body, { authorization: `Bearer ${token}` })).json();
  return { gateway, check };
}

describe('/ui', () => {
  it('serves the built files, and no others, under a strict policy', async () => {
    const { gateway } = await open();
    for (const path of ['/', '/ui', '/ui/', '/ui/main.js', '/ui/main.css']) {
      const { status, headers } = await fetch(gateway.url + path);
      expect([path, status]).toEqual([path, 200]);
      expect(headers.get('content-security-policy')).toMatch(
        /^default-src 'none'; script-src 'self'; style-src 'self';/,
      );
    }
    for (const path of ['/ui/absent.js', '/ui/..%2fcli%2fmain.js']) {
      expect((await (await fetch(gateway.url + path)).json()).error.code).toBe('not_found');
    }
  });
});

describe('POST /admin/tools/{name}/check', () => {
  it("binds the caller's context with its exact digits", async () => {
    const properties = { ...transfer.parameters.properties, user_id: { type: 'integer' } };
    const { check } = await open({ parameters: { ...transfer.parameters, properties } });
    const text = JSON.stringify('{"to":"a","amount":1.50,}');
    expect(await check(`{"arguments":${text},"caller":{"role":"teller","user":9007199254740993}}`)).toMatchObject({
      valid: true,
      arguments: '{"to":"a","amount":1.50,"user_id":9007199254740993}',
      repairs: ['trailing_comma'],
    });
  });

  it('checks the version that is asked for', async () => {
    const { gateway, check } = await open();
    const parameters = { ...transfer.parameters, maxProperties: 0 };
    await gateway.admin('POST', '/admin/tools', { name: 'transfer', version: '2.0.0', changelog: 'None.', parameters });
    expect(await check({ arguments: good, caller })).toMatchObject({ valid: true, version: '1.0.0' });
    expect(await check({ arguments: good, caller, version: '2.0.0' })).toMatchObject({
      valid: false,
      version: '2.0.0',
    });
  });

  it('names what is wrong with the request', async () => {
    const { check } = await open();
    expect((await check({ arguments: good })).error.param).toBe('caller.role');
    expect((await check({ arguments: good, caller: [] })).error.param).toBe('caller');
    expect((await check({ arguments: good, caller, version: '1,*' })).error.code).toBe('not_found');
    expect((await check({ arguments: good, caller }, READ_TOKEN, '*')).error.code).toBe('not_found');
  });

  it('asks a verify service for the admin token alone, through a route rule too', async ({ onTestFinished }) => {
    const service = await startProvider([{ raw: (response) => sendJson(response, '{"allow":false}') }]);
    onTestFinished(service.close);
    const { gateway, check } = await open(
      { verify: { service: 'bank', path: '/verify' } },
      { services: { bank: { url: service.url } } },
    );
    const rules = [{ when: 'true', then: 'route', to: 'transfer' }];
    await gateway.admin('POST', '/admin/tools', { ...transfer, name: 'pay', rules });
    for (const name of ['transfer', 'pay']) {
      expect(await check({ arguments: good, caller }, READ_TOKEN, name)).toMatchObject({
        valid: true,
        unchecked: ['verify'],
      });
    }
    expect(service.requests).toEqual([]);
    const asAdmin = await check({ arguments: good, caller }, gateway.adminToken);
    expect(asAdmin).toMatchObject({ valid: false, errors: [{ keyword: 'verify' }], unchecked: [] });
  });
});
