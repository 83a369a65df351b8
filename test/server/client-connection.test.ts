import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import Fastify from 'fastify';
import { expect, it, onTestFinished } from 'vitest';
import { ClientConnection } from '../../src/server/client-connection.ts';

it('drops a client that stops reading when the provider has already finished', async () => {
  const app = Fastify({ forceCloseConnections: true });
  onTestFinished(() => app.close());
  app.get('/', (request, reply) => {
    const reader = new ClientConnection(request, reply.hijack(), { timeouts: { writeStallSeconds: 0.1 } }).relay({
      status: 200,
      headers: {},
    });
    reader.write(Buffer.alloc(2 ** 25));
    reader.end();
  });
  const responded = once(get(await app.listen({ host: '127.0.0.1', port: 0 }), { agent: false }), 'response');
  const [socket] = await once(app.server, 'connection');
  const closed = once(socket, 'close');
  const [answer] = await responded;
  await closed;
  await expect(answer.toArray()).rejects.toThrow('aborted');
});

it('keeps a client that reads one large answer slowly but steadily', async () => {
  const app = Fastify({ forceCloseConnections: true });
  onTestFinished(() => app.close());
  const body = Buffer.alloc(2 ** 26);
  app.get('/', (request, reply) => {
    new ClientConnection(request, reply.hijack(), { timeouts: { writeStallSeconds: 1 } }).send(200, {}, [body]);
  });
  const [answer] = await once(get(await app.listen({ host: '127.0.0.1', port: 0 }), { agent: false }), 'response');
  const hurryAt = Date.now() + 1300;
  let received = 0;
  for await (const chunk of answer) {
    received += chunk.length;
    if (Date.now() < hurryAt) await sleep(3);
  }
  expect(received).toBe(body.length);
});
