import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { pino } from 'pino';
import { loadConfig } from '../../src/core/load-config.ts';
import { startGateway as start } from '../../src/server/gateway.ts';

export interface GatewayOptions {
  /** A loopback URL that ends in /v1. It is required, since the default upstream is a real host. */
  upstream: string;
  /** The value of callgate.yaml. */
  config?: object;
  env?: Record<string, string>;
  /** Written as tool files. */
  tools?: object[];
  args?: string[];
}

const ADMIN_TOKEN = 'admin-token-for-tests';
const root = fileURLToPath(new URL('../..', import.meta.url));

/** Node's arguments for the command line, run from its source. */
export const CLI = [`--import=${join(root, 'node_modules/tsx/dist/loader.mjs')}`, join(root, 'src/cli/main.ts')];

/** In this process, on a free port, in a folder of its own. */
export async function startGateway(options: GatewayOptions) {
  const { folder, env } = prepareFolder(options);
  const logs: string[] = [];
  const log = pino({ level: 'debug' }, { write: (line) => void logs.push(line) });
  const gateway = await start(loadConfig(env, folder), log, env);
  const { app, parts } = gateway;
  return { ...handle(gateway.url, folder, env, logs, gateway.close), app, parts };
}

/** As a real `callgate serve`. Rejects with its output if it does not start. */
export async function spawnGateway(options: GatewayOptions) {
  const { folder, env } = prepareFolder(options);
  const child = spawnCli(['serve', ...(options.args ?? [])], env, folder);
  const errors = text(child.stderr);
  const logs: string[] = [];
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      logs.push(line);
      if (line.includes('"msg":"listening"')) resolve(JSON.parse(line).url);
    });
    child.on('close', async () => reject(new Error(await errors)));
  });
  return { ...handle(url, folder, env, logs, () => stop(child)), process: child };
}

export async function runCli(
  args: string[],
  options: { env?: Record<string, string>; cwd?: string; input?: string } = {},
) {
  const child = spawnCli(args, options.env, options.cwd);
  child.stdin.end(options.input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: code as number, stdout, stderr };
}

function spawnCli(args: string[], env?: Record<string, string>, cwd?: string) {
  const { PATH, HOME } = process.env;
  return spawn(process.execPath, [...CLI, ...args], { cwd, env: { PATH, HOME, ...env } });
}

async function stop(child: ChildProcess) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill();
  await once(child, 'exit');
}

function prepareFolder({ upstream, config = {}, env, tools = [] }: GatewayOptions) {
  if (new URL(upstream).hostname !== '127.0.0.1') throw new Error('Tests use loopback upstreams only.');
  const folder = mkdtempSync(join(tmpdir(), 'callgate-'));
  if (tools.length > 0) mkdirSync(join(folder, 'tool-registry'));
  for (const [index, tool] of tools.entries()) {
    writeFileSync(join(folder, 'tool-registry', `${index}.json`), JSON.stringify(tool));
  }
  writeFileSync(join(folder, 'callgate.yaml'), JSON.stringify(config));
  return {
    folder,
    env: { CALLGATE_UPSTREAM: upstream, CALLGATE_PORT: '0', CALLGATE_ADMIN_TOKEN: ADMIN_TOKEN, ...env },
  };
}

function handle(url: string, folder: string, env: Record<string, string>, logs: string[], end: () => Promise<void>) {
  const adminToken = env.CALLGATE_ADMIN_TOKEN;
  return {
    url,
    folder,
    adminToken,
    logs,
    admin(method: string, path: string, body?: unknown) {
      const headers = {
        authorization: `Bearer ${adminToken}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
      };
      return fetch(url + path, { method, headers, body: typeof body === 'string' ? body : JSON.stringify(body) });
    },
    async close() {
      await end();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
