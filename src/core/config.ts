import type { ServicePath } from './tool.ts';
import type { JsonObject } from './values.ts';

export type ProtocolName = 'chat' | 'responses' | 'messages';

/** The settings that a key may override. */
export interface Settings {
  readonly mode: 'enforce' | 'observe';
  readonly maxAttempts: number;
  readonly onExhausted: 'error' | 'message';
  readonly repair: boolean;
  readonly usage: 'billed' | 'delivered';
  readonly loops: { readonly warnAt: number; readonly stopAt: number };
}

export interface UpstreamConfig {
  readonly name: string;
  /** Without a trailing slash. */
  readonly url: string;
  readonly apiKey?: string;
  /** How `apiKey` is sent; absent means `x-api-key` for `messages` and `bearer` otherwise. */
  readonly auth?: 'bearer' | 'api-key' | 'x-api-key';
  readonly headers: Readonly<Record<string, string>>;
  /** Added to every request, such as Azure's `api-version`. */
  readonly query: Readonly<Record<string, string>>;
  /** Azure deployment names by model, for a `url` that holds `{deployment}`. The default is the model's name. */
  readonly deployments?: Readonly<Record<string, string>>;
  readonly protocols: readonly ProtocolName[];
  /** Patterns with `*`; absent means any model. */
  readonly models?: readonly string[];
  readonly fallback: readonly { readonly upstream: string; readonly model?: string }[];
  readonly textCalls: 'confirm' | 'promote';
  /** A token bucket that smooths bursts before they leave. */
  readonly rate?: { readonly requestsPerSecond: number; readonly burst: number };
}

export interface KeyLimits {
  readonly requestsPerMinute?: number;
  readonly tokensPerDay?: number;
  readonly requestsPerMinutePerUser?: number;
  readonly tokensPerDayPerUser?: number;
  readonly requestsPerMinutePerConversation?: number;
  readonly tokensPerConversation?: number;
}

/** What a key may do, whether it comes from the file or from `/admin/keys`. */
export interface KeyGrant extends Partial<Omit<Settings, 'loops'>> {
  readonly name: string;
  readonly loops?: Partial<Settings['loops']>;
  readonly tools?: readonly string[];
  readonly inject?: readonly string[];
  readonly context?: JsonObject;
  readonly trustContext?: boolean;
  readonly limits?: KeyLimits;
}

export interface KeyConfig extends KeyGrant {
  readonly key: string;
}

export interface ServiceConfig {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

export interface Limits {
  readonly requestBytes: number;
  readonly tools: number;
  readonly schemaBytes: number;
  readonly schemaDepth: number;
  readonly argumentBytes: number;
  readonly argumentDepth: number;
  readonly argumentValues: number;
  readonly heldBytes: number;
}

export const DEFAULT_LIMITS: Limits = {
  requestBytes: 64 * 2 ** 20,
  tools: 1024,
  schemaBytes: 256 * 2 ** 10,
  schemaDepth: 64,
  argumentBytes: 8 * 2 ** 20,
  argumentDepth: 128,
  argumentValues: 100_000,
  heldBytes: 2 ** 30,
};

export interface Timeouts {
  readonly connectSeconds: number;
  /** How long a provider may send nothing. Longer than the SDKs' 600 seconds, so that they give up first. */
  readonly silenceSeconds: number;
  /** For all the attempts, retries and waits of one request. */
  readonly deadlineSeconds: number;
  /** How long a client may send nothing of a body that it has begun. */
  readonly readStallSeconds: number;
  /** How long a client may read nothing of its answer. */
  readonly writeStallSeconds: number;
  /** For a client's connection between requests. */
  readonly idleSeconds: number;
  readonly keepAliveSeconds: number;
  /** How long /readyz fails after SIGTERM before the port closes, so that a load balancer can notice. */
  readonly noticeSeconds: number;
  /** How long open requests may go on after that. */
  readonly drainSeconds: number;
  readonly verifySeconds: number;
  /** How long a replica that cannot reach the store still trusts the keys that it read there. */
  readonly staleKeysSeconds: number;
}

/** The variables that a gateway reads, as `serve --help` lists them. */
export const VARIABLES: Readonly<Record<string, string>> = {
  CALLGATE_UPSTREAM: 'the provider (default: https://api.openai.com/v1)',
  CALLGATE_HOST: 'the address to listen on (default: 127.0.0.1)',
  CALLGATE_PORT: 'the port to listen on (default: 8080)',
  CALLGATE_CONFIG: 'the config file (default: ./callgate.yaml)',
  CALLGATE_REGISTRY: 'the folder of tool files (default: ./tool-registry)',
  CALLGATE_INJECT: 'the tools to inject when a request selects none',
  CALLGATE_DATA: 'the data folder (default: ./.callgate)',
  CALLGATE_REDIS_URL: 'use this Redis as the store',
  CALLGATE_ADMIN_TOKEN: 'the token for /admin (default: made at first start)',
  CALLGATE_READ_TOKEN: 'the same, read-only',
  CALLGATE_LOG_LEVEL: 'how much to log (default: info)',
};

/** The file and the environment together, with every default filled in. */
export interface Config {
  /** The path of the file that was read, if any. */
  readonly file?: string;
  readonly host: string;
  readonly port: number;
  readonly logLevel: string;
  readonly dataFolder: string;
  readonly registryFolder: string | undefined;
  readonly redisUrl: string | undefined;
  readonly adminToken: string | undefined;
  readonly readToken: string | undefined;
  readonly inject: string | undefined;
  readonly settings: Settings;
  readonly audit: { readonly arguments: boolean; readonly days: number; readonly maxBytes: number };
  readonly upstreams: readonly UpstreamConfig[];
  readonly keys: readonly KeyConfig[];
  readonly roles: ReadonlyMap<string, { readonly instructions?: string }>;
  readonly services: ReadonlyMap<string, ServiceConfig>;
  readonly approvals: {
    readonly waitSeconds: number;
    readonly expireSeconds: number;
    /** `secret` signs the webhook; the default is the admin token. */
    readonly notify?: ServicePath & { readonly secret?: string };
  };
  /** Inject at most this many tools, chosen by relevance. */
  readonly maxTools: number | undefined;
  /** Add the built-in instructions against guessing missing values. */
  readonly noGuessing: boolean;
  readonly corrections: {
    readonly lastTemperature?: number;
    readonly lastModel?: string;
    readonly stopOnRepeat: boolean;
  };
  readonly retries: { readonly max: number; readonly baseSeconds: number; readonly maxSeconds: number };
  readonly breaker: { readonly failures: number; readonly openSeconds: number };
  readonly timeouts: Timeouts;
  readonly limits: Limits;
}
