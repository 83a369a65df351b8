import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Cancellation } from '../../src/core/cancellation.ts';
import { GateError, ProviderError } from '../../src/core/errors.ts';
import { retryDelay } from '../../src/outbound/retry-policy.ts';
import { TokenBucket } from '../../src/outbound/token-bucket.ts';
import { hang, openProviders, reply, reset, type Step, scripted, single } from './harness.ts';

const quota = reply(429, '{"error":{"code":"insufficient_quota"}}');
const throwing = (error: Error) => ({
  done: false,
  write() {
    throw error;
  },
  end() {},
});

describe('retries', () => {
  it.each([408, 429, 498, 500, 502, 503, 529])('retry a %i, then mark it so that the SDK does not', async (status) => {
    const { ask, seen } = await single([reply(status, 'busy')]);
    await expect(ask()).rejects.toMatchObject({ status, body: Buffer.from('busy'), retried: true });
    expect(seen).toHaveLength(3);
  });

  it.each([
    ['a 400', reply(400), false],
    ['a 401', reply(401), false],
    ['a 409', reply(409), false],
    ['exhausted quota', quota, true],
    ['spent credit', reply(429, '{"error": {"code": "credit_balance_exhausted"}}'), true],
    ["OpenAI's spend limit", reply(429, '{"error":{"code":"organization_spend_limit_exceeded"}}'), true],
    ["Anthropic's spend cap", reply(429, '{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}'), true],
    ['a limit of its customer', reply(400, '{"message":"You have reached your specified API usage limits."}'), true],
    ["a 400 that quotes the client's words", reply(400, '{"error":{"param":"insufficient_quota"}}'), false],
    ['what the provider says not to', reply(500, '{}', { 'x-should-retry': 'false' }), false],
    ['a wait above the cap', reply(429, '{}', { 'retry-after': '9' }), false],
  ])('do not retry %s', async (_name, step, retried) => {
    const { ask, seen } = await single([step]);
    await expect(ask()).rejects.toMatchObject({ retried });
    expect(seen).toHaveLength(1);
  });

  it('recover from a reset of a reused connection', async () => {
    const { ask, seen } = await single([reply(200), reset, reply(200, 'again')]);
    await ask();
    expect(`${(await ask()).result}`).toBe('again');
    expect(seen[2]?.body).toEqual(seen[1]?.body);
  });

  it('share one count across the attempts of a request', async () => {
    const { ask, seen } = await single([reply(500), reply(200), reply(500)]);
    const spent = { retries: 0 };
    await ask({ spent });
    await expect(ask({ spent })).rejects.toMatchObject({ retried: true });
    expect([seen.length, spent.retries]).toEqual([4, 2]);
  });

  it('name the upstream and the cause when it is down', async () => {
    const { ask, stop } = await single([]);
    await stop();
    const message = expect.stringContaining('The upstream "main" refused the connection');
    await expect(ask()).rejects.toMatchObject({ code: 'upstream_failed', retry: false, message });
  });

  it.each([
    [new ProviderError(529, {}, Buffer.from('')), true, 3],
    [new GateError('upstream_failed', 'Cut.'), true, 3],
    [new GateError('upstream_failed', 'Cut.'), false, 1],
    [new ProviderError(400, {}, Buffer.from('tool_use_failed')), true, 1],
    [new GateError('overloaded', 'Full.'), true, 1],
    [new TypeError('A bug.'), true, 1],
  ])("treat a reader's %s by its kind (may restart: %s)", async (error, may, tries) => {
    const { ask, seen } = await single([]);
    await expect(ask({ read: () => throwing(error), mayRestart: () => may })).rejects.toBe(error);
    expect(seen).toHaveLength(tries);
  });

  it('stop waiting when the request is cancelled', async () => {
    const { ask, seen } = await single([reply(429, '{}', { 'retry-after': '7' })]);
    const [cancellation, spent, reason] = [new Cancellation(), { retries: 0 }, new Error('gone')];
    const asked = ask({ cancellation, spent });
    await vi.waitUntil(() => spent.retries === 1);
    cancellation.cancel(reason);
    await expect(asked).rejects.toBe(reason);
    expect(seen).toHaveLength(1);
  });

  it('wait as asked, or back off with jitter up to the cap', () => {
    const policy = { max: 20, baseSeconds: 1, maxSeconds: 8 };
    const delay = (headers = {}, retries = 0, left = 60_000) =>
      retryDelay(new ProviderError(429, headers, Buffer.from('')), retries, Date.now() + left, policy) ?? -1;
    const within = (low: number, high: number) => (value: number) => value >= low && value <= high;
    expect(delay({ 'retry-after': '2' })).toSatisfy(within(2000, 2200));
    expect(delay({ 'retry-after': '2', 'retry-after-ms': '30' })).toSatisfy(within(30, 33));
    expect(delay({ 'retry-after': new Date(Date.now() + 5000).toUTCString() })).toSatisfy(within(3000, 5500));
    for (const junk of ['soon', '-1', '']) expect(delay({ 'retry-after': junk })).toSatisfy(within(500, 1000));
    expect(delay({}, 2)).toSatisfy(within(2000, 4000));
    expect(delay({}, 19)).toSatisfy(within(4000, 8000));
    expect(delay({ 'retry-after': '2' }, 0, 1000)).toBe(-1);
    expect(new Set(Array.from({ length: 20 }, () => delay())).size).toBeGreaterThan(1);
  });
});

