import { expect, it, onTestFinished, vi } from 'vitest';
import { spawnGateway } from '../support/gateway.ts';
import { faultConfig, runFaults } from './fault-run.ts';
import { FAULTS, startFaultyProvider } from './faulty-provider.ts';
import { openProbe } from './probe.ts';

const requests = Number(process.env.FAULT_REQUESTS ?? 1000);
const seed = process.env.FAULT_SEED ?? '1';

it('delivers whole valid turns or errors under faults, and leaks nothing', { timeout: requests * 90 }, async () => {
  const provider = await startFaultyProvider();
  onTestFinished(() => provider.server.close().closeAllConnections());
  const probe = openProbe();
  const gateway = await spawnGateway({ upstream: provider.url, config: faultConfig(provider.url), env: probe.env });
  onTestFinished(gateway.close);

  const { endings, problems } = await runFaults(gateway.url, provider, seed, requests);

  expect(problems).toEqual([]);
  expect(endings.delivered).toBeGreaterThan(requests / 2);
  expect(Object.keys(endings).sort().join()).toBe('deaf,delivered,error,errorInStream,leaves,leavesMidBody');
  expect(Object.keys(provider.played).sort()).toEqual([...Object.keys(FAULTS), 'none'].sort());
  expect(gateway.logs.filter((line) => JSON.parse(line).level >= 50)).toEqual([]);
  await vi.waitFor(async () => {
    provider.server.closeIdleConnections();
    expect(await probe.read(gateway.process.pid)).toMatchObject({ sockets: 0, timers: 0 });
  }, 10_000);
});
