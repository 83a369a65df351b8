import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { Cancellation } from '../../src/core/cancellation.ts';
import { hang, reply, type Step, scripted, single } from './harness.ts';

const COMPLETE_ANSWER = 'HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok';
const noRetries = { retries: { max: 0 } };
const opening: Step = (response) => response.writeHead(200).write('first');

function untilFirstChunk() {
  const reader = {
    done: false,
    write() {
      reader.done = true;
    },
    end: () => 'done',
  };
  return reader;
}

describe('an exchange', () => {
  it('takes long headers, returns those that a client can read, and refuses endless ones without a retry', async () => {
    const padded = (size: number) => reply(200, '{}', { 'x-trace': 'a'.repeat(size), 'x-id': 'b'.repeat(9000) });
    const { ask, seen } = await single([padded(200_000), padded(300_000)]);
    expect(Object.keys((await ask()).head.headers)).toEqual(['content-type', 'x-id', 'date']);
    await expect(ask()).rejects.toThrow('sent more than 262144 bytes of headers');
    expect(seen).toHaveLength(2);
  });

  it.each([10, 500_000])('sends pieces of %i bytes as one body with its length', async (size) => {
    const { ask, seen } = await single([reply(500), reply(200)]);
    const pieces = [randomBytes(size), Buffer.alloc(0), randomBytes(size)];
    await ask({ body: () => pieces });
    expect(seen.map(({ body }) => body.equals(Buffer.concat(pieces)))).toEqual([true, true]);
    expect(seen[1]?.headers['content-length']).toBe(`${2 * size}`);
  });

  it.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['br', brotliCompressSync],
  ])('decodes %s, in errors too, and notices a cut', async (encoding, compress) => {
    const text = randomBytes(40_000).toString('hex');
    const [packed, headers] = [compress(text), { 'content-encoding': encoding }];
    const cut = reply(200, packed.subarray(0, -20), headers);
    const steps = [reply(200, packed, headers), reply(400, packed, headers), reply(404, '', headers), cut];
    const { ask } = await single(steps, noRetries);
    const { result, head } = await ask();
    expect([`${result}` === text, head.headers['content-encoding']]).toEqual([true, undefined]);
    expect(await ask().catch((error) => `${error.body}` === text)).toBe(true);
    await expect(ask()).rejects.toMatchObject({ status: 404 });
    await expect(ask()).rejects.toMatchObject({ code: 'upstream_failed' });
  });

  it('neither follows a redirect nor passes it on', async () => {
    const elsewhere = await scripted();
    const { ask, seen } = await single([reply(307, '', { location: elsewhere.url })]);
    await expect(ask()).rejects.toMatchObject({ code: 'upstream_failed', retry: false });
    expect([seen.length, elsewhere.seen.length]).toEqual([1, 0]);
  });

  it('refuses an encoding that it cannot read, and skips early hints', async () => {
    const hinted: Step = (response) => {
      response.writeEarlyHints({ link: '</a>; rel=preload' });
      response.end('ok');
    };
    const { ask } = await single([reply(200, 'x', { 'content-encoding': 'zstd' }), hinted]);
    await expect(ask()).rejects.toThrow('content-encoding');
    expect(`${(await ask()).result}`).toBe('ok');
  });

  it.each([
    ['is cut', { 'content-length': 99 }],
    ['is not the gzip that it claims', { 'content-encoding': 'gzip' }],
    ['has an unknown encoding', { 'content-encoding': 'zstd' }],
  ])('goes by the status and headers of an error whose body %s', async (_, headers) => {
    const broken =
      (status: number, more = {}): Step =>
      (response) =>
        response.writeHead(status, { ...headers, ...more }).write('{"error":', () => response.destroy());
    const { ask, seen } = await single([broken(401), broken(429, { 'retry-after': 60 }), broken(503), reply(200)]);
    await expect(ask()).rejects.toMatchObject({ status: 401 });
    await expect(ask()).rejects.toMatchObject({ status: 429, headers: { 'retry-after': '60' } });
    await ask();
    expect(seen).toHaveLength(4);
  });

  it('decodes what came before a broken connection, which is a cut unless that was the terminal event', async () => {
    const abrupt: Step = (response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).write(gzipSync('last'), () => response.destroy());
    const { ask } = await single([abrupt], noRetries);
    for (let round = 0; round < 10; round++) expect((await ask({ read: untilFirstChunk })).result).toBe('done');
    await expect(ask()).rejects.toMatchObject({ code: 'upstream_failed' });
  });

  it('cuts an error body that does not end', async () => {
    const { ask, sockets } = await single([(response) => response.writeHead(400).write(Buffer.alloc(2 ** 22))]);
    expect(await ask().catch((error) => error.body.length)).toBe(2 ** 20);
    await vi.waitUntil(() => sockets[0]?.destroyed);
  });

  it('answers at the terminal event and reuses the connection', async () => {
    let finish = () => {};
    const lingering: Step = (response) => {
      opening(response);
      finish = () => response.end('rest');
    };
    const { ask, sockets } = await single([lingering, reply(200)]);
    const cancellation = new Cancellation();
    expect((await ask({ read: untilFirstChunk, cancellation })).result).toBe('done');
    cancellation.cancel(new Error('The client has its answer.'));
    finish();
    await sleep(50);
    await ask();
    expect(sockets).toHaveLength(1);
  });

  it('closes a connection that stays open after the terminal event', async () => {
    const { ask, sockets } = await single([opening]);
    await ask({ read: untilFirstChunk });
    await vi.waitUntil(() => sockets[0]?.destroyed, 3000);
  });

  it.each([hang, opening])('closes the connection when cancelled (%#)', async (step) => {
    const { ask, seen, sockets } = await single([step]);
    const [cancellation, reason] = [new Cancellation(), new Error('gone')];
    const asked = ask({ cancellation });
    await vi.waitUntil(() => seen.length);
    cancellation.cancel(reason);
    await expect(asked).rejects.toBe(reason);
    await vi.waitUntil(() => sockets[0]?.destroyed);
  });

  it('sends nothing if cancelled while connecting', async () => {
    const { ask, seen } = await single([]);
    const cancellation = new Cancellation();
    const asked = ask({ cancellation, model: 'cancelled' });
    cancellation.cancel(new Error('gone'));
    await expect(asked).rejects.toThrow('gone');
    await ask();
    expect(seen.map(({ body }) => `${body}`)).toEqual(['{"model":"m"}']);
  });

  it('times out on silence, before or during the answer', async () => {
    const { ask } = await single([hang, opening], { ...noRetries, timeouts: { silenceSeconds: 0.05 } });
    const errors = await Promise.all([ask(), ask()].map((asked) => asked.catch((error) => error)));
    expect(errors).toMatchObject([{ code: 'upstream_timeout' }, { code: 'upstream_timeout' }]);
  });

  it.each(['identity', 'gzip'])('stops reading for a slow client without timing out (%s)', async (encoding) => {
    const size = 2 ** 25;
    const body = encoding === 'gzip' ? gzipSync(Buffer.alloc(size), { level: 0 }) : Buffer.alloc(size);
    const file = { ...noRetries, timeouts: { silenceSeconds: 0.6 } };
    const { ask, sockets } = await single([reply(200, body, { 'content-encoding': encoding })], file);
    const waiting: (() => void)[] = [];
    const backpressure = { congested: true, onceDrained: (resume: () => void) => void waiting.push(resume) };
    let received = 0;
    const write = (chunk: Buffer) => {
      received += chunk.length;
    };
    const asked = ask({ backpressure, read: () => ({ done: false, write, end: () => received }) });
    await sleep(1600);
    expect([received < 2 ** 17, waiting.length, sockets[0]?.writableLength > 0]).toEqual([true, 1, true]);
    backpressure.congested = false;
    waiting[0]?.();
    expect((await asked).result).toBe(size);
  });

  it('keeps a complete answer whose connection closes while the client is slow', async () => {
    const { ask } = await single([(response) => response.socket?.end(COMPLETE_ANSWER)], noRetries);
    const backpressure = { congested: true, onceDrained: (resume: () => void) => void setTimeout(resume, 100) };
    expect(`${(await ask({ backpressure })).result}`).toBe('ok');
  });

  it('ends on close the requests that wait for a retry or for their turn', async () => {
    const rate = { requestsPerSecond: 0.1, burst: 1 };
    const { ask, providers } = await single([reply(429, '{}', { 'retry-after': 8 })], {}, { rate });
    const [spent, cancellation] = [{ retries: 0 }, new Cancellation()];
    const asked = [ask({ spent, cancellation }), ask({ cancellation })].map((each) => each.catch(({ code }) => code));
    await vi.waitUntil(() => spent.retries);
    await providers.close();
    expect(await Promise.all(asked)).toEqual(['overloaded', 'overloaded']);
    cancellation.cancel(new Error('gone'));
  }, 4000);

  it('ends open requests on close, without retrying them', async () => {
    const { ask, providers, seen } = await single([hang]);
    const spent = { retries: 0 };
    const asked = ask({ spent }).catch((error) => error.code);
    await vi.waitUntil(() => seen.length);
    await providers.close();
    expect([await asked, spent.retries]).toEqual(['overloaded', 0]);
  });
});
