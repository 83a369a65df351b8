import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DAY_MS } from '../../src/core/durations.ts';
import type { RequestRecord } from '../../src/core/request-record.ts';
import type { Store } from '../../src/store/store.ts';
import type { Filter } from '../../src/telemetry/audit/filter.ts';
import type { Telemetry } from '../../src/telemetry/telemetry.ts';
import { describeStore, describeStores } from '../support/stores.ts';
import { attempt, call, openTelemetry, record } from './records.ts';

const idsOf = (records: RequestRecord[]) => records.map(({ id }) => id);
const lastHour = (telemetry: Telemetry) => telemetry.stats(Date.now() - 3_600_000, Date.now() + 1, { limit: 50 });

function add(telemetry: Telemetry, count: number, make: (at: number) => Partial<RequestRecord> = () => ({})) {
  const records = Array.from({ length: count }, (_, at) => record(make(at)));
  for (const each of records) telemetry.record(each, undefined);
  return records;
}

async function everyPage(telemetry: Telemetry, filter: Filter, limit: number) {
  const ids: string[] = [];
  let pages = 0;
  for (let after: string | undefined; pages++ === 0 || after; ) {
    const page = await (await telemetry.audit()).list(filter, { limit, after });
    ids.push(...idsOf(page.records));
    after = page.next;
  }
  return { ids, pages: pages - 1 };
}

/** A store whose writes fail on demand, either before or after they are made. */
function unreliable(store: Store) {
  const state: { fail?: 'before' | 'after' } = {};
  const failing: Store = {
    get: (key) => store.get(key),
    list: (prefix, options) => store.list(prefix, options),
    add: (key, amount) => store.add(key, amount),
    close: () => store.close(),
    async put(key, value, options) {
      const made = state.fail !== 'before' && (await store.put(key, value, options));
      if (state.fail) throw new Error('no answer');
      return made;
    },
  };
  return { failing, state };
}

describeStores('the audit trail', (stores) => {
  it('pages through the records of several replicas as a plain filter and sort would', async () => {
    const replicas = [await openTelemetry(await stores.open()), await openTelemetry(await stores.open())];
    const now = Date.now();
    const all = replicas.flatMap((replica, side) =>
      add(replica, 1500, (at) => ({
        time: now - 7_200_000 + at * 4000 + side - (at % 9) * 30_000,
        totalMs: (at % 9) * 30_000,
        outcome: at % 50 ? 'passed' : 'refused',
        model: `m${at % 700}`,
        attempts: [attempt({ calls: [call({ tool: `t${at % 7}` })] })],
      })),
    );
    await Promise.all(replicas.map((replica) => replica.close()));
    const reader = await openTelemetry(await stores.open());
    const filters = fc.record(
      {
        outcome: fc.constantFrom('passed', 'refused'),
        tool: fc.constantFrom('t1', 't3', 'm1'),
        model: fc.constantFrom('m0', 'm650', '*'),
        since: fc.integer({ min: now - 7_200_000, max: now }),
        until: fc.integer({ min: now - 7_200_000, max: now }),
      },
      { requiredKeys: [] },
    );
    const property = fc.asyncProperty(filters, fc.integer({ min: 60, max: 900 }), async (filter, limit) => {
      const expected = all.filter(
        ({ outcome, model, time, attempts }) =>
          outcome === (filter.outcome ?? outcome) &&
          model === (filter.model ?? model) &&
          (!filter.tool || filter.tool === attempts[0].calls[0].tool) &&
          time >= (filter.since ?? 0) &&
          time < (filter.until ?? Infinity),
      );
      expect((await everyPage(reader, filter, limit)).ids).toEqual(idsOf(expected).sort().reverse());
    });
    await fc.assert(property, { seed: 1, numRuns: 30, examples: [[{}, 500]] });
    expect(await (await reader.audit()).get(all[1700].id)).toEqual(all[1700]);
    await reader.close();
  });

  it('follows each record once, whichever replica saves it and however late', async () => {
    const [one, other] = [await openTelemetry(await stores.open()), await openTelemetry(await stores.open())];
    add(one, 5);
    let { next: after } = await (await one.audit()).follow({}, { limit: 70 });
    const [seen, expected]: string[][] = [[], []];
    for (let round = 0; round < 4; round++) {
      expected.push(...idsOf(add(one, 90)));
      expected.push(...idsOf(add(other, 33, () => ({ time: Date.now() - 600_000, totalMs: 600_000 }))));
      await other.flush();
      for (let more = true; more; ) {
        const page = await (await one.audit()).follow({}, { limit: 70, after });
        seen.push(...idsOf(page.records));
        [more, after] = [page.more, page.next];
      }
    }
    expect(seen.sort()).toEqual(expected.sort());
    await Promise.all([one.close(), other.close()]);
  });

  it('adds up the statistics of replicas that write at once', async () => {
    const replicas = await Promise.all([1, 2, 3].map(async () => openTelemetry(await stores.open())));
    for (let round = 0; round < 3; round++) {
      for (const replica of replicas) add(replica, 10);
      await Promise.all(replicas.map((replica) => replica.flush()));
    }
    expect((await lastHour(replicas[0])).totals.requests).toBe(90);
    await Promise.all(replicas.map((replica) => replica.close()));
  });

  it('keeps the newest records within audit.maxBytes', async () => {
    const store = await stores.open();
    const telemetry = await openTelemetry(store, { maxBytes: 200_000 });
    const all = add(telemetry, 1000, (at) => ({ time: Date.now() - 5000 + at }));
    await telemetry.close();
    const stored = [...(await store.list('audit/block/')), ...(await store.list('audit/segment/'))];
    const bytes = stored.reduce((sum, { value }) => sum + value.length, 0);
    expect(bytes).toBeGreaterThan(150_000);
    expect(bytes).toBeLessThanOrEqual(200_000);
    const { ids } = await everyPage(telemetry, {}, 1000);
    expect(ids).toEqual(idsOf(all).reverse().slice(0, ids.length));
  });
});

