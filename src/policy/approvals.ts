import { crc32 } from 'node:zlib';
import type { Caller } from '../core/caller.ts';
import type { Cancellation } from '../core/cancellation.ts';
import { digest } from '../core/digest.ts';
import { DAY_MS } from '../core/durations.ts';
import { GateError } from '../core/errors.ts';
import { newOrderedId } from '../core/ids.ts';
import { wait } from '../outbound/wait.ts';
import { exactJson } from '../schema/expression/values.ts';
import { type Approval, type ApprovalStatus, current, type HeldCall } from './approval.ts';
import { type ApprovalParts, ApprovalWebhook } from './approval-webhook.ts';

/** What "the same request" means to an approval. */
export interface HeldRequest {
  readonly body: Buffer;
  /** Whatever else the answer depends on. */
  readonly variant: string;
}

export interface Hold {
  readonly caller: Caller;
  readonly request: HeldRequest;
  readonly calls: readonly HeldCall[];
  /** Whatever the gate needs to answer without the model. */
  readonly turn: string;
}

/** Which approval a request has. It is claimed before the approval is written, so racing requests agree on one id. */
type Claim = Pick<Approval, 'id' | 'createdAt' | 'expiresAt' | 'repeatOf'>;

const RECORDS = 'approval/';
const CLAIMS = 'approval-request/';
const HINTS = 'approval-hint/';
const EXPIRIES = 'approval-expiry/';
const POLL_MS = 200;
const SWEEP_MS = 1000;
const BATCH = 100;

/** Calls that wait for a person. Every change is a compare-and-set, so replicas need no other agreement. */
export class Approvals {
  readonly #parts: ApprovalParts;
  readonly #webhook: ApprovalWebhook;
  readonly #timer: NodeJS.Timeout;
  #sweeping = false;
  #closed = false;

  constructor(parts: ApprovalParts) {
    this.#parts = parts;
    this.#webhook = new ApprovalWebhook(parts, (id) => this.get(id));
    this.#timer = setInterval(() => this.#sweep(), SWEEP_MS).unref();
  }

