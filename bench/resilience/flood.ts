// Floods a gateway that has default settings and is told of a 1 GB cap: npx tsx bench/resilience/flood.ts [kind|all] [node flags]
// The kernel refuses it more private memory than that. The run also fails if its resident memory passes the cap.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { chatDialect } from '../../test/support/provider/chat.ts';
import { cpuMicros, peakMegabytes } from '../gateway/machine.ts';
import { megabytes, startBuilt } from './built-gateway.ts';

const CAP = 1e9;
const SIZE = 60e6;
const CLIENTS = 40;
const FLOOD_MS = 8000;
const CHAT = '/v1/chat/completions';

const fill = (item: string, bytes = SIZE): string => item.repeat(bytes / Buffer.byteLength(item));
const chat = (messages: string, tools = '{"type":"function","function":{"name":"pay"}}'): string =>
  `{"model":"m","tools":[${tools}],"messages":[${messages}]}`;
const user = (content: string): string => `{"role":"user","content":"${content}"}`;
const PAST_CALL = '{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"pay","arguments":"{}"}}]}';
const wideTool = (_: unknown, index: number): string =>
  `{"type":"function","function":{"name":"t${index}","parameters":{"enum":[${fill('{},', 240_000)}0]}}}`;

const KINDS: Record<string, { body(): string; path?: string; chunked?: boolean }> = {
  prose: { body: () => chat(user(fill('word '))) },
  chunked: { body: () => chat(user(fill('word '))), chunked: true },
  // The loop check decodes this result, and one wide character doubles its size.
  result: {
    body: () => chat(`${user('')},${PAST_CALL},{"role":"tool","tool_call_id":"a","content":"€${fill('word ')}"}`),
  },
  messages: { body: () => chat(fill(`${user('a')},`) + user('')) },
  zeros: { body: () => chat(`${fill('0,')}0`) },
  // As many as are still let in.
  fewerZeros: { body: () => chat(`${fill('0,', 1.2e6)}0`) },
  schemas: { body: () => chat(user(''), Array.from({ length: 250 }, wideTool).join()) },
  check: { body: () => `{"name":"pay","arguments":{"memo":"€${fill('word ')}"}}`, path: '/v1/tools/check' },
};

const answer = chatDialect().buffered({ calls: [{ name: 'pay', arguments: '{}' }] }, { model: 'm' });
const provider = createServer((incoming, response) => {
  incoming.resume().on('end', () => setTimeout(() => response.end(answer), 500));
});
await once(provider.listen(0, '127.0.0.1'), 'listening');
const upstream = `http://127.0.0.1:${(provider.address() as AddressInfo).port}/v1`;

async function post(url: string, body: Buffer, chunked = false): Promise<string> {
  const headers = { 'content-type': 'application/json', ...(chunked && { 'transfer-encoding': 'chunked' }) };
  const outgoing = request(url, { method: 'POST', headers }).end(body);
  const [response] = await once(outgoing, 'response');
  const { error } = JSON.parse(await text(response));
  if (!outgoing.writableFinished) outgoing.on('error', () => {}).destroy();
  return error?.code ?? 'served';
}

let sound = true;
for (const [kind, { body, path = CHAT, chunked }] of Object.entries(KINDS)) {
  if (!['all', kind].includes(process.argv[2] ?? 'all')) continue;
  const bytes = Buffer.from(body());
  const gateway = await startBuilt(upstream, {}, { PROBE_MEMORY_CAP: String(CAP) }, process.argv.slice(3));
  execFileSync('prlimit', ['--pid', String(gateway.pid), `--data=${CAP}`]);
  const cpuBefore = cpuMicros(gateway.pid);
  const alone = await post(gateway.origin + path, bytes, chunked);
  const cpuMs = (cpuMicros(gateway.pid) - cpuBefore) / 1000;
  const until = Date.now() + FLOOD_MS;
  const answers: Record<string, number> = {};
  const flood = async (): Promise<void> => {
    while (Date.now() < until) {
      const code = await post(gateway.origin + path, bytes, chunked).catch(() => 'broken');
      answers[code] = (answers[code] ?? 0) + 1;
      await sleep(200);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, flood));
  const afterwards = await post(gateway.origin + CHAT, Buffer.from(chat(user('Pay.'))));
  const peak = peakMegabytes(gateway.pid) * 2 ** 20;
  console.log(kind, JSON.stringify({ alone, cpuMs, answers, afterwards, peakMB: megabytes(peak) }));
  sound &&= peak < CAP && afterwards === 'served' && !answers.broken;
  await gateway.stop();
}
process.exit(sound ? 0 : 1);
