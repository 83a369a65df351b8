import Fastify from 'fastify';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Keys } from '../../src/policy/keys.ts';
import { Catalog } from '../../src/registry/catalog.ts';
import { adminKeyRoutes } from '../../src/server/routes/admin-keys.ts';
import { listAll } from '../../src/store/list-all.ts';
import { describeStore, describeStores, type StoreFixture } from '../support/stores.ts';
import { configOf, log } from './support.ts';

async function replica(stores: StoreFixture, file: object = {}) {
  const keys = await Keys.open({ store: await stores.open(), config: configOf(file), log });
  onTestFinished(() => keys.close());
  return keys;
}

function outcome(keys: Keys, key?: string, more = {}) {
  try {
    return keys.authenticate({ authorization: key && `Bearer ${key}`, ...more }).key?.name ?? 'open';
  } catch (error) {
    return (error as { code: string }).code;
  }
}

const FILE_KEY = 'a-key-from-the-config-file';
const soon = (read: () => unknown) => expect.poll(read, { timeout: 4000 });

describeStores('keys', (stores) => {
  it('reaches every replica, is stored hashed, and stays required after the last is revoked', async () => {
    const [first, second] = [await replica(stores), await replica(stores)];
    expect(outcome(first)).toBe('open');
    expect(first.authenticate({ 'x-api-key': 'a' }).identity()).not.toBe(
      first.authenticate({ 'x-api-key': 'b' }).identity(),
    );
    const { key } = await first.create({ name: 'shop' });
    expect([outcome(first, key), outcome(first), outcome(first, 'wrong')]).toEqual([
      'shop',
      'unauthorized',
      'unauthorized',
    ]);
    await soon(() => outcome(second, 'other', { 'api-key': key })).toBe('shop');
    await expect(second.create({ name: 'shop' })).rejects.toMatchObject({ code: 'conflict' });
    for await (const { value } of listAll(await stores.open(), 'key')) expect(value).not.toContain(key);

    await second.revoke('shop');
    await soon(() => outcome(first, key)).toBe('unauthorized');
    expect(await replica(stores)).toMatchObject({ required: true, usable: false });
  });

  it('is mandatory once the gateway holds a provider key', async () => {
    const keys = await replica(stores, {
      upstreams: [{ name: 'u', url: 'http://127.0.0.1:1', apiKey: 'provider-key' }],
    });
    expect(outcome(keys, 'provider-key')).toBe('unauthorized');
  });

  it('lets a trusted header add to the context, and no more', async () => {
    const keys = await replica(stores, { keys: [{ name: 'plain', key: FILE_KEY, maxAttempts: 1 }] });
    const { key } = await keys.create({ name: 'shop', trustContext: true, context: { role: 'customer' } });
    const as = (secret: string, context: string) =>
      keys.authenticate({ 'x-api-key': secret, 'x-callgate-context': context });
    expect(as(key, '{"role":"admin","user":"u"}')).toMatchObject({
      role: 'customer',
      context: { role: 'customer', user: 'u' },
    });
    expect(as(key, '{"__proto__":{"user":"u"}}').context.user).toBeUndefined();
    expect(as(FILE_KEY, '{"role":"admin"}')).toMatchObject({
      role: undefined,
      settings: { maxAttempts: 1, repair: true },
    });
    expect(as(key, '{"a":1,"b":2}').identity()).toBe(as(key, '{"b": 2, "a": 1}').identity());
    expect(as(key, '{"a":9007199254740993}').identity()).not.toBe(as(key, '{"a":9007199254740992}').identity());
    for (const bad of ['[]', '{', '{"a":1,"a":2}', '{"a":"é"}']) {
      expect(outcome(keys, key, { 'x-callgate-context': bad })).toBe('invalid_request');
    }
  });

  it('is managed over HTTP', async () => {
    const [app, onChange] = [Fastify(), vi.fn()];
    adminKeyRoutes(app, {
      keys: await replica(stores, { keys: [{ name: 'plain', key: FILE_KEY }] }),
      registry: { catalog: new Catalog() },
      telemetry: { change: onChange },
    });
    const create = (body: object) => app.inject({ method: 'POST', url: '/admin/keys', body });
    const created = await create({ name: 'a/b', context: { tenant: { id: 1 } } });
    expect([created.statusCode, created.json()]).toMatchObject([
      201,
      { name: 'a/b', key: expect.stringMatching(/^cg_/), context: { tenant: { id: 1 } } },
    ]);
    for (const bad of [{ name: '..' }, { name: 'x', context: { id: 2 ** 60 } }, { name: 'x', loops: { warnAt: 99 } }]) {
      expect((await create(bad)).statusCode).toBe(400);
    }
    const page = (await app.inject('/admin/keys?limit=1')).json();
    const rest = (await app.inject(`/admin/keys?after=${page.next}`)).json();
    expect([...page.data, ...rest.data].map(({ name, key }) => [name, key])).toEqual([
      ['a/b', undefined],
      ['plain', undefined],
    ]);
    const revoke = async (name: string) =>
      (await app.inject({ method: 'DELETE', url: `/admin/keys/${name}` })).statusCode;
    expect([await revoke('a%2Fb'), await revoke('a%2Fb'), await revoke('plain')]).toEqual([200, 404, 409]);
    expect(onChange.mock.calls.map(([event]) => event.action)).toEqual(['key.create', 'key.revoke']);
  });
});

describeStore('redis', 'keys without their store', (stores) => {
  it('trusts stored keys for a bounded time, and stays closed if Redis comes back empty', async () => {
    const keys = await replica(stores, { timeouts: { staleKeysSeconds: 1 } });
    const { key } = await keys.create({ name: 'shop' });
    await stores.redis?.kill();
    await soon(() => outcome(keys, key)).toBe('store_unavailable');
    await stores.redis?.restart({ empty: true });
    await soon(() => outcome(keys, key)).toBe('unauthorized');
    expect(outcome(keys)).toBe('unauthorized');
    await soon(async () => (await replica(stores)).required).toBe(true);
  }, 15_000);
});