describe('fallback', () => {
  async function pair(mainSteps: Step[], spareSteps: Step[] = [], file = {}) {
    const [main, spare] = [await scripted(...mainSteps), await scripted(...spareSteps)];
    const upstreams = [
      { name: 'main', url: main.url, fallback: [{ upstream: 'spare', model: 'small' }] },
      { name: 'spare', url: spare.url, protocols: ['chat'] },
    ];
    return { main, spare, ...openProviders({ upstreams, ...file }) };
  }
  const touchy = { retries: { max: 0 }, breaker: { failures: 2, openSeconds: 30 } };

  it.each([
    ['errors', reply(503), 3],
    ['resets', reset, 3],
    ['exhausted quota', quota, 1],
    ['a long retry-after', reply(429, '{}', { 'retry-after': '60' }), 1],
  ])('takes over after %s, with its own model', async (_name, step, tries) => {
    const { ask, main, spare } = await pair([step]);
    expect(await ask()).toMatchObject({ upstream: { name: 'spare' }, model: 'small' });
    expect([main.seen.length, `${spare.seen[0]?.body}`]).toEqual([tries, '{"model":"small"}']);
  });

  it('is not used for a bad request, another protocol, or once the client has bytes', async () => {
    const { ask, spare } = await pair([reply(400), reply(500)]);
    await expect(ask()).rejects.toMatchObject({ status: 400 });
    await expect(ask({ protocol: 'responses' })).rejects.toMatchObject({ status: 500 });
    await expect(ask({ mayRestart: () => false })).rejects.toMatchObject({ status: 500 });
    expect(spare.seen).toEqual([]);
  });

  it("does not blame the client's key for a fallback's 401", async () => {
    const { ask } = await pair([reply(503)], [reply(401)], touchy);
    await expect(ask()).rejects.toMatchObject({ status: 503, retried: true });
  });

  it('opens the breaker again when a probe fails after its 200', async () => {
    const cut: Step = (response) => response.writeHead(200).write('{', () => response.destroy());
    const [main, spare] = [await scripted(cut), await scripted()];
    const upstreams = [
      { name: 'main', url: main.url, fallback: [{ upstream: 'spare' }] },
      { name: 'spare', url: spare.url },
    ];
    const { ask } = openProviders({ upstreams, ...touchy });
    for (let count = 0; count < 3; count++) await ask();
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 31_000);
    onTestFinished(() => clock.mockRestore());
    for (let count = 0; count < 3; count++) await ask();
    expect([main.seen.length, spare.seen.length]).toEqual([3, 6]);
  });

  it('goes straight past an open breaker, then probes and closes it', async () => {
    const { ask, main } = await pair([reply(500), reply(500), reply(200)], [], touchy);
    for (let count = 0; count < 5; count++) await ask();
    expect(main.seen).toHaveLength(2);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 31_000 });
    onTestFinished(() => void vi.useRealTimers());
    const names = async () => (await Promise.all([ask(), ask()])).map(({ upstream }) => upstream.name);
    expect(await names()).toEqual(['main', 'spare']);
    expect(await names()).toEqual(['main', 'main']);
  });

  it("is not tripped by one caller's own rate limit", async () => {
    const { ask, main } = await pair([reply(429)], [], touchy);
    for (let count = 0; count < 4; count++) await ask();
    expect(main.seen).toHaveLength(4);
  });

  it('is not tripped by requests that ran out of time', async () => {
    const { ask } = await pair([], [], touchy);
    for (let count = 0; count < 3; count++) await expect(ask({ deadline: 0 })).rejects.toThrow('in the time allowed');
    expect((await ask()).upstream.name).toBe('main');
  });

  it('never refuses without trying', async () => {
    const alone = await single([reply(500)], touchy);
    const both = await pair([reply(500)], [reply(500)], touchy);
    for (let count = 0; count < 5; count++) await Promise.allSettled([alone.ask(), both.ask()]);
    expect([alone.seen.length, both.main.seen.length]).toEqual([5, 5]);
  });

  it.each([500, 401])('returns to an upstream whose breaker is open when the fallback answers %i', async (status) => {
    const { ask } = await pair([reply(500), reply(500), reply(200)], [reply(200), reply(200), reply(status)], touchy);
    for (let count = 0; count < 2; count++) await ask();
    expect((await ask()).upstream.name).toBe('main');
  });

  it('shares the deadline', async () => {
    const { ask, spare } = await pair([hang]);
    await expect(ask({ deadline: Date.now() + 50 })).rejects.toMatchObject({ code: 'upstream_timeout' });
    expect(spare.seen).toEqual([]);
  });
});

describe('the token bucket', () => {
  it('lets a burst go, paces the rest in order, and forgets the cancelled', async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const bucket = new TokenBucket('It', { requestsPerSecond: 10, burst: 2 });
    const left: number[] = [];
    const cancellations = Array.from({ length: 5 }, (_, index) => {
      const cancellation = new Cancellation();
      bucket.take(cancellation, Date.now() + 60_000).then(
        () => left.push(index),
        () => {},
      );
      return cancellation;
    });
    cancellations[2]?.cancel(new Error('gone'));
    await vi.advanceTimersByTimeAsync(99);
    expect(left).toEqual([0, 1]);
    await vi.advanceTimersByTimeAsync(2);
    expect(left).toEqual([0, 1, 3]);
    cancellations[4]?.cancel(new Error('gone'));
    expect(vi.getTimerCount()).toBe(0);
  });

  it('refuses at once what would wait too long', async () => {
    const { ask, seen } = await single([], {}, { rate: { requestsPerSecond: 0.01, burst: 1 } });
    await ask();
    await expect(ask()).rejects.toMatchObject({ code: 'rate_limited', retryAfterSeconds: expect.any(Number) });
    expect(seen).toHaveLength(1);
  });
});
