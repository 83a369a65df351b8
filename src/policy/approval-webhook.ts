import { createHmac } from 'node:crypto';
import type { Config } from '../core/config.ts';
import type { Log } from '../core/log.ts';
import type { Services } from '../outbound/services.ts';
import { listAll } from '../store/list-all.ts';
import type { Store, Stored } from '../store/store.ts';
import { type Approval, approvalView } from './approval.ts';

export interface ApprovalParts {
  readonly store: Store;
  /** Its `adminToken` signs the webhook unless `approvals.notify.secret` is set. */
  readonly config: Config;
  readonly services: Pick<Services, 'call'>;
  readonly log: Log;
}

interface Job {
  readonly tries: number;
  readonly dueAt: number;
  readonly expiresAt: number;
}

const PREFIX = 'approval-webhook/';
const TIMEOUT_MS = 5000;
const MAX_DELAY_MS = 300_000;
const MAX_IN_FLIGHT = 32;

/** Announces pending approvals at least once. Jobs live in the store, so any replica takes them up after a restart. */
export class ApprovalWebhook {
  readonly #parts: ApprovalParts;
  readonly #find: (id: string) => Promise<Approval | undefined>;
  #inFlight = 0;

  constructor(parts: ApprovalParts, find: (id: string) => Promise<Approval | undefined>) {
    this.#parts = parts;
    this.#find = find;
  }

  async schedule(id: string, expiresAt: number): Promise<void> {
    if (this.#parts.config.approvals.notify) await this.#save(id, { tries: 0, dueAt: 0, expiresAt });
  }

  async drop(id: string): Promise<void> {
    if (this.#parts.config.approvals.notify) await this.#parts.store.put(PREFIX + id, null);
  }

  /** Starts the deliveries that are due, without waiting for them. */
  async sendDue(): Promise<void> {
    if (!this.#parts.config.approvals.notify) return;
    for await (const stored of listAll(this.#parts.store, PREFIX)) {
      if (this.#inFlight >= MAX_IN_FLIGHT) return;
      const job: Job = JSON.parse(stored.value);
      if (job.dueAt > Date.now()) continue;
      this.#inFlight++;
      this.#deliver(stored, job)
        .catch(() => this.#parts.log.debug('approval webhook put off: the store is out of reach'))
        .finally(() => this.#inFlight--);
    }
  }

  async #deliver(stored: Stored, job: Job): Promise<void> {
    const id = stored.key.slice(PREFIX.length);
    const approval = await this.#find(id);
    // A job is written before its approval, which may never appear. It must not keep others from their turn.
    if (!approval) return this.#putOff(id, job, stored.version);
    if (approval.status !== 'pending') return this.drop(id);
    if (!(await this.#save(id, { ...job, dueAt: Date.now() + TIMEOUT_MS + 1000 }, stored.version))) return;
    if (await this.#post(approval)) return this.drop(id);
    this.#parts.log.warn({ approval: id, tries: job.tries + 1 }, 'approval webhook failed, and will be sent again');
    await this.#putOff(id, job);
  }

  async #putOff(id: string, job: Job, expectedVersion?: number): Promise<void> {
    const dueAt = Date.now() + Math.min(500 * 2 ** job.tries, MAX_DELAY_MS);
    await this.#save(id, { ...job, tries: job.tries + 1, dueAt }, expectedVersion);
  }

  async #post(approval: Approval): Promise<boolean> {
    const { config, services } = this.#parts;
    const secret = config.approvals.notify?.secret ?? config.adminToken;
    if (!config.approvals.notify || !secret) return false;
    const { service, path } = config.approvals.notify;
    const data = approvalView(approval);
    const body = JSON.stringify({ type: 'approval.pending', timestamp: data.created_at, data });
    const timestamp = String(Math.floor(Date.now() / 1000));
    const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice('whsec_'.length), 'base64') : secret;
    const signature = createHmac('sha256', key).update(`${approval.id}.${timestamp}.${body}`).digest('base64');
    const headers = {
      'webhook-id': approval.id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    };
    const answer = await services.call({
      service,
      path,
      method: 'POST',
      headers,
      body,
      idempotent: true,
      timeoutMs: TIMEOUT_MS,
    });
    return answer.outcome === 'answered' && answer.status >= 200 && answer.status < 300;
  }

  #save(id: string, job: Job, expectedVersion?: number): Promise<boolean> {
    const ttlMs = Math.max(1, Math.ceil(job.expiresAt - Date.now()));
    return this.#parts.store.put(PREFIX + id, JSON.stringify(job), { expectedVersion, ttlMs });
  }
}
