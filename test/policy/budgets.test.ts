import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { KeyLimits } from '../../src/core/config.ts';
import { Budgets, type Spending } from '../../src/policy/budgets.ts';
import type { Store } from '../../src/store/store.ts';
import { describeStore, describeStores } from '../support/stores.ts';
import { callerOf, configOf, log } from './support.ts';

const budgetsOn = (store: Store) => new Budgets({ store, config: configOf(), log });
const spending = (limits: KeyLimits, more: Partial<Spending> = {}): Spending => ({
  caller: callerOf({ limits }),
  user: undefined,
  conversation: undefined,
  estimate: { input: 50, output: 100 },
  ...more,
});

async function spend(budgets: Budgets, request: Spending, actual: number | undefined) {
  try {
    const reservation = await budgets.reserve(request);
    await sleep(5);
    await Promise.all([reservation.settle(actual), reservation.settle(actual)]);
    return 'spent';
  } catch (error) {
    return (error as { code: string }).code;
  }
}

function fakeClock() {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
}

describeStores('budgets', (stores) => {
  it.each([100, undefined])(
    'holds against 200 requests on two replicas, with output bound %s',
    async (output) => {
      const pair = [budgetsOn(await stores.open()), budgetsOn(await stores.open())];
      const request = spending({ tokensPerDay: 1000, tokensPerDayPerUser: 5000 }, { estimate: { input: 50, output } });
      const outcomes = await Promise.all(
        Array.from({ length: 200 }, (_, index) => spend(pair[index % 2] as Budgets, request, 120)),
      );
      const admitted = outcomes.filter((outcome) => outcome === 'spent').length;
      expect(new Set(outcomes)).toEqual(new Set(['spent', 'budget_exceeded']));
      expect(admitted * 120).toBeLessThanOrEqual(1000 + 120);
      let later = 0;
      while ((await spend(pair[0] as Budgets, request, 120)) === 'spent') later++;
      expect(admitted + later).toBe(9);
    },
    15_000,
  );

  it('admits a first request whatever its estimate, and charges the estimate when usage is unknown', async () => {
    const budgets = budgetsOn(await stores.open());
    const request = spending({ tokensPerDay: 100 }, { estimate: { input: 5000, output: 1e30 } });
    expect([
      await spend(budgets, request, 10),
      await spend(budgets, request, undefined),
      await spend(budgets, request, 1),
    ]).toEqual(['spent', 'spent', 'budget_exceeded']);
  });

  it.each([
    ['tokensPerDayPerUser', 'user'],
    ['tokensPerConversation', 'conversation'],
  ])('keeps %s apart, by hashed ids', async (setting, id) => {
    const store = await stores.open();
    const add = vi.spyOn(store, 'add');
    const outcomes = [];
    for (const name of ['SECRET', 'SECRET', 'other', undefined, undefined]) {
      outcomes.push(await spend(budgetsOn(store), spending({ [setting]: 100 }, { [id]: name }), 100));
    }
    expect(outcomes).toEqual(['spent', 'budget_exceeded', 'spent', 'spent', 'budget_exceeded']);
    expect(JSON.stringify(add.mock.calls)).not.toContain('SECRET');
  });

  it("lets a crashed replica's reservation lapse within a minute", async () => {
    fakeClock();
    const budgets = budgetsOn(await stores.open());
    const request = spending({ tokensPerConversation: 100 }, { conversation: 'c' });
    await budgets.reserve(request);
    vi.clearAllTimers();
    vi.advanceTimersByTime(60_000);
    expect(await spend(budgets, request, 1)).toBe('spent');
  });

  it('keeps the reservation of a long request until it is settled', async () => {
    fakeClock();
    const budgets = budgetsOn(await stores.open());
    const request = spending({ tokensPerConversation: 100 }, { conversation: 'c' });
    const running = await budgets.reserve(request);
    vi.setSystemTime(Date.now() + 600_000);
    vi.advanceTimersToNextTimer();
    const next = spend(budgets, request, 1);
    expect(await Promise.race([next, sleep(200, 'waits')])).toBe('waits');
    await running.settle(1);
    expect(await next).toBe('spent');
  });

  it('charges once, and frees the reservation, when the store is back', async () => {
    const store = await stores.open();
    const budgets = budgetsOn(store);
    const request = spending({ tokensPerDay: 100 });
    const running = await budgets.reserve(request);
    const add = vi.spyOn(store, 'add').mockRejectedValue(new Error('down'));
    await running.settle(60);
    add.mockRestore();
    expect([await spend(budgets, request, 40), await spend(budgets, request, 1)]).toEqual(['spent', 'budget_exceeded']);
  });
});

describeStore('redis', 'budgets without their store', (stores) => {
  it('fail closed, while other keys go on', async () => {
    const budgets = budgetsOn(await stores.open());
    await stores.redis?.kill();
    expect(await spend(budgets, spending({ tokensPerDay: 100 }), 1)).toBe('store_unavailable');
    expect(await spend(budgets, spending({ requestsPerMinute: 1 }), 1)).toBe('spent');
  });
});