describeStore('embedded', 'the audit trail', (stores) => {
  it('removes what is older than a lowered audit.days', async () => {
    const store = await stores.open();
    const before = await openTelemetry(store);
    const [, fresh] = add(before, 2, (at) => ({ time: Date.now() - (1 - at) * 2 * DAY_MS }));
    await before.close();
    const after = await openTelemetry(store, { days: 1 });
    expect((await everyPage(after, {}, 10)).ids).toEqual([fresh.id]);
    expect(await store.list('audit/block/')).toHaveLength(1);
    await after.close();
  });

  it('stores nothing with audit.days at 0, and still has metrics', async () => {
    const store = await stores.open();
    const telemetry = await openTelemetry(store, { days: 0 });
    add(telemetry, 3);
    telemetry.change({ action: 'key.create', subject: 'shop' });
    await telemetry.close();
    expect(await store.list('audit/')).toEqual([]);
    expect(await telemetry.metrics.registry.metrics()).toContain('requests_total{outcome="passed",model="small"} 3');
  });

  it('finds every match of a search that outlasts its budget', async () => {
    const telemetry = await openTelemetry(await stores.open(), { maxBytes: 2 ** 21 });
    // Every block holds both values, and few records do.
    const all = add(telemetry, 3000, (at) => ({
      outcome: at % 2 || at % 500 === 0 ? 'held' : 'passed',
      key: at % 2 ? 'a' : 'b',
      attempts: [],
      role: 'r'.repeat(at % 6 === 0 ? 0 : 400),
    }));
    const { ids, pages } = await everyPage(telemetry, { outcome: 'held', key: 'b' }, 100);
    expect(ids).toEqual(idsOf(all.filter((_, at) => at % 500 === 0)).reverse());
    expect(pages).toBeGreaterThan(1);
    await telemetry.close();
  });

  it.each(['before', 'after'] as const)('loses and repeats nothing when writes fail %s being made', async (when) => {
    const { failing, state } = unreliable(await stores.open());
    const telemetry = await openTelemetry(failing);
    const all: RequestRecord[] = [];
    for (const fail of [undefined, when, when, undefined]) {
      state.fail = fail;
      all.push(...add(telemetry, 70));
      telemetry.change({ action: 'key.create', subject: 'shop' });
      await telemetry.flush();
    }
    expect((await everyPage(telemetry, {}, 1000)).ids).toEqual(idsOf(all).reverse());
    expect(await (await telemetry.audit()).changes({ limit: 10 })).toHaveLength(4);
    expect(await lastHour(telemetry)).toMatchObject({ totals: { requests: 280 }, dropped: 0 });
    await telemetry.close();
  });

  it('counts the records that it drops during an outage', async () => {
    const { failing, state } = unreliable(await stores.open());
    const telemetry = await openTelemetry(failing);
    state.fail = 'before';
    add(telemetry, 200, () => ({ attempts: [attempt({ calls: [call({ arguments: 'x'.repeat(200_000) })] })] }));
    await telemetry.flush();
    state.fail = undefined;
    const { dropped, totals } = await lastHour(telemetry);
    expect(dropped).toBeGreaterThan(0);
    expect(totals.requests).toBe(200);
    expect((await everyPage(telemetry, {}, 1000)).ids).toHaveLength(200 - dropped);
    expect(await telemetry.metrics.registry.metrics()).toContain(`callgate_audit_dropped_total ${dropped}\n`);
    await telemetry.close();
  });

  it('stays bounded under invented names, and keeps the real ones', async () => {
    const store = await stores.open();
    const telemetry = await openTelemetry(store);
    add(telemetry, 4000, (at) => {
      const faults = [{ field: `/f${at}`, keyword: 'type' }];
      const model = `m${at}`;
      return { model, attempts: [attempt({ model, calls: [call({ tool: `t${at}`, version: undefined, faults })] })] };
    });
    add(telemetry, 5);
    const { totals, tools } = await telemetry.stats(Date.now() - DAY_MS, Date.now() + 1, { limit: 5000 });
    expect(totals).toMatchObject({ requests: 4005, faulty_calls: 4000 });
    expect(tools.length).toBeLessThanOrEqual(1001);
    expect(tools.find(({ tool }) => tool === 'get_weather')?.calls).toBe(5);
    const metrics = await telemetry.metrics.registry.metrics();
    expect(metrics.match(/^callgate_/gm)?.length).toBeLessThan(600);
    expect(metrics).toContain('tool_calls_total{tool="get_weather",verdict="valid"} 5');
    await telemetry.close();
  });
});