  /** Identical requests share one approval, so the result may hold another's turn: only that one can be granted. */
  async hold({ caller, request, calls, turn }: Hold): Promise<Approval> {
    const claimKey = claimKeyOf(caller, request);
    for (;;) {
      const stored = await this.#parts.store.get(claimKey);
      let claim: Claim | undefined = stored && JSON.parse(stored.value);
      const earlier = claim && (await this.get(claim.id));
      if (earlier?.held) return earlier;
      if (!claim || earlier || claim.expiresAt <= Date.now())
        claim = await this.#claim(claimKey, request, stored?.version ?? 0, earlier);
      if (!claim) continue;
      const approval: Approval = {
        ...claim,
        status: 'pending',
        key: caller.key?.name,
        role: caller.role,
        tools: [...new Set(calls.map(({ name }) => name))],
        held: { calls, turn, context: exactJson(caller.context) },
      };
      if (!(await this.#save(approval, 0))) continue;
      void this.#sweep();
      return approval;
    }
  }

  /** The approval that this request would resume: pending, or decided and not yet consumed. */
  async find(caller: Caller, request: HeldRequest): Promise<Approval | undefined> {
    const { store } = this.#parts;
    const stored = (await store.get(hintKeyOf(request))) && (await store.get(claimKeyOf(caller, request)));
    const approval = stored && (await this.get((JSON.parse(stored.value) as Claim).id));
    return approval?.held ? approval : undefined;
  }

  /**
   * Resolves once it is approved or denied. Throws `approval_pending` after `waitSeconds`, and `conflict` if it has
   * expired or another request has consumed it.
   */
  async wait(id: string, cancellation?: Cancellation): Promise<Approval> {
    const deadline = Date.now() + this.#parts.config.approvals.waitSeconds * 1000;
    for (;;) {
      const approval = await this.get(id);
      if (!approval?.held) throw closedError(id, approval);
      if (approval.status !== 'pending') return approval;
      if (this.#closed || Date.now() >= deadline) throw pendingError(id);
      await wait(Math.min(POLL_MS, deadline - Date.now()), cancellation);
    }
  }

  /** Takes the grant or the denial, and erases what was held. Exactly one caller succeeds; the rest get `conflict`. */
  async consume(id: string): Promise<void> {
    await this.#change(id, (approval) => {
      if (!approval?.held) throw closedError(id, approval);
      if (approval.status === 'pending') throw pendingError(id);
      return {
        ...approval,
        status: approval.status === 'approved' ? 'used' : 'denied',
        held: undefined,
        closedAt: Date.now(),
      };
    });
  }

  /** The first decision stands. Throws `not_found` or `conflict`. */
  async decide(
    id: string,
    { approve, by, reason }: { approve: boolean; by: string; reason?: string },
  ): Promise<Approval> {
    const decided = await this.#change(id, (approval) => {
      if (!approval) throw unknownApproval();
      if (approval.status !== 'pending') {
        throw new GateError('conflict', `The approval ${id} is ${approval.status}. Only a pending one can be decided.`);
      }
      return {
        ...approval,
        status: approve ? 'approved' : 'denied',
        decision: { approved: approve, by, at: Date.now(), reason },
      };
    });
    return decided as Approval;
  }

  async get(id: string): Promise<Approval | undefined> {
    const stored = await this.#parts.store.get(RECORDS + id);
    return stored && current(JSON.parse(stored.value));
  }

  /** Newest first, starting past the id `after`. */
  async list({
    status,
    after,
    limit,
  }: {
    status?: ApprovalStatus;
    after?: string;
    limit: number;
  }): Promise<Approval[]> {
    const found: Approval[] = [];
    let cursor = after === undefined ? undefined : RECORDS + after;
    do {
      const batch = await this.#parts.store.list(RECORDS, { after: cursor, limit: BATCH, reverse: true });
      const approvals = batch.map(({ value }) => current(JSON.parse(value)));
      found.push(...approvals.filter((approval) => !status || approval.status === status));
      cursor = batch[BATCH - 1]?.key;
    } while (cursor && found.length < limit);
    return found.slice(0, limit);
  }

  /** Requests that are waiting end with `approval_pending`, so call it before draining. */
  close(): void {
    this.#closed = true;
    clearInterval(this.#timer);
  }

  /** Undefined if another request got there first. The jobs go first, so that no crash leaves an approval without them. */
  async #claim(
    claimKey: string,
    request: HeldRequest,
    expectedVersion: number,
    earlier: Approval | undefined,
  ): Promise<Claim | undefined> {
    const { store, config } = this.#parts;
    const createdAt = Date.now();
    const lifeMs = Math.ceil(config.approvals.expireSeconds * 1000);
    const repeatOf = earlier && { id: earlier.id, status: earlier.status };
    const claim: Claim = { id: newOrderedId('apr', createdAt), createdAt, expiresAt: createdAt + lifeMs, repeatOf };
    const expiryKey = `${EXPIRIES}${String(claim.expiresAt).padStart(16, '0')}/${claim.id}`;
    const ttlMs = lifeMs + DAY_MS;
    await Promise.all([
      store.put(hintKeyOf(request), '1', { ttlMs }),
      store.put(expiryKey, JSON.stringify(claim)),
      this.#webhook.schedule(claim.id, claim.expiresAt),
    ]);
    if (await store.put(claimKey, JSON.stringify(claim), { expectedVersion, ttlMs })) return claim;
    await Promise.all([store.put(expiryKey, null), this.#webhook.drop(claim.id)]);
    return undefined;
  }

  async #change(
    id: string,
    change: (approval: Approval | undefined) => Approval | undefined,
  ): Promise<Approval | undefined> {
    for (;;) {
      const stored = await this.#parts.store.get(RECORDS + id);
      const changed = change(stored && current(JSON.parse(stored.value)));
      if (!changed || (await this.#save(changed, stored?.version ?? 0))) return changed;
    }
  }

  #save(approval: Approval, expectedVersion: number): Promise<boolean> {
    const keptMs = Math.max(1, this.#parts.config.audit.days) * DAY_MS;
    const ttlMs = Math.ceil(Math.max(0, approval.expiresAt - Date.now()) + keptMs);
    return this.#parts.store.put(RECORDS + approval.id, JSON.stringify(approval), { expectedVersion, ttlMs });
  }

  /** Erases what has expired and sends the webhooks that are due. */
  async #sweep(): Promise<void> {
    if (this.#sweeping || this.#closed) return;
    this.#sweeping = true;
    const { store, log } = this.#parts;
    try {
      await this.#webhook.sendDue();
      for (const { key, value } of await store.list(EXPIRIES, { limit: BATCH })) {
        const claim: Claim = JSON.parse(value);
        if (claim.expiresAt > Date.now()) break;
        await this.#change(claim.id, (approval) => approval);
        await store.put(key, null);
      }
    } catch {
      log.debug('approval sweep put off: the store is out of reach');
    } finally {
      this.#sweeping = false;
    }
  }
}

function claimKeyOf(caller: Caller, { body, variant }: HeldRequest): string {
  return CLAIMS + digest(`${caller.identity()}:${digest(body)}:${variant}`);
}

/** Few requests resume anything, and a checksum shows that for a fraction of a digest's cost. */
function hintKeyOf({ body }: HeldRequest): string {
  return `${HINTS}${body.length}/${crc32(body)}`;
}

export function unknownApproval(): GateError {
  return new GateError('not_found', 'No approval has this id. GET /admin/approvals lists them.');
}

export function pendingError(id: string): GateError {
  const message = `A tool call is waiting for approval ${id}. Once it is decided, send this same request again.`;
  return new GateError('approval_pending', message, { details: { approval_id: id } });
}

function closedError(id: string, approval: Approval | undefined): GateError {
  const cause =
    approval?.status === 'used' || approval?.status === 'denied'
      ? `was ${approval.status}, and another copy of this request got the answer`
      : 'has expired';
  const message = `The approval ${id} ${cause}. Sending the request again asks for a new approval.`;
  return new GateError('conflict', message, { details: { approval_id: id } });
}
