import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { USER } from '../support/front-door.ts';
import { spawnGateway } from '../support/gateway.ts';
import { startProvider } from '../support/provider/provider.ts';

it('goes on serving, and stops on SIGTERM, after the reader of its log has left', async () => {
  const provider = await startProvider([{ text: 'Hello.' }]);
  const gateway = await spawnGateway({ upstream: provider.url });
  onTestFinished(async () => {
    gateway.process.kill('SIGKILL');
    await Promise.all([gateway.close(), provider.close()]);
  });
  gateway.process.stdout.destroy();
  const response = await fetch(`${gateway.url}/v1/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', connection: 'close' },
    body: JSON.stringify({ model: 'scripted', messages: [USER] }),
  });
  expect(await response.text()).toContain('Hello.');
  gateway.process.kill('SIGTERM');
  expect(await once(gateway.process, 'exit')).toEqual([0, null]);
});
