import type { Caller } from '../core/caller.ts';
import type { Cancellation } from '../core/cancellation.ts';
import type { Config } from '../core/config.ts';
import { digest } from '../core/digest.ts';
import { DAY_MS } from '../core/durations.ts';
import { GateError } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { wait } from '../outbound/wait.ts';
import type { Store } from '../store/store.ts';
import { type Account, BudgetClaim } from './budget-claim.ts';

export interface Spending {
  readonly caller: Caller;
  readonly user: string | undefined;
  readonly conversation: string | undefined;
  /** Upper bounds in tokens. `output` is absent when the request sets none. */
  readonly estimate: { readonly input: number; readonly output: number | undefined };
  readonly cancellation?: Cancellation;
}

export interface Reservation {
  /** Charges the tokens used, or the whole reservation if nobody knows. Only the first call counts. Never rejects. */
  settle(actual: number | undefined): Promise<void>;
}

interface Budget extends Account {
  readonly setting: string;
  readonly limit: number;
  readonly daily: boolean;
}

type Claims = readonly { readonly budget: Budget; readonly claim: BudgetClaim }[];

interface Parts {
  readonly store: Store;
  readonly config: Pick<Config, 'timeouts'>;
  readonly log: Log;
}

const CONVERSATION_MS = 30 * DAY_MS;
const UNBOUNDED_OUTPUT = 16_384;
/** How long a request waits for others' reservations, which are mostly far above what they will use. */
const PATIENCE_MS = 5000;

/** Whether `reserve` has anything to do, so that other requests need not work out an estimate. */
export function hasBudget({ key }: Caller): boolean {
  const limits = key?.limits;
  return (limits?.tokensPerDay ?? limits?.tokensPerDayPerUser ?? limits?.tokensPerConversation) !== undefined;
}

/**
 * An attempt starts only if what is spent, plus what others have reserved, is below every limit. Its own size is not
 * counted, so no estimate refuses a first request, and only the last one admitted can pass a limit.
 */
export class Budgets {
  /** Upstreams that have left usage out of a stream. Only these are asked for it, since some refuse the question. */
  readonly silentUpstreams: Set<string> = new Set();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Throws `budget_exceeded` or `store_unavailable`. */
  async reserve(spending: Spending): Promise<Reservation> {
    const { input, output = UNBOUNDED_OUTPUT } = spending.estimate;
    const budgets = budgetsOf(spending);
    // More than the limit would keep nobody else out, and an absurd max_tokens must not overflow a counter.
    const amount = Math.ceil(
      Math.min(Math.max(1, input) + Math.max(0, output), Math.max(...budgets.map(({ limit }) => limit))),
    );
    const patientUntil = Date.now() + PATIENCE_MS;
    for (let tries = 0; ; tries++) {
      // Those who wait only look, or their passing claims would keep each other out.
      let full = tries > 0 ? await this.#take(this.#claims(budgets, 0)) : undefined;
      const claims = this.#claims(budgets, amount);
      full ??= await this.#take(claims);
      if (!full) return this.#reservation(claims, amount);
      if (full.spent || Date.now() >= patientUntil) throw exceeded(full.budget, full.spent);
      await wait((0.5 + Math.random()) * Math.min(10 * 2 ** tries, 200), spending.cancellation);
    }
  }

  #claims(budgets: Budget[], amount: number): Claims {
    return budgets.map((budget) => ({ budget, claim: new BudgetClaim(this.#parts.store, budget, amount) }));
  }

  /** Takes every claim, or none and says which budget is full. */
  async #take(claims: Claims): Promise<{ budget: Budget; spent: boolean } | undefined> {
    let full: { budget: Budget; spent: boolean } | undefined;
    let complete = false;
    try {
      for (const { budget, claim } of claims) {
        const reserved = await claim.extend();
        // Read last: settling charges before it releases, so nothing slips between the two counters.
        const spent = await this.#parts.store.add(budget.counter, 0);
        if (spent >= budget.limit) return { budget, spent: true };
        if (spent + reserved >= budget.limit) full ??= { budget, spent: false };
      }
      complete = !full;
      return full;
    } finally {
      if (!complete) await Promise.all(claims.map(({ claim }) => claim.release()));
    }
  }

  #reservation(claims: Claims, amount: number): Reservation {
    const { config, log } = this.#parts;
    for (const { claim } of claims) claim.keep(Date.now() + config.timeouts.deadlineSeconds * 1000);
    const charge = (tokens: number): Promise<void>[] =>
      claims.map(async ({ budget, claim }) => {
        if (await claim.settle(tokens)) return;
        log.warn({ budget: budget.setting, tokens }, 'tokens will be charged when the store is back');
      });
    let settled: Promise<unknown> | undefined;
    return {
      settle: async (actual) => {
        const used = actual !== undefined && actual >= 0 ? Math.ceil(Math.min(actual, 2 ** 32)) : amount;
        settled ??= Promise.all(charge(used));
        await settled;
      },
    };
  }
}

/** Requests that name no user or conversation share one daily budget, so leaving the name out escapes nothing. */
function budgetsOf({ caller: { key }, user, conversation }: Spending): Budget[] {
  const day = Math.floor(Date.now() / DAY_MS);
  const scopes = [
    ['tokensPerDay', [], true],
    ['tokensPerDayPerUser', [user], true],
    ['tokensPerConversation', [conversation], conversation === undefined],
  ] as const;
  return scopes.flatMap(([setting, names, daily]) => {
    const limit = key?.limits?.[setting];
    if (limit === undefined) return [];
    const counter = `budget/${digest(JSON.stringify([key?.name, setting, names]))}/${daily ? day : 'all'}`;
    return { setting, limit, counter, daily, ttlMs: daily ? 2 * DAY_MS : CONVERSATION_MS };
  });
}

function exceeded({ setting, limit, daily }: Budget, spent: boolean): GateError {
  const budget = `The budget of ${limit} tokens (${setting})`;
  if (!spent) {
    const message = `${budget} is reserved by requests still running. Try again, and set a token limit to reserve less.`;
    return new GateError('budget_exceeded', message, { retry: true, retryAfterSeconds: 1 });
  }
  const cure = daily ? 'It starts again at 00:00 UTC.' : 'Start a new conversation.';
  const retryAfterSeconds = daily ? Math.ceil((DAY_MS - (Date.now() % DAY_MS)) / 1000) : undefined;
  return new GateError('budget_exceeded', `${budget} is spent. ${cure}`, { retryAfterSeconds });
}
