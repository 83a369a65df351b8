// Loaded into a gateway with --import. On SIGUSR2 it collects garbage, and writes what is left to PROBE_FILE.
import { renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const { PROBE_FILE, PROBE_MEMORY_CAP } = process.env;

// Stands in for a container's limit, which only a privileged user can set.
if (PROBE_MEMORY_CAP) process.constrainedMemory = () => Number(PROBE_MEMORY_CAP);

const count = (kind) => process.getActiveResourcesInfo().filter((resource) => resource === kind).length;

/** A read of the embedded store sets a timer of a millisecond. One that has leaked is there at every look. */
async function lastingTimers() {
  const counts = [];
  while (counts.length < 10) {
    await sleep(5);
    counts.push(count('Timeout'));
  }
  return Math.min(...counts);
}

process.on('SIGUSR2', async () => {
  const timers = await lastingTimers();
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  collect();
  collect();
  const { rss, heapUsed, external } = process.memoryUsage();
  const state = { sockets: count('TCPSocketWrap'), timers, rss, live: heapUsed + external };
  writeFileSync(`${PROBE_FILE}.draft`, JSON.stringify(state));
  renameSync(`${PROBE_FILE}.draft`, PROBE_FILE);
});
