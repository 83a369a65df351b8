// The fault test at length, with memory: npx tsx bench/resilience/faults.ts [requests] [seed]
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { faultConfig, runFaults } from '../../test/resilience/fault-run.ts';
import { startFaultyProvider } from '../../test/resilience/faulty-provider.ts';
import { megabytes, startBuilt } from './built-gateway.ts';

const [requests = '100000', seed = '1'] = process.argv.slice(2);
const WARM_UP_REQUESTS = 10_000;
const provider = await startFaultyProvider();
const gateway = await startBuilt(provider.url, faultConfig(provider.url));

/** Resident memory without mapped files, such as the store's, which the system can take back. */
function privateBytes(): number {
  return Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${gateway.pid}/status`, 'utf8'))?.[1]) * 1024;
}

async function phase(name: string, count: number): Promise<{ sound: boolean; own: number; live: number }> {
  const { endings, problems } = await runFaults(gateway.origin, provider, `${seed}/${name}`, count);
  await sleep(2000);
  provider.server.closeIdleConnections();
  await sleep(1000);
  const { sockets, timers, rss, live } = await gateway.state();
  // A background thread is still giving back the pages that the probe's collection freed.
  const atOnceMB = megabytes(privateBytes());
  await sleep(250);
  const own = privateBytes();
  const memory = { residentMB: megabytes(rss), atOnceMB, privateMB: megabytes(own), liveMB: megabytes(live) };
  console.log(name, { endings, problems, sockets, timers, ...memory });
  return { own, live, sound: problems.length === 0 && sockets === 0 && timers === 0 };
}

const warm = await phase('warm-up', WARM_UP_REQUESTS);
const end = await phase('run', Number(requests));
const growth = { private: end.own / warm.own, live: end.live / warm.live };
console.log({ played: provider.played, growth });
await gateway.stop();
process.exit(warm.sound && end.sound && Math.max(growth.private, growth.live) <= 1.1 ? 0 : 1);
