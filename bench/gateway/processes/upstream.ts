// A scripted provider that answers at once: `upstream.ts PORT SEED`. A request's path starts with its workload's name.
import { createServer, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../workloads/answers.ts';
import { allWorkloads } from '../workloads/table.ts';

const [port, seed = 1] = process.argv.slice(2).map(Number);
const scripts = new Map(
  allWorkloads(seed).map(({ name, answer, corrected, paced }) => [
    name,
    { first: answer?.(), after: corrected?.after, second: corrected?.answer(), paced },
  ]),
);

const server = createServer((request, response) => {
  const script = scripts.get(request.url?.split('/')[1] ?? '');
  const chunks: Buffer[] = [];
  request.on('data', (chunk) => script?.after && chunks.push(chunk));
  request.on('end', () => {
    const answer = script?.after && Buffer.concat(chunks).includes(script.after) ? script.second : script?.first;
    if (answer) void send(response, answer, script?.paced);
    else response.writeHead(404).end();
  });
});
// An idle connection that the server closes can race with the next request, and a client keeps one for as long as it is told.
server.keepAliveTimeout = 600_000;
server.listen(port, '127.0.0.1');

async function send(response: ServerResponse, answer: Answer, paced = false): Promise<void> {
  if (typeof answer === 'string') {
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(answer) });
    response.end(answer);
    return;
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of answer) {
    response.write(event);
    if (paced) await sleep(1);
  }
  response.end();
}
