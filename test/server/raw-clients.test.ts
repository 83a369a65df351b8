import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { hang, reply, type Step, scripted } from '../outbound/harness.ts';
import { startGateway } from '../support/gateway.ts';

function post(path: string, input = '', version = '1.1') {
  const body = JSON.stringify({ model: 'm', messages: [], input });
  const headers = `host: 127.0.0.1\r\ncontent-type: application/json\r\ncontent-length: ${body.length}`;
  return `POST /v1/${path} HTTP/${version}\r\n${headers}\r\n\r\n${body}`;
}

async function serve(steps: Step[], config = {}) {
  const upstream = await scripted(...steps);
  const gateway = await startGateway({ upstream: upstream.url, config });
  onTestFinished(gateway.close);
  function send(requests: string) {
    const socket = connect(Number(new URL(gateway.url).port), '127.0.0.1');
    onTestFinished(() => void socket.destroy());
    const client = { socket, received: '' };
    socket.on('data', (chunk) => {
      client.received += chunk;
    });
    socket.write(requests);
    return client;
  }
  return { ...upstream, send };
}

it.each(['chat/completions', 'embeddings'])('frees all that a pipelining client leaves behind (%s)', async (path) => {
  const { send, seen, sockets } = await serve([hang], { limits: { heldBytes: 1_000_000 } });
  const large = post(path, 'a'.repeat(600_000));
  const { socket } = send(post(path) + large);
  await vi.waitUntil(() => seen.length === 2, 3000);
  socket.destroy();
  await vi.waitUntil(() => sockets[0]?.destroyed && sockets[1]?.destroyed, 3000);
  send(large);
  await vi.waitFor(() => expect(seen).toHaveLength(3), 3000);
});

it('does not take a pipelined answer that awaits its turn for a stalled one', async () => {
  const slow: Step = (response) => sleep(400).then(() => response.end('first'));
  const { send, seen } = await serve([slow, reply(200, 'second')], { timeouts: { writeStallSeconds: 0.05 } });
  const client = send(post('embeddings'));
  await vi.waitUntil(() => seen.length, 3000);
  client.socket.write(post('embeddings'));
  await vi.waitFor(() => expect(client.received).toMatch(/first.*second/s), 3000);
});

it('does not let a cut answer look whole to an HTTP/1.0 client', async () => {
  const { send, sockets } = await serve([(response) => response.write('half')]);
  const client = send(post('audio/speech', '', '1.0'));
  await vi.waitUntil(() => client.received.endsWith('half'), 3000);
  sockets[0]?.destroy();
  await expect(once(client.socket, 'end')).rejects.toMatchObject({ code: 'ECONNRESET' });
});
