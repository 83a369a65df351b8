import { once } from 'node:events';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { frontDoor, USER } from '../support/front-door.ts';

const CHAT = '/v1/chat/completions';
const good = JSON.stringify({ model: 'scripted', messages: [USER] });

describe('bad input', () => {
  it.each([
    ['malformed JSON', CHAT, '{"model":', {}, 400, /not valid JSON/],
    ['an empty body', CHAT, '', {}, 400, /no body/],
    ['an array', CHAT, '[]', {}, 400, /JSON object/],
    ['no messages', CHAT, '{"model":"m"}', {}, 400, /messages/],
    ['a repeated key', CHAT, '{"messages":[],"tools":[],"Tools":[]}', {}, 400, /repeated/],
    [
      "curl's default type",
      CHAT,
      good,
      { 'content-type': 'application/x-www-form-urlencoded' },
      400,
      /application\/json/,
    ],
    ['plain text', CHAT, good, { 'content-type': 'text/plain' }, 400, /text\/plain/],
    ['a broken content type', CHAT, good, { 'content-type': ';;' }, 400, /application\/json/],
    ['a compressed body', CHAT, good, { 'content-encoding': 'gzip' }, 400, /uncompressed/],
    ['a body past the limit', CHAT, `"${'x'.repeat(4e6)}"`, {}, 413, /requestBytes/],
    ['a base URL without /v1', '/chat/completions', good, {}, 404, /\/v1/],
    ['a broken escape in the URL', '/admin/tools/%zz/versions/1/restore', good, {}, 400, /url/i],
    ['a route that could return a call', '/v1/completions/x', good, {}, 501, /unchecked/],
    ['a doubled /v1', '/v1/v1/messages', good, {}, 501, /\/v1 twice. Remove/],
    ['a doubled route', `${CHAT}/chat/completions`, good, {}, 501, /route twice/],
    ['a doubled slash', '/v1//chat/completions', good, {}, 501, /extra slash/],
    ['a doubled first slash', '//v1/messages', good, {}, 404, /extra slash/],
    ['a trailing slash', '/v1/responses/?a=b', good, {}, 501, /extra slash/],
    ['a wrong method', '/v1/tools', good, {}, 404, /GET \/v1\/tools/],
    ['a check without a name', '/v1/tools/check', '{"arguments":{}}', {}, 400, /name/],
    ['a check with a repeated key', '/v1/tools/check', '{"name":"a","name":"b"}', {}, 400, /name/],
  ])('names the cause of %s', async (_name, path, body, headers, status, cause) => {
    const { post, provider } = await frontDoor([], { config: { limits: { requestBytes: 10_000 } } });
    const answer = await post(path, body, headers);
    expect((await answer.json()).error).toMatchObject({
      message: expect.stringMatching(cause),
      code: expect.any(String),
    });
    expect(answer.status).toBe(status);
    expect(answer.headers.get('x-should-retry')).toBe('false');
    expect(answer.headers.get('x-callgate-request-id')).toMatch(/^req_/);
    expect(provider.requests).toEqual([]);
  });

  it('takes a byte order mark, a charset and any letter case', async () => {
    const { post, provider } = await frontDoor([]);
    const answer = await post(CHAT, `\ufeff${good}`, { 'content-type': 'Application/JSON; charset=UTF-8' });
    expect(answer.status).toBe(200);
    expect(provider.requests[0].bytes.toString()).toBe(good);
  });

  it('reads a chunked body, up to the limit', async () => {
    const { gateway, provider } = await frontDoor([], { config: { limits: { requestBytes: 1000 } } });
    const send = (pieces: string[]) =>
      fetch(gateway.url + CHAT, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: Readable.from(pieces.map((piece) => Buffer.from(piece))),
        duplex: 'half',
      });
    expect((await send([good.slice(0, 9), good.slice(9)])).status).toBe(200);
    expect(provider.requests[0].bytes.toString()).toBe(good);
    expect((await send([good, ' '.repeat(600), ' '.repeat(600)])).status).toBe(413);
  });

  it('drops a client that stops in the middle of its body, and frees what it held', async () => {
    const config = { timeouts: { readStallSeconds: 0.3 }, limits: { requestBytes: 5000, heldBytes: 5000 } };
    const { gateway, post } = await frontDoor([], { config });
    const socket = connect(Number(new URL(gateway.url).port), '127.0.0.1').resume();
    socket.write(`POST ${CHAT} HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\ncontent-length: 5000\r\n\r\n{`);
    await once(socket, 'close');
    expect((await post(CHAT, good)).status).toBe(200);
  });
});
