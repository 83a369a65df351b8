// `npm run bench`. Each gateway has one core, and the load and the scripted upstream share another.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { VERSION } from '../../src/core/version.ts';
import { chart } from './chart.ts';
import { LOAD_CORE, pinThisProcess, processFile, startServer } from './machine.ts';
import { measureCpu } from './measure-cpu.ts';
import { measureLatency } from './measure-latency.ts';
import { measureStartUp } from './measure-start-up.ts';
import { type Options, readOptions } from './options.ts';
import { PEERS } from './peers.ts';
import { topFunctions } from './profile.ts';
import { LABELS, type Results } from './results.ts';
import { attempt, type Run } from './run.ts';
import { tables } from './tables.ts';
import { allWorkloads } from './workloads/table.ts';
import type { PeerName, Workload } from './workloads/workload.ts';

// An ordinary exit ends the programs that were started. Each has a listener for it.
process.setMaxListeners(0);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

const options = readOptions();
mkdirSync(options.out, { recursive: true });
const results: Results = options.from ? JSON.parse(readFileSync(options.from, 'utf8')) : await measure(options);
writeFileSync(join(options.out, 'results.json'), `${JSON.stringify(results, null, 2)}\n`);
writeFileSync(join(options.out, 'results.md'), tables(results));
writeFileSync(join(options.out, 'results.svg'), chart(results));
console.log(`\n${tables(results)}\nWritten to ${options.out}`);
process.exit(results.problems.some(({ contestant }) => contestant === 'callgate') ? 1 : 0);

async function measure(options: Options): Promise<Results> {
  const { only, seed, profile, out } = options;
  const results: Results = { setting: settingOf(options), workloads: [], latency: [], startUp: [], problems: [] };
  const peers = await installPeers(options.peers, results);
  pinThisProcess();
  const upstream = await startServer(LOAD_CORE, (port) => ({
    argv: [process.execPath, '--import', import.meta.resolve('tsx'), processFile('upstream.ts'), `${port}`, `${seed}`],
  }));
  const profileFile = profile && (({ name }: Pick<Workload, 'name'>) => join(out, `${name}.cpuprofile`));
  const run: Run = { ...options, peers, upstream: upstream.origin, profileFile, problems: results.problems };

  const workloads = allWorkloads(seed);
  for (const workload of workloads.filter(({ name }) => only.includes(name))) {
    console.error(`Measuring ${workload.name}`);
    const baseline = workloads.find(({ name }) => name === workload.baseline);
    results.workloads.push(await measureCpu(run, workload, baseline));
  }
  if (only.includes('latency')) {
    console.error('Measuring latency');
    results.latency = await measureLatency(run, workloads.find(({ name }) => name === 'small') as Workload);
  }
  if (only.includes('start-up')) {
    console.error('Measuring start-up');
    results.startUp = (await attempt(run, 'callgate', 'start-up', () => measureStartUp(run))) ?? [];
  }
  await upstream.stop();

  for (const result of results.workloads) {
    const file = result.costs.callgate && profileFile?.(result);
    if (file) console.log(`\n### ${file}\n\n${topFunctions(file)}`);
  }
  return results;
}

async function installPeers(wanted: PeerName[], results: Results): Promise<PeerName[]> {
  const installed: PeerName[] = [];
  for (const name of wanted) {
    await attempt(results, name, 'this run', () => {
      results.setting[LABELS[name]] = PEERS[name].install();
      installed.push(name);
    });
  }
  return installed;
}

function settingOf({ rounds, seconds, warmUp }: Options): Results['setting'] {
  return {
    Command: `\`${['npm run bench --', ...process.argv.slice(2)].join(' ')}\``,
    Rounds: `${rounds} of ${seconds} s each, taken in turns, after ${warmUp} s of warm-up`,
    Machine: `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`,
    Callgate: VERSION,
  };
}
