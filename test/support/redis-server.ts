import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from './free-port.ts';

export interface TestRedis {
  readonly url: string;
  /** SIGKILL. The data stays for `restart`. */
  kill(): Promise<void>;
  /** On the same port, after killing a server that still runs. */
  restart(options?: { empty?: boolean }): Promise<void>;
  /** Keeps connections open but answers nothing, until called with false. */
  freeze(frozen: boolean): void;
  /** Ends the server and removes its data. */
  stop(): Promise<void>;
}

/** A real, durable redis-server on a free loopback port. `settings` are more of its arguments. */
export async function startRedis(settings: string[] = []): Promise<TestRedis> {
  const port = await freePort();
  let folder: string | undefined;
  let server: ChildProcess | undefined;
  const killNow = () => server?.kill('SIGKILL');

  async function kill() {
    process.off('exit', killNow);
    if (server && killNow()) await once(server, 'exit');
    server = undefined;
  }

  async function stop() {
    await kill();
    if (folder) rmSync(folder, { recursive: true, force: true });
    folder = undefined;
  }

  async function restart({ empty = false } = {}) {
    await (empty ? stop() : kill());
    folder ??= mkdtempSync(join(tmpdir(), 'callgate-redis-'));
    const durable = ['--appendonly', 'yes', '--appendfsync', 'always', '--save', ''];
    const child = spawn('redis-server', [
      '--bind',
      '127.0.0.1',
      '--port',
      `${port}`,
      '--dir',
      folder,
      ...durable,
      ...settings,
    ]);
    server = child;
    process.once('exit', killNow);
    await new Promise<void>((resolve, reject) => {
      let output = '';
      child.stdout.on('data', (chunk) => {
        output += chunk;
        if (output.includes('Ready to accept connections')) resolve();
      });
      child.once('error', reject).once('exit', () => reject(new Error(`redis-server ended:\n${output}`)));
    });
  }

  await restart();
  const freeze = (frozen: boolean) => void server?.kill(frozen ? 'SIGSTOP' : 'SIGCONT');
  return { url: `redis://127.0.0.1:${port}`, kill, restart, freeze, stop };
}
