import { createHmac } from 'node:crypto';
import Fastify from 'fastify';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Cancellation } from '../../src/core/cancellation.ts';
import { Services } from '../../src/outbound/services.ts';
import { Approvals } from '../../src/policy/approvals.ts';
import { adminApprovalRoutes } from '../../src/server/routes/admin-approvals.ts';
import { describeStores } from '../support/stores.ts';
import { callerOf, configOf, log, startService } from './support.ts';

const caller = callerOf();
const sent = (body: string, variant = 'chat') => ({ body: Buffer.from(body), variant });
const request = {
  caller,
  request: sent('body'),
  calls: [{ name: 'pay', arguments: '{"to":"SECRET"}', why: 'Large.' }],
  turn: 'SECRET turn',
};
const yes = { approve: true, by: 'ops' };

describeStores('approvals', (stores) => {
  async function replica(settings: object = {}, url = 'http://127.0.0.1:1') {
    const config = configOf({ approvals: { waitSeconds: 4, ...settings }, services: { bank: { url } } });
    const services = new Services(config, log);
    const approvals = new Approvals({ store: await stores.open(), config, services, log });
    onTestFinished(() => {
      approvals.close();
      return services.close();
    });
    return approvals;
  }
  const everything = async () => JSON.stringify(await (await stores.open()).list('approval', { limit: 1000 }));

  it('shares one approval among identical requests, and releases it to exactly one of 100', async () => {
    const pair = [await replica(), await replica()] as const;
    const onBoth = <T>(work: (approvals: Approvals, index: number) => Promise<T>) =>
      Array.from({ length: 100 }, (_, index) => work(pair[index % 2] as Approvals, index));
    const held = await Promise.all(
      onBoth((approvals, index) => approvals.hold({ ...request, turn: `SECRET ${index}` })),
    );
    expect(new Set(held.map((approval) => `${approval.id} ${approval.held?.turn}`)).size).toBe(1);
    const id = held[0]?.id as string;
    await expect(pair[0].consume(id)).rejects.toMatchObject({ code: 'approval_pending' });
    expect(await pair[1].find(callerOf({ name: 'other' }), sent('body'))).toBeUndefined();
    expect(await pair[1].find(caller, sent('another'))).toBeUndefined();
    expect(await pair[1].find(caller, sent('body', 'messages'))).toBeUndefined();
    expect((await pair[1].find(caller, sent('body')))?.id).toBe(id);

    const resumes = onBoth((approvals) =>
      approvals
        .wait(id)
        .then(() => approvals.consume(id))
        .then(
          () => 'won',
          (error) => error.code,
        ),
    );
    await pair[1].decide(id, yes);
    expect((await Promise.all(resumes)).sort()).toEqual([...Array(99).fill('conflict'), 'won']);
    expect(await pair[0].list({ limit: 10 })).toMatchObject([{ id, status: 'used', decision: { by: 'ops' } }]);
    expect(await everything()).not.toContain('SECRET');
    expect(await pair[0].find(caller, sent('body'))).toBeUndefined();
    expect(await pair[0].hold(request)).toMatchObject({ status: 'pending', repeatOf: { id, status: 'used' } });
  });

  it('ends a wait on time or when the client leaves, and tells a denial once', async () => {
    const approvals = await replica({ waitSeconds: 0 });
    const { id } = await approvals.hold(request);
    await expect(approvals.wait(id)).rejects.toMatchObject({ code: 'approval_pending', details: { approval_id: id } });
    const cancellation = new Cancellation();
    const waiting = (await replica()).wait(id, cancellation);
    cancellation.cancel(new Error('left'));
    await expect(waiting).rejects.toThrow('left');
    await approvals.decide(id, { ...yes, approve: false });
    await expect(approvals.decide(id, yes)).rejects.toMatchObject({ code: 'conflict' });
    expect(await approvals.wait(id)).toMatchObject({ status: 'denied', held: { turn: request.turn } });
    await approvals.consume(id);
    expect(await everything()).not.toContain('SECRET');
  });

  it('expires and erases what nobody used', async () => {
    const approvals = await replica({ expireSeconds: 1 });
    const { id } = await approvals.hold(request);
    await approvals.decide(id, yes);
    await expect.poll(everything, { timeout: 4000, interval: 250 }).not.toContain('SECRET');
    expect(await approvals.get(id)).toMatchObject({ status: 'expired', decision: { by: 'ops' } });
    await expect(approvals.consume(id)).rejects.toMatchObject({ code: 'conflict' });
  });

  it('signs the webhook, and another instance sends it again', async () => {
    const bank = await startService([400, '']);
    const settings = {
      notify: { service: 'bank', path: '/hook', secret: `whsec_${btoa('a signing secret of some length')}` },
    };
    const first = await replica(settings, bank.url);
    const { id } = await first.hold(request);
    await expect.poll(() => bank.received.length, { timeout: 4000 }).toBe(1);
    first.close();
    bank.reply = [204, ''];
    await replica(settings, bank.url);
    await expect.poll(everything, { timeout: 4000, interval: 250 }).not.toContain('approval-webhook');
    expect(bank.received).toHaveLength(2);
    for (const { headers, body } of bank.received) {
      const signature = createHmac('sha256', 'a signing secret of some length').update(
        `${id}.${headers['webhook-timestamp']}.${body}`,
      );
      expect(headers).toMatchObject({ 'webhook-id': id, 'webhook-signature': `v1,${signature.digest('base64')}` });
      expect(JSON.parse(body).data).toMatchObject({ id, calls: request.calls });
    }
  }, 10_000);

  it('announces an approval behind jobs whose own approvals were never written', async () => {
    const [bank, store] = [await startService([204, '']), await stores.open()];
    const job = JSON.stringify({ tries: 0, dueAt: 0, expiresAt: Date.now() + 60_000 });
    await Promise.all(
      Array.from({ length: 40 }, (_, index) => store.put(`approval-webhook/apr_${'0'.repeat(index + 1)}`, job)),
    );
    const approvals = await replica(
      { notify: { service: 'bank', path: '/hook', secret: 'a signing secret of some length' } },
      bank.url,
    );
    const { id } = await approvals.hold(request);
    await expect.poll(() => bank.received[0]?.headers['webhook-id'], { timeout: 8000 }).toBe(id);
  }, 10_000);

  it('is listed and decided over HTTP', async () => {
    const [app, approvals, onChange] = [Fastify(), await replica(), vi.fn()];
    adminApprovalRoutes(app, { approvals, telemetry: { change: onChange } });
    const ids = [];
    for (const body of 'abcd') ids.push((await approvals.hold({ ...request, request: sent(body) })).id);
    const post = (path: string, body?: object) => app.inject({ method: 'POST', url: `/admin/approvals/${path}`, body });
    expect((await post(`${ids[1]}/approve`)).json()).toMatchObject({ status: 'approved', decided_by: 'admin' });
    expect((await post(`${ids[3]}/deny`, { by: 'ops', reason: 'No.' })).json()).toMatchObject({
      status: 'denied',
      reason: 'No.',
    });
    expect([(await post(`${ids[3]}/approve`)).statusCode, (await post('apr_x/deny')).statusCode]).toEqual([409, 404]);
    const page = (await app.inject('/admin/approvals?status=pending&limit=1')).json();
    expect(page).toMatchObject({ data: [{ id: ids[2], calls: request.calls }], has_more: true });
    const rest = await app.inject(`/admin/approvals?status=pending&after=${page.next}`);
    expect(rest.json()).toMatchObject({ data: [{ id: ids[0] }], has_more: false });
    expect((await app.inject(`/admin/approvals/${ids[0]}`)).body).not.toContain(request.turn);
    expect(onChange).toHaveBeenLastCalledWith({ action: 'approval.deny', subject: ids[3], by: 'ops' });
  });
});
