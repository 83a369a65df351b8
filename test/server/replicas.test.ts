import { once } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import { KEY, teller, transfer } from '../gate/bank.ts';
import { calling, USER } from '../support/front-door.ts';
import { spawnGateway, startGateway } from '../support/gateway.ts';
import { type Step, startProvider } from '../support/provider/provider.ts';
import { describeStore, describeStores, type StoreFixture } from '../support/stores.ts';

const tools = [{ ...transfer, rules: [{ when: 'args.amount > 100', then: 'approve' }] }];
const large = calling('transfer', { to: 'B', amount: 500 });

async function fleet({ env }: StoreFixture, step: Step, limits = {}) {
  const provider = await startProvider([step]);
  onTestFinished(provider.close);
  const config = { keys: [{ ...teller, limits }], approvals: { waitSeconds: 0 } };
  async function start<Gateway extends { url: string; close(): Promise<void> }>(how: (options) => Promise<Gateway>) {
    const gateway = await how({ upstream: provider.url, env, tools, config });
    onTestFinished(gateway.close);
    async function ask(extra = {}, headers = {}) {
      const answer = await fetch(`${gateway.url}/v1/chat/completions`, {
        method: 'POST',
        headers: { authorization: `Bearer ${KEY}`, 'content-type': 'application/json', ...headers },
        body: JSON.stringify({ model: 'm', messages: [USER], ...extra }),
      });
      return { status: answer.status, headers: answer.headers, ...(await answer.json()) };
    }
    return { ...gateway, ask };
  }
  return { provider, start };
}

const times = <Result>(count: number, action: (index: number) => Promise<Result>) =>
  Promise.all(Array.from({ length: count }, (_, index) => action(index)));

describeStores('two replicas', (stores) => {
  it('keep an approval through SIGKILL, and deliver it once to 100 resumes', async () => {
    const { start } = await fleet(stores, large);
    const doomed = await start(spawnGateway);
    const { error } = await doomed.ask();
    doomed.process.kill('SIGKILL');
    await once(doomed.process, 'exit');

    const replicas = [await start(spawnGateway), await start(startGateway)];
    expect((await replicas[0].admin('POST', `/admin/approvals/${error.approval_id}/approve`)).status).toBe(200);
    const answers = await times(100, (index) => replicas[index % 2].ask());
    expect(answers.filter(({ status }) => status !== 409).map(({ status }) => status)).toEqual([200]);
  });

  it("overspend a budget by at most one request's worth under 200 concurrent requests", async () => {
    const usage = { input: 460, output: 40 };
    const { start, provider } = await fleet(stores, { text: 'Hi.', usage }, { tokensPerDay: 10_000 });
    const replicas = [await start(spawnGateway), await start(startGateway)];
    const answers = await times(200, (index) => replicas[index % 2].ask({ max_tokens: usage.output }));
    expect(provider.requests.length).toBeGreaterThan(1);
    expect(provider.requests.length * 500).toBeLessThanOrEqual(10_000 + 500);
    expect(new Set(answers.map(({ error }) => error?.code))).toEqual(new Set([undefined, 'budget_exceeded']));
  });
});

describeStore('embedded', 'a budget', (stores) => {
  it('is not spent while the provider is out of reach', async () => {
    const { start, provider } = await fleet(stores, { text: 'Hi.' }, { tokensPerDay: 1000 });
    const { ask } = await start(startGateway);
    await provider.close();
    expect([(await ask()).error.code, (await ask()).error.code]).toEqual(['upstream_failed', 'upstream_failed']);
  });

  it('is spent by an answer whose usage is zero', async () => {
    const { start } = await fleet(stores, { text: 'Hi.', usage: { input: 0, output: 0 } }, { tokensPerDay: 1000 });
    const { ask } = await start(startGateway);
    expect([(await ask()).status, (await ask()).status]).toEqual([200, 429]);
  });
});

describeStores('request limits', (stores) => {
  it('count by key, by user and by conversation', async () => {
    const limits = { requestsPerMinute: 6, requestsPerMinutePerUser: 4, requestsPerMinutePerConversation: 2 };
    const { ask } = await (await fleet(stores, { text: 'Hi.' }, limits)).start(startGateway);
    const refusals = [];
    for (const conversation of 'aaabbbb') {
      const { error, headers } = await ask({}, { 'x-callgate-conversation': conversation });
      refusals.push(error?.message.match(/\((\w+)\)/)[1]);
      if (error) expect([error.code, Number(headers.get('retry-after')) > 0]).toEqual(['rate_limited', true]);
    }
    const [key, user, conversation] = Object.keys(limits);
    expect(refusals).toEqual([undefined, undefined, conversation, undefined, user, user, key]);
  });
});

describeStore('redis', 'request limits', (stores) => {
  it('are shared by replicas, and kept by each while Redis is down', async () => {
    const { start } = await fleet(stores, { text: 'Hi.' }, { requestsPerMinute: 5 });
    const replicas = [await start(startGateway), await start(startGateway)];
    const served = async (ask) => (await times(20, ask)).filter(({ status }) => status === 200).length;
    expect(await served((index) => replicas[index % 2].ask())).toBe(5);
    await stores.redis.kill();
    await vi.waitFor(async () => expect((await fetch(`${replicas[0].url}/readyz`)).status).toBe(503), 10_000);
    expect(await served(() => replicas[0].ask())).toBe(5);
  });
});
