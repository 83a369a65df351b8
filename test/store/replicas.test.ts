import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Revision } from '../../src/store/revision.ts';
import type { Store } from '../../src/store/store.ts';
import { describeStore, describeStores } from '../support/stores.ts';

const soon = { timeout: 10_000 };

async function replica(store: Store) {
  const copy = { value: undefined as string | undefined, loads: 0, broken: false };
  const revision = new Revision(store, 'test', async () => {
    if (copy.broken) throw new Error('reload failed');
    copy.value = (await store.get('data'))?.value;
    copy.loads++;
  });
  await revision.start();
  onTestFinished(() => revision.stop());
  const change = async (value: string) => {
    await store.put('data', value);
    await revision.bump();
  };
  return Object.assign(copy, { store, revision, change });
}

function skipAhead(ms: number) {
  const now = Date.now;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + ms);
  onTestFinished(() => clock.mockRestore());
}

describeStores('a revision', (stores) => {
  it('reloads the writer at once, the others at their next poll, and nobody without a change', async () => {
    const [writer, other] = [await replica(await stores.open()), await replica(await stores.open())];
    await writer.change('new');
    expect(writer.value).toBe('new');
    await expect.poll(() => other.value, soon).toBe('new');
    const { syncedAt } = other.revision;
    await expect.poll(() => other.revision.syncedAt, soon).toBeGreaterThan(syncedAt);
    expect([writer.loads, other.loads]).toEqual([2, 2]);
  });

  it('tries a failed reload again, and does not call the copy current meanwhile', async () => {
    const [writer, other] = [await replica(await stores.open()), await replica(await stores.open())];
    other.broken = true;
    await writer.change('new');
    const changedAt = Date.now();
    await sleep(400);
    expect(other.revision.syncedAt).toBeLessThanOrEqual(changedAt);
    other.broken = false;
    await expect.poll(() => other.value, soon).toBe('new');
  });

  it('finds a write that was never followed by a bump', async () => {
    const one = await replica(await stores.open());
    await one.store.put('data', 'unannounced');
    skipAhead(60_000);
    await expect.poll(() => one.value, soon).toBe('unannounced');
  });

  it('makes up for a bump that failed', async () => {
    const [writer, other] = [await replica(await stores.open()), await replica(await stores.open())];
    await writer.store.put('data', 'new');
    vi.spyOn(writer.store, 'put').mockRejectedValueOnce(new Error('down'));
    await expect(writer.revision.bump()).rejects.toThrow('down');
    await expect.poll(() => other.value, soon).toBe('new');
  });
});

describeStore('redis', 'a revision', (stores) => {
  it('keeps its copy through an outage, and follows a server that came back empty', async () => {
    const one = await replica(await stores.open());
    await one.change('old');
    await stores.redis?.kill();
    const downAt = Date.now();
    await sleep(400);
    expect(one.value).toBe('old');
    expect(one.revision.syncedAt).toBeLessThanOrEqual(downAt);
    await stores.redis?.restart({ empty: true });
    await expect.poll(() => one.value, soon).toBeUndefined();
  });
});
