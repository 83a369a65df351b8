// Starts programs on a core, and reads what they cost from Linux's /proc.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { freePort } from '../../test/support/free-port.ts';

export const ROOT: string = fileURLToPath(new URL('../..', import.meta.url));
export const CACHE: string = join(ROOT, '.cache/bench');
export const GATEWAY_CORE = '0';
export const LOAD_CORE = '1';

const MICROS_PER_TICK = 10_000;
const START_LIMIT_MS = 120_000;

export interface Command {
  argv: string[];
  /** With PATH, all that the program gets: no key or proxy of the caller's reaches it. */
  env?: Record<string, string>;
}

export interface Server {
  origin: string;
  pid: number;
  /** From the spawn until its port was open. */
  startMs: number;
  stop(): Promise<void>;
}

export function processFile(name: string): string {
  return join(ROOT, 'bench/gateway/processes', name);
}

export function pinThisProcess(): void {
  execFileSync('taskset', ['--all-tasks', '--pid', '--cpu-list', LOAD_CORE, String(process.pid)]);
}

/** `prepare` gets a free loopback port and an empty folder, in which the program then runs. */
export async function startServer(core: string, prepare: (port: number, folder: string) => Command): Promise<Server> {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'callgate-bench-'));
  const { argv, env } = prepare(port, folder);
  const started = performance.now();
  const child = spawn('taskset', ['--cpu-list', core, ...argv], {
    cwd: folder,
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = once(child, 'close');
  let errors = '';
  child.stderr.on('data', (chunk) => {
    errors = `${errors}${chunk}`.slice(-1000);
  });
  const removeFolder = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  const abandon = (): void => {
    child.kill('SIGKILL');
    removeFolder();
  };
  process.once('exit', abandon);

  async function stop(): Promise<void> {
    child.kill();
    await closed;
    process.off('exit', abandon);
    removeFolder();
  }

  while (!(await isOpen(port))) {
    if (child.exitCode !== null || child.signalCode || performance.now() - started > START_LIMIT_MS) {
      await stop();
      throw new Error(`It did not start. ${errors}`);
    }
    await sleep(5);
  }
  return { origin: `http://127.0.0.1:${port}`, pid: child.pid as number, startMs: performance.now() - started, stop };
}

/** User and system time of a process, with its threads and children. */
export function cpuMicros(pid: number): number {
  return familyTotal(pid, (member) => {
    const stat = readFileSync(`/proc/${member}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(') ') + 2).split(' ');
    return (Number(fields[11]) + Number(fields[12])) * MICROS_PER_TICK;
  });
}

/** The most that it has had resident. */
export function peakMegabytes(pid: number): number {
  return familyTotal(pid, (member) => {
    const status = readFileSync(`/proc/${member}/status`, 'utf8');
    return Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1024;
  });
}

function familyTotal(pid: number, read: (pid: number) => number): number {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return children.reduce((total, child) => total + familyTotal(Number(child), read), read(pid));
}

function isOpen(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
